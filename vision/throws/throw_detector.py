"""Turns frames into groups of dice that came to rest together. It goes by timestamps alone.

When every moving die has come to rest, the tray is read, and the model says how each die arrived.
Nothing here knows how many dice the game expects.
"""

import math
import statistics
from collections.abc import Sequence

import cv2
import numpy as np

from vision.frames import Frame, Image, crop
from vision.reading.geometry import Outline
from vision.results import Die, Flaw, Group, GroupKind, Region, TrayState
from vision.throws import model
from vision.throws.classifier import Classifier
from vision.throws.inventory import Candidate, Inventory
from vision.throws.scanner import CALM, Scan, Scanner
from vision.throws.tracker import Tracks
from vision.throws.tray_reader import TrayReader
from vision.throws.visibility import Visibility

# Seconds.
IDLE_GAP = 0.45  # between the frames that are decoded at an idle table
STILL_FOR = 0.07  # that a die must have lain still; lowering it scores one that only pauses
LINGERING = 0.8  # for which the hand that threw is waited for, since it may hide more dice
READING_GAP = 1.0  # at most, while the picture changes and nothing is seen to move

MOVING = 0.15  # probability from which a die is waited for; lowering it delays scores
RETRIES = 2  # frames that are read again for a die in doubt, which noise may have spoilt


