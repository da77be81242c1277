"""The list of rolls so far, and undoing, redoing or correcting them."""

from dataclasses import replace
from itertools import count

from pi_table.camera.messages import Dismiss
from pi_table.events import Corrected, PassedOver, Redone, Undone
from pi_table.game import rules
from pi_table.game.state import Roll
from pi_table.i18n import _, ngettext
from pi_table.i18n.games import answer_label, bet, face_name, prompt
from pi_table.i18n.rolls import summary, why_passed_over
from pi_table.table.commands import ReopenGame, UpdateTurn
from pi_table.table.corrections import ThrowEdit, may_yet_fit, state_at
from pi_table.table.match import Match, ScoredRoll
from pi_table.table.state import PendingTurn
from pi_table.ui.page import ALL, Action, Page, confirm, go_back, route
from pi_table.ui.scenes import CameraScene, Headline
from pi_table.ui.screens import corrections
from pi_table.ui.screens.corrections import with_face
from pi_table.ui.state import KioskState
from pi_table.ui.table_scene import table_scene_of

_LISTED_THROWS = 100  # as far back as anyone will tap


def open_history(kiosk: KioskState) -> Action:
    """A throw in question is passed over first, so that it is in the list too."""
    asking = kiosk.pending.seen and not kiosk.pending.faces
    commands = (Dismiss(), UpdateTurn(replace(kiosk.pending, seen=None))) if asking else ()
    about = _("Put a lost throw back, strike a false one out, or undo several.")
    return Action(_("The rolls so far"), commands, _history, help=about)


def _history(kiosk: KioskState) -> Page:
    throws, numbers = kiosk.match.throws, count(len(kiosk.match.rolls), -1)
    menu = [go_back()]
    for place in reversed(range(len(throws))[-_LISTED_THROWS:]):
        throw = throws[place]
        if isinstance(throw, ScoredRoll):
            index = next(numbers) - 1
            label, value = f"{index + 1}. {throw.player}", bet(throw.roll)
            to = route(_one_roll, index=index)
        else:
            label, value = _("Not scored") if throw.faces else _("Could not see"), ""
            to = route(_passed_over, place=place)
        menu.append(Action(label, to=to, value=value, faces=throw.faces[:4], scene=_picture(throw)))
    menu += filter(None, [undo_the_win(kiosk)])
    headline = Headline(_("The rolls so far"), _("Choose one to undo it or to put it right."))
    return _correction_page(headline, CameraScene(kept=""), tuple(menu), cursor=1)


def _one_roll(kiosk: KioskState, index: int) -> Page:
    played, place = kiosk.match.rolls[index], kiosk.match.place_of(index)
    menu = [go_back(), replace(undo_to(kiosk, index, _("Undo back to here")), faces=())]
    if not played.virtual:
        menu += [Action(_("Correct a face"), to=route(correct, index=index)), _strike_out(place)]
    if not state_at(kiosk.match, place).over:
        missed = route(corrections.enter_roll, place=place, is_new=True)
        about = _("Enter a roll that was thrown just before this one, and missed.")
        menu.append(Action(_("One is missing before"), to=missed, help=about))
    title = _("Roll {number}: {name}", number=index + 1, name=played.player)
    return _correction_page(Headline(title), _picture(played), tuple(menu))


def _passed_over(kiosk: KioskState, place: int) -> Page:
    throw, menu = kiosk.match.throws[place], [go_back()]
    if not state_at(kiosk.match, place).over:
        menu.append(corrections.put_back(kiosk, place))
    if isinstance(throw, PassedOver) and may_yet_fit(throw):
        menu.append(_strike_out(place))
    title = _("Not scored") if throw.faces else _("Could not see")
    return _correction_page(Headline(title), _picture(throw), tuple(menu))


def _strike_out(place: int) -> Action:
    to = route(corrections.review, edit=ThrowEdit(place, None))
    return Action(_("Strike it out"), to=to, help=_("For dice that nobody really threw."))


def correct(kiosk: KioskState, index: int) -> Page:
    scene = _picture(kiosk.match.rolls[index])
    dice = (
        Action(
            _("Die {number}", number=die + 1),
            to=route(_true_face, index=index, die=die),
            faces=(face,),
            scene=replace(scene, lit=die),
        )
        for die, face in enumerate(scene.faces)
    )
    return _correction_page(Headline(_("Which die is wrong?")), scene, (go_back(), *dice))


