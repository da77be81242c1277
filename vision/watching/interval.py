"""What happened between two looks at the tray, as far as thumbnails show it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.finding.changes import changed
from vision.frames import Image
from vision.results import Die
from vision.watching.hands import touches_edge

BARE = 0.3  # share of a die's difference from the empty tray that may remain when it has gone
LOOSE_AREA = 8  # face areas that a few dice and their shadows can cover; a hand covers more
TUMBLING_FRAMES = 2  # in which a die moves with no hand near; a nudged one stops sooner
MIN_KNOCK = 0.7  # thumbnail pixels
SLIGHT_KNOCK = 8  # the same: about a die's width
WIDESPREAD = 0.04  # share of the view that a harder knock must have changed


@dataclass(frozen=True)
class Placement:
    """Where the thumbnails lie in the whole frame."""

    left: int
    top: int
    shrink: float

    def under(self, die: Die, picture: Image, widths: float = 0.5) -> Image:
        """The part of a thumbnail within so many face widths of a die's middle."""
        x, y = (die.x - self.left) / self.shrink, (die.y - self.top) / self.shrink
        reach = max(1.0, widths * die.size / self.shrink)
        x, y = min(x, picture.shape[1] - 1), min(y, picture.shape[0] - 1)
        rows, columns = (slice(max(0, round(c - reach)), max(1, round(c + reach))) for c in (y, x))
        return picture[rows, columns]


class Interval:
    """`thumbnails` run from the last look to this one. Everything is worked out on demand."""

    def __init__(self, thumbnails: Sequence[Image], empty: Image, placement: Placement) -> None:
        self._thumbnails = thumbnails
        self._empty = empty
        self._under = placement.under
        self._shrink = placement.shrink
        self._masks: dict[int, Image] = {}

    @cached_property
    def knock(self) -> tuple[float, float] | None:
        """The pixels by which the whole view has moved, if it has."""
        before, after = self._thumbnails[0], self._thumbnails[-1]
        differing = cv2.countNonZero(changed(after, before))
        greys = [
            cv2.cvtColor(each, cv2.COLOR_BGR2GRAY).astype(np.float32) for each in (before, after)
        ]
        window = cv2.createHanningWindow((after.shape[1], after.shape[0]), cv2.CV_32F)
        (x, y), _ = cv2.phaseCorrelate(greys[0], greys[1], window)
        # On a featureless table, one die that lands elsewhere looks like a shift of the whole view.
        widespread = differing > WIDESPREAD * after.shape[0] * after.shape[1]
        if not MIN_KNOCK < np.hypot(x, y) < (np.inf if widespread else SLIGHT_KNOCK):
            return None
        shift = np.array([[1, 0, x], [0, 1, y]])
        size = after.shape[1], after.shape[0]
        moved = cv2.warpAffine(before, shift, size, borderMode=cv2.BORDER_REPLICATE)
        explained = cv2.countNonZero(changed(after, moved)) <= differing / 2
        return (x * self._shrink, y * self._shrink) if explained else None

    def cleared(self, old: Die, new: Die) -> bool:
        """Whether the two places were ever bare at once, so that no die slid between them."""
        last = len(self._thumbnails) - 1
        full = max(self._cover(old, 0), self._cover(new, last))
        return any(
            max(self._cover(old, index), self._cover(new, index)) < BARE * full
            for index in range(last, 0, -1)
        )

    def tumbled(self, die: Die) -> bool:
        """Whether a die was seen moving into its place, clear of any hand."""
        final, frames = self._thumbnails[-1], 0
        for index in range(len(self._thumbnails) - 2, 0, -1):
            _, labels, boxes, _ = cv2.connectedComponentsWithStats(self._mask(index))
            here = [boxes[label] for label in np.unique(self._under(die, labels)) if label]
            largest = LOOSE_AREA * (die.size / self._shrink) ** 2
            if any(touches_edge(box, labels) or box[cv2.CC_STAT_AREA] > largest for box in here):
                break
            frames += self._under(die, changed(self._thumbnails[index], final)).mean() > 0.1 * 255
            if frames >= TUMBLING_FRAMES:
                return True
        return False

    def _cover(self, die: Die, index: int) -> float:
        return float(self._under(die, self._mask(index)).mean())

    def _mask(self, index: int) -> Image:
        if index not in self._masks:
            self._masks[index] = changed(self._thumbnails[index], self._empty)
        return self._masks[index]
