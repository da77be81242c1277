"""What a fixed camera knows: the view without dice. Only what differs from it can be a die."""

import math
from functools import cached_property

import cv2
import numpy as np

from vision.frames import Image
from vision.networks import logarithmic
from vision.reading.geometry import Outline, Pyramid

NOISE = 6  # grey levels; raising it hides dice in dim light
DRIFT = 0.04  # share of a pixel's brightness; raising it hides pale dice on a pale table
TREMBLE = 0.12  # share of the local contrast; raising it hides a die on a bold pattern
LIGHT_PATCH = 7, 7  # pixels over which light is taken to be even; widening it lets disco spots in
MOST_DIMMING = 0.45  # that light explains; lowering it hides a dark die on a black cloth
PATTERN = 10  # grey levels of contrast all over some patch; lowering it costs time
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def relight(earlier: Image, picture: Image) -> Image:
    """`earlier` under the exposure and light that most of `picture` has."""
    step = max(1, min(picture.shape[:2]) // 16)
    ratios = (picture[::step, ::step] + np.float32(1)) / (earlier[::step, ::step] + np.float32(1))
    ratios = np.sort(ratios.reshape(-1, 3), axis=0)
    return cv2.transform(earlier, np.diag(ratios[len(ratios) // 2]))


class Reference:
    """An earlier picture, ready to be compared with."""

    def __init__(self, picture: Image) -> None:
        # A pixel may take any value that lies near it, so a trembling camera changes nothing.
        # A fine detail is also blurred more or less, depending on where it falls among the pixels.
        brightest, darkest = cv2.dilate(picture, _NEIGHBOURS), cv2.erode(picture, _NEIGHBOURS)
        self._highest = cv2.addWeighted(brightest, 1 + DRIFT + TREMBLE, darkest, -TREMBLE, 0)
        self._lowest = cv2.addWeighted(darkest, 1 - DRIFT + TREMBLE, brightest, -TREMBLE, 0)
        self._picture, self._light = picture, cv2.blur(picture, LIGHT_PATCH)

    def changed(self, picture: Image) -> Image:
        """A mask of the edges and marks that have come or gone. Light has neither."""
        mask = self._unexplained(picture)
        # On a pattern, all of a die's colours may lie near by, so look for the pattern's loss too.
        return mask | Reference(picture)._unexplained(self._picture) if self._is_patterned else mask

    @cached_property
    def _is_patterned(self) -> bool:
        contrast = cv2.morphologyEx(self._picture, cv2.MORPH_GRADIENT, _NEIGHBOURS)
        return bool(cv2.erode(contrast, np.ones(LIGHT_PATCH, np.uint8)).max() > PATTERN)

    def _unexplained(self, picture: Image) -> Image:
        light = cv2.blur(picture, LIGHT_PATCH)
        # Both are dimmed to the darker of the two, since brightening would raise the noise.
        now = cv2.multiply(picture, _dimming(light, self._light), scale=1 / 255)
        then = _dimming(self._light, light)
        above = cv2.subtract(now, cv2.multiply(self._highest, then, scale=1 / 255))
        below = cv2.subtract(cv2.multiply(self._lowest, then, scale=1 / 255), now)
        return cv2.bitwise_not(cv2.inRange(cv2.max(above, below), (0, 0, 0), (NOISE,) * 3))


def _dimming(light: Image, other: Image) -> Image:
    """In 255ths, which is also the most that fits."""
    return cv2.max(cv2.divide(other, light, scale=255), (255 * MOST_DIMMING,) * 4)


COMPARED_SIDE = 100  # pixels, at least; fewer would lose the dot of a white die on a white table
MIN_CHANGE = 3  # of those pixels; raising it loses that die too, and lowering it costs time
UNLIKE = 0.7  # correlation below which no closer comparison is made
PATCH, PLAY = 20, 3  # pixels across what is compared, and by which the camera may have shifted


class Background:
    def __init__(self, picture: Image) -> None:
        self.pyramid = Pyramid(picture)
        self._level = max(0, int(math.log2(min(picture.shape[:2]) / COMPARED_SIDE)))
        self._reference = Reference(self.pyramid[self._level])

    def changes(self, pyramid: Pyramid) -> Image:
        """The left, top, right and bottom of each place that has changed."""
        mask = self._reference.changed(pyramid[self._level])
        boxes = [
            cv2.boundingRect(contour)
            for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        ]
        places = [(x, y, x + w, y + h) for x, y, w, h in boxes if w * h >= MIN_CHANGE]
        return np.reshape(np.array(places, float) * 2**self._level, (-1, 4))

    def resemblance(self, outline: Outline, pyramid: Pyramid, widths: float) -> float:
        """How alike so much of a face is to what lay there, from -1 to 1, in whatever light.

        The contrast must agree too, or a dark die's dot would pass for the cloth's dot beneath it.
        """
        now = pyramid.cut(outline, widths, PATCH)
        grey = cv2.cvtColor(now, cv2.COLOR_BGR2GRAY)
        correlation, centre = self.pyramid.search(grey, outline, widths, PLAY)
        if correlation < UNLIKE:
            return correlation
        before = self.pyramid.cut(Outline(centre, outline.axes), widths, PATCH)
        one, other = (each - each.mean((0, 1)) for each in map(logarithmic, (now, before)))
        agreement = 2 * np.vdot(one, other) / (np.vdot(one, one) + np.vdot(other, other) + 1e-6)
        return min(correlation, float(agreement))
