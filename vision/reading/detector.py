"""Finds whatever may be a die's top face. It is tuned to miss few, and later stages reject."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from vision.frames import Image
from vision.networks import logarithmic, run_one
from vision.reading.geometry import Outline, Pyramid

USUAL = 16  # pixels across the faces that the network knows best. It knows them from 10 to 26.
CELL = 4  # pixels to each point of its map
MIN_LOG_ODDS = -2.2  # lowering it costs time, and raising it loses faint dice
MAX_SPOTS = 40  # in one picture, which bounds the time that a patterned cloth can take


@dataclass(frozen=True, eq=False)
class Detection:
    square: Outline  # rough, and upright
    log_odds: float  # that it is a die


def detect(picture: Image) -> list[Detection]:
    """The likeliest first."""
    below, beside = (-length % (2 * CELL) for length in picture.shape[:2])
    padded = cv2.copyMakeBorder(picture, 0, below, 0, beside, cv2.BORDER_REPLICATE)
    log_odds, across, down, log_width = run_one("detector", logarithmic(padded))
    peaks = (log_odds > MIN_LOG_ODDS) & (log_odds == cv2.dilate(log_odds, np.ones((3, 3))))
    cells = sorted(zip(*np.nonzero(peaks), strict=True), key=lambda cell: -log_odds[cell])
    found = []
    for y, x in cells[:MAX_SPOTS]:
        centre = CELL * np.array([x + across[y, x], y + down[y, x]])
        width = USUAL * float(np.exp(log_width[y, x]))
        found.append(Detection(Outline.square(centre, width), float(log_odds[y, x])))
    return found


def detect_in(pyramid: Pyramid, box: Image, size: float) -> Iterator[Detection]:
    """Runs the detector on a part of the picture, scaled so that dice of this size suit it."""
    shrink = size / USUAL
    level = pyramid.level_for(shrink)
    left, top, right, bottom = (box / 2**level).astype(int).tolist()
    part, zoom = pyramid[level][top : bottom + 1, left : right + 1], 2**level / shrink
    if min(part.shape[:2]) * zoom < CELL:
        return
    for spot in detect(cv2.resize(part, None, fx=zoom, fy=zoom)):
        centre = (spot.square.centre + 0.5) * shrink + np.array([left, top]) * 2**level - 0.5
        yield Detection(Outline.square(centre, spot.square.size * shrink), spot.log_odds)
