"""Every evening so far, summed up."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import chain

from pi_table.events import GameResult, Paid, Standing, Voided
from pi_table.table.evening import Evening, evening_number_of, evening_of, outcome_of
from pi_table.table.guests import Roster
from pi_table.table.match import Match


@dataclass(frozen=True, slots=True)
class PastGame:
    outcome: GameResult
    game: str
    struck: bool = False


@dataclass(frozen=True)
class PastEvening:
    clock: int  # when its first game began
    totals: Evening = field(default_factory=Evening)
    games: Mapping[int, PastGame] = field(default_factory=dict)  # the finished ones, by number

    def after(self, entry: Paid | Voided) -> "PastEvening":
        games = dict(self.games)
        if isinstance(entry, Voided) and entry.reopened:
            games.pop(entry.outcome.game, None)
        elif isinstance(entry, Voided) and (game := games.get(entry.outcome.game)):
            games[entry.outcome.game] = replace(game, struck=entry.void)
        return replace(self, totals=self.totals.after(entry), games=games)


@dataclass(frozen=True)
class History:
    evenings: Mapping[int, PastEvening] = field(default_factory=dict)  # by number, oldest first

    def after(self, match: Match) -> "History":
        evenings, number = dict(self.evenings), match.started.evening
        evening = evenings.get(number, PastEvening(match.started.clock))
        if match.state.over:
            game = PastGame(outcome_of(match), match.setup.game)
            evening = replace(evening, games={**evening.games, match.number: game})
        evenings[number] = evening
        for entry, __ in match.bookkeeping:
            if (own := evening_number_of(entry)) in evenings:
                evenings[own] = evenings[own].after(entry)
        # Each game carries its evening's totals, so they are right even if another game is lost.
        evenings[number] = replace(evenings[number], totals=evening_of(match))
        return History(evenings)

    def game(self, number: int) -> PastGame | None:
        found = (each.games[number] for each in self.evenings.values() if number in each.games)
        return next(found, None)

    def under(self, roster: Roster) -> list[Evening]:
        return [each.totals.under(roster) for each in self.evenings.values()]

    def all_time(self, roster: Roster) -> tuple[Standing, ...]:
        standings = chain.from_iterable(each.totals.guests for each in self.evenings.values())
        return Evening().plus(standings).under(roster).standings
