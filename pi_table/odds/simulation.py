"""Estimates the classic game's odds by playing thousands of games at once.

All the games go round the table in step. A seat with no chips rolls no dice, and neither does a
winner, so no game needs a turn of its own and each step is a few operations on whole rows.
"""

from math import ceil, sqrt

import numpy as np
from numpy.typing import NDArray

from pi_table.game.dice import MOST_DICE
from pi_table.odds.leaps import leap
from pi_table.odds.throws import WAYS, throws

_SIGMAS = 3
_FEWEST_GAMES = 3_000  # in a batch: with fewer, the time goes on Python and not on NumPy
_MOST_GAMES = 30_000  # in a batch: with more, the rows outgrow the processor's cache

# By number of dice × WAYS + throw: the Ls, Cs and Rs, two bits each.
_PACKED = np.array(
    [
        left | centre << 2 | right << 4
        for dice in range(MOST_DICE + 1)
        for left, centre, right in throws(dice)
    ],
    dtype=np.int16,
)


def simulate(chips: tuple[int, ...], error: float) -> tuple[list[float], float, float]:
    """Each seat's chance, the rolls to come, and the error reached. `chips[0]` is the roller's."""
    rng = np.random.default_rng(chips)  # the same position always shows the same figures
    wins = np.zeros(len(chips), dtype=np.int64)
    games = rolls = 0
    variance = (1 - 1 / len(chips)) / len(chips)  # of an even game, until the wins say more
    while (missing := ceil(variance * (_SIGMAS / error) ** 2) - games) > 0:
        batch = min(max(missing * 5 // 4, _FEWEST_GAMES), _MOST_GAMES)
        rolls += _play(chips, batch, rng, wins)
        games += batch
        chances = (wins + 1) / (games + 2)  # so that a clean sweep does not pass for certainty
        variance = float((chances * (1 - chances)).max())
    return (wins / games).tolist(), rolls / games, _SIGMAS * sqrt(variance / games)


def _play(
    start: tuple[int, ...], games: int, rng: np.random.Generator, wins: NDArray[np.int64]
) -> int:
    """Plays the games out, adds their winners to `wins`, and counts their rolls."""
    chips = np.repeat(np.array(start, dtype=np.int16)[:, None], games, axis=1)
    seats, rolls = len(start), leap(chips, rng)
    in_play = chips.sum(axis=0, dtype=np.int16)
    while in_play.size:
        luck = rng.integers(WAYS, size=chips.shape, dtype=np.int16)
        for seat, held in enumerate(chips):
            dice = np.minimum(held, MOST_DICE) * (held != in_play)
            if not (rolling := int(np.count_nonzero(dice))):
                continue  # in a crowd's last few games, most seats are empty in all of them
            rolls += rolling
            throw = _PACKED.take(dice * np.int16(WAYS) + luck[seat])
            left, centre, right = throw & 3, throw >> 2 & 3, throw >> 4
            held -= left + centre + right
            chips[(seat + 1) % seats] += left
            chips[seat - 1] += right
            in_play -= centre
        won = chips == in_play
        wins += won.sum(axis=1)
        going = ~won.any(axis=0)
        chips, in_play = chips.compress(going, axis=1), in_play[going]
    return rolls
