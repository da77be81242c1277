"""Turns frames into throws. It goes by the frames' timestamps alone, and knows no rules."""

import math

from vision.frames import Frame
from vision.reader import Reader
from vision.results import Die, Doubt, Region, Throw, Verdict
from vision.watching.leaning import Leaning
from vision.watching.scene import Scene

FRAME_GAP = 0.055  # seconds; frames that come faster are skipped
SECOND_LOOK = 0.15  # seconds before a throw that cannot be scored is read again
LOOKS = 3  # at such a throw, before saying what is wrong with it


class Watcher:
    """Dice that lie in the first frame are never part of a throw."""

    def __init__(self, reader: Reader, region: Region | None = None) -> None:
        self._reader = reader
        self._region = region
        self._expected: int | None = None
        self._scene: Scene | None = None
        self._leaning = Leaning()
        self._seen_at = -math.inf
        self._looks = 0  # so far, at a throw that has not been reported yet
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
            self._leaning.accept(self._scene.tray.thrown(None))
            self._scene.tray.set_aside()

    def see(self, frame: Frame) -> Throw | None:
        """A sure throw is reported once. Any other is reported whenever it changes."""
        if 0 <= frame.at - self._seen_at < FRAME_GAP:
            return None
        self._seen_at = frame.at
        if self._scene is None or not self._scene.continues_with(frame):
            self._scene = Scene(self._reader, self._region, frame)
            return self._judge(self._scene, frame.at)
        self._scene.see(frame)
        if self._is_time_to_look(self._scene, frame.at) and self._scene.look():
            return self._judge(self._scene, frame.at)
        return None

    def _is_time_to_look(self, scene: Scene, now: float) -> bool:
        if scene.has_come_to_rest():
            self._looks = 0
            return True
        if self._looks and now - scene.looked_at >= SECOND_LOOK and scene.motion.at_rest:
            return True
        # With no number to go by, a hand may be hiding a part of the throw.
        may_hurry = self._expected is not None or scene.motion.at_rest
        return scene.is_due_for_learning() or (may_hurry and scene.has_settled_in_part())

    def _judge(self, scene: Scene, at: float) -> Throw | None:
        if self._expected == 0:
            self.dismiss()
        dice = tuple(map(self._leaning.judged, scene.tray.thrown(self._expected)))
        throw = Throw(dice, at, _verdict(dice, self._expected))
        news = (throw.verdict, throw.faces) if dice else None
        looks, self._looks = self._looks + 1, 0
        if news == self._reported or (not dice and scene.tray.holds_refused):
            return None
        if scene.tray.hides_thrown and throw.verdict in (Verdict.TOO_FEW, Verdict.WITHDRAWN):
            return None
        if dice and throw.verdict is not Verdict.SURE and looks < LOOKS:
            self._looks = looks  # noise may have hidden a die or blurred a face
            return None
        self._reported = news
        if throw.verdict is Verdict.SURE:
            self.dismiss()
        elif throw.verdict is Verdict.TOO_MANY:
            scene.tray.refuse()  # taking the extra dice away would be choosing among them
        return throw


def _verdict(dice: tuple[Die, ...], expected: int | None) -> Verdict:
    doubts = {die.doubt for die in dice}
    if not dice:
        return Verdict.WITHDRAWN
    if expected is not None and len(dice) != expected:
        return Verdict.TOO_FEW if len(dice) < expected else Verdict.TOO_MANY
    if Doubt.COCKED in doubts:
        return Verdict.COCKED
    return Verdict.UNCLEAR if Doubt.UNCLEAR in doubts else Verdict.SURE
