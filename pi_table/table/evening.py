"""The evening's wins and money."""

from dataclasses import dataclass

from pi_table.game.players import name_key
from pi_table.game.state import State
from pi_table.storage.entries import Standing


@dataclass(frozen=True)
class Payment:
    payer: str
    payee: str
    cents: int


@dataclass(frozen=True)
class Evening:
    standings: tuple[Standing, ...] = ()  # most wins first

    @property
    def has_money(self) -> bool:
        return any(standing.cents for standing in self.standings)

    def after(self, state: State) -> "Evening":
        """With one more game counted. An unfinished game is void."""
        if not state.over:
            return self
        standings = {name_key(standing.name): standing for standing in self.standings}
        for seat, (name, cents) in enumerate(zip(state.setup.names, winnings(state), strict=True)):
            old = standings.get(name_key(name), Standing(name))
            wins = old.wins + (seat == state.winner)
            standings[name_key(name)] = Standing(name, old.games + 1, wins, old.cents + cents)
        return Evening(tuple(sorted(standings.values(), key=lambda s: (-s.wins, -s.cents))))

    @property
    def payments(self) -> tuple[Payment, ...]:
        """Who pays whom. Each payment settles someone, so there are fewer than players."""
        owed = {standing.name: standing.cents for standing in self.standings}
        payments = []
        while min(owed.values(), default=0) < 0 < max(owed.values(), default=0):
            payer, payee = _next_pair(owed)
            cents = min(-owed[payer], owed[payee])
            owed[payer] += cents
            owed[payee] -= cents
            payments.append(Payment(payer, payee, cents))
        return tuple(payments)


def _next_pair(owed: dict[str, int]) -> tuple[str, str]:
    """Two whom one payment settles, or else the deepest debt and the largest claim."""
    claims = {cents: name for name, cents in owed.items() if cents > 0}
    for name, cents in owed.items():
        if -cents in claims:
            return name, claims[-cents]
    return min(owed, key=owed.__getitem__), claims[max(claims)]


def winnings(state: State) -> tuple[int, ...]:
    """Each seat's gain or loss in cents.

    Everyone has paid an equal share of all the chips, a carried pot included. Nothing is charged
    until somebody wins, so a carried pot that is never played for needs no refund.
    """
    seats = len(state.chips)
    if state.winner is None:
        return (0,) * seats
    share = (sum(state.chips) + state.pot) // seats * state.setup.stake
    return tuple(share * (seats - 1) if seat == state.winner else -share for seat in range(seats))
