"""Turns frames into groups of dice that came to rest together. It goes by timestamps alone.

When every moving die has come to rest, the tray is read, and the classifier says how each of those
dice arrived. Nothing here knows how many dice the game expects.
"""

import itertools
import math
import statistics
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.frames import Frame, Image, crop
from vision.results import Arrival, Die, Doubt, Flaw, Group, GroupKind, Region, TrayState
from vision.throws.classifier import TrackClassifier, frame_features, rest_features
from vision.throws.motion_detector import Motion, Observation
from vision.throws.tracker import Tracker
from vision.throws.tracks import RestingDie, Track
from vision.throws.tray_reader import TrayReader
from vision.throws.visibility import Visibility

# Seconds.
FRAME_GAP = 0.045  # frames that come faster are skipped, unless dice tumble
IDLE_GAP = 0.33  # the same at an idle table; those frames are kept in case something has begun
REST = 0.12  # that a flat die must lie still; raising it delays every score
CALM = 0.4  # without a change, after which the tray is read once more. A tipped die waits as long.
LINGERING = 0.8  # for which the hand that threw is waited for, since it may hide more dice
LONGEST_THROW = 6.0  # after which something that still moves is not waited for
MEMORY = 3.0  # for which a die that has gone may explain one that appears

# Probabilities.
SURELY_THROWN = (
    0.8  # for the likeliest die of a throw; lowering it trades questions for false rolls
)
MAYBE_THROWN = 0.35  # raising it loses throws, and lowering it asks about dice that are passed on
# Beside a sure die, that is enough, since a mistake makes the count wrong and is asked about.
STRUCK = 0.2  # below it, a die beside such a one is left out with no question
SURELY_A_DIE = 0.6  # from which a track counts though it cannot be read; lowering it counts crumbs
SURELY_MOVED = 0.95  # below it, a die may be new and is offered; lowering it loses throws

RETRIES = 2  # frames that are read again for a die in doubt, which noise may have spoilt


