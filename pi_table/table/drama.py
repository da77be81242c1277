"""What makes a game exciting: how near its end is, its highlights, and its turning point."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product, takewhile
from typing import NamedTuple

from pi_table.game import rules
from pi_table.game.state import DRUNK, POT, EffectKind, Pick, Roll, State
from pi_table.game.steps import ScoredRoll
from pi_table.table.match import Match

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
        and (holders < len(state.chips) - len(state.gone) or is_deciding(state))
    )


@lru_cache(maxsize=8)
def _throws(die: tuple[str, ...], dice: int) -> list[tuple[tuple[str, ...], float]]:
    ways = Counter(tuple(sorted(faces)) for faces in product(die, repeat=dice))
    return [(faces, count / len(die) ** dice) for faces, count in ways.most_common()]


SHORTEST_STREAK = 3  # turns
BIG_SWING = 0.15  # of the chance to win
BIG_HAUL = 3  # chips in one roll


class OddsSwing(NamedTuple):
    seat: int
    before: float
    after: float


def streak(rolls: Sequence[ScoredRoll]) -> int:
    """The last roller's turns running that cost them nothing, if there are enough to tell."""
    seat = rolls[-1].seat
    own = (each for each in reversed(rolls) if each.seat == seat)
    length = sum(1 for _ in takewhile(lambda each: _gain(each, seat) >= 0, own))
    has_chips = rules.tokens(rolls[-1].before.setup).look == "chips"  # most rolls cost no drink
    return length if has_chips and length >= SHORTEST_STREAK else 0


def swing(before: Sequence[float], after: Sequence[float]) -> OddsSwing | None:
    swings = (OddsSwing(seat, *two) for seat, two in enumerate(zip(before, after, strict=True)))
    best = max(swings, key=lambda each: each.after - each.before)
    return best if best.after - best.before >= BIG_SWING else None


def haul(played: ScoredRoll) -> tuple[int, int] | None:
    """Who has gained many chips at once, and how many."""
    seat = max(range(len(played.after.chips)), key=lambda each: _gain(played, each))
    return (seat, _gain(played, seat)) if _gain(played, seat) >= BIG_HAUL else None


def drinkers(played: ScoredRoll) -> dict[int, int | None]:
    """The swigs that each must drink. None is the whole glass."""
    drunk = [
        each for each in played.effects if each.kind is EffectKind.MOVE and each.target == DRUNK
    ]
    if any(each.source == POT for each in drunk):
        return {played.seat: None}
    return dict(Counter(each.source for each in drunk))


def _gain(played: ScoredRoll, seat: int) -> int:
    return played.after.chips[seat] - played.before.chips[seat]


Chances = tuple[float, ...]  # by seat, from 0 to 1


@dataclass(frozen=True)
class GameStory:
    chances_by_roll: tuple[Chances, ...]  # before each roll, and at the end
    are_chances: bool  # or else shares of what the players hold, for a game without odds
    turning_point: int  # the roll, before the last, that did the most for the winner


def can_be_told(match: Match) -> bool:
    return match.state.winner is not None and len(match.rolls) > 1


def story_of(match: Match, chances: Sequence[Chances]) -> GameStory:
    """`chances` has those before each roll, or is empty."""
    winner = match.state.winner
    assert winner is not None
    end = tuple(float(seat == winner) for seat in range(len(match.state.chips)))
    chances_by_roll = (*(chances or (_shares(each.before) for each in match.rolls)), end)
    turning_point = max(
        range(len(match.rolls) - 1),
        key=lambda roll: chances_by_roll[roll + 1][winner] - chances_by_roll[roll][winner],
    )
    return GameStory(chances_by_roll, bool(chances), turning_point)


def _shares(state: State) -> Chances:
    held = sum(state.chips)
    return tuple(each / held for each in state.chips)
