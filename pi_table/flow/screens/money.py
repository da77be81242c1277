"""Settling up: what each guest owes or is owed, and marking it as paid."""

from msgspec import structs

from pi_table.flow.page import PATIENT, Action, Page, go_back, route
from pi_table.flow.scenes import Headline, Sheet
from pi_table.flow.screens.reading import flowing
from pi_table.flow.screens.standings import evening_sheet, payment_rows
from pi_table.flow.state import KioskState
from pi_table.storage.entries import Paid
from pi_table.table.evening import buy_in
from pi_table.wording import say
from pi_table.wording.amounts import balance, money, paid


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
                help=say("Choose this if it was not paid after all."),
            )
        )
    headline = Headline(say("Settle up"), say("Choose a guest to mark them as settled."))
    scene = Sheet(evening_sheet(evening, currency)[0].columns[-1:])
    return Page(headline, scene, tuple(menu), timeout=PATIENT)


def account(kiosk: KioskState, guest: str, page: int = 0) -> Page:
    evening, currency = kiosk.table.evening, kiosk.settings.currency
    theirs = tuple(each for each in evening.payments if guest in (each.payer, each.payee))
    rows = payment_rows(evening, theirs, currency)
    scene, has_more = flowing(say("Who pays whom"), rows, page, say("Nothing so far"))
    menu = [Action(say("Not now"), close=1) if theirs else go_back()]
    if theirs:
        menu.append(Action(say("Mark as settled"), (Paid(theirs),), close=1))
    if has_more:
        menu.append(Action(say("More"), to=route(account, guest=guest, page=page + 1), close=1))
    stake = money(at_stake(kiosk, guest), currency)
    detail = say("Their {amount} in this game is counted when it ends.", amount=stake)
    title = balance(evening.standing(guest).name, evening.owed[guest], currency)
    headline = Headline(title, detail if at_stake(kiosk, guest) else "")
    return Page(headline, scene, tuple(menu), timeout=PATIENT)


def at_stake(kiosk: KioskState, guest: str) -> int:
    """The cents that a guest has in the game in play."""
    is_playing = kiosk.in_play and guest in (each.guest for each in kiosk.match.setup.players)
    return buy_in(kiosk.match.state) if is_playing else 0