class ThrowDetector:
    """Dice that lie in the first frame were not thrown. Positions are in pixels of the region."""

    def __init__(self, tray: TrayReader, region: Region | None = None) -> None:
        self.tray, self._region = tray, region
        self._visibility, self._inventory, self._classifier = (
            Visibility(),
            Inventory(),
            Classifier(),
        )
        self._skipped: list[Frame] = []  # at an idle table, in case something has begun
        self._die_width: float | None = None
        self._seen_at = self._active_at = -math.inf
        self._calm_at = -math.inf  # when the tray was last read with nothing moving
        self._due_at = math.inf
        self._retries = 0
        self._is_read = np.zeros(0, bool)  # for each track: since it last landed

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
        inventory = self._inventory
        return tuple(die for id, die in inventory.dice.items() if id not in inventory.hidden)

    def skips(self, frame: Frame) -> bool:
        """Whether a frame comes too soon to need decoding. If not, it must go to `see`."""
        if self._seen_at == -math.inf:
            return False
        if self._is_idle and frame.at - self._seen_at < IDLE_GAP:
            self._skipped.append(frame)
            return True
        return not self._scanner.wants(frame.at)

    def see(self, frame: Frame) -> TrayState | None:
        """What lies in the tray, if this frame was read. All frames must be of one size."""
        if self.skips(frame):
            return None
        if self._seen_at == -math.inf:
            return self._start(frame)
        skipped, self._skipped, self._seen_at = self._skipped, [], frame.at
        scanner, now = self._scanner, frame.at
        small = scanner.shrunk(frame)
        if skipped and scanner.shows_activity(small):
            for earlier in skipped:
                if scanner.wants(earlier.at):
                    self._scan(scanner.shrunk(earlier), earlier.at)
        if not self._scan(small, now):
            return None
        may_wait = now < min(self._due_at, self._active_at) + LINGERING
        if may_wait and self._classifier.beliefs.waits.max(initial=0) > MOVING:
            return None
        is_due = self._due_at <= now and (self._visibility.is_restless or self._is_at_rest)
        is_calm = self._has_become_calm
        return self._read(frame, is_calm) if is_due or is_calm else None

    @property
    def _has_become_calm(self) -> bool:
        """Under party lights the picture never stops changing, so that is not waited for long."""
        latest = max(self._calm_at, self._active_at) + READING_GAP
        ends = min(self._scanner.changed_at + CALM, latest), self._active_at + CALM
        return any(self._calm_at < end <= self._seen_at for end in ends)

    @property
    def _is_at_rest(self) -> bool:
        """A die that has only just appeared may yet move, and one that is tipped may yet fall."""
        tracks, beliefs = self._tracks, self._classifier.beliefs
        is_early = tracks.still_for < np.where(tracks.dice.motion.tumbling > 0.5, CALM, STILL_FOR)
        return bool((beliefs.moves + beliefs.landed * (is_early & ~self._is_read) < MOVING).all())

    @property
    def _is_idle(self) -> bool:
        return self._active_at + CALM <= self._calm_at and not self._visibility.is_swinging

    def _start(self, frame: Frame) -> TrayState | None:
        picture = crop(frame.image, self._region)[2]
        small = cv2.resize(picture, (64, 48), interpolation=cv2.INTER_AREA)
        if not self._visibility.see(small, frame.at):
            return None
        self._scanner, self._seen_at = Scanner(frame, self._region, None), frame.at
        self._tracks = Tracks(self._scanner.latest._replace(at=frame.at - 1))
        self._follow(self._scanner.latest)
        self._active_at = frame.at - CALM
        found = self.tray.start(picture, max(frame.size), self._squares(0))
        candidates, pairing, *_ = self._inventory.compare(found, self._tracks)
        kinds = [GroupKind.MOVED] * len(candidates)
        self._inventory.update(candidates, kinds, pairing.pairs[..., 0], self._tracks)
        self._note_width(frame, self.lying)
        return self._inventory.state(frame.at)

    def _scan(self, small: Image, at: float) -> bool:
        """False if the frame is black."""
        if is_lit := self._visibility.see(small, at):
            self._follow(self._scanner.scan(small, at))
        return is_lit

    def _follow(self, scan: Scan) -> None:
        tracks, before = self._tracks, self._tracks.scan
        tracks.follow(scan, model.link(model.fitted()[0], tracks.pairing(scan)))
        self._inventory.follow(tracks)
        self._classifier.follow(tracks)
        beliefs = self._classifier.beliefs
        self._is_read = (tracks.links @ self._is_read > 0.5) & (beliefs.landed > MOVING)
        is_moving = beliefs.moves.max(initial=0) > 0.5
        if beliefs.landed[~self._is_read].max(initial=0) > 0.5:
            self._due_at = scan.at if is_moving else min(self._due_at, scan.at)
        if is_moving or scan.hands.have_moved_since(before.hands) or self._due_at == scan.at:
            self._active_at = scan.at
        is_new = bool((beliefs.moves * (1 - self._inventory.known) > 0.5).any())
        self._visibility.follow(scan.at - before.at, is_moving, is_new)

    def _squares(self, least: float) -> list[Outline]:
        """Round the tracks that are so likely to be on a die."""
        dice = self._tracks.dice[self._classifier.beliefs.is_die > least]
        return [*map(Outline.square, dice.centres.astype(float), dice.sizes.tolist())]

    def _read(self, frame: Frame, is_calm: bool) -> TrayState | None:
        tracks, squares = self._tracks, self._squares(0.3)
        picture = crop(frame.image, self._region)[2]
        found = self.tray.read(picture, squares, self._width_of(squares))
        comparison = self._inventory.compare(found, tracks)
        candidates = comparison.candidates
        kinds, matches, is_surely_new = self._classifier.classify(comparison)
        new = [n for n, kind in enumerate(kinds) if kind not in (None, GroupKind.MOVED)]
        is_doubtful = any(not (die := candidates[n].die) or die.doubt for n in new)
        if is_doubtful and self._retries < RETRIES:
            self._retries += 1
            return None
        for n in new:
            place, size, die, _ = candidates[n]
            die = die or self.tray.guess(Outline.square(place, size), not is_surely_new[n])
            candidates[n] = candidates[n]._replace(die=die)
        changed = self._inventory.update(candidates, kinds, matches, tracks, is_calm)
        groups = []
        for kind in GroupKind:
            if rows := {id: row for id, row in changed.items() if kinds[row] is kind}:
                direction = self._direction([candidates[row] for row in rows.values()])
                may_be_old = not is_surely_new[[*rows.values()]].all()
                groups.append(Group(kind, (*rows,), direction, may_be_old))
        new_dice = [die for n in new if (die := candidates[n].die)]
        self._review(picture, is_calm, new_dice, bool(changed))
        self._note_width(frame, new_dice)
        self._retries, self._due_at, self._is_read = 0, math.inf, np.ones(len(tracks), bool)
        self._calm_at = frame.at if is_calm else self._calm_at
        return self._inventory.state(frame.at, tuple(groups))

    def _direction(self, dice: Sequence[Candidate]) -> float | None:
        """Where they came from, if their tracks agree well enough."""
        tracked = [each.track for each in dice if each.track is not None]
        x, y = self._classifier.sources[tracked].sum(axis=0) / len(dice)
        return math.degrees(math.atan2(y, x)) % 360 if math.hypot(x, y) > 0.4 else None

    def _review(self, picture: Image, is_calm: bool, new: Sequence[Die], has_changed: bool) -> None:
        """Learns from a reading about the dice, the empty tray and any flaw of the view."""
        visibility, is_clear = self._visibility, not self._tracks.scan.hands.area
        has_moved = self._active_at > self._calm_at > -math.inf
        for die in new:
            self.tray.note_upright(die)
        if visibility.needs_judging(new, is_calm, has_moved) and is_clear:
            visibility.blamed = self.tray.find_flaw(picture, self.lying, visibility.blamed)
        visibility.note_reading(new, is_calm, has_changed)
        if is_calm and is_clear:
            self.tray.learn_background(picture)

    def _width_of(self, squares: Sequence[Outline]) -> float | None:
        """The dice's width as it was last read, unless these are plainly other dice."""
        width = statistics.median(each.size for each in squares) if squares else None
        return width if width and not self._is_about(width) else self._die_width

    def _is_about(self, width: float) -> bool:
        return self._die_width is not None and 0.8 < width / self._die_width < 1.25

    def _note_width(self, frame: Frame, dice: Sequence[Die]) -> None:
        widths = [die.size for die in dice if not die.doubt]
        if widths and not self._is_about(width := statistics.median(widths)):
            self._die_width, self._scanner = width, Scanner(frame, self._region, width)
