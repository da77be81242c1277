"""Knows a throw whose short tumble was over before the hand had left.

Setting a die down takes a hand some time, and leaves the die still. A toss does neither.
"""

import cv2
import numpy as np

from vision.reading.background import NOISE, relight
from vision.reading.geometry import Outline
from vision.watching.footage import Footage, Shot
from vision.watching.glimpse import PIXELS, WIDTHS, Glimpse, glimpse

SWEEP = 0.42  # seconds from the hand's coming to the landing; raising it scores hasty set-downs
MOVING = 0.6  # chance that it moves, as it lands or a frame before; less scores dragged dice
COVERED = 0.75  # share of its surroundings that the hand hides; lowering it scores pushed dice
BARE = 0.4  # share of them that may have differed before: the die, and its shadow
UNLIKE = 0.15  # share of a pixel's brightness, by which it then differs


def was_tossed(die: Outline, landing: Shot, footage: Footage) -> bool:
    earlier = [shot for shot in footage.shots if shot.at < landing.at - SWEEP][-2:]
    during = [shot for shot in footage.shots if 0 <= landing.at - shot.at <= SWEEP]
    return (
        bool(earlier)
        and all(hidden(die, shot, footage.now) < BARE for shot in earlier)
        and any(shot.round_die(shot.hands, die, 1).any() for shot in during)
        and any(hidden(die, shot, footage.now) > COVERED for shot in during)
        and any(_is_moving(die, shot, footage.now) for shot in during[-2:])
    )


def hidden(die: Outline, shot: Shot, now: Shot) -> float:
    """The share of its surroundings. By colour, since a resting hand shows in no mask."""
    then = now.round_die(relight(shot.thumbnail, now.thumbnail), die, 1.5)
    present = now.round_die(now.thumbnail, die, 1.5)
    allowed = NOISE + UNLIKE * cv2.max(then, present).max(axis=2)
    return float(np.mean(cv2.absdiff(then, present).max(axis=2) > allowed))


def _is_moving(die: Outline, shot: Shot, now: Shot) -> bool:
    place = Outline.square(die.centre, die.size)
    then, at_rest = (each.pyramid.cut(place, WIDTHS, PIXELS) for each in (shot, now))
    return bool(glimpse(then, at_rest)[Glimpse.NOTHING] < 1 - MOVING)
