"""Taking rolls back, and bringing them back again."""

from dataclasses import replace

from pi_table.flow.page import ALL, Action, confirm
from pi_table.flow.state import KioskState
from pi_table.flow.table_scene import tabletop
from pi_table.storage.entries import Redone, Undone
from pi_table.table.commands import Remember, Reopen
from pi_table.table.match import Match, Played
from pi_table.table.view import Pending
from pi_table.wording import say, say_count


def last_by_a_person(match: Match) -> int:
    """Undoing a computer's roll alone would only make it roll the same again."""
    places = reversed(range(len(match.rolls)))
    by_people = (index for index in places if not match.is_computer(match.rolls[index].seat))
    return next(by_people, len(match.rolls) - 1)


def undo_to(kiosk: KioskState, index: int, label: str) -> Action:
    """Asks first if it is more than one roll."""
    played, undone = kiosk.match.rolls[index], len(kiosk.match.rolls) - index
    undo = Action(label, (Undone(undone),), close=ALL, faces=played.faces)
    if undone == 1:
        return replace(undo, help=say("Takes back the roll by {name}.", name=played.player))
    words = say_count(
        "Takes back the roll by {name}, and the one after it.",
        "Takes back the roll by {name}, and the {count} after it.",
        undone - 1,
        name=played.player,
    )
    question = say_count("Undo {count} roll?", "Undo {count} rolls?", undone)
    yes = replace(undo, label=say("Yes, undo them"), faces=())
    ask = confirm(question, words, tabletop, yes)
    return Action(label, to=ask, faces=played.faces, help=words)


def undo_press(kiosk: KioskState) -> Action | None:
    match = kiosk.table.match
    if match is None or kiosk.settings.child_lock:
        return None
    if kiosk.pending.seen or kiosk.pending.faces:
        return Action(commands=(Remember(Pending()),))
    return undo_to(kiosk, last_by_a_person(match), "") if match.can_undo else undo_the_win(kiosk)


def redo(match: Match) -> Action:
    first = next(each for each in match.undone[-1] if isinstance(each, Played))
    about = say("Brings back what was undone, from the roll by {name} on.", name=first.player)
    return Action(say("Redo"), (Redone(),), close=ALL, faces=first.faces, help=about)


def undo_the_win(kiosk: KioskState) -> Action | None:
    """That of the game before this one."""
    if not (earlier := kiosk.table.reopenable):
        return None
    index = last_by_a_person(earlier)
    detail = say(
        "This game is given up, and the last goes on with the roll by {name}.",
        name=earlier.rolls[index].player,
    )
    yes = Action(say("Yes, undo the win"), (Reopen(len(earlier.rolls) - index),), close=ALL)
    ask = confirm(say("Undo the last win?"), detail, tabletop, yes)
    return Action(say("Undo the last win"), to=ask, help=detail)
