"""Plays many rounds at a stroke, in games where no seat can run short of chips meanwhile.

Every seat then rolls all its dice each time, so only the totals of Ls, Cs and Rs matter.
"""

from functools import cache
from math import factorial

import numpy as np
from numpy.typing import NDArray

from pi_table.game.dice import CENTRE, LEFT, MOST_DICE, PLAIN_DIE, RIGHT

_ROUNDS = (24, 8, 3)  # in a leap
_DRAWS = 2**19  # in a table of totals, so each chance is right to two in a million


def leap(chips: NDArray[np.int16], rng: np.random.Generator) -> int:
    """Advances a row for each seat and a column for each game, in place. Counts the rolls."""
    rolls = 0
    for rounds in _ROUNDS:
        dice = rounds * MOST_DICE
        games, held = np.arange(chips.shape[1]), chips
        while (able := held.min(axis=0) > dice).any():
            if not able.all():
                chips[:, games[~able]] = held.compress(~able, axis=1)
                games, held = games[able], held.compress(able, axis=1)
            drawn = _totals(dice).take(rng.integers(_DRAWS, size=held.shape, dtype=np.uint32))
            left, centre, right = ((drawn >> shift & 255).astype(np.int16) for shift in (0, 8, 16))
            held = held - left - centre - right + np.roll(left, 1, 0) + np.roll(right, -1, 0)
            rolls += rounds * held.size
        chips[:, games] = held
    return rolls


@cache
def _totals(dice: int) -> NDArray[np.int32]:
    """Equally likely Ls, Cs and Rs of this many dice, a byte each."""
    counts = np.indices((dice + 1,) * 3).reshape(3, -1)
    left, centre, right = counts = counts[:, counts.sum(axis=0) <= dice]
    sides = [PLAIN_DIE.count(face) for face in (LEFT, CENTRE, RIGHT)]
    factorials = np.array([float(factorial(count)) for count in range(dice + 1)])
    ways = np.ones(left.size)
    for count, faces in zip(
        (*counts, dice - counts.sum(axis=0)), (*sides, len(PLAIN_DIE) - sum(sides)), strict=True
    ):
        ways *= float(faces) ** count / factorials[count]
    drawn = np.searchsorted(ways.cumsum() / ways.sum(), (np.arange(_DRAWS) + 0.5) / _DRAWS)
    return np.asarray(left | centre << 8 | right << 16, dtype=np.int32)[drawn]