class ThrowDetector:
    """Dice that lie in the first frame were not thrown. Positions are in pixels of the region."""

    def __init__(
        self,
        tray: TrayReader,
        region: Region | None = None,
        classifier: TrackClassifier | None = None,
    ) -> None:
        self.tray, self._region, self._classifier = tray, region, classifier or TrackClassifier()
        self._visibility = Visibility()
        self._ids = itertools.count()
        self._skipped: list[Frame] = []
        self._die_width: float | None = None
        self._seen_at = self._active_at = self._tumbled_at = -math.inf
        self._calm_at = -math.inf  # when the tray was last read with nothing moving
        self._retries = 0

    @property
    def busy(self) -> bool:
        """A hand or a die is moving, or has only just stopped."""
        return self._seen_at < self._active_at + CALM

    @property
    def flaw(self) -> Flaw | None:
        """Why it cannot see, while it cannot."""
        return self._visibility.flaw

    @property
    def lying(self) -> tuple[Die, ...]:
        resting = self._tracker.resting if self._seen_at > -math.inf else []
        return tuple(each.die for each in resting if each.lost_at is None)

    def skips(self, frame: Frame) -> bool:
        """Whether a frame comes too soon to need decoding. If not, it must go to `see`."""
        gap = frame.at - self._seen_at
        if gap < IDLE_GAP and self._is_idle and not self._visibility.is_swinging:
            self._skipped.append(frame)
            return True
        return gap < FRAME_GAP / (2 if self._tumbled_at == self._seen_at else 1)

    def see(self, frame: Frame) -> TrayState | None:
        """What lies in the tray, if this frame was read. All frames must be of one size."""
        if self.skips(frame):
            return None
        if self._seen_at == -math.inf:
            return self._start(frame)
        skipped, self._skipped, self._seen_at = self._skipped, [], frame.at
        tracker = self._tracker
        small = tracker.shrunk(frame)
        if skipped and tracker.shows_activity(small):
            for earlier in skipped:
                if tracker.at + FRAME_GAP <= earlier.at < frame.at - FRAME_GAP / 2:
                    self._follow(tracker.shrunk(earlier), earlier.at)
        if not self._follow(small, frame.at):
            return None
        is_hurried = any(map(self._is_about_to_be_taken, tracker.tracks))
        ready = [track for track in tracker.tracks if self._is_ready(track, is_hurried)]
        # Under party lights the picture never stops changing, so calm also follows activity.
        ends = (each + CALM for each in (tracker.changed_at, self._active_at))
        is_calm = any(self._calm_at < end <= frame.at for end in ends)
        # Tracks on a patterned cloth come and go, and must not each cost a reading.
        is_due = any(track.p_loose > 0.15 or track.resting for track in ready)
        if (is_due or is_calm) and (is_hurried or not self._must_wait(ready)):
            return self._read(frame, ready, is_calm)
        return None

    @property
    def _is_idle(self) -> bool:
        tracker = self._tracker
        is_moving = any(not each.is_settled and each.resting for each in tracker.tracks)
        return not is_moving and self._active_at + CALM <= self._calm_at

    def _start(self, frame: Frame) -> TrayState | None:
        picture = crop(frame.image, self._region)[2]
        if not self._visibility.see(
            cv2.resize(picture, (64, 48), interpolation=cv2.INTER_AREA), frame.at
        ):
            return None
        self._tracker, self._seen_at = Tracker(frame, self._region), frame.at
        self._active_at = frame.at - CALM
        tracks = self._tracker.tracks
        dice = self.tray.start(picture, max(frame.size), [track.last for track in tracks])
        for track, die in zip(tracks, dice, strict=True):
            self._settle(track, die, None)
        self._tracker.take_as_reference()
        self._note_width(frame, self.lying)
        return TrayState(frame.at, {each.id: each.die for each in self._tracker.resting})

    def _follow(self, small: Image, now: float) -> bool:
        """Extends the tracks by one frame. False if it is black."""
        if not self._visibility.see(small, now):
            return False
        tracker, elapsed = self._tracker, now - self._tracker.at
        tracker.follow(small, now)
        for track in (track for track in tracker.tracks if not track.is_settled):
            if track.state is None:
                track.hand_direction = tracker.hands.direction_from(track.last.centre)
            track.least_cover = min(track.least_cover, self._cover(track.last, 3.5))
            self._classifier.step(track, frame_features(track, tracker, elapsed))
        loose = [track for track in tracker.tracks if track.is_loose]
        if loose or abs(tracker.hands.growth) > 0.003:
            self._active_at = now
        if any(track.still_since is None for track in loose):
            self._tumbled_at = now
        self._visibility.is_restless = any(now - each.began_at > LONGEST_THROW for each in loose)
        return True

    def _cover(self, seen: Observation, widths: float) -> float:
        return self._tracker.hands.around(seen.centre, widths * seen.size)[0]

    def _is_ready(self, track: Track, is_hurried: bool = False) -> bool:
        motion, since = track.last.motion, track.still_since
        if track.is_settled or since is None or track.seen_at < self._seen_at:
            return False
        wait = CALM if motion.tumbling > 0.5 else 0 if is_hurried else REST
        is_free = track.is_loose or motion.held < 0.5 or self._cover(track.last, 1.5) < 0.05
        return is_free and track.seen_at - since >= wait

    def _is_about_to_be_taken(self, track: Track) -> bool:
        is_approached = track.is_loose and self._cover(track.last, 1.5) > 0.1 > track.least_cover
        return is_approached and self._is_ready(track)

    def _must_wait(self, ready: Sequence[Track]) -> bool:
        """For the rest of a throw."""
        now = self._seen_at
        return any(
            track.least_cover > 0.04 and now - (track.still_since or now) < LINGERING
            if track in ready
            else track.is_loose and now - track.began_at < LONGEST_THROW
            for track in self._tracker.tracks
        )

    def _read(self, frame: Frame, ready: list[Track], is_calm: bool) -> TrayState | None:
        now, picture, hands = frame.at, crop(frame.image, self._region)[2], self._tracker.hands
        known = [t for t in self._tracker.tracks if t.is_settled and t.resting and t.seen_at == now]
        tracked = [track.last for track in ready + known]
        dice, untracked = self.tray.read(picture, tracked, self._width_of(tracked))
        arrived = dict(zip(ready, dice, strict=False))
        for track, die in zip(known, dice[len(ready) :], strict=True):
            self._check(track, die, now)
            if not track.is_settled:
                arrived[track] = die
        is_doubtful = any(not die or die.doubt for t, die in arrived.items() if t.is_loose)
        is_clear = all(self._cover(track.last, 3.5) < 0.04 for track in ready)
        if is_doubtful and is_clear and self._retries < RETRIES:
            self._retries += 1
            return None
        self._retries = 0
        groups = self._group(arrived | self._adopt(untracked, now), now)
        self._tracker.take_as_reference()
        for each in self._tracker.lost:
            if not each.is_hidden and not (hands.area and now - (each.lost_at or 0) < MEMORY):
                self._tracker.resting.remove(each)
        lying = {e.id: e.die for e in self._tracker.resting if e.lost_at is None or e.is_hidden}
        new = [lying[id] for group in groups for id in group.ids]
        self._review(picture, is_calm, new)
        self._note_width(frame, new)
        self._calm_at = now if is_calm else self._calm_at
        hidden = frozenset(each.id for each in self._tracker.lost if each.is_hidden)
        return TrayState(now, lying, groups, hidden)

    def _check(self, track: Track, die: Die | None, now: float) -> None:
        """Compares a die that seems not to have moved with a new reading of its place."""
        assert track.resting
        earlier = track.resting.die
        if die is None:
            if earlier.doubt is not Doubt.UNCLEAR and self._cover(track.last, 1.5) < 0.05:
                track.lose(now)  # its track has stayed behind, on a shadow or a pattern
                self._tracker.tracks.remove(track)
        elif track.state is not None and _differs(die, earlier):
            track.lose(track.began_at)  # this one has only landed on its place
            track.is_settled = False
        elif _replaces(die, earlier):
            track.resting.die, track.state = die, None

    def _adopt(self, dice: Sequence[Die], now: float) -> dict[Track, Die | None]:
        """Starts tracks for dice that the reader found and the motion detector did not."""
        adopted: dict[Track, Die | None] = {}
        tracks = self._tracker.tracks
        for die in dice:
            place = np.array([die.x, die.y])
            seen = Observation(place, place, die.size, 0, Motion(0, 0, 0, 0, 0, 0))
            near = [track for track in tracks if math.dist(track.last.centre, place) < die.size]
            is_free = all(track.is_settled and not track.resting for track in near)
            is_known = any(
                math.dist(each.place, place) < die.size / 2 for each in self._tracker.lost
            )
            if is_free and (is_known or not die.doubt) and self._cover(seen, 1) < 0.2:
                tracks[:] = [track for track in tracks if track not in near]
                tracks.append(track := Track(seen, now, now))
                adopted[track] = die
        return adopted

    def _group(self, arrived: dict[Track, Die | None], now: float) -> tuple[Group, ...]:
        """Settles the tracks, and groups their dice by how they arrived."""
        if not arrived:
            return ()
        for track, die in arrived.items():
            if die is None and min(track.p_loose, track.last.score) > SURELY_A_DIE:
                arrived[track] = self.tray.guess(track.last)
        chances = self._classifier.classify(
            [*arrived], rest_features(arrived, self._tracker.lost, now)
        )
        best = max(chance[Arrival.THROWN] for chance in chances)
        # A die that is still on its way may be part of the throw.
        is_whole = not any(
            track.is_loose and track.still_since is None and now - track.began_at < LONGEST_THROW
            for track in self._tracker.tracks
            if track not in arrived
        )
        groups: dict[GroupKind, dict[int, Track]] = {kind: {} for kind in GroupKind}
        for (track, die), chance in zip(arrived.items(), chances, strict=True):
            kind = _kind(chance, best > SURELY_THROWN and is_whole)
            self._settle(track, die, self._former(track, die) if kind is GroupKind.MOVED else None)
            if track.resting:
                groups[kind][track.resting.id] = track
            if kind is not GroupKind.MOVED and die:
                self.tray.note_upright(die)
        return tuple(
            Group(kind, tuple(tracks), _direction([*tracks.values()]))
            for kind, tracks in groups.items()
            if tracks
        )

    def _former(self, track: Track, die: Die | None) -> RestingDie | None:
        """The die that a track most likely is, given that it lay in the tray before."""

        def unlikeness(each: RestingDie) -> float:
            widths = math.dist(each.place, track.last.centre) / each.die.size
            return widths if die and die.face == each.die.face else 1 + 5 * widths

        candidates = [each for each in self._tracker.lost if unlikeness(each) < (8 if die else 3)]
        if die is None and self._cover(track.last, 1.5) < 0.05:  # a legible die would be read
            candidates = [each for each in candidates if each.die.doubt is Doubt.UNCLEAR]
        return min(candidates, key=unlikeness, default=None)

    def _settle(self, track: Track, die: Die | None, former: RestingDie | None) -> None:
        track.is_settled, track.resting, track.state = True, None, None
        if former:
            self._tracker.resting.remove(former)
            if not die or (die.face == former.die.face and not _replaces(die, former.die)):
                die = replace(former.die, x=track.last.centre[0], y=track.last.centre[1])
        if die:
            number = former.id if former else next(self._ids)
            track.resting = RestingDie(number, die, track.last.centre)
            self._tracker.resting.append(track.resting)

    def _review(self, picture: Image, is_calm: bool, new: Sequence[Die]) -> None:
        """Finds out whether the view is to blame for anything, and learns the empty tray."""
        visibility, has_hands = self._visibility, self._tracker.hands.area > 0
        if new and not any(die.doubt for die in new):
            visibility.blamed = None
        elif (is_calm or new) and not has_hands:
            visibility.blamed = self.tray.find_flaw(picture, self.lying, visibility.blamed)
        if is_calm and not has_hands:
            self.tray.learn_background(picture)

    def _width_of(self, tracked: Sequence[Observation]) -> float | None:
        """The dice's width as it was last read, unless these are plainly other dice."""
        sizes = [seen.size for seen in tracked if seen.score > 0.5]
        is_other = sizes and not self._is_about(statistics.median(sizes))
        return statistics.median(sizes) if is_other else self._die_width

    def _is_about(self, width: float) -> bool:
        return self._die_width is not None and 0.8 < width / self._die_width < 1.25

    def _note_width(self, frame: Frame, dice: Sequence[Die]) -> None:
        widths = [die.size for die in dice if not die.doubt]
        if widths and not self._is_about(width := statistics.median(widths)):
            self._die_width = width
            self._tracker.rescale(frame, width)


