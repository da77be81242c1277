"""The screen beneath all others. What it shows follows from the state of the table."""

from dataclasses import replace

from pi_table.camera.messages import CameraState
from pi_table.game.players import FEWEST_PLAYERS
from pi_table.i18n import _, ngettext
from pi_table.ui.page import ALL, Action, Page, Timeout, route
from pi_table.ui.scenes import Headline
from pi_table.ui.screens import (
    camera,
    evening,
    fix_score,
    menus,
    result,
    seating,
    starting,
    throws,
    turn,
    turn_order,
)
from pi_table.ui.screens.how_to_play import how_to_play
from pi_table.ui.screens.players import objection
from pi_table.ui.screens.starting import start
from pi_table.ui.state import KioskState
from pi_table.ui.table_scene import seating_plan

IDLE_SECONDS = 90.0
IDLE_IN_PLAY_SECONDS = 240.0
IDLE_PAGE_SECONDS = 15.0


def home(kiosk: KioskState) -> Page:
    page = at_the_table(kiosk)
    if page.timeout is None and not (kiosk.pending.faces or page.turn_query):
        seconds = IDLE_IN_PLAY_SECONDS if kiosk.in_play else IDLE_SECONDS
        page = replace(page, timeout=Timeout(seconds, Action(to=route(_idle))))
    if page.menu:
        return replace(page, menu=(*page.menu, menus.opener(kiosk)))
    if kiosk.settings.child_lock and not kiosk.in_play:
        return replace(page, tap=None, hold=menus.opener(kiosk), wants_press=False)
    if kiosk.in_play and page.tap is None and not kiosk.settings.child_lock:
        page = replace(page, tap=fix_score.opener(kiosk))
    return replace(page, hold=page.hold or menus.on_hold(kiosk))


def at_the_table(kiosk: KioskState) -> Page:
    match = kiosk.table.match
    if kiosk.in_play:
        if kiosk.pending.faces:
            return turn.question(kiosk)
        if page := turn_order.missed_turn(kiosk):
            return page
        if kiosk.pending.seen:
            return throws.ask_about_throw(kiosk)
        page = turn.turn(kiosk)
        return (
            page
            if kiosk.settings.child_lock
            else turn_order.with_doubt_about_last_roll(kiosk, page)
        )
    if camera.is_new(kiosk) and kiosk.last_change.rolled_at is None:
        return camera.welcome(kiosk)
    if match is None or match.closed or kiosk.shows_next_game:
        return replace(lobby(kiosk), on_throw=starting.by_throw(kiosk))
    page = turn_order.missed_turn(kiosk) or result.result(kiosk)
    return replace(page, on_throw=starting.by_throw(kiosk))


def _idle(kiosk: KioskState, standings: bool = False) -> Page:
    """How to play and tonight's standings, in turn."""
    page = evening.tonight(kiosk) if standings else how_to_play(kiosk)
    following = route(_idle, standings=not standings and bool(kiosk.table.evening.standings))
    wake = Action(_("Back to the table"), close=ALL)
    timeout = Timeout(IDLE_PAGE_SECONDS, Action(close=1, to=following))
    return replace(page, tap=wake, hold=wake, timeout=timeout, on_throw=starting.by_throw(kiosk))


def lobby(kiosk: KioskState) -> Page:
    draft = kiosk.draft
    if len(draft.players) < FEWEST_PLAYERS:
        tap = seating.begin(kiosk, _("Take a seat"), draft)
        detail = _("Scan the code to take a seat, or tap.") if kiosk.phones.link else tap.help
        headline = Headline(_("Left, Center, Right"), detail)
        return Page(headline, seating_plan(kiosk), tap=tap, timeout=None)
    title = (
        ngettext("{count} player, ready?", "{count} players, ready?", len(draft.players))
        if kiosk.table.changed_draft
        else _("Same table again?")
    )
    debts = len(kiosk.table.unpaid)
    aside = ngettext("{count} debt still owed", "{count} debts still owed", debts) if debts else ""
    headline = Headline(title, objection(kiosk) or _dice_in_use(kiosk), aside=aside)
    return Page(headline, seating_plan(kiosk), tap=start(kiosk, _("Start")), timeout=None)


def _dice_in_use(kiosk: KioskState) -> str:
    if kiosk.reads_dice:
        return _("Tap to start. Then throw into the tray, and the camera keeps score.")
    if kiosk.camera.state is CameraState.STARTING:
        return _("Looking for the camera. The button can roll meanwhile.")
    return (
        _("The button rolls the dice.")
        if kiosk.has_camera
        else _("No camera, so the button rolls.")
    )
