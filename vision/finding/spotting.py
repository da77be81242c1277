"""Points at whatever may be a die's top face. It would rather point too often than miss one."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.finding.networks import logarithmic, run
from vision.finding.outline import Outline
from vision.frames import Image

USUAL = 16  # pixels across the faces that the network knows best. It knows them from 10 to 26.
CELL = 4  # pixels to each point of its map
MIN_LOG_ODDS = -2.2  # lowering it costs time, and raising it loses faint dice
MAX_SPOTS = 40  # in one picture, which bounds the time that a patterned cloth can take


@dataclass(frozen=True, eq=False)
class Spot:
    square: Outline  # rough, and upright
    log_odds: float  # that it is a die


def spots(picture: Image) -> list[Spot]:
    """The likeliest first."""
    below, beside = (-length % (2 * CELL) for length in picture.shape[:2])
    padded = cv2.copyMakeBorder(picture, 0, below, 0, beside, cv2.BORDER_REPLICATE)
    log_odds, across, down, log_width = run("spotter", logarithmic(padded))
    peaks = (log_odds > MIN_LOG_ODDS) & (log_odds == cv2.dilate(log_odds, np.ones((3, 3))))
    cells = sorted(zip(*np.nonzero(peaks), strict=True), key=lambda cell: -log_odds[cell])
    found = []
    for y, x in cells[:MAX_SPOTS]:
        centre = CELL * np.array([x + across[y, x], y + down[y, x]])
        width = USUAL * float(np.exp(log_width[y, x]))
        found.append(Spot(Outline.square(centre, width), float(log_odds[y, x])))
    return found
