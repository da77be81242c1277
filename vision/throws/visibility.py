"""Says why the camera cannot see. A poor view is blamed only once it has cost something."""

from collections import deque

import cv2

from vision.capture.quality import BLACK, BURNT
from vision.frames import Image
from vision.results import Flaw

SWING = 1.2  # ratio of brightness between frames; lowering it takes a waving hand for flicker
FLICKER_SWINGS, FLICKER_SECONDS = 6, 1.5  # so many, each against the last, within this time


class Visibility:
    def __init__(self) -> None:
        self.is_restless = False
        self.blamed: Flaw | None = None  # for something in the tray that could not be read
        self._is_black = self._is_white = self._flickers = self._rose = False
        self._seen_at = 0.0
        self._brightness: float | None = None
        self._swings: deque[float] = deque(maxlen=FLICKER_SWINGS)

    @property
    def flaw(self) -> Flaw | None:
        if self._flickers:
            return Flaw.FLICKERING
        if self._is_black:
            return Flaw.DARK
        if self._is_white:
            return Flaw.BURNT
        return self.blamed or (Flaw.RESTLESS if self.is_restless else None)

    @property
    def is_swinging(self) -> bool:
        """The brightness has lately jumped, so only every frame can show whether it flickers."""
        return bool(self._swings) and self._seen_at - self._swings[-1] < FLICKER_SECONDS / 3

    def see(self, picture: Image, at: float) -> bool:
        """False if the picture is black."""
        brightness = 1 + sum(cv2.mean(picture))
        ratio, self._brightness = brightness / (self._brightness or brightness), brightness
        if (ratio < 1 / SWING) if self._rose else (ratio > SWING):
            self._rose = not self._rose
            self._swings.append(at)
        swings, self._seen_at = self._swings, at
        self._flickers = len(swings) == FLICKER_SWINGS and at - swings[0] < FLICKER_SECONDS
        self._is_black = cv2.norm(picture, cv2.NORM_INF) < BLACK
        self._is_white = brightness > 3 * BURNT
        return not self._is_black
