"""What the reader and the throw detector report. Plain values: importing them loads no OpenCV."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

FACES = ("L", "C", "R", "dot", "wild", "1", "2", "3", "4", "5", "6")


@dataclass(frozen=True)
class Region:
    """The part of the picture that counts, in fractions of its width and height."""

    left: float = 0.0
    top: float = 0.0
    right: float = 1.0
    bottom: float = 1.0


class Doubt(StrEnum):
    UNCLEAR = "unclear"  # no face fits well, or two fit equally
    COCKED = "cocked"  # the die leans, and shows two faces


@dataclass(frozen=True)
class Die:
    """A die's top face. Positions are in pixels."""

    face: str  # the best guess, even in doubt
    x: float
    y: float
    size: float  # the width of the face
    angle: float  # of its edges, clockwise, from 0 to 90 degrees
    score: float  # how well the face's template fits; 1 is perfect
    margin: float  # how far the next best face lies behind
    doubt: Doubt | None = None
    ink: bytes = field(default=b"", repr=False)  # the face as a template: 64 rows of 64 bytes
    lean: float = 0.0  # the sine of its angle to the table, once a film has shown which way is up


@dataclass(frozen=True)
class Reading:
    """The dice in one frame."""

    dice: tuple[Die, ...]

    @property
    def faces(self) -> tuple[str, ...]:
        return tuple(sorted(die.face for die in self.dice))

    @property
    def sure(self) -> bool:
        return all(die.doubt is None for die in self.dice)


class Arrival(StrEnum):
    """How a die came to lie where it does."""

    THROWN = "thrown"
    PLACED = "placed"  # set down, or uncovered by a cup
    MOVED = "moved"  # it lay there already, and was slid, struck, turned over or only hidden


class GroupKind(StrEnum):
    THROWN = "thrown"
    UNCERTAIN = "uncertain"  # they may have been thrown; never in one state with THROWN
    PLACED = "placed"  # they may be new, but were not seen to tumble
    MOVED = "moved"  # they lay there already


@dataclass(frozen=True)
class Group:
    """Dice that came to rest together, and in the same way."""

    kind: GroupKind
    ids: tuple[int, ...]
    direction: float | None = None  # as a throw's
    may_be_old: bool = False  # one of them may have lain there already


@dataclass(frozen=True)
class TrayState:
    """What lies in the tray. A die keeps its id for as long as it stays there."""

    at: float  # the frame's timestamp, in seconds
    dice: Mapping[int, Die]
    groups: tuple[Group, ...] = ()  # that have just come to rest
    hidden: frozenset[int] = frozenset()  # by a hand, so that they may have gone


class Verdict(StrEnum):
    SURE = "sure"  # score it; these dice will not be reported again
    TOO_FEW = "too few"
    TOO_MANY = "too many"
    COCKED = "cocked"
    UNCLEAR = "unclear"
    UNSEEN = "not seen to tumble"  # new dice lie there all the same
    WITHDRAWN = "withdrawn"  # the dice that were waiting have been picked up


class Flaw(StrEnum):
    """Why the camera cannot see."""

    DARK = "too dark"
    BURNT = "too bright"
    BLURRED = "blurred"
    SMALL_DICE = "too far"
    FLICKERING = "flickering"
    RESTLESS = "never at rest"
    LOST_DICE = "lost from sight"  # they were seen to tumble, and were not found at rest


@dataclass(frozen=True)
class Throw(Reading):
    """The dice that have newly come to rest, without those that were left lying."""

    at: float  # the frame's timestamp, in seconds
    verdict: Verdict
    # The side of the tray that the dice came from, if it was seen. It is in degrees clockwise:
    # 0 is the picture's right, and 90 its bottom.
    direction: float | None = None
