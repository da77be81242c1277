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
from pi_table.ui.page import ALL, Action, Page, Viewer, confirm, decline, go_back, route
from pi_table.ui.scenes import MOST_SEATS_IN_RING, Headline, Scene
from pi_table.ui.screens import (
    camera,
    child_lock,
    evening,
    phones,
    players,
    result,
    rolls,
    seating,
    settings,
    starting,
    throws,
    turn,
)
from pi_table.ui.screens.how_to_play import how_to_play
from pi_table.ui.state import KioskState


def main_menu(kiosk: KioskState) -> Page:
    """The host's phone shows it too, less the rows for which it has tabs of its own."""
    rows = _during_a_game(kiosk) if kiosk.in_play else _between_games(kiosk)
    menu = [_kiosk_only(Action(_("Back to the table"), close=ALL)), *rows, *_at_any_time(kiosk)]
    is_offered = kiosk.phones.has_network and not (kiosk.in_play or kiosk.draft.players)
    menu.insert(1 if is_offered else -1, _kiosk_only(phones.opener(kiosk)))
    return Page(Headline(_("Menu")), table_scene.table_scene_of(kiosk), tuple(menu))


def _kiosk_only(row: Action) -> Action:
    return replace(row, viewers=Viewer.KIOSK)


def opener(kiosk: KioskState) -> Action:
    return child_lock.unlock() if kiosk.settings.child_lock else Action(_("Menu"), to=main_menu)


def on_hold(kiosk: KioskState) -> Action:
    """Where a tap rolls, a choice that comes before every roll must be nearer than the menu."""
    choice = _choice_before_the_throw(kiosk)
    return choice if choice and not turn.uses_real_dice(kiosk) else opener(kiosk)


def _choice_before_the_throw(kiosk: KioskState) -> Action | None:
    asked = turn.awaits_a_person(kiosk) and turn.choice_before_throw(kiosk)
    return Action(prompt(asked), to=_before_the_throw) if asked and asked.answers[1:] else None


def _during_a_game(kiosk: KioskState) -> Iterator[Action]:
    if choice := _choice_before_the_throw(kiosk):
        yield _kiosk_only(choice)
    yield from _corrections(kiosk)
    if turn.awaits_a_person(kiosk):
        if turn.uses_real_dice(kiosk):
            yield _kiosk_only(replace(turn.roll_virtually(kiosk), label=_("Roll on screen")))
        yield _enter_a_throw()
    yield _kiosk_only(Action(_("Someone comes or goes"), to=players.arrivals_and_departures))
    if len(kiosk.match.setup.players) > MOST_SEATS_IN_RING:
        yield _kiosk_only(Action(_("Everyone at the table"), to=evening.everyone))
    yield _end_the_game()


def _enter_a_throw() -> Action:
    about = _("For dice that no camera saw.")
    return Action(_("Enter a throw"), to=throws.enter_faces, help=about)


def _end_the_game() -> Action:
    detail = _("Nobody wins it, and no money changes hands.")
    yes = Action(_("Yes, end it"), (Abandoned(),), close=ALL)
    ask = confirm(_("End this game?"), detail, table_scene.table_scene_of, yes)
    return Action(_("End this game"), to=ask)


def _between_games(kiosk: KioskState) -> Iterator[Action]:
    yield from _corrections(kiosk)
    yield _kiosk_only(seating.begin(kiosk, _("Seat new players"), replace(kiosk.draft, players=())))
    yield _kiosk_only(Action(_("Players"), to=players.players, value=str(len(kiosk.draft.players))))
    yield Action(
        _("Game and stakes"),
        to=starting.game_and_options,
        value=game_words()[kiosk.draft.game].title,
    )
    if story := result.open_story(kiosk):
        yield _kiosk_only(story)
    if kiosk.table.evening.standings:
        yield _kiosk_only(evening.open_podium())


def _corrections(kiosk: KioskState) -> Iterator[Action]:
    match = kiosk.table.match
    if (kiosk.pending.faces and not kiosk.pending.virtual) and (drop := rolls.undo_press(kiosk)):
        yield replace(drop, label=_("Undo"), faces=kiosk.pending.faces, close=ALL)
    elif match and match.can_undo:
        index = rolls.last_by_a_person(match)
        yield rolls.undo_to(kiosk, index, _("Undo"))
        if not match.rolls[index].virtual:
            yield Action(_("Correct a face"), to=route(rolls.correct, index=index))
    if match and match.can_redo:
        yield rolls.redo(match)
    if match and match.throws and not match.closed:
        yield rolls.open_history(kiosk)
    # After the first round, it is at the end of the rolls so far.
    if match and (match.closed or len(match.rolls) <= len(match.setup.players)):
        yield from filter(None, [rolls.undo_the_win(kiosk)])


def _at_any_time(kiosk: KioskState) -> Iterator[Action]:
    yield Action(_("Tonight"), to=evening.tonight, help=_("The standings, and who pays whom."))
    yield evening.open_evenings()
    yield _kiosk_only(Action(_("How to play"), to=how_to_play))
    yield Action(_("Dice and camera"), to=camera.dice_menu)
    yield _kiosk_only(Action(_("Settings"), to=settings.settings_menu))
    for row in settings.setting_rows(kiosk, Menu.MAIN):
        yield _kiosk_only(replace(row, has_globe=True))
    if kiosk.warnings:
        yield Action(_("Warnings"), to=evening.warnings, value=str(len(kiosk.warnings)))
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
    is_owed = kiosk.table.evening.payments  # that matters more, while they can still see it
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
    return Page(Headline(prompt(asked)), table_scene.table_scene_of(kiosk), menu, asked.default)
