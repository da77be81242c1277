"""The screen beneath all others. What it shows follows from the state of the table."""

from dataclasses import replace

from pi_table.flow import table_scene
from pi_table.flow.page import ALL, Action, Page, Timeout, route
from pi_table.flow.scenes import Headline
from pi_table.flow.screens import camera, evening, lobby, menus, starting, turn, unsure_throw
from pi_table.flow.state import KioskState
from pi_table.game import rules
from pi_table.table.evening import winnings
from pi_table.wording import say, say_count
from pi_table.wording.amounts import held, wins

IDLE_SECONDS = 90.0
IDLE_IN_PLAY_SECONDS = 240.0
IDLE_PAGE_SECONDS = 15.0
# The win is still being played out, and the next player's press was meant to roll.
CELEBRATION_SECONDS = 3.0
# A rematch waits for the tapping to stop, so that nobody misses who has won.
LULL_SECONDS = 2.0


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
    return _result(kiosk)


def _result(kiosk: KioskState) -> Page:
    state = kiosk.match.state
    if state.winner is None:
        pot = held(rules.tokens(state.setup), state.pot)
        headline = Headline(
            say("Nobody wins"), say("The pot of {chips} stays for the next game.", chips=pot)
        )
    else:
        name, rolls = state.setup.names[state.winner], len(kiosk.match.rolls)
        headline = Headline(
            name,
            colour=state.setup.colours[state.winner],
            call=wins(name, winnings(state)[state.winner], kiosk.settings.currency),
            aside=say_count("after {count} roll", "after {count} rolls", rolls)
            if rolls > 1
            else "",
        )
    label = say("Start the next game") if kiosk.table.changed_draft else say("Rematch")
    tap = replace(starting.start(kiosk, label), guard=CELEBRATION_SECONDS, lull=LULL_SECONDS)
    return Page(headline, table_scene.tabletop(kiosk), tap=tap, timeout=None)


def _idle(kiosk: KioskState, standings: bool = False) -> Page:
    """How to play and tonight's standings, in turn."""
    page = evening.tonight(kiosk) if standings else evening.how_to_play(kiosk)
    following = route(_idle, standings=not standings and bool(kiosk.table.evening.standings))
    wake = Action(say("Back to the table"), close=ALL)
    timeout = Timeout(IDLE_PAGE_SECONDS, Action(close=1, to=following))
    return replace(page, tap=wake, hold=wake, timeout=timeout)
