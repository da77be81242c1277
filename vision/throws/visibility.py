"""Says why the camera cannot see. A poor view is blamed only once it has cost something."""

from collections import deque
from collections.abc import Sequence

import cv2

from vision.capture.quality import BLACK, BURNT
from vision.frames import Image
from vision.results import Die, Flaw

SWING = 1.2  # ratio of brightness between frames; lowering it takes a waving hand for flicker
FLICKER_SWINGS, FLICKER_SECONDS = 6, 1.5  # so many, each against the last, within this time
SHORTEST_THROW = 0.1  # seconds of tumbling, after which a new die must be found
LONGEST_THROW = 6.0  # seconds after which something that still moves is not waited for


class Visibility:
    def __init__(self) -> None:
        self.blamed: Flaw | None = None  # for something in the tray that could not be read
        self._is_black = self._is_white = self._flickers = self._rose = False
        self._seen_at = self._moved_for = 0.0
        self._tumbled_for = 0.0  # by dice that no reading has found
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
    def is_restless(self) -> bool:
        return self._moved_for > LONGEST_THROW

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

    def follow(self, seconds: float, is_moving: bool, is_new: bool) -> None:
        """Whether a die has moved since the last frame, and whether one that no reading has had."""
        self._moved_for = self._moved_for + seconds if is_moving else 0
        self._tumbled_for += min(seconds, SHORTEST_THROW) if is_new else 0

    def needs_judging(self, new: Sequence[Die], is_calm: bool, has_moved: bool) -> bool:
        """A change that no hand and no die has made is the light's, and has cost nothing."""
        if new:
            return any(die.doubt for die in new)
        return is_calm and (has_moved or self.blamed not in (None, Flaw.LOST_DICE))

    def note_reading(self, new: Sequence[Die], is_calm: bool, has_changed: bool) -> None:
        if new and not any(die.doubt for die in new):
            self.blamed = None
        if is_calm and not has_changed and self._tumbled_for > SHORTEST_THROW:
            self.blamed = self.blamed or Flaw.LOST_DICE
        if is_calm or has_changed:
            self._tumbled_for = 0
