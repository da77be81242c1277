"""The rolls so far: looking back at them, undoing them, and correcting a face."""

from dataclasses import replace
from itertools import count

from pi_table.camera.messages import Dismiss
from pi_table.flow.page import ALL, Action, Page, confirm, go_back, route
from pi_table.flow.scenes import Headline, Picture
from pi_table.flow.screens import mending, undo
from pi_table.flow.screens.faces import with_face
from pi_table.flow.state import KioskState
from pi_table.game import rules
from pi_table.game.state import Roll
from pi_table.storage.entries import Corrected, PassedOver
from pi_table.table.commands import Remember
from pi_table.table.match import Played
from pi_table.table.mending import Mend, may_yet_fit, state_at
from pi_table.wording import say, say_count
from pi_table.wording.games import answer_label, bet, face_name, prompt
from pi_table.wording.rolls import summary
from pi_table.wording.throws import why_passed_over

_LISTED_THROWS = 100  # as far back as anyone will tap


def open_history(kiosk: KioskState) -> Action:
    """A throw in question is passed over first, so that it is in the list too."""
    asking = kiosk.pending.seen and not kiosk.pending.faces
    commands = (Dismiss(), Remember(replace(kiosk.pending, seen=None))) if asking else ()
    about = say("Put a lost throw back, strike a false one out, or undo several.")
    return Action(say("The rolls so far"), commands, _history, help=about)


def _history(kiosk: KioskState) -> Page:
    throws, numbers = kiosk.match.throws, count(len(kiosk.match.rolls), -1)
    menu = [go_back()]
    for place in reversed(range(len(throws))[-_LISTED_THROWS:]):
        throw = throws[place]
        if isinstance(throw, Played):
            index = next(numbers) - 1
            label, value = f"{index + 1}. {throw.player}", bet(throw.roll)
            to = route(_one_roll, index=index)
        else:
            label, value = say("Not scored") if throw.faces else say("Could not see"), ""
            to = route(_passed_over, place=place)
        menu.append(Action(label, to=to, value=value, faces=throw.faces[:4], scene=_picture(throw)))
    menu += filter(None, [undo.undo_the_win(kiosk)])
    headline = Headline(say("The rolls so far"), say("Choose one to undo it or to put it right."))
    return _mending(headline, Picture(kept=""), tuple(menu), cursor=1)


def _one_roll(kiosk: KioskState, index: int) -> Page:
    played, place = kiosk.match.rolls[index], kiosk.match.place_of(index)
    menu = [go_back(), replace(undo.undo_to(kiosk, index, say("Undo back to here")), faces=())]
    if not played.virtual:
        menu += [Action(say("Correct a face"), to=route(correct, index=index)), _strike_out(place)]
    if not state_at(kiosk.match, place).over:
        missed = route(mending.enter_roll, place=place, is_new=True)
        about = say("Enter a roll that was thrown just before this one, and missed.")
        menu.append(Action(say("One is missing before"), to=missed, help=about))
    title = say("Roll {number}: {name}", number=index + 1, name=played.player)
    return _mending(Headline(title), _picture(played), tuple(menu))


def _passed_over(kiosk: KioskState, place: int) -> Page:
    throw, menu = kiosk.match.throws[place], [go_back()]
    if not state_at(kiosk.match, place).over:
        menu.append(mending.put_back(kiosk, place))
    if isinstance(throw, PassedOver) and may_yet_fit(throw):
        menu.append(_strike_out(place))
    title = say("Not scored") if throw.faces else say("Could not see")
    return _mending(Headline(title), _picture(throw), tuple(menu))


def _strike_out(place: int) -> Action:
    to = route(mending.review, mend=Mend(place, None))
    return Action(say("Strike it out"), to=to, help=say("For dice that nobody really threw."))


def correct(kiosk: KioskState, index: int) -> Page:
    scene = _picture(kiosk.match.rolls[index])
    dice = (
        Action(
            say("Die {number}", number=die + 1),
            to=route(_true_face, index=index, die=die),
            faces=(face,),
            scene=replace(scene, lit=die),
        )
        for die, face in enumerate(scene.faces)
    )
    return _mending(Headline(say("Which die is wrong?")), scene, (go_back(), *dice))


def _true_face(kiosk: KioskState, index: int, die: int) -> Page:
    played = kiosk.match.rolls[index]
    faces = played.roll.faces
    menu = [go_back()]
    for face in rules.faces_like(kiosk.match.setup, faces[die]):
        if face != faces[die]:
            roll = rules.with_faces(played.before, played.roll, with_face(faces, die, face))
            menu.append(replace(_amend(kiosk, index, roll), label=face_name(face), faces=(face,)))
    scene = replace(_picture(played), lit=die)
    return _mending(Headline(say("What does it really show?")), scene, tuple(menu))


def _amend(kiosk: KioskState, index: int, roll: Roll) -> Action:
    """Corrects the roll, once any new choice is made and any loss of later rolls is agreed."""
    played = kiosk.match.rolls[index]
    if rules.choice(played.before, roll):
        return Action(to=route(_new_choice, index=index, roll=roll))
    yes = Action(say("Yes, correct it"), (Corrected(index, roll),), close=ALL)
    if lost := kiosk.match.rolls_lost_by(index, roll):
        detail = say_count(
            "That changes what came next, so the last roll must be made again.",
            "That changes what came next, so the last {count} must be rolled again.",
            lost,
        )
        scene = replace(_picture(played), faces=roll.faces, caption="")
        return Action(to=confirm(say("Correct it?"), detail, scene, yes))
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
    return _mending(
        Headline(prompt(asked), say("For {name}.", name=played.player)),
        scene,
        (go_back(), *answers),
    )


def _picture(throw: Played | PassedOver) -> Picture:
    if isinstance(throw, Played):
        caption = f"{throw.player}: {summary(throw.before, throw.effects)}"
    else:
        caption = why_passed_over(throw.reason)
    alarming = isinstance(throw, PassedOver)
    return Picture(kept=throw.picture or "", faces=throw.faces, caption=caption, alarming=alarming)


def _mending(headline: Headline, scene: Picture, menu: tuple[Action, ...], cursor: int = 0) -> Page:
    """The guests play on. New throws go to the end of the list, so these pages stay true."""
    return Page(headline, scene, menu, cursor, stays_open=True)
