"""The menu that a hold opens."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from pi_table.flow import ledger
from pi_table.flow.commands import Abandon, SwitchOff
from pi_table.flow.page import ALL, BACK, Action, Page, confirm
from pi_table.flow.scenes import MOST_SEATS_IN_RING, Headline
from pi_table.flow.screens import choices, dice, doubts, evening, lobby, rolls, turn
from pi_table.flow.world import World
from pi_table.game import rules
from pi_table.game.state import Roll


def main_menu(world: World) -> Page:
    rows = _during_a_game(world) if world.in_play else _between_games(world)
    menu = (Action("Back to the table", close=ALL), *rows, *_at_any_time(world))
    return turn.watching(world, Page(Headline("Menu"), ledger.tabletop(world), menu))


OPEN = Action("Menu", to=main_menu)


def on_hold(world: World) -> Action:
    """Where a tap rolls, a choice that comes before every roll must be nearer than the menu."""
    choice = _choice_before_the_throw(world)
    return choice if choice and not turn.uses_real_dice(world) else OPEN


def _choice_before_the_throw(world: World) -> Action | None:
    asked = turn.awaits_a_person(world) and rules.choice(world.match.state, Roll(()))
    return Action(asked.prompt, to=_before_the_throw) if asked else None


def _during_a_game(world: World) -> Iterator[Action]:
    if choice := _choice_before_the_throw(world):
        yield choice
    yield from _amends(world)
    if turn.awaits_a_person(world):
        if turn.uses_real_dice(world):
            yield replace(turn.roll_virtually(world), label="Roll on screen")
        yield Action("Enter a throw", to=doubts.enter_faces, help="For dice that no camera saw.")
    yield Action("Someone comes or goes", to=lobby.guests)
    if len(world.match.setup.players) > MOST_SEATS_IN_RING:
        yield Action("Everyone at the table", to=evening.everyone)
    detail = "Nobody wins it, and no money changes hands."
    yes = Action("Yes, end it", (Abandon(),), close=ALL)
    scene = ledger.tabletop(world)
    ask = partial(confirm, question="End this game?", detail=detail, scene=scene, yes=yes)
    yield Action("End this game", to=ask)


def _between_games(world: World) -> Iterator[Action]:
    yield from _amends(world)
    yield Action("Players", to=lobby.players, value=str(len(world.draft.players)))
    yield Action("Game and stakes", to=choices.game_and_options, value=world.draft.rules.title)
    yield Action("Another table", to=lobby.another_table, help="New players, or the computer.")


def _amends(world: World) -> Iterator[Action]:
    match = world.table.match
    if (world.pending.faces and not world.pending.virtual) and (undo := rolls.undo_press(world)):
        yield replace(undo, label="Undo", faces=world.pending.faces, close=ALL)
    elif match and match.can_undo:
        index = rolls.last_by_a_person(match)
        yield rolls.undo_to(match, index, "Undo")
        if not match.rolls[index].virtual:
            yield Action("Correct a face", to=partial(rolls.correct, index=index))
        yield Action("The rolls so far", to=rolls.history)


def _at_any_time(world: World) -> Iterator[Action]:
    yield Action("Tonight", to=evening.tonight, help="The standings, and who pays whom.")
    yield Action("How to play", to=evening.how_to_play)
    yield Action("Dice and camera", to=dice.dice_menu)
    yield Action("Settings", to=choices.preferences)
    if world.warnings:
        yield Action("Warnings", to=evening.warnings, value=str(len(world.warnings)))
    yield Action("Shut down" if world.can_shut_down else "Quit", to=_switch_off)


def _switch_off(world: World) -> Page:
    verb = "Shut down" if world.can_shut_down else "Quit"
    detail = "The game will carry on from here next time." if world.in_play else ""
    yes = Action(f"Yes, {verb.lower()}", (SwitchOff(),), _good_night, close=ALL)
    return confirm(world, f"{verb}?", detail, evening.tonight(world).scene, yes)


def _good_night(world: World) -> Page:
    """If the machine refuses, a warning says why and the button still leads back."""
    detail = "Wait for the screen to go dark before you pull the plug." * world.can_shut_down
    return Page(Headline("Good night", detail), evening.tonight(world).scene, tap=BACK, hold=BACK)


def _before_the_throw(world: World) -> Page:
    asked = rules.choice(world.match.state, Roll(()))
    assert asked
    answers = (turn.answer_before_throw(world, answer) for answer in asked.answers)
    menu = (*answers, replace(OPEN, close=ALL))
    page = Page(
        Headline(asked.prompt), ledger.tabletop(world), menu, turn.chosen_before_throw(world)
    )
    return turn.watching(world, page)
