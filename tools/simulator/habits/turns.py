"""A turn is some handling of the dice, a way to gather them and a way to throw."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from tools.simulator.habits.gathering import (
    GATHERINGS,
    drop_spares,
    leave_spares,
    pick_up,
    put_spares_back,
    snatch_and_throw,
)
from tools.simulator.habits.handling import HANDLINGS, fidget
from tools.simulator.habits.throwing import (
    THROWS,
    strike_spares,
    throw_one_late,
    throw_singly,
    toss,
)
from tools.simulator.hands import random_hand
from tools.simulator.play import Play
from tools.simulator.sampling import log_uniform, pick

Habit = TypeVar("Habit")


@dataclass(frozen=True)
class Turn:
    began: float  # seconds
    faces: tuple[str, ...]  # sorted
    dice: tuple[int, ...]
    thrown_at: float
    rested_at: float
    habits: tuple[str, ...]
    side: float  # where the player sits, in degrees, as a throw's direction is given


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
