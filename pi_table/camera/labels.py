"""What the camera made of a throw, beside what people said it was. A stored format."""

from dataclasses import dataclass
from enum import StrEnum

from vision.results import Flaw, Verdict


class Outcome(StrEnum):
    RIGHT = "right"
    ASKED = "asked"
    WRONG = "wrong"  # it was sure of other faces, or of a throw where there was none
    MISSED = "missed"
    UNDONE = "undone"  # it was sure, and people took the roll back without saying why


@dataclass(frozen=True)
class Label:
    wanted: int  # dice that were to be thrown
    read: tuple[str, ...]
    verdict: Verdict | None  # None if the camera reported nothing
    thrown: tuple[str, ...] | None  # empty if it was no throw, and None if nobody said
    dice_set: str
    cup: bool = False
    camera: str = ""
    flaws: tuple[Flaw, ...] = ()  # of the view at the time

    @property
    def outcome(self) -> Outcome:
        if self.verdict is None:
            return Outcome.RIGHT if self.thrown == () else Outcome.MISSED
        if self.verdict is not Verdict.SURE:
            return Outcome.ASKED
        if self.thrown is None:
            return Outcome.UNDONE
        return Outcome.RIGHT if sorted(self.read) == sorted(self.thrown) else Outcome.WRONG
