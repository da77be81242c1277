"""Solves the classic game as a Markov chain.

A position is the chips of each seat, counted from the roller, so the turn needs no dimension
of its own. Chips never leave the pot, so the positions with a given number of chips in play,
a level, depend only on themselves and on lower levels. Each level is solved by iteration.
"""

from collections import Counter
from functools import lru_cache
from itertools import combinations_with_replacement
from math import comb

import numpy as np
from numpy.typing import NDArray

from pi_table.game.dice import MOST_DICE
from pi_table.odds.throws import WAYS, throws

Whole = NDArray[np.intp]
Real = NDArray[np.float64]

# A sweep shrinks the error by 5/6 at worst, so a level ends within five times this.
_SETTLED = 1e-10
_CHANCES = {
    dice: {throw: ways / WAYS for throw, ways in Counter(throws(dice)).items()}
    for dice in range(1, MOST_DICE + 1)
}


def solve(chips: tuple[int, ...]) -> tuple[list[float], float]:
    """Each seat's chance and the rolls to come. `chips[0]` is the roller's."""
    # Levels are stored as a roll leaves them, so look from the seat before the roller's.
    seen_from_right = np.roll(np.array([chips]), 1)
    *win, rolls = _level(len(chips), sum(chips))[_rank(seen_from_right)[0]].tolist()
    return win[1:] + win[:1], rolls


@lru_cache(maxsize=256)  # so that the rest of a game is a look-up
def _level(seats: int, total: int) -> Real:
    """A row for each position as seat 0's roll leaves it: the chances, then the rolls to come."""
    positions = _positions(seats, total)
    won = positions.max(axis=1) == total
    values = np.zeros((len(positions), seats + 1))
    values[won, :seats] = positions[won] > 0
    if won.all():
        return values

    # Turn each open position round to face its next roller.
    open_rows = np.flatnonzero(~won)
    next_roller = 1 + (positions[open_rows, 1:] > 0).argmax(axis=1)[:, None]
    facing = positions[open_rows[:, None], (np.arange(seats) + next_roller) % seats]
    columns = np.column_stack([(np.arange(seats) + next_roller) % seats, [seats] * len(facing)])
    cells = open_rows[:, None] * (seats + 1) + columns

    steps = []
    for dice, chances in _CHANCES.items():
        rows = np.minimum(facing[:, 0], MOST_DICE) == dice
        if rows.any():
            steps.append((cells[rows], *_one_roll(facing[rows], chances)))

    change = 1.0
    while change > _SETTLED:
        change = 0.0
        for targets, known, weights, successors in steps:
            new = known + np.einsum("k,krc->rc", weights, values.take(successors, axis=0))
            change = max(change, np.abs(new - values.take(targets)).max())
            values.put(targets, new)
    return values


def _one_roll(
    positions: Whole, chances: dict[tuple[int, int, int], float]
) -> tuple[Real, Real, Whole]:
    """What the throws with a C are worth, then the chances and rows of those without one."""
    seats, total = positions.shape[1], int(positions[0].sum())
    known = np.zeros((len(positions), seats + 1))
    known[:, seats] = 1
    weights, successors = [], []
    for (left, centre, right), chance in chances.items():
        after = positions.copy()
        after[:, 0] -= left + centre + right
        after[:, 1] += left
        after[:, -1] += right
        if centre:
            known += chance * _level(seats, total - centre)[_rank(after)]
        else:
            weights.append(chance)
            successors.append(_rank(after))
    return known, np.array(weights), np.array(successors)


def _positions(seats: int, total: int) -> Whole:
    """Every way to share out the chips, in order of rank."""
    running_totals = np.array(list(combinations_with_replacement(range(total + 1), seats - 1)))
    positions: Whole = np.diff(running_totals, prepend=0, append=total)
    return positions[np.argsort(_rank(positions))]


def _rank(positions: Whole) -> Whole:
    """Each position's row in its level, by the combinatorial number system."""
    seats, total = positions.shape[1], int(positions[0].sum())
    running_totals = positions[:, :-1].cumsum(axis=1)
    ranks: Whole = _binomials(seats, total)[running_totals, np.arange(seats - 1)].sum(axis=1)
    return ranks


@lru_cache(maxsize=8)
def _binomials(seats: int, total: int) -> Whole:
    return np.array(
        [[comb(chips + seat, seat + 1) for seat in range(seats - 1)] for chips in range(total + 1)]
    )
