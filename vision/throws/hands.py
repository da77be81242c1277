"""Where hands are, and for how long each place has been covered."""

import cv2
import numpy as np

from vision.frames import Image

FORGOTTEN = 0.5  # seconds in plain view, after which a place's time under cover starts afresh


class HandMap:
    """Places and distances are in pixels of the full-sized picture."""

    def __init__(self, shape: tuple[int, int], cell: Image) -> None:
        self._cell = cell  # the width and height of one point of the map
        # For each point: the cover now and a frame ago, and the seconds covered and uncovered.
        self._maps = np.zeros((*shape, 4), np.float32)
        self.area = self.growth = 0.0  # as shares of the picture
        self.present_for = 0.0  # seconds
        self.centre: Image | None = None
        self.velocity = np.zeros(2)

    def update(self, window: tuple[slice, slice], cover: Image, elapsed: float) -> None:
        """Outside the window nothing has changed."""
        now, before, covered_for, clear_for = self._maps.transpose(2, 0, 1)
        before[:] = now
        now[window] = cover
        is_covered = now > 0.5
        clear_for[:] = np.where(is_covered, 0, clear_for + elapsed)
        covered_for[:] = (covered_for + elapsed * is_covered) * (clear_for < FORGOTTEN)
        moments, last = cv2.moments(is_covered.view(np.uint8)), self.centre
        self.growth, self.area = moments["m00"] / now.size - self.area, moments["m00"] / now.size
        self.present_for = (self.present_for + elapsed) * (self.area > 0.01)
        self.centre = _centroid(moments) * self._cell if self.area else None
        moves = self.centre is not None and last is not None
        self.velocity = (self.centre - last) / elapsed if moves else np.zeros(2)  # type: ignore[operator]

    def around(self, place: Image, radius: float) -> tuple[float, float, float]:
        """The mean cover there, now and a frame ago, and the mean seconds that it has lasted."""
        columns, rows = (
            slice(max(round((at - radius) / cell), 0), max(round((at + radius) / cell), 0) + 1)
            for at, cell in zip(place.tolist(), self._cell.tolist(), strict=True)
        )
        part = self._maps[rows, columns]
        now, before, covered_for, _ = cv2.mean(part) if part.size else (0, 0, 0, 0)
        return now, before, covered_for

    def direction_from(self, place: Image) -> Image:
        """A unit vector towards the hands, or zeros."""
        way = np.zeros(2) if self.centre is None else self.centre - place
        unit: Image = way / (np.hypot(*way) + 1e-6)
        return unit


def _centroid(moments: dict[str, float]) -> Image:
    return np.array([moments[name] / moments["m00"] for name in ("m10", "m01")])
