"""Keeps two clocks: when anything last moved, and when something last moved that no hand held."""

import math

import cv2
import numpy as np

from vision.frames import Image
from vision.watching.footage import Shot
from vision.watching.hands import find_hands

QUIET = 9  # grey levels between thumbnails, within which no closer look is taken
MIN_MOVING = 4  # thumbnail pixels; lowering it mistakes noise for motion
RIM = 3  # thumbnail pixels at the edge, where a swaying camera brings new things into view
GLANCE = 48, 36  # pixels that are picked from a frame, across and down
STIR = 30  # grey levels by which one of them must change; lowering it lets noise cost time
STALL = 0.5  # seconds for which a repeated frame is a stalled camera rather than rest

_RING = np.array([(1, 1, 1), (1, 0, 1), (1, 1, 1)], np.uint8)
_BESIDE = np.ones((7, 7), np.uint8)


def in_motion(changed: Image) -> bool:
    """Noise changes pixels here and there, but hardly ever two that touch."""
    if cv2.countNonZero(changed) < MIN_MOVING:
        return False
    return cv2.countNonZero(changed & cv2.dilate(changed, _RING)) >= MIN_MOVING


def stirs(picture: Image, last: Image) -> bool:
    one, other = (cv2.resize(p, GLANCE, interpolation=cv2.INTER_NEAREST) for p in (picture, last))
    return cv2.norm(one, other, cv2.NORM_INF) > STIR


class Motion:
    def __init__(self) -> None:
        self.moved_at = self.loose_at = -math.inf

    def is_stall(self, shot: Shot, last: Shot) -> bool:
        """Whether a frame only repeats the last, in mid-throw. A live picture has some noise."""
        if self.moved_at != last.at or shot.at - last.at >= STALL:
            return False
        return cv2.norm(shot.thumbnail, last.thumbnail, cv2.NORM_INF) <= 1

    def see(self, shot: Shot, last: Shot, backdrop: Shot, die_width: float) -> None:
        if cv2.norm(shot.thumbnail, last.thumbnail, cv2.NORM_INF) <= QUIET:
            return
        moving = shot.changed_since(last)
        if not in_motion(moving):
            return
        foreign = shot.changed_since(backdrop)
        self.moved_at, shot.moving = shot.at, moving
        shot.hands = find_hands(foreign | moving, die_width / shot.shrink)
        hands: Image = cv2.dilate(shot.hands, _BESIDE)
        if np.count_nonzero((moving & foreign & ~hands)[RIM:-RIM, RIM:-RIM]) >= MIN_MOVING:
            self.loose_at = shot.at
