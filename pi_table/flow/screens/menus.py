"""The menu that a hold opens."""

from collections.abc import Iterator
from dataclasses import replace

from pi_table.flow import table_scene
from pi_table.flow.commands import SwitchOff
from pi_table.flow.page import ALL, Action, Page, confirm, decline, go_back, route
from pi_table.flow.scenes import MOST_SEATS_IN_RING, Headline, Scene
from pi_table.flow.screens import (
    child_lock,
    choices,
    dice,
    evening,
    phones,
    players,
    podium,
    records,
    result,
    rolls,
    seating,
    turn,
    undo,
    unsure_throw,
)
from pi_table.flow.screens.how_to_play import how_to_play
from pi_table.flow.state import KioskState
from pi_table.storage.entries import Abandoned
from pi_table.table.commands import CountAwards
from pi_table.wording import say
from pi_table.wording.games import answer_note, game_words, prompt


def main_menu(kiosk: KioskState) -> Page:
    rows = _during_a_game(kiosk) if kiosk.in_play else _between_games(kiosk)
    menu = [Action(say("Back to the table"), close=ALL), *rows, *_at_any_time(kiosk)]
    is_offered = kiosk.phones.has_network and not (kiosk.in_play or kiosk.draft.players)
    menu.insert(1 if is_offered else -1, phones.opener(kiosk))
    return Page(Headline(say("Menu")), table_scene.tabletop(kiosk), tuple(menu))


def opener(kiosk: KioskState) -> Action:
    return child_lock.unlock() if kiosk.settings.child_lock else Action(say("Menu"), to=main_menu)


def on_hold(kiosk: KioskState) -> Action:
    """Where a tap rolls, a choice that comes before every roll must be nearer than the menu."""
    choice = _choice_before_the_throw(kiosk)
    return choice if choice and not turn.uses_real_dice(kiosk) else opener(kiosk)


def _choice_before_the_throw(kiosk: KioskState) -> Action | None:
    asked = turn.awaits_a_person(kiosk) and turn.choice_before_throw(kiosk)
    return Action(prompt(asked), to=_before_the_throw) if asked and asked.answers[1:] else None


def _during_a_game(kiosk: KioskState) -> Iterator[Action]:
    if choice := _choice_before_the_throw(kiosk):
        yield choice
    yield from amends(kiosk)
    if turn.awaits_a_person(kiosk):
        if turn.uses_real_dice(kiosk):
            yield replace(turn.roll_virtually(kiosk), label=say("Roll on screen"))
        yield enter_a_throw()
    yield Action(say("Someone comes or goes"), to=players.comings_and_goings)
    if len(kiosk.match.setup.players) > MOST_SEATS_IN_RING:
        yield Action(say("Everyone at the table"), to=evening.everyone)
    yield end_the_game()


def enter_a_throw() -> Action:
    about = say("For dice that no camera saw.")
    return Action(say("Enter a throw"), to=unsure_throw.enter_faces, help=about)


def end_the_game() -> Action:
    detail = say("Nobody wins it, and no money changes hands.")
    yes = Action(say("Yes, end it"), (Abandoned(),), close=ALL)
    ask = confirm(say("End this game?"), detail, table_scene.tabletop, yes)
    return Action(say("End this game"), to=ask)


def _between_games(kiosk: KioskState) -> Iterator[Action]:
    yield from amends(kiosk)
    yield seating.begin(kiosk, say("Seat new players"), replace(kiosk.draft, players=()))
    yield Action(say("Players"), to=players.players, value=str(len(kiosk.draft.players)))
    yield Action(
        say("Game and stakes"),
        to=choices.game_and_options,
        value=game_words()[kiosk.draft.game].title,
    )
    yield from filter(None, [result.open_story(kiosk)])
    if kiosk.table.evening.standings:
        yield podium.open_podium()


def amends(kiosk: KioskState) -> Iterator[Action]:
    match = kiosk.table.match
    if (kiosk.pending.faces and not kiosk.pending.virtual) and (drop := undo.undo_press(kiosk)):
        yield replace(drop, label=say("Undo"), faces=kiosk.pending.faces, close=ALL)
    elif match and match.can_undo:
        index = undo.last_by_a_person(match)
        yield undo.undo_to(kiosk, index, say("Undo"))
        if not match.rolls[index].virtual:
            yield Action(say("Correct a face"), to=route(rolls.correct, index=index))
    if match and match.can_redo:
        yield undo.redo(match)
    if match and match.throws and not match.closed:
        yield rolls.open_history(kiosk)
    # After the first round, it is at the end of the rolls so far.
    if match and (match.closed or len(match.rolls) <= len(match.setup.players)):
        yield from filter(None, [undo.undo_the_win(kiosk)])


def _at_any_time(kiosk: KioskState) -> Iterator[Action]:
    yield Action(say("Tonight"), to=evening.tonight, help=say("The standings, and who pays whom."))
    yield records.open_evenings()
    yield Action(say("How to play"), to=how_to_play)
    yield Action(say("Dice and camera"), to=dice.dice_menu)
    yield Action(say("Settings"), to=choices.preferences)
    yield choices.open_languages(kiosk)
    if kiosk.warnings:
        yield Action(say("Warnings"), to=evening.warnings, value=str(len(kiosk.warnings)))
    yield switch_off(kiosk)


def switch_off(kiosk: KioskState) -> Action:
    return Action(
        say("Shut down") if kiosk.can_shut_down else say("Quit"), (CountAwards(),), _switch_off
    )


def _switch_off(kiosk: KioskState) -> Page:
    question, label = (
        (say("Shut down?"), say("Yes, shut down"))
        if kiosk.can_shut_down
        else (say("Quit?"), say("Yes, quit"))
    )
    detail = say("The game will carry on from here next time.") if kiosk.in_play else ""
    yes = Action(label, (SwitchOff(),), _good_night, close=ALL)
    is_owed = kiosk.table.evening.payments  # that matters more, while they can still see it
    scene = evening.tonight(kiosk).scene if is_owed else _last_sight(kiosk)
    return Page(Headline(question, detail), scene, (decline(), yes))


def _last_sight(kiosk: KioskState) -> Scene:
    has_played = kiosk.table.evening.standings
    return podium.podium_scene(kiosk) if has_played else evening.tonight(kiosk).scene


def _good_night(kiosk: KioskState) -> Page:
    """If the machine refuses, a warning says why and the button still leads back."""
    detail = say("Wait for the screen to go dark before you pull the plug.") * kiosk.can_shut_down
    return Page(
        Headline(say("Good night"), detail),
        _last_sight(kiosk),
        tap=go_back(),
        hold=go_back(),
    )


def _before_the_throw(kiosk: KioskState) -> Page:
    asked = turn.choice_before_throw(kiosk)
    assert asked
    answers = (
        replace(turn.answer_before_throw(kiosk, answer), value=answer_note(answer))
        for answer in asked.answers
    )
    menu = (*answers, replace(opener(kiosk), close=ALL))
    return Page(Headline(prompt(asked)), table_scene.tabletop(kiosk), menu, asked.default)
