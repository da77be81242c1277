"""Ways to handle dice, none of which is a throw."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from tools.simulator.bodies import rotation
from tools.simulator.hands import Hand, HandPose, random_hand
from tools.simulator.physics import RATE
from tools.simulator.play import Play
from tools.simulator.sampling import pick
from vision.frames import Image
from vision.results import Arrival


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


def hold_on_palm(play: Play, dice: Sequence[int], place: Image, ahead: float = -0.6) -> None:
    hand, rng = play.over(place, play.rng.uniform(1.5, 4), play.rng.uniform(0, 0.5)), play.rng
    turns = rng.uniform(0, 7) + np.arange(len(dice)) * 2 * math.pi / len(dice)
    places = (
        hand[:2] + ahead * play.ahead + 0.85 * np.c_[np.cos(turns), np.sin(turns)] * (len(dice) > 1)
    )
    poses = {die: play.flat(die, at) for die, at in zip(dice, places, strict=True)}
    for pose in poses.values():
        pose[0, 2] = hand.z + 1.5
    play.bring(poses, hand, on_hand=True)


# Each with how often it happens.
HANDLINGS: dict[Callable[[Play], None], int] = {
    slide: 3, rake: 5, nudge: 2, tip_over: 2, turn_over: 2, flick: 2, wave: 2, drop_chip: 1,
    knock: 2, look_at_one: 1, jolt: 1,
}  # fmt: skip
