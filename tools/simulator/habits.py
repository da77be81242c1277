"""What people do with dice. A turn is some handling, a way to gather them and a way to throw."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TypeVar

import cv2
import numpy as np

from tools.simulator import physics
from tools.simulator.bodies import rotation
from tools.simulator.hands import CUP_AHEAD, Hand, HandPose, random_hand
from tools.simulator.physics import RATE
from tools.simulator.play import Play
from tools.simulator.sampling import log_uniform, pick
from vision.frames import Image
from vision.results import Arrival

Launch = Callable[[], list[physics.Die]]


@dataclass(frozen=True)
class Turn:
    began: float  # seconds
    faces: tuple[str, ...]  # sorted
    dice: tuple[int, ...]
    thrown_at: float
    rested_at: float
    habits: tuple[str, ...]
    side: float  # where the player sits, in degrees, as a throw's direction is given


# Handling dice, which is never a throw


def take(play: Play, dice: Sequence[int], leave: bool = True) -> None:
    for die in dice:
        seconds, pinch = (
            0.22 if play.hand_pose else 0.35,
            die == dice[-1] and play.rng.random() < 0.3,
        )
        if pinch and leave:
            play.reach(play.touching(play.place(die) - 0.4 * play.ahead, 0.6), seconds)
            play.carry([die], Arrival.PLACED)
        else:
            play.reach(play.over(play.place(die) - play.rng.uniform(0, 1.5) * play.ahead), seconds)
            play.remove([die])
        play.wait(0, pick(play.rng, (0.01, 0.15)))
    if leave:
        play.reach(None, 0.3)


def set_down(play: Play, dice: Sequence[int], leave: bool = True) -> None:
    places, style = play.free_places(len(dice)), play.rng.random()
    poses = {die: play.flat(die, place) for die, place in zip(dice, places, strict=True)}
    if style < 0.25:  # one by one, in plain view between finger and thumb
        for die, pose in poses.items():
            play.bring({die: pose}, play.touching(pose[0, :2] - 0.5 * play.ahead, 0.6))
            play.release()
            play.reach(None if leave else play.hand_pose, 0.3)
    elif style < 0.55:
        play.bring(poses, play.over(places.mean(axis=0) - play.rng.uniform(0, 3) * play.ahead))
    else:
        play.reach(play.over(places.mean(axis=0) + play.rng.uniform(-1, 1) * play.ahead), 0.4)
        play.poses[list(dice)] = [*poses.values()]
        play.note(dice, Arrival.PLACED)
    play.wait(0.1, pick(play.rng, (0.2, 0.6)))
    play.release()
    if leave:
        play.reach(None, 0.4)


def drag(play: Play, dice: Sequence[int], places: Image, hand: HandPose, tips: float = 0) -> None:
    """The hand takes the dice to places. It turns them, and tips the share `tips` of them over."""
    rng, starts = play.rng, play.poses[list(dice)]
    play.reach(hand, 0.25 if play.hand_pose else 0.38)
    shift = places.mean(axis=0) - starts[:, 0, :2].mean(axis=0)
    seconds = rng.uniform(0.25, 0.6) if math.hypot(*shift) > 1 else rng.uniform(0.12, 0.3)
    shares, pull = (
        np.linspace(0, 1, round(seconds * play.pace * RATE)),
        rng.uniform(0, 8) * bool(tips),
    )
    path = np.repeat(starts[None], len(shares), axis=0)
    for column, (start, place) in enumerate(zip(starts, places, strict=True)):
        edge = start[1 + pick(rng, np.argsort(abs(start[1:, 2]))[:2].tolist())] * pick(rng, (1, -1))
        tip, late = edge * math.pi / 2 * (rng.random() < tips), rng.uniform(0, 0.7)
        spin = np.array([0, 0, rng.normal(0, 0.4) * (rng.random() < 0.6)])
        for pose, share in zip(path[:, column], shares, strict=True):
            tipped = np.clip((share - late) / min(0.45, 1 - late), 0, 1)
            pose[1:] = start[1:] @ rotation(tip * tipped) @ rotation(spin * share)
            pose[0] = *(start[0, :2] + (place - start[0, :2]) * share), abs(pose[1:, 2]).sum() / 2
    for share in shares:
        x, y = hand[:2] + shift * share - play.ahead * pull * share**3
        play.plan_hand(hand._replace(x=x, y=y), 0)
    play.note(dice, Arrival.MOVED, held=True)
    play.plan_dice(dice, path)
    play.finish()
    play.release()


def slide(play: Play) -> None:
    for die in play.lying:
        at, pointing = play.place(die), pick(play.rng, (0, 1))
        hand = play.touching(at + play.rng.uniform(-0.8, 1.5) * play.ahead, 0.75, pointing)
        drag(play, [die], play.free_places(1, [die]), hand)
    play.reach(None)


def rake(play: Play) -> None:
    dice = play.lying
    middle = play.poses[dice, 0, :2].mean(axis=0) - play.rng.uniform(0, 4) * play.ahead
    hand = play.over(middle, 2.4, play.rng.uniform(0.5, 0.95))
    drag(play, dice, play.free_places(len(dice), dice), hand, tips=0.55)
    play.reach(None, 0.3)


def nudge(play: Play, tips: float = 0) -> None:
    die = pick(play.rng, play.lying)
    place = play.place(die) + play.ahead * play.rng.uniform(0.3, 1.2)
    others = np.delete(play.poses[:, 0, :2], die, axis=0)
    if play.is_inside(place) and np.linalg.norm(others - place, axis=1).min() > 1.4:
        hand = play.touching(play.place(die) - 0.6 * play.ahead, pointing=pick(play.rng, (0, 1)))
        drag(play, [die], place[None], hand, tips)
        play.reach(None)


def tip_over(play: Play) -> None:
    nudge(play, tips=1)


def turn_over(play: Play) -> None:
    die = pick(play.rng, play.lying)
    play.reach(play.over(play.place(die) + play.rng.uniform(-1, 1) * play.ahead), 0.4)
    pose = play.poses[die]
    pose[1:] = (
        play.relabelling(die, pose, None) @ pose[1:] @ rotation((0, 0, play.rng.normal(0, 0.1)))
    )
    play.note([die], Arrival.MOVED)
    play.wait(0.15, 0.5)
    play.reach(None, 0.4)


def look_at_one(play: Play) -> None:
    """A die is lifted between finger and thumb, and put back where it was."""
    die, rng = pick(play.rng, play.lying), play.rng
    start, hand = play.poses[die].copy(), play.touching(play.place(die) - 0.5 * play.ahead, 0.6)
    play.reach(hand)
    play.carry([die], Arrival.MOVED)
    x, y = hand[:2] + rng.normal(0, 1.5, 2)
    play.reach(hand._replace(x=x, y=y, z=rng.uniform(2.5, 6)), 0.3)
    play.wait(0, 0.6)
    play.reach(hand, 0.3)
    play.release()
    play.poses[die] = start
    play.reach(None)


def flick(play: Play) -> None:
    """A die is pushed or twirled, and goes on by itself without leaving its face."""
    die, rng = pick(play.rng, play.lying), play.rng
    start, twirl = play.poses[die].copy(), rng.random() < 0.4
    place = start[0, :2] if twirl else play.free_places(1, [die])[0]
    play.reach(play.touching(start[0, :2] - 0.6 * play.ahead))
    shares = 1 - np.linspace(1, 0, round(rng.uniform(0.15, 0.4 + twirl) * RATE)) ** 2
    spin = rng.normal(0, 12 if twirl else 1)
    centres = np.outer(shares, (*(place - start[0, :2]), 0)) + start[0]
    axes = np.array([start[1:] @ rotation((0, 0, spin * share)) for share in shares])
    play.note([die], Arrival.MOVED)
    play.plan_dice([die], np.concatenate([centres[:, None], axes], axis=1)[:, None])
    play.reach(None, 0.4)
    play.finish()


def push_in(play: Play, dice: Sequence[int]) -> None:
    for die in dice:
        pose = play.flat(die, play.free_places(1)[0])
        hand = play.touching(pose[0, :2] - 0.8 * play.ahead, 0.5, pick(play.rng, (0, 1)))
        play.bring({die: pose}, hand._replace(z=4.5))
        play.release()
        play.reach(None)


def wave(play: Play) -> None:
    for _ in range(play.rng.integers(1, 4)):
        place, height, curl = play.rng.uniform(-3, 3, 2), *play.rng.uniform((2, 0), (7, 1))
        play.reach(play.over(place, height, curl), 0.45)
        play.wait(0, 0.5)
    play.reach(None, 0.45)


def drop_chip(play: Play) -> None:
    chip, rng = play.rng.integers(len(play.dice), len(play.poses)), play.rng
    place = play.free_places(1)[0]
    end = np.vstack([(*place, play.table.chips[chip - len(play.dice)]["half"][2]), np.eye(3)])
    start = place - play.ahead * rng.uniform(0, 5)
    play.reach(play.over(start, 3.5))
    spin, path = rng.normal(0, 4, 3), np.repeat(end[None, None], RATE // 3, axis=0)
    for pose, left in zip(path[:, 0], np.linspace(1, 0, len(path)) ** 2, strict=True):
        pose[0] += *((start - place) * left), 1.5 * left
        pose[1:] = rotation(spin * left)
    play.plan_dice([int(chip)], path)
    play.reach(None, 0.3)
    play.finish()


def knock(play: Play) -> None:
    """The table or the camera."""
    before, after = play.jolt, play.rng.normal(0, (0.3, 0.3, 0.01))
    for left in np.linspace(1, 0, pick(play.rng, (1, 12, 40)) + 1)[1:]:
        play.jolt = after + (before - after) * left * math.cos(9 * (1 - left))
        play.tick()


def jolt(play: Play) -> None:
    """The tray is bumped, and every die slides a little with no hand in sight."""
    rng, dice = play.rng, play.lying
    starts, way = play.poses[dice], rng.normal(0, 0.6, 2)
    shares = 1 - np.linspace(1, 0, round(rng.uniform(0.08, 0.3) * RATE)) ** 2
    path = np.repeat(starts[None], len(shares), axis=0)
    for column, start in enumerate(starts):
        shift = way * rng.uniform(0.8, 1.2) * play.is_inside(start[0, :2] + 1.2 * way, 0.5)
        spin = rng.normal(0, 0.3)
        path[:, column, 0, :2] += np.outer(shares, shift)
        path[:, column, 1:] = [start[1:] @ rotation((0, 0, spin * share)) for share in shares]
    play.note(dice, Arrival.MOVED)
    play.plan_dice(dice, path)
    play.finish()


def fidget(play: Play) -> None:
    """Someone else's hand stays at the edge of the tray."""
    hand, heading, tray = (
        random_hand(play.rng),
        play.heading + play.rng.uniform(1.5, 4.8),
        play.table.tray,
    )
    way, began = np.array([math.cos(heading), math.sin(heading)]), play.now
    edge = abs(way) @ (tray.half_width, tray.half_depth) + 6.5 * hand.size
    energy = pick(play.rng, (0, 1, 1))

    def pose(now: float) -> tuple[Hand, HandPose]:
        x, y = -way * (edge + 20 * max(began + 0.4 - now, 0) + 0.3 * energy * math.sin(7 * now))
        return hand, HandPose(x, y, 2, heading, 0.3 + 0.25 * energy * math.sin(11 * now))

    play.bystander = pose


