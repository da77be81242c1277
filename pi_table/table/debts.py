"""Who owes whom. A debt stays as it is until it is paid, or a game between those two ends."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from msgspec import structs

from pi_table.events import Payment

Payments = tuple[Payment, ...]


def added_up(payments: Iterable[Payment]) -> Payments:
    """One for each payer, payee, currency and kind."""
    totals: Counter[Payment] = Counter()
    for payment in payments:
        totals[structs.replace(payment, cents=0)] += payment.cents
    return tuple(structs.replace(key, cents=cents) for key, cents in totals.items() if cents)


def netted(debts: Iterable[Payment]) -> Payments:
    """Added up, and those in opposite directions cancel."""
    directions: dict[frozenset[str], str] = {}  # the first payer of each pair
    aligned = (
        each
        if directions.setdefault(frozenset((each.payer, each.payee)), each.payer) == each.payer
        else _reversed(each)
        for each in debts
    )
    return tuple(each if each.cents > 0 else _reversed(each) for each in added_up(aligned))


def negated(payment: Payment) -> Payment:
    return structs.replace(payment, cents=-payment.cents)


def after_paying(debts: Payments, payments: Iterable[Payment]) -> Payments:
    paid = (structs.replace(negated(each), forgiven=False) for each in payments)
    return netted([*debts, *paid])


def replanned(debts: Payments, gains: Mapping[str, int], currency: str) -> Payments:
    """Adds these guests' gains, and works out afresh the debts among them, but no others."""
    owed, kept = Counter(gains), []
    for debt in debts:
        if debt.currency == currency and debt.payer in gains and debt.payee in gains:
            owed.update({debt.payer: -debt.cents, debt.payee: debt.cents})
        else:
            kept.append(debt)
    return (*kept, *(Payment(*each, currency) for each in _handovers(dict(owed))))


def _handovers(owed: dict[str, int]) -> Iterator[tuple[str, str, int]]:
    """Who gives whom how much. Each settles someone, so there are fewer than guests."""
    while min(owed.values(), default=0) < 0 < max(owed.values(), default=0):
        giver, taker = _next_pair(owed)
        amount = min(-owed[giver], owed[taker])
        owed[giver] += amount
        owed[taker] -= amount
        yield giver, taker, amount


def _next_pair(owed: dict[str, int]) -> tuple[str, str]:
    """Two whom one handover settles, or else the deepest debt and the largest claim."""
    claims = {amount: guest for guest, amount in owed.items() if amount > 0}
    for guest, amount in owed.items():
        if -amount in claims:
            return guest, claims[-amount]
    return min(owed, key=owed.__getitem__), claims[max(claims)]


def _reversed(payment: Payment) -> Payment:
    """The same debt, stated from the other side."""
    return structs.replace(negated(payment), payer=payment.payee, payee=payment.payer)
