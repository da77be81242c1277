"""One camera's view over time. It decides when the tray is worth reading, and reads it."""

from collections import deque

import cv2
import numpy as np

from vision.finding.changes import changed
from vision.frames import Frame, Image
from vision.reader import Reader
from vision.results import Die, Region
from vision.view import crop
from vision.watching.backdrop import without_dice
from vision.watching.hands import find_hands, reaching_in
from vision.watching.interval import Interval, Placement
from vision.watching.motion import MIN_MOVING, REST, Motion, thumbnail
from vision.watching.tray import Tray

PATIENCE = 0.6  # seconds that dice must lie still beside something that goes on moving
MIN_SETTLED = 12  # thumbnail pixels of change that are worth a look meanwhile
DIE_REST = 0.12  # seconds that each die must have lain still, when the tray is at rest
RETRY = 0.06  # seconds before a look that found a die still moving is repeated
CALM = 1.0  # seconds of stillness after which the view is learnt as the empty tray
DRIFT = 20.0  # seconds after which it is learnt again, since daylight changes without motion
ON_HAND = 0.75  # share of a die and its surroundings that is hand
NEAR_HAND = 0.3  # the same, for something that may not be a die at all
MEMORY = 75  # thumbnails kept between looks

_MARGIN = np.ones((9, 9), np.uint8)


class Scene:
    def __init__(self, reader: Reader, region: Region | None, frame: Frame) -> None:
        self._reader, self._region, self._frame = reader, region, frame
        self._read_twice: tuple[Die, ...] | None = None  # the dice, until anything changes
        left, top, picture = crop(frame.image, region)
        self._small = self._looked = thumbnail(picture)
        self._placement = Placement(left, top, picture.shape[1] / self._small.shape[1])
        self._since_look: deque[Image] = deque(maxlen=MEMORY)
        self.motion = Motion(self._small, frame.at)
        self.looked_at = self._glanced_at = self._rested_at = self._followed_at = frame.at
        self.tray = Tray(reader.read(frame.image, None, region).dice)
        self._learn(None)

    def continues_with(self, frame: Frame) -> bool:
        return frame.at >= self._frame.at and frame.image.shape == self._frame.image.shape

    def see(self, frame: Frame) -> None:
        self._frame = frame
        self._small = thumbnail(crop(frame.image, self._region)[2])
        self.motion.see(self._small, frame.at)
        if self.motion.changed_at == frame.at:
            self._since_look.append(self._small)
            self._read_twice = None

    def has_come_to_rest(self) -> bool:
        unread = self.motion.disturbed_at > self._rested_at
        return unread and self.motion.at_rest and self._frame.at - self.looked_at >= RETRY

    def has_settled_in_part(self) -> bool:
        """Whether something new has lain still for a while, away from whatever is moving."""
        now = self._frame.at
        if now - self.motion.changed_at > PATIENCE + REST or now - self._glanced_at < REST:
            return False
        self._glanced_at = now
        stirring = cv2.dilate(self.motion.stirred_within(self._patience), _MARGIN)
        settled = self.motion.stirred_within(now - self._followed_at) > stirring
        if np.count_nonzero(settled) < MIN_SETTLED:
            return False
        foreign = changed(self._small, self._small_empty)
        new = foreign & changed(self._small, self._looked)
        new[cv2.dilate(reaching_in(foreign), _MARGIN) > 0] = 0
        return bool(np.count_nonzero(new[settled]) >= MIN_SETTLED)

    @property
    def _patience(self) -> float:
        return 1.5 * REST if self.motion.at_rest else PATIENCE

    def is_due_for_learning(self) -> bool:
        now, changed_at = self._frame.at, self.motion.changed_at
        outdated = changed_at > self._learnt_at or now - self._learnt_at > DRIFT
        return outdated and now - changed_at >= CALM

    def look(self) -> bool:
        """Reads the tray and follows its dice, unless one of them has not been still for long."""
        frame = self._frame
        again = self.looked_at > self.motion.changed_at
        self.looked_at = self._glanced_at = frame.at
        calm = frame.at - self.motion.changed_at >= CALM
        if calm and self._read_twice:
            dice = self._read_twice
        else:
            dice = self._reader.read(frame.image, self._empty, self._region).dice
        self._read_twice = dice if again and not calm else None
        if dice and not calm:
            hands = find_hands(self._small, self._small_empty)
            dice = tuple(die for die in dice if not self._is_in_hand(die, hands))
        stirring = self.motion.stirred_within(DIE_REST if self.motion.at_rest else PATIENCE)
        if any(self._placement.under(die, stirring).sum() >= MIN_MOVING for die in dice):
            return False
        thumbnails = [self._looked, *self._since_look, self._small]
        self.tray.update(dice, frame.at, Interval(thumbnails, self._small_empty, self._placement))
        self._looked, self._followed_at = self._small, frame.at - PATIENCE
        if self.motion.at_rest:
            self._rested_at = frame.at
        self._since_look.clear()
        if calm:
            self._learn(self._empty)
        return True

    def _is_in_hand(self, die: Die, hands: Image) -> bool:
        """A die on a palm has not been thrown, and the gaps between fingers can pass for ink."""
        share = self._placement.under(die, hands, 1.1).mean()
        return bool(share > (NEAR_HAND if die.doubt else ON_HAND))

    def _learn(self, earlier: Image | None) -> None:
        self._empty = without_dice(self._frame.image, self.tray.dice, earlier)
        self._small_empty = thumbnail(crop(self._empty, self._region)[2])
        self._learnt_at = self._frame.at
