"""Earlier evenings, the all-time table, and striking a finished game out."""

from dataclasses import replace

from pi_table.flow.page import PATIENT, Action, Page, confirm, go_back, route
from pi_table.flow.scenes import Column, Headline, Notes, Sheet
from pi_table.flow.screens.reading import column, flowing, onward, reading
from pi_table.flow.screens.standings import evening_sheet, standing_rows
from pi_table.flow.state import KioskState
from pi_table.table.archive import PastGame
from pi_table.table.commands import OpenArchive, StrikeOut
from pi_table.table.evening import Evening
from pi_table.wording import say, say_count
from pi_table.wording.dates import local_time
from pi_table.wording.games import game_words

_LISTED = 100  # as far back as anyone will tap


def open_evenings() -> Action:
    about = say("Who won and who owes whom, and the all-time table.")
    return Action(say("Earlier evenings"), (OpenArchive(),), _evenings, help=about)


def open_games(evening: int) -> Action:
    about = say("Strike a finished game out, or put one back.")
    return Action(say("The games"), (OpenArchive(),), route(_games, number=evening), help=about)


def _evenings(kiosk: KioskState) -> Page:
    if not (archive := kiosk.table.archive):
        return _counting()
    played = [(number, each) for number, each in archive.evenings.items() if each.games]
    all_time = Sheet(_all_time_sheet(kiosk, 0)[0].columns[:1])
    menu = [go_back(), Action(say("All time"), to=_all_time)]
    for number, evening in reversed(played[-_LISTED:]):
        totals = evening.totals.under(kiosk.table.roster)
        menu.append(
            Action(
                _date(number, evening.clock),
                to=route(_evening, number=number),
                value=say_count("{count} game", "{count} games", len(evening.games)),
                scene=Sheet(evening_sheet(totals, kiosk.settings.currency)[0].columns[:1]),
            )
        )
    return Page(Headline(say("Earlier evenings")), all_time, tuple(menu), timeout=PATIENT)


def _all_time(kiosk: KioskState, page: int = 0) -> Page:
    sheet, has_more = _all_time_sheet(kiosk, page)
    tap = onward(has_more, route(_all_time, page=page + 1))
    return reading(Headline(say("All time")), sheet, tap)


def _all_time_sheet(kiosk: KioskState, page: int) -> tuple[Sheet, bool]:
    roster, archive = kiosk.table.roster, kiosk.table.archive
    shown = [
        each
        for each in (archive.all_time(roster) if archive else ())
        if not roster.hides(each.guest)
    ]
    rows = [
        replace(row, value=say("{wins} of {games}", wins=each.wins, games=each.games), colour=None)
        for each, row in zip(shown, standing_rows(shown, kiosk.settings.currency), strict=True)
    ]
    return flowing(say("Games won, of all time"), rows, page, say("No game has been finished yet."))


def _evening(kiosk: KioskState, number: int, page: int = 0) -> Page:
    assert kiosk.table.archive  # it was listed
    evening = kiosk.table.archive.evenings[number]
    totals = evening.totals.under(kiosk.table.roster)
    sheet, has_more = evening_sheet(totals, kiosk.settings.currency, page)
    tap = onward(has_more, route(_evening, number=number, page=page + 1))
    return reading(Headline(_date(number, evening.clock)), sheet, tap, open_games(number))


def _games(kiosk: KioskState, number: int) -> Page:
    if not (archive := kiosk.table.archive):
        return _counting()
    games = [*archive.evenings[number].games.values()] if number in archive.evenings else []
    rows = [_game(kiosk, place, game) for place, game in enumerate(games, start=1)][-_LISTED:]
    headline = Headline(say("The games"), say("Choose one to strike it out, or to put it back."))
    nothing = Sheet((Column("", (), say("No game has been finished yet.")),))
    scene = (rows[-1].scene if rows else None) or nothing
    return Page(headline, scene, (go_back(), *reversed(rows)), timeout=PATIENT)


def _game(kiosk: KioskState, place: int, game: PastGame) -> Action:
    standings = Evening(game.outcome.standings).under(kiosk.table.roster).standings
    winner = next((each.name for each in standings if each.wins), say("Nobody"))
    rows = [
        replace(row, value=say("won") if each.wins else "")
        for each, row in zip(
            standings, standing_rows(standings, kiosk.settings.currency), strict=True
        )
    ]
    scene = Sheet((column(game_words()[game.game].title, rows, 0),))
    change = StrikeOut(game.outcome.game, void=not game.struck)
    if game.struck:
        question, detail = say("Put this game back?"), say("Its win and its money count again.")
        yes = Action(say("Yes, put it back"), (change,), close=1)
    else:
        question, detail = (
            say("Strike this game out?"),
            say("Nobody wins it, and no money changes hands."),
        )
        yes = Action(say("Yes, strike it out"), (change,), close=1)
    value = say("struck out") if game.struck else ""
    return Action(
        f"{place}. {winner}", to=confirm(question, detail, scene, yes), value=value, scene=scene
    )


def _counting() -> Page:
    return reading(Headline(say("One moment")), Notes((say("The saved games are being counted."),)))


def _date(number: int, clock: int) -> str:
    when = local_time(clock)
    return f"{when:%Y-%m-%d}" if when else say("Evening {number}", number=number)
