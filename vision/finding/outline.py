"""The parallelogram that a face makes in the picture."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.frames import Image

_SQUARE = np.array([(1, 1), (1, -1), (-1, -1), (-1, 1)])


@dataclass(frozen=True, eq=False)
class Outline:
    centre: Image  # x and y
    axes: Image  # 2 × 2; its columns lead from the centre to the middles of two adjacent edges
    clarity: float  # how its edges stand out from all within them: 0 is not at all, 2 is the most
    closure: float  # the same for its weakest side, counting the die's silhouette a little beyond

    @cached_property
    def size(self) -> float:
        """The width of a square of the same area."""
        a, b, c, d = self.axes.ravel().tolist()
        return 2 * math.sqrt(abs(a * d - b * c))

    @cached_property
    def aspect(self) -> float:
        """1 for a face seen squarely, and less the more it is foreshortened."""
        a, b, c, d = self.axes.ravel().tolist()
        even, uneven = math.hypot(a + d, c - b), math.hypot(a - d, c + b)
        return abs(even - uneven) / (even + uneven)

    def depth(self, point: Image | tuple[float, float]) -> float:
        """0 at the centre, 1 on the outline and 2 at the centre of a touching die."""
        return max(self.offsets(point))

    def offsets(self, point: Image | tuple[float, float]) -> tuple[float, float]:
        """How far a point lies from the centre along each axis, in half widths."""
        a, b, c, d = self.axes.ravel().tolist()
        x, y = float(point[0] - self.centre[0]), float(point[1] - self.centre[1])
        area = abs(a * d - b * c)
        return abs(d * x - b * y) / area, abs(a * y - c * x) / area

    def corners(self, depth: float = 1) -> Image:
        corners: Image = self.centre + depth * _SQUARE @ self.axes.T
        return corners

    def seen_squarely(self, picture: Image, scale: int, size: int, depth: float = 1) -> Image:
        """What lies within `depth`, from a copy of the picture that is `scale` times smaller."""
        a, b, c, d = (self.axes * (2 * depth / size / scale)).ravel().tolist()
        x, y = ((self.centre - (scale - 1) / 2) / scale).tolist()
        half = (size - 1) / 2
        warp = np.array([(a, b, x - (a + b) * half), (c, d, y - (c + d) * half)])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(picture, warp, (size, size), None, flags, cv2.BORDER_REPLICATE)

    def moved(self, scale: float, shift: Image) -> "Outline":
        return Outline(self.centre * scale + shift, self.axes * scale, self.clarity, self.closure)
