"""Says why the camera cannot see. A poor view is blamed only once it has cost something."""

import math
from collections import deque
from collections.abc import Sequence

import cv2

from vision.capture.quality import BLACK, BURNT, judge_view
from vision.frames import Image
from vision.results import Flaw
from vision.watching.footage import Shot

SWING = 1.2  # ratio of brightness between frames; lowering it takes a waving hand for flicker
FLICKER = 6  # swings, each against the last, within a moment
MOMENT = 1.5  # seconds


class Sight:
    def __init__(self) -> None:
        self.restless = False
        self._black = self._white = self._flickering = self._rose = False
        self._brightness: float | None = None
        self._swings: deque[float] = deque(maxlen=FLICKER)
        self._blamed: Flaw | None = None

    @property
    def flaw(self) -> Flaw | None:
        if self._flickering:
            return Flaw.FLICKERING
        if self._black:
            return Flaw.DARK
        if self._white:
            return Flaw.BURNT
        return self._blamed or (Flaw.RESTLESS if self.restless else None)

    @property
    def swung_at(self) -> float:
        return self._swings[-1] if self._swings else -math.inf

    def see(self, shot: Shot) -> bool:
        """False if the shot is black."""
        brightness = 1 + sum(cv2.mean(shot.thumbnail))
        ratio, self._brightness = brightness / (self._brightness or brightness), brightness
        if (ratio < 1 / SWING) if self._rose else (ratio > SWING):
            self._rose = not self._rose
            self._swings.append(shot.at)
        self._flickering = len(self._swings) == FLICKER and shot.at - self._swings[0] < MOMENT
        self._black = cv2.norm(shot.thumbnail, cv2.NORM_INF) < BLACK
        self._white = brightness > 3 * BURNT
        return not self._black

    def review(self, picture: Image, widths: Sequence[float], troubled: bool) -> None:
        """`troubled` means that something lies there which could not be read."""
        if troubled or self._blamed:
            self._blamed = next(iter(judge_view(picture, None, widths).flaws), None)

    def succeeded(self) -> None:
        self._blamed = None
