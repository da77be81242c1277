"""An evening's standings and debts, and marking debts as paid."""

from collections.abc import Iterable, Sequence

from msgspec import structs

from pi_table.events import Paid, Payment, Standing
from pi_table.i18n import _, ngettext
from pi_table.i18n.amounts import balance, money, paid, pays
from pi_table.table.evening import Evening, buy_in
from pi_table.ui.page import (
    LONG_TIMEOUT,
    ROWS,
    Action,
    Page,
    go_back,
    paged_column,
    paged_list,
    route,
)
from pi_table.ui.scenes import Headline, ListScene, Row
from pi_table.ui.state import KioskState


def evening_sheet(evening: Evening, currency: str, page: int = 0) -> tuple[ListScene, bool]:
    """And whether more follows."""
    standings, heading = standing_rows(evening.standings, currency), _("Standings")
    if not evening.has_money:
        return paged_list(heading, standings, page, _("No game has been finished yet."))
    payments = payment_rows(evening, evening.payments, currency)
    columns = (
        paged_column(heading, standings, page),
        paged_column(_("Who pays whom"), payments, page, _("All settled")),
    )
    return ListScene(columns), len(standings) > (page + 1) * ROWS


def standing_rows(standings: Sequence[Standing], currency: str) -> list[Row]:
    has_money = any(each.cents for each in standings)
    return [
        Row(
            each.name,
            ngettext("{count} win", "{count} wins", each.wins),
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


def settle_up(kiosk: KioskState) -> Page:
    evening, currency = kiosk.table.evening, kiosk.settings.currency
    menu = [go_back()]
    for guest, cents in evening.owed.items():
        if cents:
            name, value = evening.standing(guest).name, money(cents, currency, signed=True)
            menu.append(Action(name, to=route(account, guest=guest), value=value))
    for payment in evening.paid:
        payer, payee = (evening.standing(each).name for each in (payment.payer, payment.payee))
        menu.append(
            Action(
                paid(payer, payee),
                (Paid((structs.replace(payment, cents=-payment.cents),)),),
                settle_up,
                close=1,
                value=money(payment.cents, currency),
                help=_("Choose this if it was not paid after all."),
            )
        )
    headline = Headline(_("Settle up"), _("Choose a guest to mark them as settled."))
    scene = ListScene(evening_sheet(evening, currency)[0].columns[-1:])
    return Page(headline, scene, tuple(menu), timeout=LONG_TIMEOUT)


def account(kiosk: KioskState, guest: str, page: int = 0) -> Page:
    evening, currency = kiosk.table.evening, kiosk.settings.currency
    theirs = tuple(each for each in evening.payments if guest in (each.payer, each.payee))
    rows = payment_rows(evening, theirs, currency)
    scene, has_more = paged_list(_("Who pays whom"), rows, page, _("Nothing so far"))
    menu = [Action(_("Not now"), close=1) if theirs else go_back()]
    if theirs:
        menu.append(Action(_("Mark as settled"), (Paid(theirs),), close=1))
    if has_more:
        menu.append(Action(_("More"), to=route(account, guest=guest, page=page + 1), close=1))
    stake = money(at_stake(kiosk, guest), currency)
    detail = _("Their {amount} in this game is counted when it ends.", amount=stake)
    title = balance(evening.standing(guest).name, evening.owed[guest], currency)
    headline = Headline(title, detail if at_stake(kiosk, guest) else "")
    return Page(headline, scene, tuple(menu), timeout=LONG_TIMEOUT)


def at_stake(kiosk: KioskState, guest: str) -> int:
    """The cents that a guest has in the game in play."""
    is_playing = kiosk.in_play and guest in (each.guest for each in kiosk.match.setup.players)
    return buy_in(kiosk.match.state) if is_playing else 0
