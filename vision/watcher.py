"""Turns frames into throws. It goes by the frames' timestamps alone, and knows no rules."""

from collections import deque
from functools import cache

import cv2
import numpy as np

from vision.finding.changes import changed
from vision.frames import Frame, Image
from vision.reader import Reader
from vision.results import Die, Doubt, Region, Throw, Verdict
from vision.view import crop
from vision.watching.backdrop import without_dice
from vision.watching.motion import REST, Motion, thumbnail
from vision.watching.tray import Tray

FRAME_GAP = 0.055  # seconds; frames that come faster are skipped
PATIENCE = 0.7  # seconds that dice must lie still beside a hand that will not leave
SECOND_LOOK = 0.15  # seconds before a throw that cannot be scored is read again
LOOKS = 3  # at such a throw, before saying what is wrong with it
CALM = 1.0  # seconds of stillness after which the view is learnt as the empty tray
MEMORY = 75  # thumbnails kept between looks
BARE = 0.3  # share of a die's difference from the backdrop that is left when it has gone


class Watcher:
    def __init__(self, reader: Reader, region: Region | None = None) -> None:
        self._reader = reader
        self._region = region
        self._expected: int | None = None
        self._scene: _Scene | None = None
        self._seen_at = -np.inf
        self._looks = 0
        self._reported: tuple[Verdict, tuple[str, ...]] | None = None

    @property
    def busy(self) -> bool:
        """Something is moving in the tray, or has only just stopped."""
        return self._scene is not None and (not self._scene.motion.at_rest or self._looks > 0)

    def expect(self, count: int | None) -> None:
        """How many dice make the next roll. With None any number does, and with 0 none."""
        if count != self._expected:
            self._expected = count
            self.dismiss()

    def dismiss(self) -> None:
        """Treats the dice that are waiting as left lying."""
        self._looks, self._reported = 0, None
        if self._scene:
            self._scene.tray.set_aside()

    def see(self, frame: Frame) -> Throw | None:
        """A sure throw is reported once. Any other is reported whenever it changes."""
        if 0 <= frame.at - self._seen_at < FRAME_GAP:
            return None
        restarted, self._seen_at = frame.at < self._seen_at, frame.at
        if self._scene is None or restarted or frame.image.shape != self._scene.backdrop.shape:
            self._scene = _Scene(self._reader, self._region, frame)
            return self._report(frame.at, (), Verdict.WITHDRAWN)
        scene = self._scene
        scene.see(frame)
        again = self._looks > 0 and frame.at - scene.looked_at >= SECOND_LOOK
        if scene.has_settled_anew():
            self._looks = 0
        elif not (scene.motion.at_rest and again or scene.is_due_for_learning()):
            return None
        return self._judge(frame.at) if scene.look(frame) else None

    def _judge(self, at: float) -> Throw | None:
        assert self._scene
        if self._expected == 0:
            self.dismiss()
        dice = self._scene.tray.thrown(self._expected)
        verdict = _verdict(dice, self._expected)
        if verdict not in (Verdict.SURE, Verdict.WITHDRAWN) and self._looks + 1 < LOOKS:
            if self._reported != (verdict, _faces(dice)):
                self._looks += 1
                return None
        self._looks = 0
        if verdict is Verdict.WITHDRAWN and self._scene.holds_refused_dice():
            return None
        throw = self._report(at, dice, verdict)
        if verdict is Verdict.SURE:
            self.dismiss()
        elif verdict is Verdict.TOO_MANY:
            # Taking the extra dice away would be choosing among them: the whole throw is void.
            self._scene.refuse(dice)
        return throw

    def _report(self, at: float, dice: tuple[Die, ...], verdict: Verdict) -> Throw | None:
        news = None if verdict is Verdict.WITHDRAWN else (verdict, _faces(dice))
        if news == self._reported:
            return None
        self._reported = news
        return Throw(dice, at, verdict)


def _faces(dice: tuple[Die, ...]) -> tuple[str, ...]:
    return tuple(sorted(die.face for die in dice))


