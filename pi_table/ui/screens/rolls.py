"""The list of rolls so far, and undoing, redoing or correcting them."""

from dataclasses import replace
from itertools import count

from pi_table.events import Corrected, EditUndone, PassedOver, Redone, Undone
from pi_table.game import rules
from pi_table.game.state import Roll
from pi_table.game.steps import AppliedAdjustment, ScoredRoll, Step
from pi_table.i18n import _, ngettext
from pi_table.i18n.games import answer_label, bet, face_name, prompt
from pi_table.i18n.rolls import adjustment_words, summary, why_passed_over
from pi_table.table.commands import ReopenGame, UpdateTurn
from pi_table.table.corrections import ThrowEdit, may_yet_fit, state_at, throw_at
from pi_table.table.match import Match
from pi_table.table.state import PendingTurn
from pi_table.ui.page import ALL, Action, Page, PageLifetime, confirm, go_back, route
from pi_table.ui.scenes import CameraScene, Headline
from pi_table.ui.screens import corrections
from pi_table.ui.screens.corrections import with_face
from pi_table.ui.state import KioskState
from pi_table.ui.table_scene import table_scene_of

_LISTED_THROWS = 100  # as far back as anyone will tap


def open_history() -> Action:
    about = _("Count a lost throw, take a false one out, or undo several.")
    return Action(_("The rolls so far"), to=_history, help=about)


def _history(kiosk: KioskState) -> Page:
    throws, numbers = kiosk.match.throws, count(len(kiosk.match.rolls), -1)
    menu = [go_back()]
    for place in reversed(range(len(throws))[-_LISTED_THROWS:]):
        throw = throws[place]
        if isinstance(throw, AppliedAdjustment):
            menu.append(undo_to(kiosk, throw, adjustment_words(throw), always_asks=True))
            continue
        if isinstance(throw, ScoredRoll):
            index = next(numbers) - 1
            label, value = f"{index + 1}. {throw.player}", bet(throw.roll)
            to = route(_one_roll, index=index)
        else:
            label, value = _("Not counted") if throw.faces else _("Could not see"), ""
            to = route(_passed_over, place=place)
        menu.append(Action(label, to=to, value=value, faces=throw.faces[:4], scene=_picture(throw)))
    menu += filter(None, [undo_the_win(kiosk)])
    headline = Headline(_("The rolls so far"), _("Choose one to undo it or to put it right."))
    return Page(headline, CameraScene(kept=""), tuple(menu), cursor=1)


def _one_roll(kiosk: KioskState, index: int) -> Page:
    played = kiosk.match.rolls[index]
    place = kiosk.match.place_of(played)
    menu = [go_back(), replace(undo_to(kiosk, played, _("Undo back to here")), faces=())]
    if not played.virtual:
        menu += [Action(_("Change a die"), to=route(correct, index=index)), _do_not_count(place)]
        menu.append(Action(_("Someone else threw it"), to=route(_who_threw, index=index)))
    if not state_at(kiosk.match, place).over:
        missed = route(corrections.enter_roll, place=place, is_new=True)
        about = _("Enter a roll that was thrown just before this one, and missed.")
        menu.append(Action(_("One is missing before"), to=missed, help=about))
    title = _("Roll {number}: {name}", number=index + 1, name=played.player)
    return Page(Headline(title), _picture(played), tuple(menu))


def _who_threw(kiosk: KioskState, index: int) -> Page:
    played = kiosk.match.rolls[index]
    before, place = played.before, kiosk.match.place_of(played)
    rows = (
        Action(
            before.setup.names[seat],
            to=route(corrections.review, edit=ThrowEdit(place, thrower=seat)),
        )
        for seat in before.seats_after(played.seat)[:-1]
        if before.chips[seat] and not kiosk.match.is_computer(seat)
    )
    return Page(Headline(_("Whose throw was it?")), _picture(played), (*rows, go_back()))


def _passed_over(kiosk: KioskState, place: int) -> Page:
    throw, menu = throw_at(kiosk.match, place), [go_back()]
    if not state_at(kiosk.match, place).over:
        menu.append(corrections.put_back(kiosk, place))
    if isinstance(throw, PassedOver) and may_yet_fit(throw):
        menu.append(_do_not_count(place))
    title = _("Not counted") if throw.faces else _("Could not see")
    return Page(Headline(title), _picture(throw), tuple(menu))


def _do_not_count(place: int) -> Action:
    to = route(corrections.review, edit=ThrowEdit(place))
    return Action(_("Don’t count it"), to=to, help=_("For dice that nobody really threw."))


