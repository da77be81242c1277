"""How near a game is to its end. It tries every roll, so it holds for any game."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from pi_table.game import rules
from pi_table.game.state import Pick, Roll, State

FINALISTS = 2  # seats with chips; with more, hardly any roll can end a game
DECIDING = 0.1  # chance to end the game, from which a roll is made a show of


def possible_rolls(state: State, picks: tuple[Pick, ...] = ()) -> Iterator[tuple[Roll, float]]:
    """Each with its chance, the likeliest first. Open choices are made as a computer would."""
    for faces, chance in _throws(rules.game_of(state.setup).die, rules.dice_wanted(state)):
        yield rules.with_defaults(state, Roll(faces, picks)), chance


@lru_cache(maxsize=8)
def chance_to_end(state: State, picks: tuple[Pick, ...] = ()) -> float:
    if state.over or len(state.holders) > FINALISTS:
        return 0.0
    rolls = possible_rolls(state, picks)
    return sum(chance for roll, chance in rolls if rules.play(state, roll)[0].over)


def is_deciding(state: State, picks: tuple[Pick, ...] = ()) -> bool:
    return chance_to_end(state, picks) >= DECIDING


def is_endgame(state: State) -> bool:
    """A game of two is one only when it could end."""
    holders = len(state.holders)
    return (
        not state.over
        and holders <= FINALISTS
        and (holders < len(state.chips) or is_deciding(state))
    )


@lru_cache(maxsize=8)
def _throws(die: tuple[str, ...], dice: int) -> list[tuple[tuple[str, ...], float]]:
    ways = Counter(tuple(sorted(faces)) for faces in product(die, repeat=dice))
    return [(faces, count / len(die) ** dice) for faces, count in ways.most_common()]
