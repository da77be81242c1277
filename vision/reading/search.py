"""Finds the top face of every die: where to look, at what size, and which finds to keep."""

import math
import statistics
from dataclasses import replace

import numpy as np

from vision.frames import Image
from vision.reading.background import Background
from vision.reading.detector import USUAL, Detection, detect_in
from vision.reading.geometry import Outline, Pyramid
from vision.reading.pose_estimator import Candidate, measure
from vision.reading.stopwatch import Stopwatch

FAINTEST = -1.4  # log odds of a spot that is measured; lowering it costs time
MIN_PRIOR = 0.05  # of a thing whose face is matched; the same
CERTAIN = 0.9  # prior of a die that the others' size is judged by
SIZE_SPREAD = 1.6  # by which a die may be larger or smaller than the others
SAME_SIZE = 1.3  # by which dice of one set differ, as perspective shows them
WELL_GUESSED = 1.3  # by which they may differ from the size looked for, with no second search
SMALLEST_SHARE = 1 / 30  # of the view's shorter side, for a die; lowering it costs time
LARGEST_SHARE = 0.75
SAME_FACE = 1.3  # half widths between two finds; the centres of touching dice are 2 apart
SAME_CUBE = 0.45  # widths between their middles, as when a cocked die shows two faces
RIVAL = 0.8  # prior of such a second face; lowering it troubles tilted cameras
WITH_EDGES, MIDDLE = 1.2, 0.7  # widths of a face that are compared with the empty view
UNCHANGED = 0.92  # correlation with it; lowering it loses a dot that lies on a polka dot
FAMILIAR = 0.8  # the same, from which the pose estimator must tell them apart
WAS_A_DIE = 0.3  # prior of the empty view there, from which it cannot
MARGIN = 0.55  # die widths that are searched round each change


class Search:
    """`tops` are the dice. The other attributes show how they were found."""

    def __init__(
        self,
        pyramid: Pyramid,
        empty: Background | None,
        size: float | None,
        watch: Stopwatch,
    ) -> None:
        self.pyramid, self.empty, self._watch = pyramid, empty, watch
        self._whole = np.array([0, 0, *pyramid[0].shape[1::-1]], float)
        with watch.timing("compare"):
            self.changes = empty.changes(pyramid) if empty else self._whole[None]
        self.sizes: list[float] = []  # that were looked for
        self.spots: list[Detection] = []
        self._finds: list[Candidate] = []
        for guess in [size] if size else self._guesses():
            self._look_for(guess)
            # A find that is larger than any change may be the tray, with dice for its pips.
            if empty and (found := self._usual_size()) and found < WELL_GUESSED * self.sizes[0]:
                break
        usual = self._usual_size()
        if usual and not any(_alike(usual, each, WELL_GUESSED) for each in self.sizes):
            self._look_for(usual)
        self.tops: list[Candidate] = []
        for top in sorted(self._finds, key=lambda top: -top.prior):
            fits = not usual or _alike(top.outline.size, usual, SIZE_SPREAD)
            if fits and not any(_same_face(better, top.outline) for better in self.tops):
                self._keep(top)

    def _keep(self, top: Candidate) -> None:
        for index, better in enumerate(self.tops):
            if math.dist(better.outline.middle, top.outline.middle) < SAME_CUBE * top.outline.size:
                self.tops[index] = replace(better, has_rival=top.prior > RIVAL or better.has_rival)
                return
        self.tops.append(top)

    def _usual_size(self) -> float | None:
        """The size that the certain dice agree on most."""
        certain = [top for top in self._finds if top.prior > CERTAIN]
        parties = [
            [other for other in certain if _alike(other.outline.size, top.outline.size, SAME_SIZE)]
            for top in certain
        ]
        party = max(parties, key=lambda tops: sum(top.log_odds for top in tops), default=None)
        return statistics.median(top.outline.size for top in party) if party else None

    def _guesses(self) -> list[float]:
        """Sizes an octave apart, starting from that of the largest change."""
        if not len(self.changes):
            return []
        side = self._whole[2:].min()
        smallest = max(SMALLEST_SHARE * side, USUAL)
        widths = (self.changes[:, 2:] - self.changes[:, :2]).min(axis=1)
        first = max(smallest, min(0.65 * widths.max(), LARGEST_SHARE * side / 1.5))
        ladder = [first * 2.0**step for step in (0, -1, 1, -2, -3, -4, -5)]
        return [size for size in ladder if smallest / 1.45 <= size <= LARGEST_SHARE * side]

    def _look_for(self, size: float) -> None:
        with self._watch.timing("spot"):
            boxes = self._windows(size)
            found = (spot for box in boxes for spot in detect_in(self.pyramid, box, size))
            spots = [spot for spot in found if spot.log_odds > FAINTEST]
        self.sizes.append(size)
        self.spots += spots
        with self._watch.timing("measure"):
            for spot in spots:
                self._consider(spot)

    def _windows(self, size: float) -> list[Image]:
        """The changes with their margins, joined wherever that leaves less to search."""
        margin = np.array([-1, -1, 1, 1]) * MARGIN * size
        grown = np.clip(self.changes + margin, 0, np.tile(self._whole[2:], 2))
        windows: list[Image] = []
        for box in sorted(grown, key=_area, reverse=True):
            for index, window in enumerate(windows):
                joined = np.concatenate([np.minimum(box, window)[:2], np.maximum(box, window)[2:]])
                if _area(joined) <= _area(box) + _area(window):
                    windows[index] = joined
                    break
            else:
                windows.append(box)
        return windows

    def _is_known(self, outline: Outline) -> bool:
        return any(
            top.prior > CERTAIN
            and _alike(top.outline.size, outline.size, SIZE_SPREAD)
            and _same_face(top, outline)
            for top in self._finds
        )

    def _consider(self, spot: Detection) -> None:
        if self._is_known(spot.square) or self.resemblance(spot.square) > UNCHANGED:
            return
        top = measure(self.pyramid, spot)
        if top.prior > MIN_PRIOR and not (self._is_known(top.outline) or self._was_there(top)):
            self._finds.append(top)

    def _was_there(self, top: Candidate) -> bool:
        familiar = (self.resemblance(top.outline, crop) > FAMILIAR for crop in (WITH_EDGES, MIDDLE))
        if top.prior < CERTAIN:  # a flower passes for a die when a real one lies beside it
            return any(familiar)
        if not (self.empty and all(familiar)):
            return False
        before = Detection(
            Outline.square(top.outline.centre, top.outline.size), top.evidence["detector"]
        )
        return measure(self.empty.pyramid, before).prior > WAS_A_DIE

    def resemblance(self, outline: Outline, widths: float = WITH_EDGES) -> float:
        return self.empty.resemblance(outline, self.pyramid, widths) if self.empty else 0


def _same_face(top: Candidate, other: Outline) -> bool:
    return min(top.outline.depth(other.centre), other.depth(top.outline.centre)) < SAME_FACE


def _alike(one: float, other: float, ratio: float) -> bool:
    return 1 / ratio < one / other < ratio


def _area(box: Image) -> float:
    left, top, right, bottom = box.tolist()
    return float((right - left) * (bottom - top))
