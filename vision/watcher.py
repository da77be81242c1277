"""Turns frames into throws. It goes by the frames' timestamps alone, and knows no rules.

    CALM ──a hand moves──▶ HANDLING ──something loose moves──▶ TUMBLING ──for long──▶ RESTLESS
     ▲                        │ all is still                      │ it stops              │
     └──nothing more to say── SETTLED ◀───────────────────────────┴───────────────────────┘

The tray is read only in SETTLED and, now and then, in RESTLESS. Any motion leaves SETTLED or CALM.
"""

import math
from enum import Enum, auto

from vision.frames import Frame
from vision.reading.reader import Reader
from vision.results import Die, Doubt, Flaw, Region, Throw, Verdict
from vision.watching.scene import Scene
from vision.watching.tray import Role, Track

# All in seconds.
FRAME_GAP = 0.045  # frames that come faster are skipped
DOZING_GAP = 0.2  # the same while nothing stirs; raising it misses dice of the table's colour
REST = 0.18  # that dice must lie still; raising it delays every score
SECOND_LOOK = 0.15  # before a throw that cannot be scored is read again
LOOKS = 3  # at such a throw, before saying what is wrong with it
LONGEST_THROW = 1.7  # after which something else is moving, and the dice are read regardless
PATIENCE = 0.45  # that they must then lie still; lowering it may score before the last has landed
NEVER_AT_REST = 4.0  # of such motion, after which the host is told
LEARNING = 0.7  # of stillness, after which the view is learnt as the empty tray
DRIFT = 20.0  # after which it is learnt again, since daylight changes without motion

ASKEW = 0.22  # sine of a scored die's lean, from which the table may throw it again


class Phase(Enum):
    CALM = auto()  # nothing moves, and all has been said
    HANDLING = auto()  # only hands move
    TUMBLING = auto()  # something moves that no hand holds
    RESTLESS = auto()  # it has done so for longer than dice do
    SETTLED = auto()  # the dice have stopped, and are being read


