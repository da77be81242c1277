"""The evening's awards, counted from its rolls. Nobody gets one that no roll has earned."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from math import sqrt
from typing import NamedTuple

from pi_table.game import rules
from pi_table.game.state import DRUNK, POT, EffectKind
from pi_table.game.steps import ScoredRoll
from pi_table.table.guests import Roster
from pi_table.table.match import Match


class AwardKind(Enum):
    LUCKIEST = auto()  # `count` of `total` dice cost nothing
    MOST_GENEROUS = auto()  # passed `count` chips to others
    COMEBACK = auto()  # won a game after `count` rolls running without a chip
    CAUGHT_UP = auto()  # won one from `count` behind the leader, if nobody has done that


@dataclass(frozen=True)
class Award:
    feat: AwardKind
    guest: str
    count: int
    total: int = 0


class PlayerStats(NamedTuple):
    """What one guest did in one game."""

    guest: str
    dice: int
    harmless: int  # of those dice
    given: int  # chips
    stranded: int  # for a winner, the most rolls running without a chip
    behind: int  # and the most chips behind the leader


def stats_of(game: Match) -> tuple[PlayerStats, ...]:
    """None for a game that is not finished, or for computer players."""

    def tally(seat: int, guest: str) -> PlayerStats:
        own, has_won = [each for each in game.rolls if each.seat == seat], seat == game.state.winner
        dice = sum(len(each.faces) for each in own)
        return PlayerStats(
            guest,
            dice,
            dice - sum(map(_costly_dice, own)),
            sum(map(_chips_passed, own)),
            _longest_without(game, seat) if has_won else 0,
            _furthest_behind(game, seat) if has_won else 0,
        )

    players = enumerate(game.setup.players if game.state.over else ())
    return tuple(tally(seat, player.guest) for seat, player in players if not player.computer)


def awards_for(tallies: Iterable[PlayerStats], roster: Roster) -> tuple[Award, ...]:
    dice, harmless, given, stranded, behind = (Counter[str]() for _ in range(5))
    for each in tallies:
        guest = roster.current_id(each.guest)
        dice[guest] += each.dice
        harmless[guest] += each.harmless
        given[guest] += each.given
        stranded[guest] = max(stranded[guest], each.stranded)
        behind[guest] = max(behind[guest], each.behind)
    comeback = _most(AwardKind.COMEBACK, stranded) or _most(AwardKind.CAUGHT_UP, behind)
    awards = _luckiest(harmless, +dice), _most(AwardKind.MOST_GENEROUS, given), comeback
    return tuple(filter(None, awards))


def _most(feat: AwardKind, counts: Counter[str]) -> Award | None:
    return next((Award(feat, *best) for best in (+counts).most_common(1)), None)


def _luckiest(harmless: Counter[str], dice: Counter[str]) -> Award | None:
    """The furthest above the table's average, so that two lucky dice do not beat twenty."""
    usual = harmless.total() / max(1, dice.total())
    luck = {each: (harmless[each] - usual * dice[each]) / sqrt(dice[each]) for each in dice}
    best = max((each for each in luck if luck[each] > 1e-9), key=luck.__getitem__, default=None)
    return None if best is None else Award(AwardKind.LUCKIEST, best, harmless[best], dice[best])


def _costly_dice(played: ScoredRoll) -> int:
    moves = (
        each for each in played.effects if each.kind is EffectKind.MOVE and each.die is not None
    )
    return len({each.die for each in moves if each.source == played.seat})


def _chips_passed(played: ScoredRoll) -> int:
    moves = (each for each in played.effects if each.kind is EffectKind.MOVE)
    return sum(
        each.count
        for each in moves
        if each.source == played.seat and each.target not in (POT, DRUNK)
    )


def _longest_without(game: Match, seat: int) -> int:
    longest = running = 0
    for played in game.rolls:
        running = 0 if played.before.chips[seat] else running + 1
        longest = max(longest, running)
    return longest


def _furthest_behind(game: Match, seat: int) -> int:
    if rules.tokens(game.setup).look != "chips":
        return 0
    return max(max(each.before.chips) - each.before.chips[seat] for each in game.steps)