def _verdict(dice: tuple[Die, ...], expected: int | None) -> Verdict:
    doubts = {die.doubt for die in dice}
    if not dice:
        return Verdict.WITHDRAWN
    if expected is not None and len(dice) != expected:
        return Verdict.TOO_FEW if len(dice) < expected else Verdict.TOO_MANY
    if Doubt.COCKED in doubts:
        return Verdict.COCKED
    return Verdict.UNCLEAR if Doubt.UNCLEAR in doubts else Verdict.SURE


class _Scene:
    def __init__(self, reader: Reader, region: Region | None, frame: Frame) -> None:
        self._reader, self._region = reader, region
        self._left, self._top, picture = crop(frame.image, region)
        self._small = self._looked = thumbnail(picture)
        self._shrink = picture.shape[1] / self._small.shape[1]
        self._since: deque[Image] = deque(maxlen=MEMORY)
        self.motion = Motion(self._small, frame.at)
        self.looked_at = self._learnt_at = self._now = self._compared_at = frame.at
        self.tray = Tray()
        self._refused: tuple[Die, ...] = ()
        dice = reader.read(frame.image, None, region).dice
        self.tray.update(dice, frame.at, lambda *_: False)
        self.tray.set_aside()
        self._learn(frame, None)

    def see(self, frame: Frame) -> None:
        self._now = frame.at
        self._small = thumbnail(crop(frame.image, self._region)[2])
        self.motion.see(self._small, frame.at)
        if self.motion.moved_at == frame.at:
            self._since.append(self._small)

    def has_settled_anew(self) -> bool:
        motion = self.motion
        if motion.at_rest:
            return (
                motion.disturbed_at > self.looked_at - REST + 1e-6
                and motion.disturbed_at > self._rested
            )
        if self._now - max(self.looked_at, self._compared_at) < 0.2:
            return False
        self._compared_at = self._now
        stirring = cv2.dilate(motion.moved_within(PATIENCE), np.ones((9, 9), np.uint8))
        settled = changed(self._small, self._looked) & changed(self._small, self._small_backdrop)
        return np.count_nonzero(settled[stirring == 0]) >= 12

    _rested = -np.inf

    def is_due_for_learning(self) -> bool:
        moved_at = self.motion.moved_at
        return self._now - moved_at >= CALM and (
            moved_at > self._learnt_at or self._now - self._learnt_at > 20
        )

    def look(self, frame: Frame) -> bool:
        dice = self._reader.read(frame.image, self.backdrop, self._region).dice
        self.looked_at = frame.at
        stirring = self.motion.moved_within(REST if self.motion.at_rest else PATIENCE)
        if any(self._under(die, stirring, 0.6).any() for die in dice):
            return False
        if self.motion.at_rest:
            self._rested = self.motion.disturbed_at
        self._follow_knock()
        masks = cache(
            lambda: [
                changed(s, self._small_backdrop) for s in (self._looked, *self._since, self._small)
            ]
        )

        def lifted(old: Die, new: Die) -> bool:
            before, after = (
                np.array([self._under(d, m, 0.5).mean() for m in masks()]) for d in (old, new)
            )
            full = max(before[0], after[-1])
            return bool((np.maximum(before, after)[1:] < BARE * full).any())

        self.tray.update(dice, frame.at, lifted)
        self._looked = self._small
        self._since.clear()
        if self._now - self.motion.moved_at >= CALM:
            self._learn(frame, self.backdrop)
        return True

    def _follow_knock(self) -> None:
        pass

    def refuse(self, dice):
        self._refused = dice
        self.tray.set_aside()

    def holds_refused_dice(self):
        lying = self.tray.dice
        return bool(self._refused) and all(
            any(abs(d.x - e.x) + abs(d.y - e.y) < d.size / 2 for e in lying) for d in self._refused
        )

    def _learn(self, frame: Frame, earlier: Image | None) -> None:
        self.backdrop = without_dice(frame.image, self.tray.dice, earlier)
        self._small_backdrop = thumbnail(crop(self.backdrop, self._region)[2])
        self._learnt_at = frame.at

    def _under(self, die: Die, mask: Image, radius: float) -> Image:
        x, y = (die.x - self._left) / self._shrink, (die.y - self._top) / self._shrink
        reach = max(1.0, radius * die.size / self._shrink)
        return mask[
            max(0, round(y - reach)) : round(y + reach) + 1,
            max(0, round(x - reach)) : round(x + reach) + 1,
        ]
