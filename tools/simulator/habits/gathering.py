"""Ways to gather `count` dice for a throw."""

import math
from collections.abc import Callable

import numpy as np

from tools.simulator.bodies import rotation
from tools.simulator.habits.handling import hold_on_palm, push_in, set_down, take
from tools.simulator.habits.throwing import toss
from tools.simulator.physics import RATE
from tools.simulator.play import Play
from tools.simulator.sampling import pick
from vision.results import Arrival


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
    hold_on_palm(play, dice, play.rng.uniform(-1.5, 1.5, 2))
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


# Each with how often it happens.
GATHERINGS: dict[Callable[[Play, int], None], int] = {
    pick_up: 4, snatch_and_throw: 4, leave_spares: 6, pick_up_singly: 1, sweep_up: 2,
    put_spares_back: 4, drop_spares: 1, be_handed_them: 3, show_on_palm: 2, throw_too_many: 1,
    whisk_away: 2,
}  # fmt: skip
