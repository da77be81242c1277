"""Turns frames into groups of dice that came to rest together. It goes by timestamps alone.

Each frame's changes are searched for dice, which extend their tracks. When every moving die has
come to rest, the tray is read, and the classifier says how each of those dice arrived.
"""

import itertools
import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.frames import Frame, Image, crop
from vision.reading.reader import Reader
from vision.results import Arrival, Die, Flaw, Group, GroupKind, Region, TrayState
from vision.throws import motion_detector
from vision.throws.classifier import TrackClassifier, frame_features, rest_features
from vision.throws.hands import HandMap
from vision.throws.motion_detector import BLOCK, CELL, DIE_PIXELS, Motion, Observation
from vision.throws.tracker import RestingDie, Track, Tracker
from vision.throws.tray_reader import TrayReader
from vision.throws.visibility import Visibility

# Seconds.
FRAME_GAP = 0.045  # frames that come faster are skipped, unless dice tumble
IDLE_GAP = 0.25  # the same while nothing changes; those frames are kept in case something has
REST = 0.12  # that a flat die must lie still; raising it delays every score
CALM = 0.4  # without a change, after which the tray is read once more. A tipped die waits as long.
LINGERING = 0.8  # for which the hand that threw is waited for, since it may hide more dice
LONGEST_THROW = 6.0  # after which something that still moves is not waited for
MEMORY = 3.0  # for which a die that has gone may explain one that appears

# Probabilities.
SURELY_THROWN = 0.9  # lowering it trades questions for false rolls
NOT_THROWN = 0.1  # raising it does the same
SURELY_MOVED = 0.95  # below it, a die may be new and is offered; lowering it loses throws

FIRST_SIDE = 144  # pixels on the shorter side of the small frames, until a die's width is known
MOST_PIXELS = 70_000  # in them; raising it costs time where dice are small
CHANGE = 5  # grey levels in them; raising it overlooks dice of the table's colour


