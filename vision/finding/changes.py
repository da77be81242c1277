"""Where a picture differs from an earlier one, leaving out what light and small shifts explain."""

import cv2
import numpy as np

from vision.frames import Image

NOISE = 6  # grey levels; raising it hides dice in dim light
DRIFT = 0.04  # share of a pixel's brightness; raising it hides pale dice on a pale table
TREMBLE = 0.12  # share of the local contrast; raising it hides a die on a bold pattern
LIGHT_PATCH = 7, 7  # pixels over which light is taken to be even; widening it lets disco spots in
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
        self._light = _light(picture)

    def changed(self, picture: Image) -> Image:
        """A mask of the edges and marks that have come or gone. Light has neither."""
        light = _light(picture)
        # Both are dimmed to the darker of the two, since brightening would raise the noise.
        dimmer = cv2.min(light, self._light)
        now = cv2.multiply(picture, cv2.divide(dimmer, light, scale=255), scale=1 / 255)
        then = cv2.divide(dimmer, self._light, scale=255)
        above = cv2.subtract(now, cv2.multiply(self._highest, then, scale=1 / 255))
        below = cv2.subtract(cv2.multiply(self._lowest, then, scale=1 / 255), now)
        return cv2.bitwise_not(cv2.inRange(cv2.max(above, below), (0, 0, 0), (NOISE,) * 3))


def _light(picture: Image) -> Image:
    return cv2.blur(picture, LIGHT_PATCH)