def _differs(die: Die, earlier: Die) -> bool:
    is_turned = abs((die.angle - earlier.angle + 45) % 90 - 45) > 15
    return not (die.doubt or earlier.doubt) and (die.face != earlier.face or is_turned)


def _replaces(die: Die, earlier: Die) -> bool:
    """Whether to take a new reading of a die that has not moved. One that leant still does."""
    return earlier.doubt is Doubt.UNCLEAR or not (earlier.doubt or die.doubt)


def _kind(chance: dict[Arrival, float], is_a_throw: bool) -> GroupKind:
    if is_a_throw and chance[Arrival.THROWN] > MAYBE_THROWN:
        return GroupKind.THROWN
    if chance[Arrival.THROWN] > (STRUCK if is_a_throw else MAYBE_THROWN):
        return GroupKind.UNCERTAIN
    return GroupKind.PLACED if chance[Arrival.MOVED] < SURELY_MOVED else GroupKind.MOVED


def _direction(tracks: Sequence[Track]) -> float | None:
    """Where the hand was and where the dice came from, if those agree well enough.

    The hand counts for more, since a die may have bounced before it was seen.
    """
    x, y = np.mean([track.hand_direction + 0.6 * track.origin for track in tracks], axis=0)
    return math.degrees(math.atan2(y, x)) % 360 if math.hypot(x, y) > 0.45 else None
