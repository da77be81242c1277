"""The parallelogram that a die's top face makes in the picture."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from vision.frames import Image

_SQUARE = np.array([(1, 1), (1, -1), (-1, -1), (-1, 1)])


@dataclass(frozen=True, eq=False)
class Outline:
    centre: Image  # x and y
    axes: Image  # 2 × 2; its columns lead from the centre to the middles of two adjacent edges
    # Which way the face points across the picture. Its length is the sine of the face's tilt.
    lean: Image = field(default_factory=lambda: np.zeros(2))

    @classmethod
    def square(cls, centre: Image, size: float) -> "Outline":
        return cls(centre, np.eye(2) * size / 2)

    @cached_property
    def size(self) -> float:
        """The width of a square of the same area."""
        a, b, c, d = self.axes.ravel().tolist()
        return 2 * math.sqrt(abs(a * d - b * c))

    @property
    def angle(self) -> float:
        """Of its edges, clockwise, from 0 to 90 degrees."""
        return math.degrees(math.atan2(self.axes[1, 0], self.axes[0, 0])) % 90

    @property
    def side(self) -> float:
        """How much the camera sees of the die's widest side face: 1 is as much as of the top."""
        sine = min(math.hypot(*self.lean), 0.99)
        if sine == 0:
            return 0.0
        towards = np.linalg.solve(self.axes, self.lean)
        return float(abs(towards).max() / math.hypot(*towards) * math.tan(math.asin(sine)))

    @cached_property
    def middle(self) -> Image:
        """Of the cube beneath, which all of its faces agree on."""
        middle: Image = self.centre - self.lean * np.linalg.norm(self.axes, axis=0).max()
        return middle

    def depth(self, point: Image) -> float:
        """0 at the centre, 1 on the outline and 2 at the centre of a touching die."""
        a, b, c, d = self.axes.ravel().tolist()
        x, y = (point - self.centre).tolist()
        return float(max(abs(d * x - b * y), abs(a * y - c * x)) / abs(a * d - b * c))

    def corners(self) -> Image:
        corners: Image = self.centre + _SQUARE @ self.axes.T
        return corners
