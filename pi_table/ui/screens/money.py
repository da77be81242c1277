"""An evening's standings, what is still owed from any evening, and what has been paid."""

from collections.abc import Callable, Iterable, Sequence

from pi_table.events import Standing
from pi_table.i18n import _, ngettext
from pi_table.i18n.amounts import final_figure, local_time, paid, pays, short_date
from pi_table.i18n.money import balances, money
from pi_table.table.evening import Evening, MoneyTransfer, net_for
from pi_table.ui.page import (
    LONG_TIMEOUT,
    ROWS,
    Action,
    Page,
    PageLifetime,
    Screen,
    confirm,
    go_back,
    paged_column,
    paged_list,
    route,
)
from pi_table.ui.scenes import Headline, ListScene, Row
from pi_table.ui.state import KioskState


def evening_sheet(evening: Evening, page: int = 0) -> tuple[ListScene, bool]:
    """And whether more follows."""
    standings, heading = standing_rows(evening.standings), _("Standings")
    if not (evening.currencies or evening.unpaid):
        return paged_list(heading, standings, page, _("No game has been finished yet."))
    debts = debt_rows(evening.unpaid)
    columns = (
        paged_column(heading, standings, page),
        paged_column(_("Who pays whom"), debts, page, _("Nothing to pay")),
    )
    return ListScene(columns), max(len(standings), len(debts)) > (page + 1) * ROWS


def standing_rows(standings: Sequence[Standing]) -> list[Row]:
    return [
        Row(
            each.name,
            ngettext("{count} win", "{count} wins", each.wins),
            balances(each.balances),
            each.colour,
        )
        for each in standings
    ]


def debt_rows(debts: Iterable[MoneyTransfer]) -> list[Row]:
    return [Row(_pays(each), _amount(each), colour=each.payer.colour) for each in debts]


def debts_of(kiosk: KioskState, guest: str) -> list[MoneyTransfer]:
    return [each for each in kiosk.table.unpaid if guest in (each.payer.guest, each.payee.guest)]


def date_of(kiosk: KioskState, evening: int) -> str:
    history = kiosk.table.history
    when = local_time(history.evenings[evening].clock) if history else None
    return short_date(when) if when else _("Evening {number}", number=evening)


def when_owed(kiosk: KioskState, debt: MoneyTransfer) -> str:
    """Empty for tonight."""
    return "" if debt.evening == kiosk.table.evening_number else date_of(kiosk, debt.evening)


def still_owed(kiosk: KioskState) -> Page:
    debts = kiosk.table.unpaid
    scene, rows = _listed(
        kiosk, debts, _("Who pays whom"), _pays, lambda each: route(_debt, debt=each)
    )
    if debts:
        yes = Action(
            _("Yes, forgive them"), tuple(e.settled(forgiven=True) for e in debts), close=1
        )
        detail = ngettext(
            "{count} debt is written off.", "{count} debts are written off.", len(debts)
        )
        ask = confirm(_("Forgive every debt?"), detail, scene, yes, PageLifetime.GAME)
        rows.append(Action(_("Forgive all"), to=ask))
    if any(each.settled for each in kiosk.table.evenings):
        rows.append(Action(_("What was paid"), to=_payments))
    detail = _("Choose a debt to mark it as paid, or to forgive it.") if debts else ""
    return _page(Headline(_("Still owed"), detail), scene, go_back(), *rows)


def account(kiosk: KioskState, guest: str, page: int = 0) -> Page:
    """A leaver's final figure."""
    theirs = debts_of(kiosk, guest)
    scene, has_more = paged_list(_("Who pays whom"), debt_rows(theirs), page, _("Nothing to pay"))
    menu = [Action(_("Not now"), close=1) if theirs else go_back()]
    if theirs:
        menu.append(Action(_("Mark as paid"), tuple(each.settled() for each in theirs), close=1))
    if has_more:
        menu.append(Action(_("More"), to=route(account, guest=guest, page=page + 1), close=1))
    name = kiosk.table.roster.current(guest, kiosk.table.evening.standing(guest).name)[1]
    return _page(Headline(final_figure(name, net_for(guest, theirs))), scene, *menu)


def _debt(kiosk: KioskState, debt: MoneyTransfer) -> Page:
    if debt not in kiosk.table.unpaid:  # a game has just changed it
        return still_owed(kiosk)
    return _page(
        Headline(_pays(debt), when_owed(kiosk, debt), aside=_amount(debt), aside_is_chosen=True),
        ListScene((paged_column(_("Who pays whom"), debt_rows([debt]), 0),)),
        go_back(),
        Action(_("Mark as paid"), (debt.settled(),), close=1),
        Action(_("Forgive it"), (debt.settled(forgiven=True),), close=1),
    )


def _payments(kiosk: KioskState) -> Page:
    def take_back(payment: MoneyTransfer) -> Screen:
        yes = Action(_("Yes, it is still owed"), (payment.taken_back(),), close=1)
        sheet = ListScene((paged_column("", [Row(_paid(payment), _amount(payment))], 0),))
        return confirm(
            _("Take this back?"), _("The debt is then owed again."), sheet, yes, PageLifetime.ALWAYS
        )

    payments = [each for evening in reversed(kiosk.table.evenings) for each in evening.settled]
    scene, rows = _listed(kiosk, payments, _("What was paid"), _paid, take_back)
    headline = Headline(_("What was paid"), _("Choose one if it is still owed after all."))
    return _page(headline, scene, go_back(), *rows)


def _listed(
    kiosk: KioskState,
    transfers: Sequence[MoneyTransfer],
    heading: str,
    words: Callable[[MoneyTransfer], str],
    screen: Callable[[MoneyTransfer], Screen],
) -> tuple[ListScene, list[Action]]:
    """A row for each. The list beside the menu turns its pages with the lit row."""
    lines = [Row(words(each), _amount(each), colour=each.payer.colour) for each in transfers]
    pages = [
        ListScene((paged_column(heading, lines, page, _("Nothing to pay")),))
        for page in range(len(lines) // ROWS + 1)
    ]
    rows = [
        Action(
            words(each),
            to=screen(each),
            value=_amount(each),
            help=when_owed(kiosk, each),
            scene=pages[place // ROWS],
        )
        for place, each in enumerate(transfers)
    ]
    return pages[0], rows


def _page(headline: Headline, scene: ListScene, *menu: Action) -> Page:
    return Page(headline, scene, menu, timeout=LONG_TIMEOUT, lifetime=PageLifetime.ALWAYS)


def _pays(debt: MoneyTransfer) -> str:
    return pays(debt.payer.name, debt.payee.name)


def _paid(payment: MoneyTransfer) -> str:
    return paid(payment.payer.name, payment.payee.name, payment.forgiven)


def _amount(transfer: MoneyTransfer) -> str:
    return money(transfer.cents, transfer.currency)
