"""A picture at every half size, from which a die of any size is cut at the size a network takes."""

import math

import cv2
import numpy as np

from vision.finding.outline import Outline
from vision.frames import Image

MAX_MAGNIFICATION = 1.25  # of a halved copy; raising it blurs, and lowering it lets edges alias


class Pyramid:
    def __init__(self, picture: Image) -> None:
        self._levels = [picture]
        self._finest = 0  # the first level that is still kept

    def __getitem__(self, level: int) -> Image:
        """The picture halved so many times."""
        while level >= len(self._levels):
            last = self._levels[-1]
            width, height = max(1, last.shape[1] // 2), max(1, last.shape[0] // 2)
            even = last[: 2 * height, : 2 * width]  # OpenCV has a fast path for an exact half
            self._levels.append(cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA))
        return self._levels[level]

    def level_for(self, shrink: float) -> int:
        """The best to make a picture from that is so many times smaller."""
        return max(self._finest, int(math.log2(shrink * MAX_MAGNIFICATION)))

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

    def shrink_to(self, pixels: int) -> None:
        """Forgets the levels that are larger, to save memory."""
        while math.prod(self[self._finest].shape[:2]) > pixels:
            self._levels[self._finest] = self[self._finest + 1][:0]
            self._finest += 1


def cut(picture: Image, outline: Outline, widths: float, pixels: int, shrunk: int = 1) -> Image:
    a, b, c, d = (outline.axes * (2 * widths / pixels / shrunk)).ravel().tolist()
    x, y = ((outline.centre + 0.5) / shrunk - 0.5).tolist()
    half = (pixels - 1) / 2
    warp = np.array([(a, b, x - (a + b) * half), (c, d, y - (c + d) * half)])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, warp, (pixels, pixels), None, flags, cv2.BORDER_REPLICATE)
