"""The rolls so far: looking back at them, undoing them, and correcting a face."""

from dataclasses import replace

from pi_table.flow.page import ALL, BACK, Action, Page, Throws, confirm, route
from pi_table.flow.scenes import Headline, Picture
from pi_table.flow.screens.unsure_throw import with_face
from pi_table.flow.state import KioskState
from pi_table.game import rules
from pi_table.game.state import Roll
from pi_table.storage.entries import Corrected, Undone
from pi_table.table.commands import Remember
from pi_table.table.match import Match
from pi_table.table.view import Pending
from pi_table.wording import say, say_count
from pi_table.wording.games import answer_label, face_name, prompt
from pi_table.wording.rolls import summary

_LISTED_ROLLS = 60  # as far back as anyone will tap


def last_by_a_person(match: Match) -> int:
    """Undoing a computer's roll alone would only make it roll the same again."""
    places = reversed(range(len(match.rolls)))
    by_people = (index for index in places if not match.is_computer(match.rolls[index].seat))
    return next(by_people, len(match.rolls) - 1)


def undo_to(match: Match, index: int, label: str) -> Action:
    count = len(match.rolls) - index
    played = match.rolls[index]
    words = say("Takes back the roll by {name}.", name=played.player)
    if count > 1:
        words = say_count(
            "Takes back the roll by {name}, and the one after it.",
            "Takes back the roll by {name}, and the {count} after it.",
            count - 1,
            name=played.player,
        )
    return Action(label, (Undone(count),), close=ALL, faces=played.roll.faces, help=words)


def undo_press(kiosk: KioskState) -> Action | None:
    match = kiosk.table.match
    if match is None:
        return None
    if kiosk.pending.seen or kiosk.pending.faces:
        return Action(commands=(Remember(Pending()),))
    return undo_to(match, last_by_a_person(match), "") if match.can_undo else None


def history(kiosk: KioskState) -> Page:
    rolls = kiosk.match.rolls
    menu = [
        Action(
            f"{index + 1}. {rolls[index].player}",
            to=route(_one_roll, index=index),
            faces=rolls[index].roll.faces,
            scene=_picture(kiosk, index),
        )
        for index in reversed(range(len(rolls))[-_LISTED_ROLLS:])
    ]
    headline = Headline(say("The rolls so far"), say("Choose one to undo it or to correct a face."))
    return _mending(headline, _picture(kiosk, len(rolls) - 1), (BACK, *menu), cursor=1)


def _one_roll(kiosk: KioskState, index: int) -> Page:
    played = kiosk.match.rolls[index]
    menu = [BACK, replace(undo_to(kiosk.match, index, say("Undo back to here")), faces=())]
    if not played.virtual:
        menu.append(Action(say("Correct a face"), to=route(correct, index=index)))
    return _mending(
        Headline(say("Roll {number}: {name}", number=index + 1, name=played.player)),
        _picture(kiosk, index),
        tuple(menu),
    )


def correct(kiosk: KioskState, index: int) -> Page:
    scene = _picture(kiosk, index)
    dice = (
        Action(
            say("Die {number}", number=die + 1),
            to=route(_true_face, index=index, die=die),
            faces=(face,),
            scene=replace(scene, lit=die),
        )
        for die, face in enumerate(scene.faces)
    )
    return _mending(Headline(say("Which die is wrong?")), scene, (BACK, *dice))


def _true_face(kiosk: KioskState, index: int, die: int) -> Page:
    played = kiosk.match.rolls[index]
    faces = played.roll.faces
    menu = [BACK]
    for face in rules.faces_like(kiosk.match.setup, faces[die]):
        if face != faces[die]:
            roll = rules.with_faces(played.before, played.roll, with_face(faces, die, face))
            menu.append(replace(_amend(kiosk, index, roll), label=face_name(face), faces=(face,)))
    scene = replace(_picture(kiosk, index), lit=die)
    return _mending(Headline(say("What does it really show?")), scene, tuple(menu))


def _amend(kiosk: KioskState, index: int, roll: Roll) -> Action:
    """Corrects the roll, once any new choice is made and any loss of later rolls is agreed."""
    if rules.choice(kiosk.match.rolls[index].before, roll):
        return Action(to=route(_new_choice, index=index, roll=roll))
    yes = Action(say("Yes, correct it"), (Corrected(index, roll),), close=ALL)
    if lost := kiosk.match.rolls_lost_by(index, roll):
        detail = say_count(
            "That changes what came next, so the last roll must be made again.",
            "That changes what came next, so the last {count} must be rolled again.",
            lost,
        )
        scene = replace(_picture(kiosk, index), faces=roll.faces, caption="")
        return Action(
            to=route(confirm, question=say("Correct it?"), detail=detail, scene=scene, yes=yes)
        )
    return yes


def _new_choice(kiosk: KioskState, index: int, roll: Roll) -> Page:
    played = kiosk.match.rolls[index]
    asked = rules.choice(played.before, roll)
    assert asked
    answers = (
        replace(
            _amend(kiosk, index, Roll(roll.faces, (*roll.picks, each.pick))),
            label=answer_label(played.before, each),
        )
        for each in asked.answers
    )
    scene = replace(_picture(kiosk, index), faces=roll.faces, caption="")
    return _mending(
        Headline(prompt(asked), say("For {name}.", name=played.player)), scene, (BACK, *answers)
    )


def _picture(kiosk: KioskState, index: int) -> Picture:
    played = kiosk.match.rolls[index]
    return Picture(
        kept=played.picture or "",
        faces=played.roll.faces,
        caption=f"{played.player}: {summary(played.before, played.effects)}",
    )


def _mending(headline: Headline, scene: Picture, menu: tuple[Action, ...], cursor: int = 0) -> Page:
    """A new roll must not land on a ledger that is about to change."""
    return Page(headline, scene, menu, cursor, throws=Throws.IGNORED)