class ThrowDetector:
    """Dice that lie in the first frame were not thrown. Positions are in pixels of the region."""

    def __init__(
        self,
        reader: Reader,
        region: Region | None = None,
        classifier: TrackClassifier | None = None,
        tray_reader: Callable[[Reader, Image, int], TrayReader] = TrayReader,
    ) -> None:
        self._reader, self._region = reader, region
        self._classifier, self._make_tray_reader = classifier or TrackClassifier(), tray_reader
        self._visibility, self._tracker = Visibility(), Tracker()
        self._resting: list[RestingDie] = []
        self._ids = itertools.count()
        self._skipped: list[Frame] = []
        self._last: Frame | None = None
        self._die_width: float | None = None
        self._seen_at = self._changed_at = self._active_at = self._calm_at = -math.inf
        self._is_calm = False  # the tray has been read since it last changed
        self._retries = 0

    @property
    def busy(self) -> bool:
        """A hand or a die is moving, or has only just stopped."""
        return self._seen_at - self._active_at < CALM

    @property
    def flaw(self) -> Flaw | None:
        """Why it cannot see, while it cannot."""
        return self._visibility.flaw

    @property
    def lying(self) -> tuple[Die, ...]:
        return tuple(each.die for each in self._resting if each.lost_at is None)

    def read_with(self, reader: Reader) -> None:
        """Takes a reader that knows the same dice better, and forgets nothing."""
        self._reader = reader
        if self._last:
            self._tray.reader = reader

    def skips(self, frame: Frame) -> bool:
        """Whether a frame comes too soon to need decoding. If not, it must go to `see`."""
        gap = frame.at - self._seen_at
        if self._is_calm and gap < IDLE_GAP:
            self._skipped.append(frame)
            return True
        return gap < FRAME_GAP / (2 if any(map(self._is_loose, self._tracker.tracks)) else 1)

    def see(self, frame: Frame) -> TrayState | None:
        """What lies in the tray, if this frame was read. All frames must be of one size."""
        if self.skips(frame):
            return None
        skipped, self._skipped, self._seen_at = self._skipped, [], frame.at
        if self._last is None:
            return self._start(frame)
        small = frame.part(self._region, self._size)
        if skipped and self._changes(small).any():
            for earlier in skipped:
                if (
                    earlier.at - self._last.at >= FRAME_GAP
                    and frame.at - earlier.at > FRAME_GAP / 2
                ):
                    self._follow(earlier, earlier.part(self._region, self._size))
        if not self._follow(frame, small):
            return None
        ready = [track for track in self._tracker.tracks if self._is_ready(track)]
        is_calm = frame.at - self._changed_at >= CALM or (
            frame.at - self._active_at >= CALM and self._calm_at < self._active_at + CALM
        )
        if (ready or (is_calm and not self._is_calm)) and not self._must_wait(ready):
            return self._read(frame, ready, is_calm)
        return None

    def _start(self, frame: Frame) -> TrayState | None:
        picture = crop(frame.image, self._region)[2]
        self._bounds = np.array(picture.shape[1::-1])
        self._tray = self._make_tray_reader(self._reader, picture, max(frame.size))
        self._rescale(frame)
        self._last, self._calm_at = frame, frame.at
        self._visibility.see(self._previous, frame.at)
        self._search(self._previous, np.ones(self._previous.shape[:2], np.uint8), frame.at, 1)
        tracks = self._tracker.tracks
        dice, _ = self._tray.read(picture, [track.last for track in tracks], None)
        for track, die in zip(tracks, dice, strict=True):
            self._settle(track, die, None)
        self._note_width(frame, [die for die in dice if die])
        return TrayState(frame.at, {each.id: each.die for each in self._resting})

    def _rescale(self, frame: Frame) -> None:
        shrink = (
            self._die_width / DIE_PIXELS if self._die_width else self._bounds.min() / FIRST_SIDE
        )
        shrink = max(shrink, math.sqrt(self._bounds.prod() / MOST_PIXELS))
        width, height = (
            (BLOCK * np.maximum(np.round(self._bounds / shrink / BLOCK), 1)).astype(int).tolist()
        )
        self._size, self._scale = (width, height), self._bounds / (width, height)
        self._previous = self._reference = frame.part(self._region, self._size)
        self._hands = HandMap((height // CELL, width // CELL), CELL * self._scale)

    def _changes(self, small: Image) -> Image:
        difference = cv2.absdiff(cv2.blur(small, (3, 3)), cv2.blur(self._previous, (3, 3)))
        return cv2.bitwise_not(cv2.inRange(difference, (0, 0, 0), (CHANGE,) * 3))

    def _follow(self, frame: Frame, small: Image) -> bool:
        """Extends the tracks by one frame. False if it is black."""
        assert self._last
        if not self._visibility.see(small, frame.at):
            return False
        changes, elapsed = self._changes(small), frame.at - self._last.at
        if changes.any():
            self._changed_at, self._is_calm = frame.at, False
        for track in self._tracker.tracks:
            if not track.is_settled or track.seen_at < self._last.at:
                x, y = np.clip(
                    track.last.centre / self._scale, 0, np.subtract(self._size, 1)
                ).astype(int)
                changes[y, x] = 255
        self._search(small, changes, frame.at, elapsed)
        self._last = frame
        self._visibility.is_restless = any(
            self._is_loose(track) and frame.at - track.began_at > LONGEST_THROW
            for track in self._tracker.tracks
        )
        return True

    def _search(self, small: Image, changes: Image, now: float, elapsed: float) -> None:
        rows, columns = window = _window(changes)
        origin, end = np.array([columns.start, rows.start]), np.array([columns.stop, rows.stop])
        found, cover = list[Observation](), np.zeros((0, 0))
        if changes.any():
            found, cover = motion_detector.detect(
                small[window], self._previous[window], self._reference[window]
            )
            self._previous = small
        cells = tuple(slice(span.start // CELL, span.stop // CELL) for span in window)
        self._hands.update((cells[0], cells[1]), cover, elapsed)
        # A die that the window's edge cuts through has not changed, and would be seen badly.
        low = np.where(origin > 0, (origin + DIE_PIXELS) * self._scale, -math.inf)
        high = np.where(end < self._size, (end - DIE_PIXELS) * self._scale, math.inf)

        def is_inside(seen: Observation) -> bool:
            return bool(changes.any() and (low < seen.centre).all() and (seen.centre < high).all())

        tracks = self._tracker.tracks
        expected = [track for track in tracks if is_inside(track.last) or not track.is_settled]
        outside = [track for track in tracks if track not in expected]
        observations = [
            seen
            for seen in (each.scaled(origin, self._scale) for each in found)
            if is_inside(seen) and all(track.distance(seen, now) > 0.7 for track in outside)
        ]
        for track in outside:
            track.seen_at = now
        self._tracker.update(observations, expected, now)
        if abs(self._hands.growth) > 0.003 or any(map(self._is_loose, self._tracker.tracks)):
            self._active_at = now
        for track in (track for track in self._tracker.tracks if not track.is_settled):
            if track.state is None:
                track.hand_direction = self._hands.direction_from(track.last.centre)
            track.least_cover = min(track.least_cover, self._cover(track.last, 3.5))
            features = frame_features(track, self._hands, self._lost, self._bounds, now, elapsed)
            self._classifier.step(track, features)

    @property
    def _lost(self) -> list[RestingDie]:
        return [each for each in self._resting if each.lost_at is not None]

    def _cover(self, seen: Observation, widths: float) -> float:
        return self._hands.around(seen.centre, widths * seen.size)[0]

    def _is_ready(self, track: Track) -> bool:
        motion, since = track.last.motion, track.still_since
        if track.is_settled or since is None or track.seen_at < self._seen_at:
            return False
        wait = CALM if motion.tumbling > 0.5 else REST
        return track.seen_at - since >= wait and (
            motion.held < 0.5 or self._cover(track.last, 1.5) < 0.05
        )

    def _is_loose(self, track: Track) -> bool:
        """It is moving, and no hand holds it."""
        seen = track.last
        return (
            not track.is_settled and seen.motion.held < 0.5 and seen.score * seen.motion.new > 0.25
        )

    def _must_wait(self, ready: Sequence[Track]) -> bool:
        """For the rest of a throw."""
        now = self._seen_at
        if any(self._cover(track.last, 1.5) > 0.1 > track.least_cover for track in ready):
            return False  # a hand is coming for them
        return any(
            track.least_cover > 0.04 and now - (track.still_since or now) < LINGERING
            if track in ready
            else self._is_loose(track) and now - track.began_at < LONGEST_THROW
            for track in self._tracker.tracks
        )

    def _read(self, frame: Frame, ready: list[Track], is_calm: bool) -> TrayState | None:
        now, picture = frame.at, crop(frame.image, self._region)[2]
        known = [t for t in self._tracker.tracks if t.is_settled and t.resting and t.seen_at == now]
        sizes = [track.last.size for track in ready + known if track.last.score > 0.5]
        width = (
            statistics.median(sizes)
            if sizes and not self._is_about(statistics.median(sizes))
            else self._die_width
        )
        dice, untracked = self._tray.read(picture, [track.last for track in ready + known], width)
        for track, die in zip(known, dice[len(ready) :], strict=True):
            if die and track.resting and (track.resting.die.doubt or not die.doubt):
                track.resting.die = die
        arrived = dict(zip(ready, dice, strict=False))
        is_doubtful = any(not die or die.doubt for t, die in arrived.items() if self._is_loose(t))
        if (
            is_doubtful
            and self._retries < 2
            and not any(self._cover(t.last, 3.5) > 0.04 for t in ready)
        ):
            self._retries += 1  # noise may have hidden a die or blurred a face
            return None
        arrived |= self._adopt(untracked, now)
        groups = self._sort(arrived, picture, now) if arrived else ()
        self._retries, self._reference = 0, self._previous
        for each in self._lost:
            each.is_hidden = self._hands.around(each.place, 0.5 * each.die.size)[0] > 0.2
        self._resting = [
            each
            for each in self._resting
            if each.lost_at is None
            or each.is_hidden
            or (now - each.lost_at < MEMORY and self._hands.area > 0)
        ]
        lying = {
            each.id: each.die for each in self._resting if each.lost_at is None or each.is_hidden
        }
        self._review(picture, is_calm, [lying[id] for group in groups for id in group.ids])
        if is_calm:
            self._calm_at, self._is_calm = now, now - self._changed_at >= CALM
        self._note_width(frame, [die for die in arrived.values() if die])
        hidden = frozenset(each.id for each in self._lost if each.is_hidden)
        return TrayState(now, lying, groups, hidden)

    def _adopt(self, dice: Sequence[Die], now: float) -> dict[Track, Die | None]:
        """Starts tracks for dice that the reader found and the motion detector did not."""
        adopted: dict[Track, Die | None] = {}
        for die in dice:
            place = np.array([die.x, die.y])
            seen = Observation(place, place, die.size, 0, Motion(0, 0, 0, 0, 0, 0))
            near = [t for t in self._tracker.tracks if math.dist(t.last.centre, place) < die.size]
            if (
                not die.doubt
                and self._cover(seen, 1) < 0.2
                and all(t.is_settled and not t.resting for t in near)
            ):
                self._tracker.tracks = [t for t in self._tracker.tracks if t not in near]
                self._tracker.tracks.append(track := Track(seen, now, now))
                adopted[track] = die
        return adopted

    def _sort(
        self, arrived: dict[Track, Die | None], picture: Image, now: float
    ) -> tuple[Group, ...]:
        """Settles the tracks, and groups their dice by how they arrived."""
        features = np.array([rest_features(*each, self._lost, now) for each in arrived.items()])
        chances = self._classifier.classify([*arrived], features)
        groups: dict[GroupKind, list[int]] = {kind: [] for kind in GroupKind}
        for (track, die), chance in zip(arrived.items(), chances, strict=True):
            if die is None and chance[Arrival.THROWN] > 0.5:
                die = self._tray.guess(picture, track.last)
            kind = _kind(chance)
            self._settle(track, die, None if kind else self._former(track, die))
            if kind and track.resting:
                groups[kind].append(track.resting.id)
            if kind is GroupKind.THROWN and die:
                self._tray.note_upright(die)
        return tuple(Group(kind, tuple(ids)) for kind, ids in groups.items() if ids)

    def _former(self, track: Track, die: Die | None) -> RestingDie | None:
        """The die that a track most likely is, given that it lay in the tray before."""

        def unlikeness(each: RestingDie) -> float:
            is_alike = die is not None and die.face == each.die.face
            return math.dist(each.place, track.last.centre) / each.die.size * (
                1 if is_alike else 5
            ) + (not is_alike)

        return min(
            (each for each in self._lost if unlikeness(each) < 8), key=unlikeness, default=None
        )

    def _settle(self, track: Track, die: Die | None, former: RestingDie | None) -> None:
        track.is_settled, track.resting = True, None
        if former:
            self._resting.remove(former)
            if not die or (die.doubt and die.face == former.die.face):
                die = replace(former.die, x=track.last.centre[0], y=track.last.centre[1])
        if die:
            track.resting = RestingDie(
                former.id if former else next(self._ids), die, track.last.centre
            )
            self._resting.append(track.resting)

    def _review(self, picture: Image, is_calm: bool, new: Sequence[Die]) -> None:
        if new and not any(die.doubt for die in new):
            self._visibility.blamed = None
        elif (is_calm or new) and not self._hands.area:
            self._visibility.blamed = self._tray.find_flaw(
                picture, self.lying, self._visibility.blamed
            )
        if is_calm and not self._hands.area:
            self._tray.learn_background(picture)

    def _is_about(self, width: float) -> bool:
        return self._die_width is not None and 0.8 < width / self._die_width < 1.25

    def _note_width(self, frame: Frame, dice: Sequence[Die]) -> None:
        widths = [die.size for die in dice if not die.doubt]
        if widths and not self._is_about(width := statistics.median(widths)):
            self._die_width = width
            self._rescale(frame)


def _kind(chance: dict[Arrival, float]) -> GroupKind | None:
    if chance[Arrival.THROWN] > NOT_THROWN:
        return GroupKind.THROWN if chance[Arrival.THROWN] > SURELY_THROWN else GroupKind.UNCERTAIN
    return GroupKind.PLACED if chance[Arrival.MOVED] < SURELY_MOVED else None


def _window(changes: Image) -> tuple[slice, slice]:
    """The part of a small frame that holds the changes, with a margin. It is whole blocks."""
    left, top, width, height = cv2.boundingRect(changes)
    rows, columns = (
        slice(
            max(start // BLOCK - 2, 0) * BLOCK,
            min(math.ceil((start + length) / BLOCK + 1.5) * BLOCK, side),
        )
        for start, length, side in ((top, height, len(changes)), (left, width, changes.shape[1]))
    )
    return (rows, columns) if width else (slice(0, 0), slice(0, 0))