# Ways to gather `count` dice for a throw


def pick_up(play: Play, count: int) -> None:
    take(play, play.lying)
    play.wait(0.1, 0.6)


def snatch_and_throw(play: Play, count: int) -> None:
    take(play, pick(play.rng, (play.lying, _needed(play, count))), leave=False)


def leave_spares(play: Play, count: int) -> None:
    take(play, _needed(play, count))
    play.wait(0.1, 0.6)


def pick_up_singly(play: Play, count: int) -> None:
    for die in play.lying:
        take(play, [die])
        play.wait(0.1, 0.6)


def sweep_up(play: Play, count: int) -> None:
    if dice := play.lying:
        play.reach(play.over(play.poses[dice, 0, :2].mean(axis=0) - play.ahead, 2.2))
        play.carry(dice, Arrival.PLACED)
        play.reach(None, 0.5)
    play.wait(0.1, 0.6)


def whisk_away(play: Play, count: int) -> None:
    """The dice go with no hand in sight, as when a camera stalls or a glove matches the cloth."""
    play.remove(play.lying)
    play.wait(0.1, 0.7)


def put_spares_back(play: Play, count: int) -> None:
    take(play, play.lying, leave=play.rng.random() < 0.7)
    if spares := play.in_hand[count:3]:
        set_down(play, spares, leave=play.rng.random() < 0.75)
    play.wait(0.05, 0.8)


