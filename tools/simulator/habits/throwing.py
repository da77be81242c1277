"""Ways to throw. Each returns once the dice have left the hand."""

import math
from collections.abc import Callable, Sequence
from itertools import product

import cv2
import numpy as np

from tools.simulator import physics
from tools.simulator.bodies import rotation
from tools.simulator.habits.handling import hold_on_palm, take
from tools.simulator.hands import CUP_AHEAD
from tools.simulator.physics import RATE
from tools.simulator.play import Play
from tools.simulator.sampling import log_uniform, pick
from vision.frames import Image
from vision.results import Arrival

Launch = Callable[[], list[physics.Die]]


def _launch(
    play: Play, count: int, start: Callable[[], Image], height: float, speed: float, spin: float
) -> Launch:
    def launch() -> list[physics.Die]:
        rng, origin, dice = play.rng, start(), []
        for number in range(count):
            row, column = divmod(number, 3)
            aside = (column - (min(count, 3) - 1) / 2) * 1.45
            place = origin + aside * play.aside - (1.5 * row + rng.uniform(0, 0.7)) * play.ahead
            pose = np.vstack(
                [(*place, height + rng.uniform(0, 0.6)), rotation(rng.normal(0, 2, 3))]
            )
            velocity = (play.ahead * rng.uniform(0.6, 1.3) + rng.normal(0, 0.22, 2)) * speed
            dice.append(physics.Die(pose, np.r_[velocity, 0], rng.normal(0, spin, 3)))
        return dice

    return launch


def _near_side(play: Play) -> Callable[[], Image]:
    return lambda: -play.ahead * play.rng.uniform(1, 3.3) + play.aside * play.rng.uniform(-1.6, 1.6)


def let_go(
    play: Play, dice: Sequence[int], path: Image, linger: float = 0, cup: bool = False
) -> None:
    """The hand comes to where a path begins, and leaves as the dice follow it."""
    rng, start = play.rng, path[0, : len(dice), 0].mean(axis=0)
    behind = CUP_AHEAD * play.hand.size if cup else rng.uniform(0, pick(rng, (1.5, 4)))
    hand = play.over(start[:2] - behind * play.ahead, start[2] + 2, rng.uniform(0.3, 0.9), cup=cup)
    play.reach(hand, rng.uniform(0.2, 0.35))
    for _ in range(pick(rng, (0, 0, 0, 0, 0, 3, 6))):  # shaking them first
        play.reach(hand._replace(x=hand.x + rng.normal(0, 0.7), y=hand.y + rng.normal(0, 0.7)), 0.1)
        play.reach(hand, 0.05)
    play.plan_fall(dice, path)
    play.plan_hand(hand._replace(curl=rng.uniform(0, hand.curl)), linger)
    play.plan_hand(None, rng.uniform(0.18, 0.36 + 0.3 * bool(linger)))


def tumble(play: Play, count: int, force: float) -> Image:
    """A path for `let_go`."""
    height = play.rng.uniform(1.3, 2.6)
    return play.fall(_launch(play, count, _near_side(play), height, 26 * force, 22 * force**0.7))


def toss(play: Play, dice: Sequence[int], force: float | None = None) -> None:
    let_go(play, dice, tumble(play, len(dice), force or log_uniform(play.rng, 0.6, 1.8)))


def toss_gently(play: Play, dice: Sequence[int]) -> None:
    toss(play, dice, play.rng.uniform(0.2, 0.5))


def toss_and_linger(play: Play, dice: Sequence[int]) -> None:
    let_go(play, dice, tumble(play, len(dice), 1.3), linger=play.rng.uniform(0.1, 0.9))


def drop(play: Play, dice: Sequence[int]) -> None:
    height = play.rng.uniform(3, 6)
    launch = _launch(play, len(dice), lambda: play.rng.uniform(-1.5, 1.5, 2), height, 5, 10)
    let_go(play, dice, play.fall(launch), linger=play.rng.uniform(0.02, 0.3))


def pour_from_cup(play: Play, dice: Sequence[int]) -> None:
    let_go(play, dice, tumble(play, len(dice), 1), play.rng.uniform(0.02, 0.3), cup=True)


def strike_spares(play: Play, dice: Sequence[int]) -> None:
    if not play.lying:
        return toss(play, dice)
    target, rng = play.place(pick(play.rng, play.lying)), play.rng
    if math.hypot(*target) > 1.5 and not play.hand_pose:
        play.heading = math.atan2(target[1], target[0])

    def start() -> Image:
        place: Image = target - play.ahead * rng.uniform(2.5, 5) + rng.uniform(-0.6, 0.6, 2)
        return place

    launch = _launch(play, len(dice), start, rng.uniform(1.1, 1.7), rng.uniform(22, 45), 22)
    return let_go(play, dice, play.fall(launch, strikes=True))


