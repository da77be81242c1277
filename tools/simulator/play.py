"""Moves dice and hands through time, and notes the truth about each die. `habits` directs it."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import permutations, product

import numpy as np

from tools.simulator import physics
from tools.simulator.bodies import rotation
from tools.simulator.hands import Hand, HandPose
from tools.simulator.physics import RATE
from tools.simulator.sampling import Rng, pick
from tools.simulator.tables import Table
from vision.frames import Image
from vision.results import Arrival

AWAY = 1000.0  # the x of a body that is not on the table
VISIBLE_MOTION = 0.04  # die widths
_SYMMETRIES = [
    turn
    for order, signs in product(permutations(range(3)), product((1, -1), repeat=3))
    if np.linalg.det(turn := np.eye(3)[[*order]] * signs) > 0
]


@dataclass(frozen=True)
class DieState:
    """How a die got to where it is. `event` changes each time that something moves it."""

    arrival: Arrival = Arrival.MOVED
    event: int = 0
    held: bool = False  # a hand carries, pushes or tips it
    on_hand: bool = False  # it is in front of the hand, not behind it


@dataclass(frozen=True, eq=False)
class Moment:
    poses: Image  # of the dice, and then the chips. A pose's rows are a centre and three axes.
    states: tuple[DieState, ...]
    hands: tuple[tuple[Hand, HandPose], ...]
    jolt: Image  # of the camera: a shift in die widths, and a turn

    def is_lying(self, die: int) -> bool:
        return bool(self.poses[die, 0, 0] != AWAY and not self.states[die].held)


class Play:
    def __init__(self, table: Table, rng: Rng) -> None:
        self.table, self.rng = table, rng
        self.dice = range(len(table.dice))
        count = len(table.dice) + len(table.chips)
        self.poses = np.tile(np.vstack([(AWAY, 0, 0.5), np.eye(3)]), (count, 1, 1))
        self.states = [DieState()] * count
        self.hand, self.heading = Hand(), -math.pi / 2  # of the player whose turn it is
        self.hand_pose: HandPose | None = None
        self.pace = 1.0  # times as long as usual, that this player's movements take
        self.bystander: Callable[[float], tuple[Hand, HandPose]] | None = None
        self.jolt = np.zeros(3)
        self.moments: list[Moment] = []
        self._hand_plan: deque[HandPose | None] = deque()
        self._plans: dict[int, deque[Image]] = {}
        self._carried: dict[int, Image] = {}  # each with its offset from the palm
        self._events = 0

    @property
    def now(self) -> float:
        return len(self.moments) / RATE

    @property
    def lying(self) -> list[int]:
        return [die for die in self.dice if self.poses[die, 0, 0] != AWAY]

    @property
    def in_hand(self) -> list[int]:
        return [die for die in self.dice if die not in self.lying]

    @property
    def ahead(self) -> Image:
        return np.array([math.cos(self.heading), math.sin(self.heading)])

    @property
    def aside(self) -> Image:
        return np.array([-math.sin(self.heading), math.cos(self.heading)])

    def place(self, die: int) -> Image:
        return self.poses[die, 0, :2].copy()

    def face(self, die: int, pose: Image | None = None) -> str:
        """That is on top now, or in a pose."""
        axes = (self.poses[die] if pose is None else pose)[1:]
        out = int(abs(axes[:, 2]).argmax())
        side = 2 * ((out + 1) % 3) + int(axes[out, 2] < 0)
        return str(self.table.make.names[self.table.dice[die]["marks"][side] - 1])

    # Time

    def tick(self) -> None:
        if self._hand_plan:
            self.hand_pose = self._hand_plan.popleft()
        for die, offset in self._carried.items():
            self.poses[die, 0] = offset + self.hand_pose[:3] if self.hand_pose else (AWAY, 0, 0.5)
            self.poses[die, 0, 2] = max(self.poses[die, 0, 2], 0.5)
        if not self.hand_pose:
            self.release()
        for die, plan in self._plans.items():
            if plan:
                self.poses[die] = plan.popleft()
        hands = [(self.hand, self.hand_pose)] if self.hand_pose else []
        hands += [self.bystander(self.now)] if self.bystander else []
        self.moments.append(Moment(self.poses.copy(), (*self.states,), (*hands,), self.jolt))

    def wait(self, seconds: float, longest: float | None = None) -> None:
        for _ in range(round(self.rng.uniform(seconds, longest or seconds) * RATE)):
            self.tick()

    def finish(self, hand: bool = True) -> None:
        """Waits until the dice, and perhaps the hand, have done all that was planned."""
        while any(self._plans.values()) or (hand and self._hand_plan):
            self.tick()

    # The hand

    def over(self, place: Image, height: float = 2.5, curl: float = 0.6, **pose: float) -> HandPose:
        """The pose in which the palm hides a place from the camera."""
        eye = self.table.camera.eye
        x, y = place + (eye[:2] - place) * (height - 0.7) / eye[2]
        return HandPose(x, y, height, self.heading, curl)._replace(**pose)  # type: ignore[arg-type]

    def touching(self, place: Image, curl: float = 0.8, pointing: float = 1.0) -> HandPose:
        """The pose in which the index finger's tip is at a place."""
        forward, sideways = self.hand.fingertip(curl, pointing)
        palm = place - forward * self.ahead - sideways * self.aside
        return self.over(palm, 1.7, curl, pointing=pointing)

    def plan_hand(self, target: HandPose | None, seconds: float, ease: bool = True) -> None:
        """Adds a movement to the hand's plan. None is out of sight."""
        start = self._hand_plan[-1] if self._hand_plan else self.hand_pose
        if (known := start or target) is None:
            return
        one, other = (np.array(pose or self._outside(known), float) for pose in (start, target))
        shares = np.linspace(0, 1, max(round(seconds * self.pace * RATE), 1) + 1)[1:]
        for share in shares**2 * (3 - 2 * shares) if ease else shares:
            *pose, _ = (one + (other - one) * share).tolist()
            self._hand_plan.append(HandPose(*pose, cup=(target or known).cup))  # type: ignore[misc]
        self._hand_plan += [None] * (target is None)

    def reach(self, target: HandPose | None, seconds: float = 0.35) -> None:
        self.plan_hand(target, seconds)
        while self._hand_plan:
            self.tick()

    def carry(self, dice: Iterable[int], arrival: Arrival, on_hand: bool = False) -> None:
        """These follow the hand, as they now lie relative to it."""
        assert self.hand_pose
        for die in dice:
            self.note([die], arrival, held=True, on_hand=on_hand)
            self._carried[die] = self.poses[die, 0] - self.hand_pose[:3]

    def bring(self, poses: dict[int, Image], target: HandPose, on_hand: bool = False) -> None:
        """The hand goes to a target, and brings dice that then have these poses."""
        self.hand_pose = self.hand_pose or self._outside(target)
        for die, pose in poses.items():
            self.poses[die] = pose
            self.poses[die, 0] += np.subtract(self.hand_pose[:3], target[:3])
        self.carry(poses, Arrival.PLACED, on_hand)
        self.reach(target, 0.45)

    def release(self) -> None:
        self._carried = {}
        self.states = [replace(each, held=False, on_hand=False) for each in self.states]

    # The dice

    def note(self, dice: Iterable[int], arrival: Arrival, **state: bool) -> None:
        self._events += 1
        for die in dice:
            self.states[die] = DieState(arrival, self._events, **state)

    def remove(self, dice: Iterable[int]) -> None:
        for die in dice:
            self.poses[die, 0, 0] = AWAY
            self._carried.pop(die, None)
            self._plans.pop(die, None)

    def plan_dice(self, dice: Sequence[int], path: Image) -> None:
        """A path has a pose for each tick and each of these dice."""
        for column, die in enumerate(dice):
            self._plans[die] = deque(path[:, column])

    def flat(self, die: int, place: Image, face: str | None = None) -> Image:
        """A pose on the table, at any angle."""
        pose = np.vstack([(*place, 0.5), rotation((0, 0, self.rng.uniform(0, 2 * math.pi)))])
        pose[1:] = self.relabelling(die, pose, face) @ pose[1:]
        return pose

    def relabelling(self, die: int, pose: Image, face: str | None) -> Image:
        """A symmetry of the cube that brings a face, or any, to the top of a pose."""
        while True:
            turn = pick(self.rng, _SYMMETRIES)
            if face in (None, self.face(die, np.vstack([pose[0], turn @ pose[1:]]))):
                return turn

    def free_places(self, count: int, moving: Sequence[int] = ()) -> Image:
        """Close together on the player's side, and clear of everything that is not `moving`."""
        others, rng = np.delete(self.poses[:, 0, :2], list(moving), axis=0), self.rng
        for attempt in range(1000):
            centre = -self.ahead * rng.uniform(0, 3) + rng.uniform(-1, 1, 2) * (1.3 + attempt / 50)
            turns = rng.uniform(0, 7) + np.arange(count) * 2 * math.pi / count
            radius = 0.72 / math.sin(math.pi / count) if count > 1 else 0
            places: Image = centre + radius * np.c_[np.cos(turns), np.sin(turns)]
            if all(self.is_inside(at) and _nearest(at, others) > 1.5 for at in places):
                return places
        raise CrowdedError

    def is_inside(self, place: Image, margin: float = 0.72) -> bool:
        return self.table.tray.gap(*place.tolist()) > margin

    def fall(self, launch: Callable[[], list[physics.Die]], strikes: bool = False) -> Image:
        """A path for launched dice and then those that lie there, after which all lie flat."""
        for attempt in range(60):
            dice = launch()
            lying = [physics.Die(self.poses[die]) for die in self.lying]
            if any(math.dist(a.pose[0], b.pose[0]) < 1.5 for a in dice for b in lying):
                continue
            path = physics.simulate(dice + lying, self.table.tray, self.table.material)
            ends, shifts = path[-1, :, 0], np.ptp(path[:, len(dice) :, 0], axis=0)
            chips = self.poses[len(self.dice) :, 0, :2]
            if (
                len(path) < physics.LONGEST * RATE
                and ends[:, 2].max() < 0.52
                and all(
                    self.is_inside(at, 0.45) and _nearest(at, chips) > 1.4 for at in ends[:, :2]
                )
                and (not strikes or attempt > 30 or shifts.max(initial=0) > 0.4)
            ):
                return path
        raise CrowdedError

    def plan_fall(
        self, dice: Sequence[int], path: Image, arrival: Arrival = Arrival.THROWN
    ) -> None:
        """Takes a path from `fall`, for which `dice` are the launched ones."""
        others = [die for die in self.lying if die not in dice]
        self._carried = {}
        self.note(dice, arrival)
        for column, die in enumerate(others, len(dice)):
            if np.ptp(path[:, column], axis=0).max() > VISIBLE_MOTION:
                self.note([die], Arrival.MOVED)
        self.plan_dice([*dice, *others], path)

    def rested_at(self, dice: Sequence[int]) -> float:
        """When the last of these dice stopped moving visibly."""
        for back, moment in enumerate(reversed(self.moments)):
            if abs(moment.poses[dice] - self.poses[dice]).max() > VISIBLE_MOTION:
                return self.now - back / RATE
        return 0.0

    def _outside(self, pose: HandPose) -> HandPose:
        camera = self.table.camera
        far = math.hypot(*camera.size) / camera.die_width / 2 + 7 * self.hand.size
        return pose._replace(x=-far * self.ahead[0], y=-far * self.ahead[1], z=4.5)


class CrowdedError(Exception):
    """The tray has no room for what a habit wants to do."""


def _nearest(place: Image, others: Image) -> float:
    return float(np.linalg.norm(others - place, axis=1).min(initial=math.inf))
