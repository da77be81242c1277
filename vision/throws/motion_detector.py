"""Finds dice and hands in a small frame, whether they lie still, tumble or are only a blur.

One network compares the frame with the one before it, and with a reference: the frame in which
the tray was last read. It answers with maps, a quarter of the frame's size.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from vision.frames import Image
from vision.networks import logarithmic, run, sigmoid

DIE_PIXELS = 12  # the width that the network knows best. It knows dice from 5 to 32 pixels wide.
CELL = 4  # pixels to each point of a map
BLOCK = 16  # pixels; a picture's sides must be multiples of it
MIN_SCORE = 0.3  # lowering it follows more things that are no dice, and raising it loses blurs
SAME_DIE = 0.7  # die widths between two finds of one die; touching dice are 1 apart
MOST_DICE = 16  # in one frame, which bounds the time that a patterned cloth can take


class Motion(NamedTuple):
    """What a die is doing. Each is a probability."""

    seen_before: float  # it was in sight in the frame before
    still: float  # and it has not moved on the table since
    rolled: float  # it has turned about a level axis since
    tumbling: float  # it is tipped, or in the air
    held: float  # a hand carries or pushes it
    new: float  # the reference does not show it lying so


@dataclass(frozen=True, eq=False)
class Observation:
    """A die in one frame."""

    centre: Image  # x and y
    previous: Image  # where it was in the frame before
    size: float
    score: float  # how surely it is a die
    motion: Motion

    def scaled(self, origin: Image, scale: Image) -> "Observation":
        centre, previous = (
            (each + origin + 0.5) * scale - 0.5 for each in (self.centre, self.previous)
        )
        return Observation(
            centre, previous, self.size * float(scale.sum()) / 2, self.score, self.motion
        )


def network_input(picture: Image, previous: Image, reference: Image) -> Image:
    """The picture's planes, and how each of the others differs from them."""
    planes = logarithmic(
        np.vstack([*cv2.split(picture), *cv2.split(previous), *cv2.split(reference)])
    )
    planes = planes.reshape(3, 3, *picture.shape[:2])
    planes[1:] -= planes[0]
    planes[1:] *= 2
    return planes.reshape(9, *picture.shape[:2])


def detect(picture: Image, previous: Image, reference: Image) -> tuple[list[Observation], Image]:
    """The dice, and a map of the probability of a hand, a sleeve or a cup."""
    maps = run("motion_detector", network_input(picture, previous, reference)[None])[0]
    scores, hands = sigmoid(maps[:2])
    peaks = (scores > MIN_SCORE) & (scores == cv2.dilate(scores, np.ones((3, 3))))
    found: list[Observation] = []
    for y, x in sorted(np.argwhere(peaks).tolist(), key=lambda at: -scores[*at])[:MOST_DICE]:
        answer = maps[2:, y, x].astype(float)
        centre, size = CELL * (answer[:2] + np.array([x, y])), DIE_PIXELS * math.exp(answer[2])
        motion = Motion(*sigmoid(answer[5:]).tolist())
        if all(math.dist(centre, other.centre) > SAME_DIE * other.size for other in found):
            previous_centre, score = centre + size * answer[3:5], float(scores[y, x])
            found.append(Observation(centre, previous_centre, size, score, motion))
    return found, hands
