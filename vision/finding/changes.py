"""Where a picture differs from an earlier one, leaving out what light and small shifts explain."""

import cv2
import numpy as np

from vision.frames import Image

NOISE = 9  # grey levels; raising it hides dice in dim light
DRIFT = 0.10  # share of a pixel's brightness; raising it hides pale dice on a pale table
TREMBLE = 0.12  # share of the local contrast; raising it hides a die that is slowly tipping
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def relight(earlier: Image, picture: Image) -> Image:
    """`earlier` under the exposure and light that most of `picture` has."""
    step = max(1, min(picture.shape[:2]) // 16)
    ratios = (picture[::step, ::step] + np.float32(1)) / (earlier[::step, ::step] + np.float32(1))
    ratios = np.sort(ratios.reshape(-1, 3), axis=0)
    return cv2.transform(earlier, np.diag(ratios[len(ratios) // 2]))


def changed(picture: Image, earlier: Image) -> Image:
    """A mask of the pixels that differ by more than noise and drifting light would make them."""
    earlier = relight(earlier, picture)
    allowed = cv2.convertScaleAbs(strongest_channel(earlier), alpha=DRIFT, beta=NOISE)
    return cv2.compare(excess(picture, earlier), allowed, cv2.CMP_GT)


def excess(picture: Image, earlier: Image) -> Image:
    """How far each pixel lies beyond its neighbours in `earlier`. A trembling camera gives none."""
    brightest, darkest = cv2.dilate(earlier, _NEIGHBOURS), cv2.erode(earlier, _NEIGHBOURS)
    beyond = cv2.max(cv2.subtract(picture, brightest), cv2.subtract(darkest, picture))
    # A fine detail is also blurred more or less, depending on where it falls among the pixels.
    detail = cv2.subtract(brightest, darkest)
    return strongest_channel(cv2.addWeighted(beyond, 1, detail, -TREMBLE, 0))


def strongest_channel(picture: Image) -> Image:
    blue, green, red = cv2.split(picture)
    return cv2.max(cv2.max(blue, green), red)
