"""The steps of a game, each with the table before and after it."""

from dataclasses import dataclass

from pi_table.game.state import Adjustment, Effect, Roll, State


@dataclass(frozen=True)
class CameraReading:
    """What the camera made of a throw, before anyone confirmed or changed it."""

    faces: tuple[str, ...]
    sure: bool = True
    dice_set: str = ""
    direction: int | None = None  # degrees in the picture: the side that the dice came from


@dataclass(frozen=True)
class ScoredRoll:
    """A roll that counts."""

    before: State
    roll: Roll
    after: State
    effects: tuple[Effect, ...]
    virtual: bool = False
    sighting: CameraReading | None = None
    picture: str | None = None

    @property
    def seat(self) -> int:
        return self.before.turn

    @property
    def faces(self) -> tuple[str, ...]:
        return self.roll.faces

    @property
    def player(self) -> str:
        return self.before.setup.players[self.seat].name

    @property
    def worth_reporting(self) -> bool:
        """The camera was wrong, or in doubt."""
        seen = self.sighting
        return seen is not None and not (seen.sure and sorted(seen.faces) == sorted(self.faces))


@dataclass(frozen=True)
class AppliedAdjustment:
    before: State
    change: Adjustment
    after: State


Step = ScoredRoll | AppliedAdjustment