def land_where_one_lay(play: Play, dice: Sequence[int]) -> None:
    """One die ends up about where another was picked up, and may show the same face."""
    rng, picked = play.rng, pick(play.rng, dice)
    former = next((m.poses[picked] for m in reversed(play.moments) if m.is_lying(picked)), None)
    paths = [tumble(play, len(dice), log_uniform(rng, 0.4, 1.5)) for _ in range(5)]
    if former is None:
        return let_go(play, dice, paths[0])
    place = former[0, :2] + rng.normal(0, 0.3, 2)
    choices = product(paths, range(len(dice)))
    path, column = min(choices, key=lambda each: math.dist(each[0][-1, each[1], 0, :2], place))
    gaps = np.linalg.norm(np.delete(path[-1, :, 0, :2], column, axis=0) - place, axis=1)
    if play.is_inside(place, 0.6) and gaps.min(initial=9) > 1.4:
        own = path[:, column]
        travelled = np.r_[0, np.linalg.norm(np.diff(own[:, 0], axis=0), axis=1).cumsum()]
        own[:, 0, :2] += np.outer(travelled / travelled[-1], place - own[-1, 0, :2])
        face = pick(rng, (None, play.face(picked, former)))
        own[:, 1:] = play.relabelling(dice[column], own[-1], face) @ own[:, 1:]
    return let_go(play, dice, path)


def lob(play: Play, dice: Sequence[int]) -> None:
    """From outside the picture."""
    play.reach(None, 0.3)
    rng, speed, low = (
        play.rng,
        play.rng.uniform(20, 55),
        not play.table.tray.wall and play.rng.random() < 0.6,
    )
    sinking, launch = (
        0 if low else rng.uniform(25, 70),
        _launch(play, len(dice), _near_side(play), 1.2, 0.7 * speed, 22),
    )

    def falling() -> list[physics.Die]:
        launched = launch()
        for die in launched:
            die.velocity[2] = -sinking
        return launched

    path = play.fall(falling)
    before = np.arange(round(14 / speed * RATE), 0, -1) / RATE
    flight = np.repeat(path[:1], len(before), axis=0)
    for column in range(len(dice)):
        spin = rng.normal(0, 15, 3)
        for pose, early in zip(flight[:, column], before, strict=True):
            rise = sinking * early * max(1 - early / before[0], 0.2) / 2
            pose[0] += *(-play.ahead * speed * early), rise
            pose[1:] = pose[1:] @ rotation(spin * early)
    play.plan_fall(dice, np.concatenate([flight, path]))


def roll_in(play: Play, dice: Sequence[int]) -> None:
    """Along the table, from outside the picture."""
    if play.table.tray.wall:
        return lob(play, dice)
    rng, camera = play.rng, play.table.camera
    edge = (np.divide(camera.size, 2 * camera.die_width) / (abs(play.ahead) + 1e-6)).min()

    def launch() -> list[physics.Die]:
        start = -play.ahead * (edge + 0.7) + play.aside * rng.uniform(-2, 2)
        speed, spin = rng.uniform(20, 60), rng.uniform(3, 20)
        return _launch(play, len(dice), lambda: start, 0.85, speed, spin)()

    play.reach(None, 0.3)
    return play.plan_fall(dice, play.fall(launch))


def roll_off_palm(play: Play, dice: Sequence[int]) -> None:
    rng = play.rng
    hold_on_palm(play, dice, -play.ahead * rng.uniform(4, 7), ahead=rng.uniform(0, 2.5))
    _throw_held(play, dice, on_hand=True)


