"""Reads the dice that lie in one camera's tray, with what earlier frames have shown of it."""

import math
import statistics
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.capture.quality import judge_view
from vision.frames import Image
from vision.reading.background import Background, relight
from vision.reading.findings import FAINT, Finding
from vision.reading.geometry import Outline, Pyramid
from vision.reading.reader import Reader
from vision.results import Die, Doubt, Flaw
from vision.throws.motion_detector import Observation

SAME_DIE = 0.7  # die widths between a track and a reading; the centres of touching dice are 1 apart
DIE_RADIUS = 1.25  # die widths that hold a die, its sides and most of its shadow
COCKED = 0.4  # sine of a die's lean; lowering it troubles flat dice under a wide lens
FOCAL_LENGTH = 0.95  # of the frame's longer side, as webcams have it; other lenses add error
LEANS_KEPT, LEANS_NEEDED = 15, 3  # dice by which "up" is judged, so that a cocked one is outvoted


class TrayReader:
    def __init__(self, reader: Reader, picture: Image, frame_side: int) -> None:
        self.reader = reader
        self._focal_length = FOCAL_LENGTH * frame_side
        self._leans: deque[Image] = deque(maxlen=LEANS_KEPT)
        # Dice that lie there at first stay in the background. Their tracks still lead to them.
        self._background = picture.copy()
        self._findings: dict[Die, Finding] = {}  # of the last reading

    def read(
        self, picture: Image, tracked: Sequence[Observation], die_width: float | None
    ) -> tuple[list[Die | None], list[Die]]:
        """The die that is at each tracked place, if any, and the dice that lie elsewhere."""
        inspection = self.reader.inspect(picture, self._background, size=die_width)
        others, found = inspection.findings, list[Finding | None]()
        for seen in tracked:
            finding = min(others, key=lambda each: _gap(each, seen), default=None)
            if finding and _gap(finding, seen) < SAME_DIE:
                others = [each for each in others if each is not finding]
                found.append(finding)
            else:
                found.append(None)
        for index, seen in enumerate(tracked):
            if not found[index]:
                finding = self._examine(inspection.search.pyramid, seen)
                taken = (
                    each.top.outline.depth(finding.top.outline.centre) < 1.3
                    for each in (*found, *others)
                    if each
                )
                is_die = finding.p_die > FAINT and not finding.is_chip(inspection.search.pyramid)
                if is_die and _gap(finding, seen) < SAME_DIE and not any(taken):
                    found[index] = finding
        self._findings = {}
        return [self._die(each) if each else None for each in found], [*map(self._die, others)]

    def guess(self, picture: Image, seen: Observation) -> Die:
        """For a die that was seen to tumble, and cannot be read."""
        (x, y), die = seen.centre.tolist(), self._examine(Pyramid(picture), seen).die()
        return replace(die, x=x, y=y, size=seen.size, doubt=Doubt.UNCLEAR)

    def note_upright(self, die: Die) -> None:
        """Takes a newly thrown die of the last reading as evidence of which way is up."""
        if die in self._findings and not die.doubt:
            self._leans.append(self._lean(self._findings[die].top.outline))

    def find_flaw(
        self, picture: Image, explained: Sequence[Die], blamed: Flaw | None
    ) -> Flaw | None:
        """The view's first flaw, if a die is in doubt or something new there is no die."""
        places = Background(self._background).changes(Pyramid(picture))
        things = [
            max(right - left, bottom - top)
            for left, top, right, bottom in places.tolist()
            if all(
                math.dist((die.x, die.y), ((left + right) / 2, (top + bottom) / 2)) > 2 * die.size
                for die in explained
            )
        ]
        if not things and not blamed and not any(die.doubt for die in self._findings):
            return None
        # Where no die was found, they may be too small to find.
        widths = [die.size for die in explained] or [max(things, default=math.inf)]
        return next(iter(judge_view(picture, None, [statistics.median(widths)]).flaws), None)

    def learn_background(self, picture: Image) -> None:
        """Takes the last reading's picture, with each die replaced by what lay there before."""
        background, earlier = picture.copy(), relight(self._background, picture)
        for die in self._findings:
            radius = round(DIE_RADIUS * die.size)
            columns, rows = (
                slice(max(0, round(c) - radius), round(c) + radius) for c in (die.x, die.y)
            )
            background[rows, columns] = earlier[rows, columns]
        self._background = background

    def _examine(self, pyramid: Pyramid, seen: Observation) -> Finding:
        return self.reader.examine(pyramid, Outline.square(seen.centre, seen.size))

    def _die(self, finding: Finding) -> Die:
        die = finding.die()
        if len(self._leans) >= LEANS_NEEDED:
            # In one picture, a die that leans towards the camera looks flatter than a flat one.
            lean = math.dist(self._lean(finding.top.outline), np.median(self._leans, axis=0))
            die = replace(die, lean=lean, doubt=Doubt.COCKED if lean > COCKED else die.doubt)
        self._findings[die] = finding
        return die

    def _lean(self, outline: Outline) -> Image:
        """Without the perspective, by which dice seem to lean away from the middle of the view."""
        lean: Image = outline.lean - outline.centre / self._focal_length
        return lean


def _gap(finding: Finding, seen: Observation) -> float:
    outline = finding.top.outline
    return math.dist((outline.centre + outline.middle) / 2, seen.centre) / outline.size
