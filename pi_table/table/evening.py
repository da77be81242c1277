"""The evening's wins and money."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

from msgspec import structs

from pi_table.events import GameResult, Paid, Payment, Standing, Voided
from pi_table.game.state import State
from pi_table.table.guests import Roster
from pi_table.table.match import Match

Holder = TypeVar("Holder", bound=Hashable)


@dataclass(frozen=True)
class Evening:
    guests: tuple[Standing, ...] = ()  # all who have had a seat, even in no game that counts
    paid: tuple[Payment, ...] = ()

    @property
    def standings(self) -> tuple[Standing, ...]:
        """Most wins first."""
        counted = (each for each in self.guests if each.games or self.owed[each.guest])
        return tuple(sorted(counted, key=lambda each: (-each.wins, -each.cents)))

    @property
    def has_money(self) -> bool:
        return bool(self.paid) or any(each.cents for each in self.guests)

    @property
    def owed(self) -> Counter[str]:
        """What each guest has still to get, or to pay if it is negative."""
        owed = Counter({each.guest: each.cents for each in self.guests})
        for payment in self.paid:
            owed[payment.payer] += payment.cents
            owed[payment.payee] -= payment.cents
        return owed

    @property
    def payments(self) -> tuple[Payment, ...]:
        """Who has still to pay whom."""
        return tuple(Payment(*each) for each in handovers(self.owed))

    def standing(self, guest: str) -> Standing:
        return next((each for each in self.guests if each.guest == guest), Standing(guest))

    def plus(self, standings: Iterable[Standing], times: int = 1) -> "Evening":
        guests = {each.guest: each for each in self.guests}
        for new in standings:
            old = guests.get(new.guest, Standing(new.name))
            guests[new.guest] = Standing(
                new.name if times > 0 else old.name,
                old.games + times * new.games,
                old.wins + times * new.wins,
                old.cents + times * new.cents,
                new.guest,
                new.colour if old.colour is None else old.colour,
            )
        return replace(self, guests=tuple(guests.values()))

    def after(self, entry: Paid | Voided) -> "Evening":
        if isinstance(entry, Voided):
            return self.plus(entry.outcome.standings, -1 if entry.void else 1)
        paid: Counter[tuple[str, str]] = Counter()
        for each in *self.paid, *entry.payments:
            paid[each.payer, each.payee] += each.cents
        return replace(
            self, paid=tuple(Payment(*two, cents) for two, cents in paid.items() if cents)
        )

    def under(self, roster: Roster) -> "Evening":
        """With everyone known as they are now."""

        def now(standing: Standing) -> Standing:
            guest, name = roster.current(standing.guest, standing.name)
            return structs.replace(standing, guest=guest, name=name)

        paid = tuple(
            Payment(
                roster.current(each.payer, "")[0], roster.current(each.payee, "")[0], each.cents
            )
            for each in self.paid
        )
        return Evening().plus(map(now, self.guests)).after(Paid(paid))


def evening_of(match: Match) -> Evening:
    """Up to and including this game."""
    started = match.started
    evening = Evening(started.standings, started.paid).plus(outcome_of(match).standings)
    for entry in match.bookkeeping:
        if isinstance(entry, Paid) or entry.outcome.evening == started.evening:
            evening = evening.after(entry)
    return evening


def outcome_of(match: Match) -> GameResult:
    """An unfinished game counts for nothing."""
    state = match.state
    standings = tuple(
        Standing(
            each.name, int(state.over), int(seat == state.winner), cents, each.guest, each.colour
        )
        for seat, (each, cents) in enumerate(zip(state.setup.players, winnings(state), strict=True))
    )
    return GameResult(match.number, match.started.evening, standings)


def buy_in(state: State) -> int:
    """In cents. Everyone pays an equal share of all the chips, a carried pot included."""
    return (sum(state.chips) + state.pot) // len(state.chips) * state.setup.stake


def winnings(state: State) -> tuple[int, ...]:
    """Each seat's gain or loss in cents.

    Nothing is charged until somebody wins, so a carried pot that is never played for needs no
    refund.
    """
    seats, share = len(state.chips), 0 if state.winner is None else buy_in(state)
    return tuple(share * (seats - 1) if seat == state.winner else -share for seat in range(seats))


def handovers(owed: Mapping[Holder, int]) -> Iterator[tuple[Holder, Holder, int]]:
    """Who gives whom how much. Each settles someone, so there are fewer than holders."""
    owed = dict(owed)
    while min(owed.values(), default=0) < 0 < max(owed.values(), default=0):
        giver, taker = _next_pair(owed)
        amount = min(-owed[giver], owed[taker])
        owed[giver] += amount
        owed[taker] -= amount
        yield giver, taker, amount


def _next_pair(owed: dict[Holder, int]) -> tuple[Holder, Holder]:
    """Two whom one handover settles, or else the deepest debt and the largest claim."""
    claims = {amount: holder for holder, amount in owed.items() if amount > 0}
    for holder, amount in owed.items():
        if -amount in claims:
            return holder, claims[-amount]
    return min(owed, key=owed.__getitem__), claims[max(claims)]
