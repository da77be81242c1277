"""Pages to read: everyone's chips, the warnings, and tonight's standings."""

from pi_table.flow import table_scene
from pi_table.flow.page import ALL, PATIENT, Action, Page, decline, go_back, route
from pi_table.flow.scenes import Headline, Notes, Row, Sheet
from pi_table.flow.screens import money, records
from pi_table.flow.screens.reading import flowing, onward, reading
from pi_table.flow.screens.standings import evening_sheet
from pi_table.flow.state import KioskState
from pi_table.storage.entries import EveningEnded
from pi_table.table.commands import CountAwards
from pi_table.wording import say

_WARNINGS = 4  # to a page


def tonight(kiosk: KioskState, page: int = 0) -> Page:
    evening = kiosk.table.evening
    sheet, has_more = evening_sheet(evening, kiosk.settings.currency, page)
    label = say("Settle up, or end it") if evening.has_money else say("The games, or end it")
    hold = Action(label, to=_tonights_business) if evening.guests else go_back()
    tap = onward(has_more, route(tonight, page=page + 1))
    return reading(Headline(say("Tonight")), sheet, tap, hold)


def everyone(kiosk: KioskState, page: int = 0) -> Page:
    """A crowd does not fit round the table."""
    table = table_scene.tabletop(kiosk)
    rows = [
        Row(each.name, str(each.count), each.note.replace("\n", " "), each.colour)
        for each in table.seats
    ]
    sheet, has_more = flowing(say("In playing order"), rows, page)
    tap = onward(has_more, route(everyone, page=page + 1))
    return reading(Headline(say("Everyone"), aside=table.legend), sheet, tap)


def warnings(kiosk: KioskState, page: int = 0) -> Page:
    lines = kiosk.warnings[page * _WARNINGS :]
    tap = onward(len(lines) > _WARNINGS, route(warnings, page=page + 1))
    scene = Notes(lines[:_WARNINGS] or (say("All is well now."),))
    return reading(Headline(say("Warnings")), scene, tap)


def new_evening(kiosk: KioskState) -> Page:
    """After a long break. It asks, because a Pi may have no idea of the date."""
    menu = (
        Action(say("Carry on"), close=ALL, help=say("Keeps these wins and this money.")),
        Action(
            say("Start afresh"),
            (EveningEnded(),),
            close=ALL,
            help=say("These wins and this money go to “Earlier evenings”."),
        ),
    )
    return Page(Headline(say("A new evening?")), tonight(kiosk).scene, menu, timeout=None)


def _tonights_business(kiosk: KioskState) -> Page:
    evening, menu = kiosk.table.evening, [go_back()]
    if evening.has_money:
        about = say("Mark what has been paid.")
        menu.append(Action(say("Settle up"), to=money.settle_up, help=about))
    menu.append(records.open_games(kiosk.match.started.evening))
    menu.append(Action(say("End the evening"), to=_end_evening))
    scene = Sheet(evening_sheet(evening, kiosk.settings.currency)[0].columns[:1])
    return Page(Headline(say("Tonight")), scene, tuple(menu), timeout=PATIENT)


def _end_evening(kiosk: KioskState) -> Page:
    detail = say("These wins and this money go to “Earlier evenings”.")
    if kiosk.in_play:
        detail = say(
            "These wins and this money go to “Earlier evenings”. The game in play is void."
        )
    yes = Action(say("Yes, end it"), (CountAwards(), EveningEnded()), close=ALL)
    return Page(Headline(say("End the evening?"), detail), tonight(kiosk).scene, (decline(), yes))
