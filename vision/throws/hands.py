"""Where hands, sleeves and cups are in one frame."""

from functools import cached_property

import cv2
import numpy as np

from vision.frames import Image

MOVEMENT = 0.003  # share of the picture by which a moving hand's area changes between frames


class Hands:
    """Places and distances are in pixels of the full-sized picture."""

    def __init__(self, cover: Image, cell: Image) -> None:
        self.cover = cover  # a map of their probability, from 0 to 255
        self._cell = cell  # the width and height of one of its points
        moments = cv2.moments((cover > 127).view(np.uint8))
        self.area = moments["m00"] / cover.size  # as a share of the picture
        self.centre = cell * (moments["m10"], moments["m01"]) / max(moments["m00"], 1)

    def updated(self, window: tuple[slice, slice], chances: Image) -> "Hands":
        cover = self.cover.copy()
        cover[window] = 255 * chances
        return Hands(cover, self._cell)

    def have_moved_since(self, before: "Hands") -> bool:
        return abs(self.area - before.area) > MOVEMENT

    def around(self, places: Image, radii: Image) -> Image:
        """The mean cover round each place, from 0 to 1. `radii` has a row for each place."""
        sums, reach = self._sums, radii[..., None]
        middles, limits = places[:, None] / self._cell + 0.5, np.array(self.cover.shape[::-1])
        starts = np.minimum(np.maximum(middles - reach / self._cell, 0), limits - 1).astype(int)
        ends = np.minimum(np.maximum(middles + reach / self._cell, 0), limits - 1).astype(int) + 1
        (left, top), (right, bottom) = starts.T, ends.T
        total = sums[bottom, right] - sums[bottom, left] - sums[top, right] + sums[top, left]
        means: Image = (total / (255 * (right - left) * (bottom - top))).T
        return means

    def directions_from(self, places: Image) -> Image:
        """Unit vectors towards the hands, or zeros."""
        ways = (self.centre - places) * (self.area > 0)
        units: Image = ways / (np.hypot(*ways.T)[:, None] + 1e-6)
        return units

    @cached_property
    def _sums(self) -> Image:
        return cv2.integral(self.cover)
