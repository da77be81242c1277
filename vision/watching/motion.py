"""Tells from thumbnails when the tray is at rest."""

import cv2
import numpy as np

from vision.finding.changes import relight, strongest_channel
from vision.frames import Image

THUMBNAIL_SIDE = 120  # pixels on the shorter side
STEP = 14  # grey levels between frames that count as motion; lowering it mistakes noise for it
REST = 0.19  # seconds without motion; raising it delays every score
TRAIL = 0.6  # seconds for which motion is remembered, to trace it back to the edge
EDGE_AREA = 0.06  # share of the view within which motion from the edge is only fidgeting
STALL = 0.5  # seconds for which a repeated frame is a stalled camera rather than rest


def thumbnail(picture: Image) -> Image:
    height, width = picture.shape[:2]
    shrink = max(1.0, min(height, width) / THUMBNAIL_SIDE)
    size = round(width / shrink), round(height / shrink)
    # Sampling at twice the size and halving costs a fraction of averaging every pixel.
    double = cv2.resize(picture, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(double, size, interpolation=cv2.INTER_AREA)


class Motion:
    def __init__(self, first: Image, at: float) -> None:
        self._previous = first
        self._now = at
        self._last_moved = np.full(first.shape[:2], -np.inf)
        self._lively = False
        self.moved_at = at  # when anything last moved
        self.disturbed_at = at  # the same, leaving out a hand that fidgets at the edge

    @property
    def at_rest(self) -> bool:
        return self._now - self.disturbed_at >= REST

    def moved_within(self, seconds: float) -> Image:
        return (self._last_moved > self._now - seconds).view(np.uint8)

    def see(self, small: Image, at: float) -> None:
        largest = cv2.norm(small, self._previous, cv2.NORM_INF)
        if largest <= 1 and self._lively and at - self.disturbed_at < STALL:
            return  # Dice slow down before they stop. A picture that freezes has not shown that.
        self._now, self._lively = at, False
        if largest > STEP:
            steps = strongest_channel(cv2.absdiff(small, relight(self._previous, small)))
            moving = steps > STEP
            if np.count_nonzero(moving) >= 3:
                self._last_moved[moving] = self.moved_at = at
                if self._disturbs(moving):
                    self.disturbed_at, self._lively = at, True
        self._previous = small

    def _disturbs(self, moving: Image) -> bool:
        trails = cv2.dilate(self.moved_within(TRAIL), np.ones((3, 3), np.uint8))
        _, labels, stats, _ = cv2.connectedComponentsWithStats(trails)
        height, width = moving.shape
        for left, top, across, down, area in stats[np.unique(labels[moving])]:
            from_edge = left == 0 or top == 0 or left + across == width or top + down == height
            if not from_edge or area > EDGE_AREA * height * width:
                return True
        return False