def _true_face(kiosk: KioskState, index: int, die: int) -> Page:
    played = kiosk.match.rolls[index]
    faces = played.roll.faces
    menu = [go_back()]
    for face in rules.faces_like(kiosk.match.setup, faces[die]):
        if face != faces[die]:
            roll = rules.with_faces(played.before, played.roll, with_face(faces, die, face))
            menu.append(replace(_amend(kiosk, index, roll), label=face_name(face), faces=(face,)))
    scene = replace(_picture(played), lit=die)
    return _correction_page(Headline(_("What does it really show?")), scene, tuple(menu))


def _amend(kiosk: KioskState, index: int, roll: Roll) -> Action:
    """Corrects the roll, once any new choice is made and any loss of later rolls is agreed."""
    played = kiosk.match.rolls[index]
    if rules.choice(played.before, roll):
        return Action(to=route(_new_choice, index=index, roll=roll))
    yes = Action(_("Yes, correct it"), (Corrected(index, roll),), close=ALL)
    if lost := kiosk.match.rolls_lost_by(index, roll):
        detail = ngettext(
            "That changes what came next, so the last roll must be made again.",
            "That changes what came next, so the last {count} must be rolled again.",
            lost,
        )
        scene = replace(_picture(played), faces=roll.faces, caption="")
        return Action(to=confirm(_("Correct it?"), detail, scene, yes))
    return yes


def _new_choice(kiosk: KioskState, index: int, roll: Roll) -> Page:
    played = kiosk.match.rolls[index]
    asked = rules.choice(played.before, roll)
    assert asked
    answers = (
        replace(
            _amend(kiosk, index, roll.with_pick(each.pick)),
            label=answer_label(played.before, each),
        )
        for each in asked.answers
    )
    scene = replace(_picture(played), faces=roll.faces, caption="")
    return _correction_page(
        Headline(prompt(asked), _("For {name}.", name=played.player)),
        scene,
        (go_back(), *answers),
    )


def _picture(throw: ScoredRoll | PassedOver) -> CameraScene:
    if isinstance(throw, ScoredRoll):
        caption = f"{throw.player}: {summary(throw.before, throw.effects)}"
    else:
        caption = why_passed_over(throw.reason)
    alarming = isinstance(throw, PassedOver)
    return CameraScene(
        kept=throw.picture or "", faces=throw.faces, caption=caption, alarming=alarming
    )


def _correction_page(
    headline: Headline, scene: CameraScene, menu: tuple[Action, ...], cursor: int = 0
) -> Page:
    """The guests play on. New throws go to the end of the list, so these pages stay true."""
    return Page(headline, scene, menu, cursor, stays_open=True)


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
        return replace(undo, help=_("Takes back the roll by {name}.", name=played.player))
    words = ngettext(
        "Takes back the roll by {name}, and the one after it.",
        "Takes back the roll by {name}, and the {count} after it.",
        undone - 1,
        name=played.player,
    )
    question = ngettext("Undo {count} roll?", "Undo {count} rolls?", undone)
    yes = replace(undo, label=_("Yes, undo them"), faces=())
    ask = confirm(question, words, table_scene_of, yes)
    return Action(label, to=ask, faces=played.faces, help=words)


def undo_press(kiosk: KioskState) -> Action | None:
    match = kiosk.table.match
    if match is None or kiosk.settings.child_lock:
        return None
    if kiosk.pending.seen or kiosk.pending.faces:
        return Action(commands=(UpdateTurn(PendingTurn()),))
    return undo_to(kiosk, last_by_a_person(match), "") if match.can_undo else undo_the_win(kiosk)


def redo(match: Match) -> Action:
    first = next(each for each in match.undone[-1] if isinstance(each, ScoredRoll))
    about = _("Brings back what was undone, from the roll by {name} on.", name=first.player)
    return Action(_("Redo"), (Redone(),), close=ALL, faces=first.faces, help=about)


def undo_the_win(kiosk: KioskState) -> Action | None:
    """That of the game before this one."""
    if not (earlier := kiosk.table.reopenable):
        return None
    index = last_by_a_person(earlier)
    detail = _(
        "This game is given up, and the last goes on with the roll by {name}.",
        name=earlier.rolls[index].player,
    )
    yes = Action(_("Yes, undo the win"), (ReopenGame(len(earlier.rolls) - index),), close=ALL)
    ask = confirm(_("Undo the last win?"), detail, table_scene_of, yes)
    return Action(_("Undo the last win"), to=ask, help=detail)
