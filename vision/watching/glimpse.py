"""Compares a die at rest with one earlier frame of its place, and says what it was doing then."""

from enum import IntEnum

import cv2
import numpy as np

from vision.frames import Image
from vision.networks import logarithmic, run_one

WIDTHS = 2.8  # of the face, that the network sees
PIXELS = 48
FLAT = 0.1  # contrast below which a patch is not amplified, since it is only noise


class Glimpse(IntEnum):
    NOTHING = 0  # it lay as it does now, was hidden or absent, or was in someone's fingers
    SLIDING = 1  # it lay flat with the same face up, but elsewhere
    TUMBLING = 2  # it was tipped or in the air, and no one held it


def glimpse(earlier: Image, at_rest: Image) -> Image:
    """The chance of each `Glimpse`."""
    odds = np.exp(np.clip(run_one("glimpser", paired(earlier, at_rest)), -30, 30))
    chances: Image = odds / odds.sum()
    return chances


def paired(earlier: Image, at_rest: Image) -> Image:
    """The die, and how its place differed."""
    then, now = logarithmic(earlier), logarithmic(at_rest)
    mean, deviation = (each.ravel().astype(np.float32) for each in cv2.meanStdDev(now))
    pair: Image = np.dstack([now - mean, 2 * (then - now)]) / (deviation.max() + np.float32(FLAT))
    return pair
