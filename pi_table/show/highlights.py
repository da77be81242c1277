"""What is remarkable about the latest roll."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from pi_table.game import rules
from pi_table.game.effects import DRUNK, POT, Kind
from pi_table.table.match import Played

SHORTEST_STREAK = 3  # turns
BIG_SWING = 0.15  # of the chance to win
BIG_HAUL = 3  # chips in one roll


class Swing(NamedTuple):
    seat: int
    before: float
    after: float


def streak(rolls: Sequence[Played]) -> int:
    """The last roller's turns running that cost them nothing, if there are enough to tell."""
    seat = rolls[-1].seat
    own = (each for each in reversed(rolls) if each.seat == seat)
    length = sum(1 for _ in takewhile(lambda each: _gain(each, seat) >= 0, own))
    has_chips = rules.tokens(rolls[-1].before.setup).look == "chips"  # most rolls cost no drink
    return length if has_chips and length >= SHORTEST_STREAK else 0


def swing(before: Sequence[float], after: Sequence[float]) -> Swing | None:
    swings = (Swing(seat, *two) for seat, two in enumerate(zip(before, after, strict=True)))
    best = max(swings, key=lambda each: each.after - each.before)
    return best if best.after - best.before >= BIG_SWING else None


def haul(played: Played) -> tuple[int, int] | None:
    """Who has gained many chips at once, and how many."""
    seat = max(range(len(played.after.chips)), key=lambda each: _gain(played, each))
    return (seat, _gain(played, seat)) if _gain(played, seat) >= BIG_HAUL else None


def drinkers(played: Played) -> dict[int, int | None]:
    """The swigs that each must drink. None is the whole glass."""
    drunk = [each for each in played.effects if each.kind is Kind.MOVE and each.target == DRUNK]
    if any(each.source == POT for each in drunk):
        return {played.seat: None}
    return dict(Counter(each.source for each in drunk))


def _gain(played: Played, seat: int) -> int:
    return played.after.chips[seat] - played.before.chips[seat]
