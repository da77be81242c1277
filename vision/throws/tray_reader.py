"""Reads the dice that lie in one camera's tray, with what earlier frames have shown of it."""

import math
import statistics
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.capture.quality import judge_view
from vision.frames import Image
from vision.reading.background import relight
from vision.reading.findings import FAINT, Finding
from vision.reading.geometry import Outline, Pyramid
from vision.reading.pose_estimator import measure_again
from vision.reading.reader import Reader
from vision.reading.search import FAMILIAR, SAME_FACE, UNCHANGED
from vision.results import Die, Doubt, Flaw
from vision.throws.inventory import Candidate
from vision.throws.motion_detector import SAME_DIE

DIE_RADIUS = 1.25  # die widths that hold a die, its sides and most of its shadow
COCKED = 0.34  # sine of a die's lean; lowering it troubles flat dice under a wide lens
PERSPECTIVE = 0.5  # change in the measured lean of flat dice, along the frame's longer side
TILT = 0.11  # added to COCKED for a die with no other to compare with, since cameras tilt too
LEANS_KEPT, LEANS_NEEDED = 15, 3  # dice by which "up" is judged, so that a cocked one is outvoted


class TrayReader:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader  # it may be replaced by one that knows the same dice better
        self._flat: deque[Outline] = deque(maxlen=LEANS_KEPT)
        self._findings: dict[Die, Finding] = {}  # of the last reading

    def start(self, picture: Image, frame_side: int, tracked: Sequence[Outline]) -> list[Candidate]:
        """With no empty tray to compare with, only what reads surely is taken for a die."""
        self._background, self._frame_side = picture.copy(), frame_side
        pyramid = Pyramid(picture)
        findings = [self.reader.examine(pyramid, square) for square in tracked]
        findings = [finding for finding in findings if not finding.doubt]
        for finding in findings:
            self._flat.append(finding.top.outline)
            around = _around(finding.die())
            self._background[around] = np.median(picture[around], axis=(0, 1))
        return [_candidate(finding, finding.die()) for finding in findings]

    def read(
        self, picture: Image, tracked: Sequence[Outline], die_width: float | None
    ) -> list[Candidate]:
        """The dice at the tracked places, and those that lie elsewhere."""
        inspection = self.reader.inspect(picture, self._background, None, die_width)
        self._search, findings = inspection.search, list(inspection.findings)
        for square in tracked:  # the search may overlook a faint die
            if all(_gap(each, square) > SAME_DIE for each in findings):
                finding = self.reader.examine(self._search.pyramid, square)
                if _gap(finding, square) < SAME_DIE and self._is_another_die(finding, findings):
                    findings.append(finding)
        self._findings, flat = {}, [*self._flat]
        if len(flat) < LEANS_NEEDED:  # in the first throws, most of these will be flat
            flat += [each.top.outline for each in findings if not each.doubt]
        return [_candidate(finding, self._die(finding, flat)) for finding in findings]

    def guess(self, square: Outline, may_be_none: bool) -> Die | None:
        """For what moved like a die and could not be read. It may be plainly something else."""
        finding = self.reader.examine(self._search.pyramid, square)
        is_taken = any(_gap(each, square) < 0.9 for each in self._findings.values())
        is_cloth = self._search.resemblance(square) > UNCHANGED
        if may_be_none and (is_taken or is_cloth or finding.is_chip(self._search.pyramid)):
            return None
        x, y = square.centre.tolist()
        return replace(finding.die(), x=x, y=y, size=square.size, doubt=Doubt.UNCLEAR)

    def note_upright(self, die: Die) -> None:
        """Takes a new die of the last reading as evidence of which way is up."""
        # Even if it leans, or all dice would be cocked for ever once the camera had been turned.
        if (finding := self._findings.get(die)) and not finding.doubt:
            self._flat.append(finding.top.outline)

    def find_flaw(
        self, picture: Image, explained: Sequence[Die], blamed: Flaw | None
    ) -> Flaw | None:
        """The view's first flaw, if a die is in doubt or something new there is no die."""
        things = [
            max(right - left, bottom - top)
            for left, top, right, bottom in self._search.changes.tolist()
            if all(
                math.dist((die.x, die.y), ((left + right) / 2, (top + bottom) / 2)) > 2 * die.size
                for die in explained
            )
        ]
        if not (things or blamed or any(die.doubt for die in (*self._findings, *explained))):
            return None
        widths = [die.size for die in explained] or [each.size for each in self._flat]
        # Where no die has ever been found, they may be too small to find.
        widths = widths or [max(things, default=math.inf)]
        return next(iter(judge_view(picture, None, [statistics.median(widths)]).flaws), None)

    def learn_background(self, picture: Image) -> None:
        """Takes the last reading's picture, with each die replaced by what lay there before."""
        background, earlier = picture.copy(), relight(self._background, picture)
        for die in self._findings:
            background[_around(die)] = earlier[_around(die)]
        self._background = background

    def _is_another_die(self, finding: Finding, others: Sequence[Finding]) -> bool:
        outline, search = finding.top.outline, self._search
        return (
            finding.p_die > FAINT
            and all(each.top.outline.depth(outline.centre) > SAME_FACE for each in others)
            and not finding.is_chip(search.pyramid)
            and search.resemblance(outline) < FAMILIAR
        )

    def _die(self, finding: Finding, flat: Sequence[Outline]) -> Die:
        die = finding.die()
        # In one picture, a die that leans towards the camera looks flatter than a flat one.
        if (lean := self._lean(finding.top.outline, flat)) > 0.7 * COCKED:
            lean = self._lean(measure_again(self._search.pyramid, finding.top).outline, flat)
        die = replace(die, lean=lean, doubt=Doubt.COCKED if lean > COCKED else die.doubt)
        self._findings[die] = finding
        return die

    def _lean(self, outline: Outline, flat: Sequence[Outline]) -> float:
        """Beside the flat dice, and without the perspective of a usual lens."""
        slope, middle = PERSPECTIVE / self._frame_side, np.divide(self._background.shape[1::-1], 2)
        *others, own = (each.lean - slope * (each.centre - middle) for each in (*flat, outline))
        if len(others) < LEANS_NEEDED:  # the camera's own axis has a vote
            others.append(np.zeros(2))
        if len(others) < LEANS_NEEDED:
            return max(math.hypot(*own) - TILT, 0)
        return math.dist(own, np.median(others, axis=0))


def _around(die: Die) -> tuple[slice, slice]:
    x, y, radius = round(die.x), round(die.y), round(DIE_RADIUS * die.size)
    return slice(max(y - radius, 0), max(y + radius, 1)), slice(
        max(x - radius, 0), max(x + radius, 1)
    )


def _candidate(finding: Finding, die: Die) -> Candidate:
    return Candidate(_place(finding), die.size, die)


def _place(finding: Finding) -> Image:
    """Where the motion detector sees a die: between the middles of its top and of its body."""
    place: Image = (finding.top.outline.centre + finding.top.outline.middle) / 2
    return place


def _gap(finding: Finding, square: Outline) -> float:
    return math.dist(_place(finding), square.centre) / finding.top.outline.size
