"""The screen beneath all others. What it shows follows from the state of the table."""

from dataclasses import replace

from pi_table.flow.page import ALL, Action, Page, Timeout, route
from pi_table.flow.screens import camera, evening, lobby, menus, result, turn, unsure_throw
from pi_table.flow.screens.how_to_play import how_to_play
from pi_table.flow.state import KioskState
from pi_table.wording import say

IDLE_SECONDS = 90.0
IDLE_IN_PLAY_SECONDS = 240.0
IDLE_PAGE_SECONDS = 15.0


def home(kiosk: KioskState) -> Page:
    page = at_the_table(kiosk)
    if page.timeout is None and not kiosk.pending.faces:
        seconds = IDLE_IN_PLAY_SECONDS if kiosk.in_play else IDLE_SECONDS
        page = replace(page, timeout=Timeout(seconds, Action(to=route(_idle))))
    if page.menu:
        return replace(page, menu=(*page.menu, menus.opener(kiosk)))
    if kiosk.settings.child_lock and not kiosk.in_play:
        return replace(page, tap=None, hold=menus.opener(kiosk), wants_press=False)
    return replace(page, hold=page.hold or menus.on_hold(kiosk))


def at_the_table(kiosk: KioskState) -> Page:
    match = kiosk.table.match
    if kiosk.in_play:
        if kiosk.pending.faces:
            return turn.question(kiosk)
        return unsure_throw.ask_about_throw(kiosk) if kiosk.pending.seen else turn.turn(kiosk)
    if camera.is_new(kiosk) and kiosk.rolled_at is None:
        return camera.welcome(kiosk)
    if match is None or match.closed or kiosk.table.planning:
        return lobby.lobby(kiosk)
    return result.result(kiosk)


def _idle(kiosk: KioskState, standings: bool = False) -> Page:
    """How to play and tonight's standings, in turn."""
    page = evening.tonight(kiosk) if standings else how_to_play(kiosk)
    following = route(_idle, standings=not standings and bool(kiosk.table.evening.standings))
    wake = Action(say("Back to the table"), close=ALL)
    timeout = Timeout(IDLE_PAGE_SECONDS, Action(close=1, to=following))
    return replace(page, tap=wake, hold=wake, timeout=timeout)
