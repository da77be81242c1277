"""Follows dice and hands through small copies of the frames. It searches only what has changed."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from vision.frames import Frame, Image, bounds
from vision.reading.background import Reference
from vision.results import Region
from vision.throws import motion_detector
from vision.throws.hands import HandMap
from vision.throws.motion_detector import BLOCK, CELL, DIE_PIXELS, SAME_DIE, Observation
from vision.throws.tracks import RestingDie, Track, link

FIRST_SIDE = 144  # pixels on the shorter side of the small frames, until a die's width is known
MOST_PIXELS = 70_000  # in them; raising it costs time where dice are small
CHANGE = 5  # grey levels in them; raising it overlooks dice of the table's colour
COASTING = 0.2  # seconds for which a track outlives its last observation; raising it swaps dice


class _Search(NamedTuple):
    small: Image
    changes: Image | None
    window: tuple[slice, slice]
    found: list[Observation]  # in pixels of the window
    cover: Image  # by hands


class _Searched:
    """The last frame that the network saw, ready to be compared with."""

    def __init__(self, small: Image) -> None:
        self._small, self.smooth = small, cv2.blur(small, (3, 3))
        self.brightness = sum(cv2.mean(small))

    @cached_property
    def in_any_light(self) -> Reference:
        return Reference(self._small)


class Tracker:
    """Positions are in pixels of the region, at full size."""

    def __init__(self, first: Frame, region: Region | None) -> None:
        left, top, right, bottom = bounds(first.size, region)
        self._region, self.bounds = region, np.array([right - left, bottom - top])
        self.tracks: list[Track] = []
        self.resting: list[RestingDie] = []  # with those that were lately lost
        self.at = self.changed_at = first.at
        self._last_look: tuple[Image, _Search | None] | None = None
        self.rescale(first, None)
        self.tracks = self._extend(
            self._search(self._previous, None, [(0, 0), self._size]), self.at, 1
        )

    @property
    def lost(self) -> list[RestingDie]:
        return [each for each in self.resting if each.lost_at is not None]

    def rescale(self, frame: Frame, die_width: float | None) -> None:
        """Makes the small frames such that dice have the size that the network knows best."""
        shrink = die_width / DIE_PIXELS if die_width else self.bounds.min() / FIRST_SIDE
        shrink = max(shrink, math.sqrt(self.bounds.prod() / MOST_PIXELS))
        width, height = (BLOCK * max(round(side / shrink / BLOCK), 1) for side in self.bounds)
        self._size, self._scale = (width, height), self.bounds / (width, height)
        self._previous = self._reference = self.shrunk(frame)
        self._searched = _Searched(self._previous)
        self.hands = HandMap((height // CELL, width // CELL), CELL * self._scale)

    def shrunk(self, frame: Frame) -> Image:
        return frame.part(self._region, self._size)

    def take_as_reference(self) -> None:
        """From now on, a die is new if the last frame does not show it."""
        self.tracks = [track for track in self.tracks if track.resting or not track.is_settled]
        self._reference = self._previous

    def shows_activity(self, small: Image) -> bool:
        """Whether a frame may show a hand or a new die. It is not followed."""
        search = self._look(small)
        return search is not None and (
            search.cover.max() > 0.8 or any(e.score * e.motion.new > 0.4 for e in search.found)
        )

    def follow(self, small: Image, at: float) -> None:
        search, elapsed = self._look(small), at - self.at
        if search:
            self.changed_at = at if search.changes is not None else self.changed_at
            begun = self._extend(search, at, elapsed)
            self.tracks += [track for track in begun if self._may_be_a_die(track.last)]
        else:
            self.hands.update(np.s_[:0, :0], np.zeros((0, 0)), elapsed)
            for track in self.tracks:
                track.seen_at = at
        self.at, self._previous, self._last_look = at, small, None
        for track in (track for track in self.tracks if not track.is_settled):
            track.reclaim(self.lost)
            if track.last.score * (1 - track.last.motion.held) > 0.25:
                track.free_at = min(track.free_at, at)
        for each in self.lost:
            each.note_cover(self.hands.around(each.place, each.die.size / 2)[0], at)
            # The hand has left with it, so it can explain no die that comes later.
            if each.emptied_at < at - 0.1 and self._is_quiet:
                self.resting.remove(each)

    @property
    def _is_quiet(self) -> bool:
        return not self.hands.area and all(track.is_settled for track in self.tracks)

    def _look(self, small: Image) -> _Search | None:
        """Searches where the frame has changed, and where tracks are moving or missing."""
        if self._last_look and self._last_look[0] is small:
            return self._last_look[1]
        moving = (each for each in self.tracks if not each.is_settled or each.seen_at < self.at)
        corners = [tuple(track.last.centre / self._scale) for track in moving]
        if (changes := self._changes(small)) is not None:
            left, top, width, height = cv2.boundingRect(changes)
            corners += [(left, top), (left + width, top + height)]
        self._last_look = small, self._search(small, changes, corners) if corners else None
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
        # While nothing is going on, party lights must not keep the network running.
        return mask if cv2.countNonZero(self._searched.in_any_light.changed(small)) > 4 else None

    def _may_be_a_die(self, seen: Observation) -> bool:
        """What the reference shows too, and was not read as a die, is a pattern on the cloth."""
        gaps = (math.dist(each.place, seen.centre) for each in self.lost)
        return seen.motion.new > 0.4 or min(gaps, default=math.inf) < seen.size

    def _search(
        self, small: Image, changes: Image | None, corners: Sequence[tuple[float, ...]]
    ) -> _Search:
        """Runs the network on whole blocks that hold the corners, with a margin."""
        blocks = np.clip(corners, 0, self._size) / BLOCK
        left, top = np.maximum(np.floor(blocks.min(axis=0) - 1.25), 0).astype(int) * BLOCK
        ends = np.ceil(blocks.max(axis=0) + 1.25).astype(int) * BLOCK
        right, bottom = np.minimum(ends, self._size)
        window = np.s_[top:bottom, left:right]
        pictures = (each[window] for each in (small, self._previous, self._reference))
        return _Search(small, changes, window, *motion_detector.detect(*pictures))

    def _extend(self, search: _Search, at: float, elapsed: float) -> list[Track]:
        """Extends and ends the tracks in the window. Gives those that might begin."""
        small, changes, window, found, cover = search
        self._searched = _Searched(small)
        origin, end = np.array([(span.start, span.stop) for span in window[::-1]]).T
        (left, top), (right, bottom) = origin // CELL, end // CELL
        self.hands.update(np.s_[top:bottom, left:right], cover, elapsed)
        # A die that the window's edge cuts through has not changed, and would be seen badly.
        left, top = np.where(origin > 0, (origin + DIE_PIXELS) * self._scale, -math.inf)
        right, bottom = np.where(end < self._size, (end - DIE_PIXELS) * self._scale, math.inf)

        def is_inside(seen: Observation) -> bool:
            return bool(left < seen.centre[0] < right and top < seen.centre[1] < bottom)

        inside = [track for track in self.tracks if is_inside(track.last) or not track.is_settled]
        outside = [track for track in self.tracks if track not in inside]
        observations = [
            seen
            for seen in (
                _checked(each, changes, origin).scaled(origin, self._scale) for each in found
            )
            if is_inside(seen) and all(track.distance(seen, at) > SAME_DIE for track in outside)
        ]
        for track in outside:
            track.seen_at = at
        begun = link(inside, observations, at)
        for track in inside:
            # A faint find that is no loose die, such as a fingertip, must not lead on to a die.
            is_likely = track.is_settled or track.is_loose or track.last.score > 0.5
            if at - track.seen_at > COASTING * is_likely:
                track.lose(track.seen_at)
                self.tracks.remove(track)
        return begun


def _checked(seen: Observation, changes: Image | None, origin: Image) -> Observation:
    """What has not changed lies still, whatever the network thinks."""
    (x, y), half = np.round(seen.centre + origin).astype(int).tolist(), round(0.7 * seen.size)
    box = np.s_[max(y - half, 0) : y + half + 1, max(x - half, 0) : x + half + 1]
    if seen.motion.still > 0.6 or (changes is not None and changes[box].any()):
        return seen
    return replace(seen, motion=seen.motion._replace(still=0.6))