def drop_spares(play: Play, count: int) -> None:
    take(play, play.lying)
    if spares := play.in_hand[count:3]:
        toss(play, spares, force=0.12)
        play.finish()
    play.wait(0.6, 1.2)


def be_handed_them(play: Play, count: int) -> None:
    take(play, play.lying)
    pick(play.rng, (set_down, set_down, push_in))(play, play.in_hand[:count])
    play.wait(0.4, 1)
    pick_up(play, count)


def show_on_palm(play: Play, count: int) -> None:
    take(play, play.lying)
    dice = play.in_hand[:count]
    _hold_on_palm(play, dice, play.rng.uniform(-1.5, 1.5, 2))
    for _ in range(play.rng.integers(3)):
        shares, hop = np.linspace(0, 1, round(0.22 * RATE)), play.rng.uniform(0.2, 1.2)
        path = np.repeat(play.poses[dice][None], len(shares), axis=0)
        for column in range(count):
            turn = np.eye(3)[play.rng.integers(2)] * math.pi / 2 * play.rng.integers(3)
            spin = np.array([0, 0, play.rng.normal(0, 1.5)])
            for pose, share in zip(path[:, column], shares, strict=True):
                edge = pose[1:][np.argsort(abs(pose[1:, 2]))]
                pose[1:] = pose[1:] @ rotation(turn @ edge * share) @ rotation(spin * share)
                pose[0, 2] += hop * math.sin(math.pi * share)
        play.plan_dice(dice, path)
        play.finish()
    play.wait(0.3, 1.2)
    play.reach(None, 0.35)


