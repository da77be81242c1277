"""The parallelogram that a die's top face makes in the picture."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import cv2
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


MAX_MAGNIFICATION = 1.25  # of a halved copy; raising it blurs, and lowering it lets edges alias


class Pyramid:
    def __init__(self, picture: Image) -> None:
        self._levels = [picture]

    def __getitem__(self, level: int) -> Image:
        """The picture halved so many times."""
        while level >= len(self._levels):
            last = self._levels[-1]
            width, height = max(1, last.shape[1] // 2), max(1, last.shape[0] // 2)
            even = last[: 2 * height, : 2 * width]  # OpenCV has a fast path for an exact half
            self._levels.append(cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA))
        return self._levels[level]

    def holds(self, outline: Outline, widths: float) -> bool:
        """Whether a square of so many face widths round an outline lies inside the picture."""
        reach, size = abs(outline.axes).sum(axis=1) * widths, self[0].shape[1::-1]
        return bool((outline.centre > reach).all() and (outline.centre + reach < size).all())

    def level_for(self, shrink: float) -> int:
        """The best to make a picture from that is so many times smaller."""
        return max(0, int(math.log2(shrink * MAX_MAGNIFICATION)))

    def cut(self, outline: Outline, widths: float, pixels: int) -> Image:
        """A square of so many face widths round an outline, seen squarely."""
        level = self.level_for(outline.size * widths / pixels)
        return cut(self[level], outline, widths, pixels, 2**level)

    def grey(self, outline: Outline, widths: float, pixels: int) -> Image:
        return cv2.cvtColor(self.cut(outline, widths, pixels), cv2.COLOR_BGR2GRAY)

    def search(
        self, face: Image, outline: Outline, widths: float, play: int
    ) -> tuple[float, Image]:
        """The best correlation of a grey cut within `play` of its pixels, and where that is."""
        wider = len(face) + 2 * play
        place = self.grey(outline, widths * wider / len(face), wider)
        _, best, _, corner = cv2.minMaxLoc(cv2.matchTemplate(place, face, cv2.TM_CCOEFF_NORMED))
        shift = outline.axes @ (np.array(corner) - play) * 2 * widths / len(face)
        return best, outline.centre + shift


def cut(picture: Image, outline: Outline, widths: float, pixels: int, shrunk: int = 1) -> Image:
    a, b, c, d = (outline.axes * (2 * widths / pixels / shrunk)).ravel().tolist()
    x, y = ((outline.centre + 0.5) / shrunk - 0.5).tolist()
    half = (pixels - 1) / 2
    warp = np.array([(a, b, x - (a + b) * half), (c, d, y - (c + d) * half)])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, warp, (pixels, pixels), None, flags, cv2.BORDER_REPLICATE)
