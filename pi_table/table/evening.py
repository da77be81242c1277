"""The evening's wins and money."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from msgspec import structs

from pi_table.events import GameResult, Paid, Payment, Standing, Voided
from pi_table.game import rules
from pi_table.game.adjustments import total
from pi_table.game.state import Setup, State
from pi_table.table.debts import Payments, added_up, after_paying, negated, netted, replanned
from pi_table.table.guests import Roster
from pi_table.table.match import Match


@dataclass(frozen=True)
class MoneyTransfer:
    """A debt or a payment, between guests as they are known now."""

    evening: int
    payer: Standing
    payee: Standing
    cents: int
    currency: str
    forgiven: bool
    parts: Payments  # as stored; there are several if either guest has been merged

    def settled(self, forgiven: bool = False) -> Paid:
        return Paid(tuple(structs.replace(e, forgiven=forgiven) for e in self.parts), self.evening)

    def taken_back(self) -> Paid:
        return Paid(tuple(map(negated, self.parts)), self.evening)


@dataclass(frozen=True)
class Evening:
    number: int = 0
    guests: tuple[Standing, ...] = ()  # all who have had a seat, even in no game that counts
    paid: Payments = ()
    debts: Payments = ()
    roster: Roster = field(default_factory=Roster, compare=False)  # that `guests` are known by

    @cached_property
    def standings(self) -> tuple[Standing, ...]:
        """Most wins first."""
        owing = {guest.guest for each in self.unpaid for guest in (each.payer, each.payee)}
        counted = (each for each in self.guests if each.games or each.guest in owing)
        return tuple(sorted(counted, key=self.score, reverse=True))

    def score(self, guest: Standing) -> tuple[int, ...]:
        return guest.wins, *(guest.balances.get(each, 0) for each in self.currencies)

    @cached_property
    def currencies(self) -> list[str]:
        return sorted({currency for each in self.guests for currency in each.balances})

    @cached_property
    def unpaid(self) -> tuple[MoneyTransfer, ...]:
        return self._transfers(self.debts, frozenset)

    @cached_property
    def settled(self) -> tuple[MoneyTransfer, ...]:
        return self._transfers(self.paid, tuple)

    def standing(self, guest: str) -> Standing:
        guest = self.roster.current_id(guest)
        return self._by_guest.get(guest) or Standing(guest, guest=guest)

    def plus(self, standings: Iterable[Standing], times: int = 1) -> "Evening":
        guests = dict(self._by_guest)
        for new in standings:
            old = guests.get(new.guest, Standing(new.name))
            balances = Counter(old.balances)
            balances.update({currency: times * cents for currency, cents in new.balances.items()})
            guests[new.guest] = Standing(
                new.name if times > 0 else old.name,
                old.games + times * new.games,
                old.wins + times * new.wins,
                {currency: cents for currency, cents in balances.items() if cents},
                new.guest,
                new.colour if old.colour is None else old.colour,
            )
        return replace(self, guests=tuple(guests.values()))

    def with_result(self, result: GameResult, times: int = 1) -> "Evening":
        debts = self.debts
        for currency, gains in _gains(() if result.cash else result.standings, times).items():
            debts = replanned(debts, gains, currency)
        return replace(self.plus(result.standings, times), debts=debts)

    def after(self, entry: Paid | Voided) -> "Evening":
        if isinstance(entry, Voided):
            return self.with_result(entry.outcome, -1 if entry.void else 1)
        paid = added_up([*self.paid, *entry.payments])
        return replace(self, paid=paid, debts=after_paying(self.debts, entry.payments))

    def planned_afresh(self) -> "Evening":
        """Earlier releases stored no debts, and showed these."""
        debts = after_paying((), self.paid)
        for currency in {*self.currencies, *(each.currency for each in self.paid)}:
            gains = {each.guest: each.balances.get(currency, 0) for each in self.guests}
            debts = replanned(debts, gains, currency)
        return replace(self, debts=debts)

    def under(self, roster: Roster) -> "Evening":
        """With everyone known as they are now."""

        def now(standing: Standing) -> Standing:
            guest, name = roster.current(standing.guest, standing.name)
            return structs.replace(standing, guest=guest, name=name)

        if not (self._renamed and self._renamed[0].roster is roster):
            self._renamed[:] = [replace(self, guests=(), roster=roster).plus(map(now, self.guests))]
        return self._renamed[0]

    @cached_property
    def _renamed(self) -> list["Evening"]:
        """The last result of `under`, since every roll asks for it again for every evening."""
        return []

    @cached_property
    def _by_guest(self) -> dict[str, Standing]:
        return {each.guest: each for each in self.guests}

    def _transfers(
        self, stored: Payments, pair: Callable[[list[str]], object]
    ) -> tuple[MoneyTransfer, ...]:
        """`pair` says which belong together: debts in either direction, but payments in one."""
        groups: dict[object, list[tuple[Payment, Payment]]] = defaultdict(list)
        for each in stored:
            payer, payee = map(self.roster.current_id, (each.payer, each.payee))
            if payer != payee:
                now = structs.replace(each, payer=payer, payee=payee)
                groups[pair([payer, payee]), each.currency, each.forgiven].append((now, each))
        return tuple(
            MoneyTransfer(
                self.number,
                self.standing(net.payer),
                self.standing(net.payee),
                net.cents,
                net.currency,
                net.forgiven,
                tuple(part for __, part in group),
            )
            for group in groups.values()
            for net in netted(now for now, __ in group)
        )


def _gains(standings: Iterable[Standing], times: int) -> dict[str, dict[str, int]]:
    """By currency, and then by guest."""
    gains: dict[str, dict[str, int]] = defaultdict(dict)
    for each in standings:
        for currency, cents in each.balances.items():
            gains[currency][each.guest] = times * cents
    return gains


def net_for(guest: str, debts: Iterable[MoneyTransfer]) -> Mapping[str, int]:
    """By currency, what a guest has still to get, or to pay if it is negative."""
    net: Counter[str] = Counter()
    for each in debts:
        net[each.currency] += each.cents * (
            (each.payee.guest == guest) - (each.payer.guest == guest)
        )
    return {currency: cents for currency, cents in net.items() if cents}


def evening_number_of(entry: Paid | Voided) -> int:
    return entry.evening if isinstance(entry, Paid) else entry.outcome.evening


def evening_of(match: Match) -> Evening:
    """Up to and including this game. Its result and the payments count in the order of events."""
    started, counted = match.started, outcome_of(match, rules.start(match.setup))
    evening = Evening(started.evening, started.standings, started.paid, started.debts or ())
    evening = evening.plus(counted.standings)
    if started.is_from_earlier_release:
        evening = evening.planned_afresh()
    for entry, state in *match.bookkeeping, (None, match.state):
        has_changed = (result := outcome_of(match, state)) != counted
        if has_changed:
            evening, counted = evening.with_result(counted, -1).with_result(result), result
        if has_changed and started.is_from_earlier_release:
            evening = evening.planned_afresh()
        if entry and evening_number_of(entry) in (0, started.evening):
            evening = evening.after(entry)
            if started.is_from_earlier_release and (isinstance(entry, Voided) or not entry.evening):
                evening = evening.planned_afresh()
    return evening


def outcome_of(match: Match, state: State | None = None) -> GameResult:
    """An unfinished game counts for nothing, and so does one that a guest went home from."""
    state, setup = state or match.state, match.setup
    standings = tuple(
        Standing(
            each.name,
            int(state.over and (seat not in state.gone or bool(cents))),
            int(seat == state.winner),
            {setup.currency: cents} if cents else {},
            each.guest,
            each.colour,
        )
        for seat, (each, cents) in enumerate(zip(setup.players, winnings(state), strict=True))
    )
    return GameResult(match.number, match.started.evening, standings, bool(setup.cash))


def buy_in(setup: Setup) -> int:
    """In cents. Everyone pays an equal share of all the chips, a carried pot included."""
    return total(rules.start(setup)) // len(setup.players) * setup.stake


def winners_gain(state: State) -> int:
    return buy_in(state.setup) * (len(_paying(state)) - 1)


def winnings(state: State) -> tuple[int, ...]:
    """Each seat's gain or loss in cents.

    Nothing is charged until somebody wins, so a carried pot that is never played for needs no
    refund.
    """
    if state.winner is None:
        return (0,) * len(state.chips)
    losses = dict.fromkeys(_paying(state), -buy_in(state.setup))
    gains = losses | {state.winner: winners_gain(state)}
    return tuple(gains.get(seat, 0) for seat in range(len(state.chips)))


def _paying(state: State) -> set[int]:
    """Whoever goes home is given a final figure, so owes nothing more. Cash stays on the table."""
    return set(state.ring) - (set() if state.setup.cash else state.gone)
