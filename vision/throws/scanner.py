"""Runs the motion detector on small copies of the frames, and only where they have changed."""

import math
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from vision.frames import Frame, Image, bounds
from vision.reading.background import Reference
from vision.results import Region
from vision.throws import motion_detector
from vision.throws.hands import Hands
from vision.throws.motion_detector import (
    BLOCK,
    CELL,
    DIE_PIXELS,
    NO_DICE,
    SAME_DIE,
    Detections,
    distances,
)

FIRST_SIDE = 144  # pixels on the shorter side of the small frames, until a die's width is known
MOST_PIXELS = 46_000  # in them; raising it costs time where dice are small
CHANGE = 5  # grey levels in them; raising it overlooks dice of the table's colour
FRAME_GAP = 0.045  # seconds; frames that come faster are skipped, unless dice tumble
CALM = 0.4  # seconds without movement, after which a frame becomes the reference
STILL = 0.6  # probability from which a die needs no search until the picture changes


class Scan(NamedTuple):
    """Positions are in pixels of the region, at full size."""

    at: float
    dice: Detections
    hands: Hands
    size: Image  # the region's width and height


class _Searched:
    """The last frame that the network saw, ready to be compared with."""

    def __init__(self, small: Image) -> None:
        self._small, self.smooth = small, cv2.blur(small, (3, 3))
        self.brightness = sum(cv2.mean(small))

    @cached_property
    def in_any_light(self) -> Reference:
        return Reference(self._small)


class Scanner:
    def __init__(self, first: Frame, region: Region | None, die_width: float | None) -> None:
        """The small frames are such that dice have the size that the network knows best."""
        left, top, right, bottom = bounds(first.size, region)
        self._region, size = region, np.array([right - left, bottom - top])
        shrink = die_width / DIE_PIXELS if die_width else size.min() / FIRST_SIDE
        shrink = max(shrink, math.sqrt(size.prod() / MOST_PIXELS))
        width, height = (BLOCK * max(round(side / shrink / BLOCK), 1) for side in size)
        self._size, self._scale = (width, height), size / (width, height)
        self._previous = self._reference = small = self.shrunk(first)
        self._searched = _Searched(small)
        self.changed_at = self._moved_at = self._reference_at = first.at
        self._is_quiet, self._gap = True, FRAME_GAP
        self._last_look: tuple[Image, Scan | None] | None = None
        no_hands = Hands(np.zeros((height // CELL, width // CELL), np.uint8), CELL * self._scale)
        self.latest = Scan(first.at, NO_DICE, no_hands, size)
        self.latest = self._search(small, None, np.array([(0, 0), self._size]))

    def shrunk(self, frame: Frame) -> Image:
        return frame.part(self._region, self._size)

    def wants(self, at: float) -> bool:
        return at - self.latest.at >= self._gap

    def shows_activity(self, small: Image) -> bool:
        """Whether a frame may show a hand or a new die. It is not taken as the next one."""
        found = self._look(small)
        return found is not None and bool(
            found.hands.cover.max() > 200 or (found.dice.scores * found.dice.motion.new > 0.4).any()
        )

    def scan(self, small: Image, at: float) -> Scan:
        before = self.latest
        if found := self._look(small):
            self._searched, self.changed_at = _Searched(small), at
        self.latest = (found or before._replace(dice=before.dice.unchanged()))._replace(at=at)
        self._previous, self._last_look = small, None
        dice, hands = self.latest.dice, self.latest.hands
        movement = dice.scores * dice.motion.new * (1 - dice.motion.still)
        is_moving = movement.max(initial=0) > 0.25
        self._is_quiet = not (is_moving or hands.area)
        self._gap = FRAME_GAP / (2 if (movement * (1 - dice.motion.held) > 0.25).any() else 1)
        if is_moving or hands.have_moved_since(before.hands):
            self._moved_at = at
        if self._reference_at < self._moved_at + CALM <= at:
            self._reference, self._reference_at = small, at
            dice.motion.new[:] = 0
        return self.latest

    def _look(self, small: Image) -> Scan | None:
        """Searches where the frame has changed, and where dice were moving."""
        if self._last_look and self._last_look[0] is small:
            return self._last_look[1]
        dice = self.latest.dice
        corners = dice.centres[dice.motion.still < STILL] / self._scale
        if (changes := self._changes(small)) is not None:
            left, top, width, height = cv2.boundingRect(changes)
            corners = np.concatenate([corners, [(left, top), (left + width, top + height)]])
        self._last_look = small, self._search(small, changes, corners) if len(corners) else None
        return self._last_look[1]

    def _changes(self, small: Image) -> Image | None:
        """A mask of what differs from the last frame that was searched, if anything does."""
        difference = cv2.absdiff(cv2.blur(small, (3, 3)), self._searched.smooth)
        mask = cv2.bitwise_not(cv2.inRange(difference, (0, 0, 0), (CHANGE,) * 3))
        if not cv2.countNonZero(mask):
            return None
        is_relit = not math.isclose(sum(cv2.mean(small)), self._searched.brightness, rel_tol=0.3)
        if is_relit or not self._is_quiet:
            return mask
        # While nothing is going on, neither party lights nor noise must keep the network running.
        marks = self._searched.in_any_light.changed(small) // 255
        most_in_a_die = cv2.boxFilter(marks, -1, (DIE_PIXELS, DIE_PIXELS), normalize=False).max()
        return mask if most_in_a_die > 4 else None

    def _search(self, small: Image, changes: Image | None, corners: Image) -> Scan:
        """Runs the network on whole blocks that hold the corners, with a margin."""
        blocks = np.clip(corners, 0, self._size) / BLOCK
        start = np.maximum(np.floor(blocks.min(axis=0) - 1.25), 0).astype(int) * BLOCK
        end = np.minimum(np.ceil(blocks.max(axis=0) + 1.25).astype(int) * BLOCK, self._size)
        pictures = (each[_window(start, end)] for each in (small, self._previous, self._reference))
        found, cover = motion_detector.detect(*pictures)
        for row in np.flatnonzero(found.motion.still < STILL):
            place, half = found.centres[row] + start + 0.5, 0.7 * found.sizes[row]
            if changes is None or not changes[_window(place - half, place + half + 1)].any():
                found.motion.still[row] = STILL  # whatever the network thinks
        # A die that the window's edge cuts through has not changed, and would be seen badly.
        least = np.where(start > 0, (start + DIE_PIXELS) * self._scale, -math.inf)
        most = np.where(end < self._size, (end - DIE_PIXELS) * self._scale, math.inf)

        def is_inside(dice: Detections) -> Image:
            return np.asarray(((least < dice.centres) & (dice.centres < most)).all(axis=1))

        found, before = found.scaled(start, self._scale), self.latest
        outside = before.dice[~is_inside(before.dice)].unchanged()
        is_other = (distances(found.centres, outside.centres) > SAME_DIE * outside.sizes).all(
            axis=1
        )
        hands = before.hands.updated(_window(start // CELL, end // CELL), cover)
        return before._replace(dice=found[is_inside(found) & is_other] + outside, hands=hands)


def _window(start: Image, end: Image) -> tuple[slice, slice]:
    (left, top), (right, bottom) = np.maximum([start, end], 0).astype(int).tolist()
    return slice(top, bottom), slice(left, right)