def throw_too_many(play: Play, count: int) -> None:
    take(play, play.lying)
    if count < 3:
        toss(play, play.in_hand[: play.rng.integers(count + 1, 4)])
        play.finish()
        play.wait(0.5, 1)
        if play.rng.random() < 0.4:
            take(play, play.lying[count:])
            play.wait(0.5, 1)
    pick_up(play, count)


def _needed(play: Play, count: int) -> list[int]:
    return play.rng.permutation(play.lying).tolist()[: max(count - len(play.in_hand), 0)]


def _hold_on_palm(play: Play, dice: Sequence[int], place: Image, ahead: float = -0.6) -> None:
    hand, rng = play.over(place, play.rng.uniform(1.5, 4), play.rng.uniform(0, 0.5)), play.rng
    turns = rng.uniform(0, 7) + np.arange(len(dice)) * 2 * math.pi / len(dice)
    places = (
        hand[:2] + ahead * play.ahead + 0.85 * np.c_[np.cos(turns), np.sin(turns)] * (len(dice) > 1)
    )
    poses = {die: play.flat(die, at) for die, at in zip(dice, places, strict=True)}
    for pose in poses.values():
        pose[0, 2] = hand.z + 1.5
    play.bring(poses, hand, on_hand=True)


# Ways to throw. Each returns once the dice have left the hand.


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
    _hold_on_palm(play, dice, -play.ahead * rng.uniform(4, 7), ahead=rng.uniform(0, 2.5))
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


Habit = TypeVar("Habit")

# Each with how often it happens.
GATHERINGS: dict[Callable[[Play, int], None], int] = {
    pick_up: 4, snatch_and_throw: 4, leave_spares: 6, pick_up_singly: 1, sweep_up: 2,
    put_spares_back: 4, drop_spares: 1, be_handed_them: 3, show_on_palm: 2, throw_too_many: 1,
    whisk_away: 2,
}  # fmt: skip
THROWS: dict[Callable[[Play, Sequence[int]], None], int] = {
    toss: 9, toss_gently: 3, toss_and_linger: 2, drop: 2, pour_from_cup: 1, strike_spares: 5,
    lob: 3, roll_off_palm: 2, spin: 1, throw_singly: 1, throw_one_late: 1, throw_cocked: 1,
    lift_cup: 1, toss_from_fingertips: 1, roll_in: 2, land_where_one_lay: 3,
}  # fmt: skip
HANDLINGS: dict[Callable[[Play], None], int] = {
    slide: 3, rake: 5, nudge: 2, tip_over: 2, turn_over: 2, flick: 2, wave: 2, drop_chip: 1,
    knock: 2, look_at_one: 1, jolt: 1,
}  # fmt: skip


def _choose(play: Play, habits: dict[Habit, int]) -> Habit:
    return pick(play.rng, [habit for habit, weight in habits.items() for _ in range(weight)])


def play_turn(play: Play, count: int, side: float | None = None) -> Turn:
    """A new player handles and throws the dice in random ways. It may raise CrowdedError.

    The player sits at `side`, or anywhere: 0° is the picture's right, and 90° its bottom.
    """
    rng, began = play.rng, play.now
    play.hand, play.heading = random_hand(rng), rng.uniform(0, 2 * math.pi)
    play.pace, play.bystander = log_uniform(rng, 0.75, 1.5), None
    gather, throw = _choose(play, GATHERINGS), _choose(play, THROWS)
    handle = _choose(play, HANDLINGS)
    if side is not None:
        play.heading = math.radians(side + 180)
        throw = toss if throw is strike_spares else throw  # which chooses a side of its own
    if gather is drop_spares and throw in (throw_singly, throw_one_late):
        gather = pick_up  # nobody could tell the spare from the first die of the throw
    habits: list[Callable[..., None]] = [gather, throw]
    if throw is strike_spares and gather not in (snatch_and_throw, put_spares_back):
        habits[0] = gather = leave_spares
    if play.lying and rng.random() < 0.55:
        habits.insert(0, handle)
        handle(play)
        play.wait(0.3, 0.9)
    if rng.random() < 0.08:
        habits.append(fidget)
        fidget(play)
    gather(play, count)
    dice, thrown_at = play.in_hand[:count], play.now
    throw(play, dice)
    play.finish()
    faces, rested_at = tuple(sorted(map(play.face, dice))), play.rested_at(dice)
    play.wait(*pick(rng, ((0.2, 0.3), (0.4, 0.8), (0.4, 0.8))))
    side = (math.degrees(play.heading) + 180) % 360
    names = tuple(habit.__name__ for habit in habits)
    return Turn(began, faces, tuple(dice), thrown_at, rested_at, names, side)
