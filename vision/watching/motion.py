"""Tells from thumbnails when the tray is at rest."""

import math

import cv2
import numpy as np

from vision.finding.changes import excess, relight, strongest_channel
from vision.frames import Image
from vision.watching.hands import touches_edge

THUMBNAIL_SIDE = 120  # pixels on the shorter side
STEP = 12  # grey levels between frames that count as motion; lowering it mistakes noise for it
MIN_MOVING = 3  # pixels
REST = 0.19  # seconds without motion; raising it misses dice that are snatched up quickly
TRAIL = 0.6  # seconds for which motion is remembered, to trace it back to the edge
EDGE_AREA = 0.06  # share of the view within which motion from the edge is only fidgeting
EDGE_DEPTH = 0.22  # share of its shorter side, likewise
STALL = 0.5  # seconds for which a repeated frame is a stalled camera rather than rest

_NEIGHBOURS = np.ones((3, 3), np.uint8)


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
        self._changed = np.full(first.shape[:2], -np.inf)  # when each pixel last did
        self._stirred = self._changed.copy()  # the same, leaving out soft shadows and light
        self._lively = False
        self.changed_at = at  # when anything last changed
        self.disturbed_at = -math.inf  # when something moved, other than fingers at the edge

    @property
    def at_rest(self) -> bool:
        return self._now - self.disturbed_at >= REST

    def stirred_within(self, seconds: float) -> Image:
        return (self._stirred > self._now - seconds).view(np.uint8)

    def see(self, small: Image, at: float) -> None:
        largest = cv2.norm(small, self._previous, cv2.NORM_INF)
        if largest <= 1 and self._lively and at - self.disturbed_at < STALL:
            return  # A live picture always has some noise.
        previous, self._previous, self._now, self._lively = self._previous, small, at, False
        if largest <= STEP:
            return
        previous = relight(previous, small)
        changing = excess(small, previous) > STEP
        if np.count_nonzero(changing) < MIN_MOVING:
            return
        self._changed[changing] = self.changed_at = at
        steps = cv2.subtract(small, previous, dtype=cv2.CV_16S)
        sharp = cv2.convertScaleAbs(cv2.subtract(steps, cv2.blur(steps, (5, 5))))
        moving = changing & (strongest_channel(sharp) > STEP)
        if np.count_nonzero(moving) >= MIN_MOVING:
            self._stirred[moving] = at
            self._trace(moving)

    def _trace(self, moving: Image) -> None:
        recent = (self._changed > self._now - TRAIL).view(np.uint8)
        trails = cv2.dilate(recent, _NEIGHBOURS)
        _, labels, boxes, _ = cv2.connectedComponentsWithStats(trails)
        stirred = boxes[np.bincount(labels[moving], minlength=len(boxes)) >= MIN_MOVING]
        margin = round(EDGE_DEPTH * min(moving.shape))
        deep = np.count_nonzero(moving[margin:-margin, margin:-margin]) >= MIN_MOVING
        largest = EDGE_AREA * moving.size
        if deep or any(
            not touches_edge(b, moving) or b[cv2.CC_STAT_AREA] > largest for b in stirred
        ):
            self.disturbed_at, self._lively = self._now, True
