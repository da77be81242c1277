"""A finished game, as everyone's fortunes from roll to roll."""

from collections.abc import Sequence
from dataclasses import dataclass

from pi_table.game.state import State
from pi_table.table.match import Match

Fortunes = tuple[float, ...]  # by seat, from 0 to 1


@dataclass(frozen=True)
class Story:
    fortunes: tuple[Fortunes, ...]  # before each roll, and at the end
    are_chances: bool  # or else shares of what the players hold, for a game without odds
    turning_point: int  # the roll, before the last, that did the most for the winner


def can_be_told(match: Match) -> bool:
    return match.state.winner is not None and len(match.rolls) > 1


def story_of(match: Match, chances: Sequence[Fortunes]) -> Story:
    """`chances` has those before each roll, or is empty."""
    winner = match.state.winner
    assert winner is not None
    end = tuple(float(seat == winner) for seat in range(len(match.state.chips)))
    fortunes = (*(chances or (_shares(each.before) for each in match.rolls)), end)
    turning_point = max(
        range(len(match.rolls) - 1),
        key=lambda roll: fortunes[roll + 1][winner] - fortunes[roll][winner],
    )
    return Story(fortunes, bool(chances), turning_point)


def _shares(state: State) -> Fortunes:
    held = sum(state.chips)
    return tuple(each / held for each in state.chips)