def toss_from_fingertips(play: Play, dice: Sequence[int]) -> None:
    """They are in plain view before they are let go."""
    rng, place = play.rng, _near_side(play)()
    hand = play.touching(place - 0.4 * play.ahead, 0.6)._replace(z=rng.uniform(3, 5))
    poses = {
        die: play.flat(die, place + 1.45 * (number - len(dice) // 2) * play.aside)
        for number, die in enumerate(dice)
    }
    for pose in poses.values():
        pose[0, 2], pose[1:] = hand.z - 1.2, pose[1:] @ rotation(rng.normal(0, 0.3, 3))
    play.bring(poses, hand)
    _throw_held(play, dice, on_hand=False)


def _throw_held(play: Play, dice: Sequence[int], on_hand: bool) -> None:
    rng = play.rng
    play.wait(0, pick(rng, (0.01, 0.5)))
    held = play.poses[list(dice)]
    play.remove(dice)

    def launch() -> list[physics.Die]:
        speed = rng.uniform(15, 45)
        velocities = np.c_[
            (play.ahead + rng.normal(0, 0.2, (len(dice), 2))) * speed, [4] * len(dice)
        ]
        return [
            physics.Die(*each, rng.normal(0, 16, 3)) for each in zip(held, velocities, strict=True)
        ]

    play.plan_fall(dice, play.fall(launch))
    play.note(dice, Arrival.THROWN, on_hand=on_hand)
    play.plan_hand(play.hand_pose, rng.uniform(0, 0.15))
    play.plan_hand(None, rng.uniform(0.25, 0.6))
    play.wait(0.12)
    play.release()


def spin(play: Play, dice: Sequence[int], seconds: float | None = None) -> None:
    """One die goes on spinning on its corner."""
    path, rng = tumble(play, len(dice), 1), play.rng
    tilted = np.flatnonzero(path[:, 0, 0, 2] > 0.66)[-1]
    left = np.linspace(1, 0, round((seconds or rng.uniform(0.6, 3.5)) * RATE))
    turns = 2 * math.pi * round(len(left) / RATE * rng.uniform(1.5, 6)) * left**1.5
    circle = rng.uniform(0, 0.3) * np.sin(math.pi * left) * [np.cos(9 * left), np.sin(9 * left)]
    spun = np.repeat(path[tilted : tilted + 1, 0], len(left), axis=0)
    spun[:, 0, :2] += circle.T
    spun[:, 1:] = [spun[0, 1:] @ rotation((0, 0, turn)) for turn in turns]
    longer = np.concatenate([path, np.repeat(path[-1:], len(left), axis=0)])
    longer[tilted:, 0] = np.concatenate([spun, path[tilted:, 0]])
    let_go(play, dice, longer)


def throw_singly(play: Play, dice: Sequence[int]) -> None:
    pause = pick(play.rng, (0.05, 0.8))
    for die in dice:
        play.finish()
        play.wait(pause / 2, pause)
        toss(play, [die])


def throw_one_late(play: Play, dice: Sequence[int]) -> None:
    """As when it missed the tray."""
    heading = play.heading
    if len(dice) > 1:
        toss(play, dice[1:])
        play.finish()
        play.wait(0.5, 2)
        play.heading += play.rng.uniform(0, 6)
    pick(play.rng, (lob, toss))(play, dice[:1])
    play.heading = heading


def throw_cocked(play: Play, dice: Sequence[int]) -> None:
    """One die ends up leaning on a wall, and is thrown again."""
    path, tray, lean = tumble(play, len(dice), 1), play.table.tray, math.radians(43)
    end, extent = path[-1, 0], (math.cos(lean) + math.sin(lean)) / 2
    room = tray.half_width - tray.corner
    place = np.array(
        [
            np.clip(end[0, 0], -room, room),
            math.copysign(tray.half_depth - extent, end[0, 1]),
            extent,
        ]
    )
    if not tray.wall or np.linalg.norm(path[-1, 1:, 0] - place, axis=1).min(initial=9) < 1.8:
        return let_go(play, dice, path)
    fix = cv2.Rodrigues(end[1:].T @ play.relabelling(dice[0], end, None) @ rotation((lean, 0, 0)))[
        0
    ]
    shift = place - end[0]
    for pose, share in zip(path[:, 0], np.linspace(0, 1, len(path)) ** 0.7, strict=True):
        pose[0], pose[1:] = pose[0] + shift * share, pose[1:] @ rotation(fix.ravel() * share)
    let_go(play, dice, path)
    play.finish()
    play.wait(0.7, 1.3)
    take(play, dice[:1])
    return toss(play, dice[:1])


def lift_cup(play: Play, dice: Sequence[int]) -> None:
    """The cup is put down over the dice, so that no tumble can be seen."""
    places = play.free_places(len(dice))
    palm = places.mean(axis=0) - CUP_AHEAD * play.hand.size * play.ahead
    play.reach(play.over(palm, 2.5, 0.7, cup=True))
    play.poses[list(dice)] = [play.flat(*each) for each in zip(dice, places, strict=True)]
    play.note(dice, Arrival.PLACED)
    play.wait(0.3, 1.2)
    play.plan_hand(None, 0.5)


# Each with how often it happens.
THROWS: dict[Callable[[Play, Sequence[int]], None], int] = {
    toss: 9, toss_gently: 3, toss_and_linger: 2, drop: 2, pour_from_cup: 1, strike_spares: 5,
    lob: 3, roll_off_palm: 2, spin: 1, throw_singly: 1, throw_one_late: 1, throw_cocked: 1,
    lift_cup: 1, toss_from_fingertips: 1, roll_in: 2, land_where_one_lay: 3,
}  # fmt: skip
