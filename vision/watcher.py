"""Turns frames into throws. It goes by the frames' timestamps alone, and knows no rules."""

import math
from dataclasses import replace

from vision.frames import Frame
from vision.reader import Reader
from vision.results import Die, Doubt, Flaw, Region, Throw, Verdict
from vision.watching.leaning import Leaning
from vision.watching.scene import Scene
from vision.watching.tray import Tray

FRAME_GAP = 0.055  # seconds; frames that come faster are skipped
SECOND_LOOK = 0.15  # seconds before a throw is read again; raising it delays every score
LOOKS = 3  # at a throw that cannot be scored, before saying what is wrong with it


class Watcher:
    """Dice that lie in the first frame are never part of a throw."""

    def __init__(self, reader: Reader, region: Region | None = None) -> None:
        self.cup = False  # whether dice that are uncovered count as thrown
        self.flaw: Flaw | None = None  # why it cannot see, while it cannot
        self._reader = reader
        self._region = region
        self._expected: int | None = None
        self._scene: Scene | None = None
        self._leaning = Leaning()
        self._seen_at = -math.inf
        self._looks = 0  # so far, at a throw that has not been reported yet
        self._unconfirmed: Throw | None = None  # sure, but seen only once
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
        self._looks, self._reported, self._unconfirmed = 0, None, None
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
        scene = self._scene
        scene.see(frame)
        if self._unconfirmed and not scene.motion.at_rest:
            # The dice are being snatched up, so one look must do.
            return self._report(scene, replace(self._unconfirmed, at=frame.at))
        if self._is_time_to_look(scene, frame.at) and scene.look():
            return self._judge(scene, frame.at)
        return None

    def _is_time_to_look(self, scene: Scene, now: float) -> bool:
        if scene.has_come_to_rest():
            self._looks = 0
            return True
        if self._looks and scene.motion.at_rest:
            return now - scene.looked_at >= SECOND_LOOK
        # With no number to go by, a hand may be hiding a part of the throw.
        may_hurry = self._expected is not None or scene.motion.at_rest
        return scene.is_due_for_learning() or (may_hurry and scene.has_settled_in_part())

    def _judge(self, scene: Scene, at: float) -> Throw | None:
        if self._expected == 0:
            self.dismiss()
        dice = tuple(map(self._leaning.judged, scene.tray.thrown(self._expected)))
        throw = Throw(dice, at, _verdict(dice, self._expected))
        earlier, self._unconfirmed = self._unconfirmed, None
        self._looks += 1
        if earlier and _may_only_be_hidden(throw, scene.tray):
            throw = replace(earlier, at=at)  # the second look says nothing against the first
        if throw.verdict is Verdict.SURE:
            if scene.motion.at_rest and _gist(throw) != _gist(earlier):
                self._unconfirmed = throw
                return None
        elif _gist(throw) == self._reported and not earlier:
            self._looks = 0
            return None
        elif (dice or earlier) and self._looks < LOOKS:
            return None  # noise may have hidden a die or blurred a face
        elif _gist(throw) == self._reported or _may_only_be_hidden(throw, scene.tray):
            self._looks = 0
            return None
        return self._report(scene, throw)

    def _report(self, scene: Scene, throw: Throw) -> Throw:
        self._looks, self._reported = 0, _gist(throw)
        if throw.verdict is Verdict.SURE:
            self.dismiss()
        elif throw.verdict is Verdict.TOO_MANY:
            scene.tray.refuse()  # taking the extra dice away would be choosing among them
        return throw


def _gist(throw: Throw | None) -> tuple[Verdict, tuple[str, ...]] | None:
    return (throw.verdict, throw.faces) if throw and throw.dice else None


def _may_only_be_hidden(throw: Throw, tray: Tray) -> bool:
    """Whether the last report still holds, though fewer dice are waiting in sight."""
    if throw.verdict is Verdict.WITHDRAWN:
        return tray.holds_refused or tray.hides_thrown
    return throw.verdict is Verdict.TOO_FEW and tray.hides_thrown


def _verdict(dice: tuple[Die, ...], expected: int | None) -> Verdict:
    doubts = {die.doubt for die in dice}
    if not dice:
        return Verdict.WITHDRAWN
    if expected is not None and len(dice) != expected:
        return Verdict.TOO_FEW if len(dice) < expected else Verdict.TOO_MANY
    if Doubt.COCKED in doubts:
        return Verdict.COCKED
    return Verdict.UNCLEAR if Doubt.UNCLEAR in doubts else Verdict.SURE
