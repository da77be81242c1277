"""An evening's wins and money, as a sheet."""

from collections.abc import Iterable, Sequence

from pi_table.flow.scenes import Row, Sheet
from pi_table.flow.screens.reading import ROWS, column, flowing
from pi_table.storage.entries import Payment, Standing
from pi_table.table.evening import Evening
from pi_table.wording import say, say_count
from pi_table.wording.amounts import money, pays


def evening_sheet(evening: Evening, currency: str, page: int = 0) -> tuple[Sheet, bool]:
    """And whether more follows."""
    standings, heading = standing_rows(evening.standings, currency), say("Standings")
    if not evening.has_money:
        return flowing(heading, standings, page, say("No game has been finished yet."))
    payments = payment_rows(evening, evening.payments, currency)
    columns = (
        column(heading, standings, page),
        column(say("Who pays whom"), payments, page, say("All settled")),
    )
    return Sheet(columns), len(standings) > (page + 1) * ROWS


def standing_rows(standings: Sequence[Standing], currency: str) -> list[Row]:
    has_money = any(each.cents for each in standings)
    return [
        Row(
            each.name,
            say_count("{count} win", "{count} wins", each.wins),
            money(each.cents, currency, signed=True) if has_money else "",
            each.colour,
        )
        for each in standings
    ]


def payment_rows(evening: Evening, payments: Iterable[Payment], currency: str) -> list[Row]:
    return [
        Row(pays(payer.name, payee.name), money(each.cents, currency), colour=payer.colour)
        for each in payments
        for payer, payee in [(evening.standing(each.payer), evening.standing(each.payee))]
    ]