def correct(kiosk: KioskState, index: int) -> Page:
    scene = _picture(kiosk.match.rolls[index])
    if len(scene.faces) == 1:
        return _true_face(kiosk, index, 0)
    dice = (
        Action(
            _("Die {number}", number=die + 1),
            to=route(_true_face, index=index, die=die),
            faces=(face,),
            scene=replace(scene, lit=die),
        )
        for die, face in enumerate(scene.faces)
    )
    return Page(Headline(_("Which die is wrong?")), scene, (*dice, go_back()))


def _true_face(kiosk: KioskState, index: int, die: int) -> Page:
    played = kiosk.match.rolls[index]
    faces, menu = played.roll.faces, []
    for face in rules.faces_like(kiosk.match.setup, faces[die]):
        if face != faces[die]:
            roll = rules.with_faces(played.before, played.roll, with_face(faces, die, face))
            menu.append(replace(_amend(kiosk, index, roll), label=face_name(face), faces=(face,)))
    scene = replace(_picture(played), lit=die)
    return Page(Headline(_("What does it really show?")), scene, (*menu, go_back()))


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
        return Action(to=confirm(_("Correct it?"), detail, scene, yes, PageLifetime.TURN))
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
    return Page(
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


def last_by_a_person(match: Match) -> Step:
    """Undoing a computer's roll alone would only make it roll the same again."""
    by_people = (
        each
        for each in reversed(match.steps)
        if not (isinstance(each, ScoredRoll) and each.virtual and match.is_computer(each.seat))
    )
    return next(by_people, match.steps[-1])


def undo(kiosk: KioskState) -> Action | None:
    """Takes back whatever people did last."""
    match, pending = kiosk.table.match, kiosk.pending
    if pending.faces and not pending.virtual:
        return Action(_("Undo"), (UpdateTurn(PendingTurn()),), close=ALL, faces=pending.faces)
    if match and match.unedited and not match.closed:
        return Action(_("Undo"), (EditUndone(),), close=ALL, help=_("Takes back the correction."))
    return undo_to(kiosk, last_by_a_person(match), _("Undo")) if match and match.can_undo else None


def undo_to(kiosk: KioskState, step: Step, label: str, always_asks: bool = False) -> Action:
    """Asks first if it is more than one step."""
    undone = kiosk.match.steps_from(step)
    faces, words = step.faces if isinstance(step, ScoredRoll) else (), _takes_back(step)
    action = Action(label, (Undone(undone),), close=ALL, faces=faces, help=words)
    if undone == 1 and not always_asks:
        return action
    if undone > 1:
        later = ngettext("The one after it goes too.", "The {count} after it go too.", undone - 1)
        words = f"{words} {later}"
    question = (
        ngettext("Undo {count} roll?", "Undo {count} rolls?", undone) if faces else _("Undo it?")
    )
    yes = replace(action, label=_("Yes, undo"), faces=(), help="")
    ask = confirm(question, words, table_scene_of, yes, PageLifetime.TURN)
    return Action(label, to=ask, faces=faces, help=words)


def _takes_back(step: Step) -> str:
    if isinstance(step, ScoredRoll):
        return _("Takes back the roll by {name}.", name=step.player)
    return _("Takes back “{what}”.", what=adjustment_words(step))


def undo_press(kiosk: KioskState) -> Action | None:
    if kiosk.table.match is None or kiosk.settings.child_lock:
        return None
    if kiosk.pending.seen or kiosk.pending.faces:
        return Action(commands=(UpdateTurn(PendingTurn()),))
    return undo(kiosk) or undo_the_win(kiosk)


def redo(match: Match) -> Action:
    first = match.undone[-1][0]
    faces = first.faces if isinstance(first, ScoredRoll) else ()
    return Action(
        _("Redo"), (Redone(),), close=ALL, faces=faces, help=_("Brings back what was undone.")
    )


def undo_the_win(kiosk: KioskState) -> Action | None:
    """That of the game before this one."""
    if not (earlier := kiosk.table.reopenable):
        return None
    step = last_by_a_person(earlier)
    detail = _("This game is given up, and the last goes on. {undo}", undo=_takes_back(step))
    yes = Action(_("Yes, undo the win"), (ReopenGame(earlier.steps_from(step)),), close=ALL)
    ask = confirm(_("Undo the last win?"), detail, table_scene_of, yes)
    return Action(_("Undo the last win"), to=ask, help=detail)
