"""Judges whether the camera's view is good enough to read dice in."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.frames import Image, crop
from vision.results import Flaw, Region

# Grey levels, from 0 to 255.
BLACK = 12  # even the brightest part of the picture is below this
DARK = 18  # the mean is below this. Raising it would condemn dark felt in good light.
DIM = 45  # or the brightest pixel is below this, as on a pale table in the dark
BURNT = 250  # half of the view is above this
# Edges are only judged where there are some: bare felt is neither sharp nor blurred.
EDGE_CONTRAST = 40
MOST_BLUR = 7.0  # pixels that an edge takes from dark to light
SMALLEST_FACE = 24  # pixels; the reader does best from 40 to 100


@dataclass(frozen=True)
class Quality:
    brightness: float  # the mean grey level
    blur: float | None  # the width of an edge in pixels, if there is one
    face_size: float | None  # in pixels, if there are dice
    flaws: tuple[Flaw, ...]


def is_black(image: Image) -> bool:
    if image[::16, ::16].mean() > 2 * BLACK:
        return False  # at a glance
    # Shrinking averages the sensor's noise away.
    return int(cv2.resize(image, (80, 60), interpolation=cv2.INTER_AREA).max()) < BLACK


def judge_view(image: Image, region: Region | None, widths: Sequence[float] = ()) -> Quality:
    """`widths` are those of the dice that lie there, in pixels."""
    _, _, part = crop(image, region)
    grey = cv2.cvtColor(part, cv2.COLOR_BGR2GRAY)
    brightness = float(grey.mean())
    blur = _edge_width(grey)
    face_size = statistics.median(widths) if widths else None
    found = {
        Flaw.DARK: brightness < DARK or grey.max() < DIM,
        Flaw.BURNT: np.count_nonzero(grey > BURNT) > grey.size / 2,
        Flaw.BLURRED: blur is not None and blur > MOST_BLUR,
        Flaw.SMALL_DICE: face_size is not None and face_size < SMALLEST_FACE,
    }
    return Quality(brightness, blur, face_size, tuple(flaw for flaw in found if found[flaw]))


def _edge_width(grey: Image) -> float | None:
    """Contrast over slope, at the steepest edges. The light and the scene cancel out."""
    smooth = cv2.blur(grey, (3, 3))
    slope = cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    contrast = cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((21, 21), np.uint8))
    steepest = (slope >= max(1, 0.6 * int(slope.max()))) & (contrast >= EDGE_CONTRAST)
    if np.count_nonzero(steepest) < 20:
        return None
    return float(np.median(2.0 * contrast[steepest] / slope[steepest]))
