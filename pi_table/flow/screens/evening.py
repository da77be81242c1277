"""Pages to read: how to play, everyone's chips, tonight's standings and who pays whom."""

from pi_table.flow import table_scene
from pi_table.flow.page import ALL, BACK, NO, PATIENT, Action, Page, Screen, route
from pi_table.flow.scenes import Column, Headline, Notes, Row, Scene, Sheet
from pi_table.flow.state import KioskState
from pi_table.game import rules
from pi_table.storage.entries import EveningEnded
from pi_table.table.seating import colours
from pi_table.wording import games, say, say_count
from pi_table.wording.amounts import money, pays

_ROWS = 8  # to a column
_WARNINGS = 4  # to a page


def how_to_play(kiosk: KioskState) -> Page:
    setup = kiosk.match.setup if kiosk.in_play else kiosk.draft.unchecked(kiosk.settings)
    game = rules.game_of(setup)
    lines = games.how_to_play(setup)
    if kiosk.reads_dice and kiosk.dice_set == "pips":
        pips = dict(zip(("left", "centre", "right"), setup.pips, strict=True))
        lines += (say("With ordinary dice, {left} is L, {centre} is C and {right} is R.", **pips),)
    headline = Headline(say("How to play {game}", game=games.GAME_WORDS[game.name].title))
    return _reading(headline, Notes(lines, game.die))


def tonight(kiosk: KioskState, page: int = 0) -> Page:
    evening, currency = kiosk.table.evening, kiosk.settings.currency
    names = kiosk.table.match.setup.names if kiosk.table.match else ()
    colour = dict(zip(names, colours(names), strict=True))
    standings = [
        Row(
            each.name,
            say_count("{count} win", "{count} wins", each.wins),
            money(each.cents, currency, signed=True) if evening.has_money else "",
            colour.get(each.name),
        )
        for each in evening.standings
    ]
    payments = [
        Row(
            pays(each.payer, each.payee), money(each.cents, currency), colour=colour.get(each.payer)
        )
        for each in evening.payments
    ]
    if payments:
        columns = [
            _column(say("Standings"), standings, page),
            _column(say("Who pays whom"), payments, page),
        ]
        more = len(standings) > (page + 1) * _ROWS
    else:
        columns, more = _flowing(say("Standings"), standings, page)
    end = Action(say("End the evening"), to=_end_evening) if standings else BACK
    tap = _more(route(tonight, page=page + 1)) if more else BACK
    return _reading(Headline(say("Tonight")), Sheet(tuple(columns)), tap, end)


def everyone(kiosk: KioskState, page: int = 0) -> Page:
    """A crowd does not fit round the table."""
    table = table_scene.tabletop(kiosk)
    rows = [
        Row(each.name, str(each.count), each.note.replace("\n", " "), each.colour)
        for each in table.seats
    ]
    columns, more = _flowing(say("In playing order"), rows, page)
    tap = _more(route(everyone, page=page + 1)) if more else BACK
    return _reading(Headline(say("Everyone"), aside=table.legend), Sheet(tuple(columns)), tap)


def warnings(kiosk: KioskState, page: int = 0) -> Page:
    lines = kiosk.warnings[page * _WARNINGS :]
    tap = _more(route(warnings, page=page + 1)) if len(lines) > _WARNINGS else BACK
    scene = Notes(lines[:_WARNINGS] or (say("All is well now."),))
    return _reading(Headline(say("Warnings")), scene, tap)


def new_evening(kiosk: KioskState) -> Page:
    """After a long break. It asks, because a Pi may have no idea of the date."""
    menu = (
        Action(say("Carry on"), close=ALL, help=say("Keeps these wins and this money.")),
        Action(
            say("Start afresh"),
            (EveningEnded(),),
            close=ALL,
            help=say("Clears these wins and this money."),
        ),
    )
    return Page(Headline(say("A new evening?")), tonight(kiosk).scene, menu, timeout=None)


def _end_evening(kiosk: KioskState) -> Page:
    detail = say("Settle up first: this clears the wins and the money.")
    if kiosk.in_play:
        detail = say(
            "Settle up first: this clears the wins and the money. The game in play is void."
        )
    yes = Action(say("Yes, end it"), (EveningEnded(),), close=ALL)
    return Page(Headline(say("End the evening?"), detail), tonight(kiosk).scene, (NO, yes))


def _reading(headline: Headline, scene: Scene, tap: Action = BACK, hold: Action = BACK) -> Page:
    return Page(headline, scene, tap=tap, hold=hold, timeout=PATIENT)


def _more(screen: Screen) -> Action:
    return Action(say("More"), to=screen, close=1)


def _column(heading: str, rows: list[Row], page: int) -> Column:
    shown = tuple(rows[page * _ROWS : (page + 1) * _ROWS])
    return Column(heading, shown, "" if rows else say("No game has been finished yet."))


def _flowing(heading: str, rows: list[Row], page: int) -> tuple[list[Column], bool]:
    """Up to two columns of one list, and whether more follows."""
    first, second = _column(heading, rows, 2 * page), _column("", rows, 2 * page + 1)
    return [first, second] if second.rows else [first], len(rows) > (page + 1) * 2 * _ROWS
