"""Chooses between solving a position and simulating it. NumPy loads on first use."""

from dataclasses import dataclass
from math import comb

from pi_table.errors import PiTableError
from pi_table.game.base import DOTS_TO_WIN
from pi_table.game.classic import Classic
from pi_table.game.state import State


@dataclass(frozen=True)
class Odds:
    win: tuple[float, ...]  # by seat
    rolls: float  # still to come, on average
    exact: bool
    error: float = 0.0  # three standard errors of the least certain chance


@dataclass(frozen=True)
class Precision:
    """How hard to work. Time and memory grow in step with `most_unknowns`."""

    most_unknowns: int  # solve exactly up to here
    error: float  # otherwise simulate down to here; halving it takes four times as long


THOROUGH = Precision(most_unknowns=1_000_000, error=0.0012)
QUICK = Precision(most_unknowns=40_000, error=0.0095)

# Each chip is one more level of recursion. Only a position with two players could have more.
_MOST_CHIPS_TO_SOLVE = 120


def has_odds(state: State) -> bool:
    return state.setup.game == Classic.name and not state.setup.options[DOTS_TO_WIN.key]


def odds(state: State, effort: Precision = THOROUGH) -> Odds:
    from pi_table.odds.exact import solve
    from pi_table.odds.simulation import simulate

    if not has_odds(state):
        raise PiTableError("Odds are known only for the classic game without dots to win.")
    seats, turn = len(state.chips), state.turn
    if state.over:
        return Odds(tuple(float(seat == state.winner) for seat in range(seats)), 0.0, exact=True)
    # L and R are equally likely, so a game that goes to the right is the mirror image of one.
    in_turn = [turn, *(each for each in state.seats_after(turn)[:-1] if each not in state.out)]
    from_roller = tuple(state.chips[each] for each in in_turn)
    in_play = sum(state.chips)
    unknowns = comb(in_play + len(in_turn), len(in_turn)) * (len(in_turn) + 1)
    exact = unknowns <= effort.most_unknowns and in_play <= _MOST_CHIPS_TO_SOLVE
    win, rolls, error = (*solve(from_roller), 0.0) if exact else simulate(from_roller, effort.error)
    by_seat = dict(zip(in_turn, win, strict=True))
    return Odds(tuple(by_seat.get(seat, 0.0) for seat in range(seats)), rolls, exact, error)
