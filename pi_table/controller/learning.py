"""Tells the camera which faces people have confirmed or corrected, so that it learns their dice."""

from collections import deque
from collections.abc import Iterator, Sequence
from uuid import uuid4

from pi_table.camera.messages import Learn, ThrowSeen
from pi_table.events import Corrected, ThrowsReplaced
from pi_table.game.steps import AppliedAdjustment, ScoredRoll
from pi_table.table.commands import Listed, ScoreRoll, TableChange
from pi_table.table.match import Match
from vision.results import Doubt

_REMEMBERED_THROWS = 60  # the journal keeps no ink, so an older correction teaches nothing


class ConfirmedFaces:
    def __init__(self) -> None:
        self._throws: deque[tuple[str, str, ThrowSeen]] = deque(maxlen=_REMEMBERED_THROWS)

    def follow(
        self, command: TableChange, listed: Sequence[Listed], match: Match
    ) -> Iterator[Learn]:
        """`listed` is what the command has just added to the end of the match's throws."""
        for added, throw in zip(reversed(listed), reversed(match.throws), strict=False):
            if added.seen and not isinstance(throw, AppliedAdjustment) and throw.picture:
                self._throws.append((throw.picture, uuid4().hex, added.seen))
        for played in _confirmed_rolls(command, match):
            for picture, name, seen in self._throws:
                if picture == played.picture and len(seen.faces) == len(played.faces):
                    yield Learn(seen.dice_set, name, _new_to_the_camera(seen, played.faces))


def _confirmed_rolls(command: TableChange, match: Match) -> list[ScoredRoll]:
    if isinstance(command, Corrected):  # even back to what was read, which takes an example away
        return [match.rolls[command.index]]
    if not isinstance(command, ScoreRoll | ThrowsReplaced):
        return []
    # Of throws that are dealt again, only the first real one has been looked at.
    throws = match.throws[command.place if isinstance(command, ThrowsReplaced) else -1 :]
    real = [each for each in throws if isinstance(each, ScoredRoll) and not each.virtual]
    return [each for each in real[:1] if each.worth_reporting]


def _new_to_the_camera(seen: ThrowSeen, faces: tuple[str, ...]) -> tuple[tuple[str, bytes], ...]:
    """A leaning die is left out, since it shows a bad likeness of any face."""
    return tuple(
        (face, die.ink)
        for face, die in zip(faces, seen.throw.dice, strict=True)
        if die.doubt is not Doubt.COCKED and (die.doubt or face != die.face)
    )
