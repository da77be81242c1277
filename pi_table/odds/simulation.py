"""Estimates the classic game's odds by playing thousands of games at once."""

from functools import cache
from math import ceil, factorial, sqrt

import numpy as np
from numpy.typing import NDArray

from pi_table.game.dice import CENTRE, LEFT, MOST_DICE, PLAIN_DIE, RIGHT
from pi_table.odds.throws import WAYS, throws

_ROUNDS = (24, 8, 3)  # in a leap
_DRAWS = 2**19  # in a table of totals, so each chance is right to two in a million


def skip_rounds(chips: NDArray[np.int16], rng: np.random.Generator) -> int:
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
    seats, rolls = len(start), skip_rounds(chips, rng)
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