class Watcher:
    """Dice that lie in the first frame are never part of a throw."""

    def __init__(self, reader: Reader, region: Region | None = None, cup: bool = False) -> None:
        self.cup = cup  # whether dice that are uncovered count as thrown
        self.phase = Phase.CALM
        self._reader, self._region = reader, region
        self._expected: int | None = None
        self._scene: Scene | None = None
        self._seen_at = self._tumbling_since = -math.inf
        self._looks = 0  # since the tray settled
        self._reported: tuple[Verdict, tuple[str, ...]] | None = None
        self._scored: list[Track] = []  # the last throw, while its dice may lie there

    @property
    def busy(self) -> bool:
        """Something is moving in the tray, or has only just stopped."""
        return self.phase is not Phase.CALM

    @property
    def flaw(self) -> Flaw | None:
        """Why it cannot see, while it cannot."""
        return self._scene.sight.flaw if self._scene else None

    @property
    def lying(self) -> tuple[Die, ...]:
        """The dice that lay in the tray at the last look, thrown or not."""
        return tuple(map(self._scene.die, self._scene.tray.tracks)) if self._scene else ()

    def expect(self, count: int | None) -> None:
        """How many dice make the next roll. With None any number does, and with 0 none."""
        if count != self._expected:
            self.dismiss()
            self._expected = count

    def read_with(self, reader: Reader) -> None:
        """Takes a reader that knows the same dice better, and forgets nothing."""
        self._reader = reader
        if self._scene:
            self._scene.reader = reader

    def dismiss(self) -> None:
        """Treats the dice that are waiting as left lying."""
        self._reported = None
        if self._scene:
            self._scored = self._scene.tray.throw(self._expected) or self._scored
            self._scene.tray.set_aside()

    def see(self, frame: Frame) -> Throw | None:
        """A sure throw is reported once. Any other is reported whenever it changes."""
        if self._skips(frame):
            return None
        self._seen_at = now = frame.at
        if self._scene is None or not self._scene.continues_with(frame):
            self._scene, self.phase = Scene(self._reader, self._region, frame), Phase.CALM
            return self._report(self._scene, Throw((), now, Verdict.WITHDRAWN))
        scene = self._scene
        if not scene.see(frame):
            return None
        self._follow_motion(scene, now)
        match self.phase:
            case Phase.SETTLED:
                return self._while_settled(scene, now)
            case Phase.RESTLESS if now - scene.looked_at >= PATIENCE / 2:
                if scene.look(PATIENCE):
                    return self._report(scene, self._throw(scene, now))
            case Phase.CALM:
                return self._while_calm(scene, now)
        return None

    def _skips(self, frame: Frame) -> bool:
        gap, scene = frame.at - self._seen_at, self._scene
        if not (scene and scene.continues_with(frame)) or gap >= DOZING_GAP:
            return False
        return gap < FRAME_GAP or (self.phase is Phase.CALM and scene.is_dozing(frame))

    def _follow_motion(self, scene: Scene, now: float) -> None:
        motion, rolling = scene.motion, self.phase in (Phase.TUMBLING, Phase.RESTLESS)
        if motion.loose_at == now:
            self._tumbling_since = self._tumbling_since if rolling else now
            long = now - self._tumbling_since > LONGEST_THROW
            self.phase = Phase.RESTLESS if long else Phase.TUMBLING
        elif motion.moved_at == now and self.phase is Phase.CALM:
            self.phase = Phase.HANDLING
        elif (rolling and now - motion.loose_at >= REST) or (
            self.phase is Phase.HANDLING and now - motion.moved_at >= REST
        ):
            self.phase, self._looks = Phase.SETTLED, 0
        long_since = now - self._tumbling_since > NEVER_AT_REST
        scene.sight.restless = self.phase is Phase.RESTLESS and long_since

    def _while_settled(self, scene: Scene, now: float) -> Throw | None:
        if self._looks and now - scene.looked_at < SECOND_LOOK:
            return None
        if not scene.look(REST):
            return None
        self._looks += 1
        throw = self._throw(scene, now)
        if (
            throw.verdict is not Verdict.SURE
            and self._is_news(scene, throw)
            and self._looks < LOOKS
        ):
            return None  # noise may have hidden a die or blurred a face
        self.phase = Phase.HANDLING if now - scene.motion.moved_at < REST else Phase.CALM
        return self._report(scene, throw)

    def _while_calm(self, scene: Scene, now: float) -> Throw | None:
        moved_at = scene.motion.moved_at
        outdated = moved_at > scene.learnt_at or now - scene.learnt_at > DRIFT
        if not outdated or now - moved_at < LEARNING:
            return None
        scene.look(0, any_size=not scene.tray.tracks)
        scene.review_sight()
        scene.learn_backdrop()
        return self._report(scene, self._throw(scene, now))

    def _throw(self, scene: Scene, at: float) -> Throw:
        if self._expected == 0:
            self.dismiss()
        tracks = scene.tray.throw(self._expected)
        dice = tuple(map(scene.die, tracks))
        placed = any(track.role is Role.PLACED for track in tracks) and not self.cup
        again = len(tracks) == 1 and self._is_thrown_again(scene)
        return Throw(dice, at, _verdict(dice, self._expected, seen=not (placed or again)))

    def _is_thrown_again(self, scene: Scene) -> bool:
        """Whether one die has been picked out of the last throw, and it lay askew."""
        gone = [track for track in self._scored if track not in scene.tray.tracks]
        return len(gone) == 1 < len(self._scored) and scene.leaning.lean(gone[0].outline) > ASKEW

    def _is_news(self, scene: Scene, throw: Throw) -> bool:
        still_refused = not throw.dice and scene.tray.having(Role.REFUSED)
        return _gist(throw) != self._reported and not still_refused

    def _report(self, scene: Scene, throw: Throw) -> Throw | None:
        if not self._is_news(scene, throw):
            return None
        self._reported = _gist(throw)
        if throw.verdict is Verdict.SURE:
            scene.sight.succeeded()
            self.dismiss()
        elif throw.dice:
            scene.review_sight()
        if throw.verdict is Verdict.TOO_MANY:
            scene.tray.refuse()  # taking the extra dice away would be choosing among them
        return throw


def _gist(throw: Throw) -> tuple[Verdict, tuple[str, ...]] | None:
    return (throw.verdict, throw.faces) if throw.dice else None


def _verdict(dice: tuple[Die, ...], expected: int | None, seen: bool) -> Verdict:
    doubts = {die.doubt for die in dice}
    if not dice:
        return Verdict.WITHDRAWN
    if expected is not None and len(dice) != expected:
        return Verdict.TOO_FEW if len(dice) < expected else Verdict.TOO_MANY
    if not seen:
        return Verdict.UNSEEN
    if Doubt.COCKED in doubts:
        return Verdict.COCKED
    return Verdict.UNCLEAR if Doubt.UNCLEAR in doubts else Verdict.SURE
