"""The menu that a hold opens."""

from collections.abc import Iterator
from dataclasses import replace

from pi_table.events import Abandoned
from pi_table.i18n import _
from pi_table.i18n.games import game_words, prompt
from pi_table.settings.schema import Menu
from pi_table.table.commands import CountAwards
from pi_table.ui import table_scene
from pi_table.ui.commands import Restart, SwitchOff
from pi_table.ui.page import ALL, Action, Page, PageLifetime, Viewer, confirm, decline, go_back
from pi_table.ui.scenes import Headline, Scene
from pi_table.ui.screens import (
    camera,
    child_lock,
    evening,
    fix_score,
    maintenance,
    phones,
    players,
    report,
    seating,
    settings,
    starting,
    turn,
    wifi,
)
from pi_table.ui.screens.how_to_play import how_to_play
from pi_table.ui.state import KioskState


def main_menu(kiosk: KioskState) -> Page:
    """The host's phone shows it too, less the rows for which it has tabs of its own."""
    choice = _choice_before_the_throw(kiosk)
    game = game_words()[kiosk.draft.game].title
    new_players = seating.begin(kiosk, _("Seat new players"), replace(kiosk.draft, players=()))
    rows = (
        _kiosk_only(Action(_("Back to the table"), close=ALL)),  # harmless, if someone leans on it
        fix_score.opener(kiosk),
        choice and _kiosk_only(choice),
        None if kiosk.in_play else _kiosk_only(new_players),
        Action(_("Players"), to=players.players, value=str(len(kiosk.seated))),
        None
        if kiosk.in_play
        else Action(_("Game and stakes"), to=starting.game_and_options, value=game),
        evening.opener(),
        _kiosk_only(phones.opener(kiosk)),
        _end_the_game() if kiosk.in_play else None,
        Action(_("More"), to=_more, has_globe=True, value="!" * bool(kiosk.warnings)),
    )
    menu = tuple(filter(None, rows))
    return Page(
        Headline(_("Menu")), table_scene.table_scene_of(kiosk), menu, lifetime=PageLifetime.ALWAYS
    )


def _more(kiosk: KioskState) -> Page:
    menu = (go_back(), *_more_rows(kiosk))
    headline = Headline(_("More"), aside=maintenance.VERSION)
    return Page(headline, table_scene.table_scene_of(kiosk), menu, lifetime=PageLifetime.ALWAYS)


def _kiosk_only(row: Action) -> Action:
    return replace(row, viewers=Viewer.KIOSK)


def opener(kiosk: KioskState) -> Action:
    return child_lock.unlock() if kiosk.settings.child_lock else Action(_("Menu"), to=main_menu)


def on_hold(kiosk: KioskState) -> Action:
    """Where a tap rolls, a choice that comes before every roll must be nearer than the menu."""
    choice = _choice_before_the_throw(kiosk)
    return choice if choice and not kiosk.uses_real_dice else opener(kiosk)


def _choice_before_the_throw(kiosk: KioskState) -> Action | None:
    asked = turn.awaits_a_person(kiosk) and turn.choice_before_throw(kiosk)
    return Action(prompt(asked), to=_before_the_throw) if asked and asked.answers[1:] else None


def _end_the_game() -> Action:
    detail = _("Nobody wins it, and no money changes hands.")
    yes = Action(_("Yes, end it"), (Abandoned(),), close=ALL)
    ask = confirm(_("End this game?"), detail, table_scene.table_scene_of, yes)
    return Action(_("End this game"), to=ask)


def _more_rows(kiosk: KioskState) -> Iterator[Action]:
    if kiosk.warnings:
        yield Action(_("Warnings"), to=evening.warnings, value=str(len(kiosk.warnings)))
    for row in settings.setting_rows(kiosk, Menu.MORE):
        yield _kiosk_only(replace(row, has_globe=True))
    yield _kiosk_only(Action(_("How to play"), to=how_to_play))
    yield Action(_("Dice and camera"), to=camera.dice_menu)
    yield _kiosk_only(Action(_("Settings"), to=settings.settings_menu))
    if kiosk.wifi.has_adapter:
        yield wifi.opener(kiosk, Viewer.HOST)
    if kiosk.maintenance:
        yield maintenance.opener()
        yield report.opener()
    if kiosk.can_shut_down:
        yes = Action(_("Yes, restart"), (Restart(),), close=ALL)
        detail = _("The game carries on from here, and phones come back by themselves.")
        ask = confirm(_("Restart?"), detail, table_scene.table_scene_of, yes)
        yield Action(_("Restart"), to=ask, viewers=Viewer.HOST)
    yield switch_off(kiosk)


def switch_off(kiosk: KioskState) -> Action:
    return Action(
        _("Shut down") if kiosk.can_shut_down else _("Quit"), (CountAwards(),), _switch_off
    )


def _switch_off(kiosk: KioskState) -> Page:
    question, label = (
        (_("Shut down?"), _("Yes, shut down"))
        if kiosk.can_shut_down
        else (_("Quit?"), _("Yes, quit"))
    )
    detail = _("The game will carry on from here next time.") if kiosk.in_play else ""
    yes = Action(label, (SwitchOff(),), _good_night, close=ALL)
    is_owed = kiosk.table.evening.unpaid  # that matters more, while they can still see it
    scene = evening.tonight(kiosk).scene if is_owed else _farewell_scene(kiosk)
    return Page(Headline(question, detail), scene, (decline(), yes))


def _farewell_scene(kiosk: KioskState) -> Scene:
    has_played = kiosk.table.evening.standings
    return evening.podium_scene(kiosk) if has_played else evening.tonight(kiosk).scene


def _good_night(kiosk: KioskState) -> Page:
    """If the machine refuses, a warning says why and the button still leads back."""
    detail = _("Wait for the screen to go dark before you pull the plug.") * kiosk.can_shut_down
    return Page(
        Headline(_("Good night"), detail),
        _farewell_scene(kiosk),
        tap=go_back(),
        hold=go_back(),
    )


def _before_the_throw(kiosk: KioskState) -> Page:
    asked = turn.choice_before_throw(kiosk)
    assert asked
    menu = (*turn.bets(kiosk), replace(opener(kiosk), close=ALL))
    scene = table_scene.table_scene_of(kiosk)
    return Page(Headline(prompt(asked)), scene, menu, asked.default, lifetime=PageLifetime.TURN)
