"""A throw as the camera reports it, and what becomes of one that nobody answers for."""

import math
from dataclasses import dataclass, field

from vision.results import Throw

SAME_PLACE = 0.5  # face widths within which a die is taken to be the one that was there before


@dataclass(frozen=True)
class ThrowSeen:
    throw: Throw
    jpeg: bytes = field(repr=False)  # the tray; empty while the order is `whole_picture`
    frame_size: tuple[int, int]  # of that picture, in which the dice have their positions
    revision: int
    dice_set: str = ""

    @property
    def faces(self) -> tuple[str, ...]:
        """In the order of the dice."""
        return tuple(die.face for die in self.throw.dice)


class UnansweredThrow:
    """Follows a throw that is in question, to tell when it has gone without becoming a roll."""

    def __init__(self) -> None:
        self._latest: ThrowSeen | None = None
        self._fullest: ThrowSeen | None = None  # dice are picked up one by one

    def replace(self, seen: ThrowSeen | None, is_question: bool) -> ThrowSeen | None:
        """`seen` is the throw that the turn now rests on. Gives the one that it leaves behind."""
        fullest, goes_on = self._fullest, _share_a_die(self._latest, seen)
        self._latest = self._fullest = seen if is_question else None
        if self._latest and fullest and goes_on and len(fullest.faces) > len(self._latest.faces):
            self._fullest = fullest
        return None if goes_on else fullest


def _share_a_die(one: ThrowSeen | None, other: ThrowSeen | None) -> bool:
    if one is None or other is None:
        return False
    return one is other or any(
        math.hypot(old.x - new.x, old.y - new.y) < SAME_PLACE * old.size
        and (old.face == new.face or old.doubt or new.doubt)
        for old in one.throw.dice
        for new in other.throw.dice
    )
