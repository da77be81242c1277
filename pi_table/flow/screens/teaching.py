"""Teaching the camera the host's own dice, one face at a time."""

from dataclasses import replace
from itertools import count

from pi_table.camera.messages import Capture
from pi_table.flow.commands import Adjust
from pi_table.flow.page import PATIENT, Action, Page, Throws, cancel, go_back
from pi_table.flow.scenes import Headline, Picture
from pi_table.flow.screens import camera
from pi_table.flow.state import KioskState, Lesson
from pi_table.game.dice import PIPS, PLAIN_DIE, WILD_DIE
from pi_table.wording import say
from pi_table.wording.games import face_name


def which_faces(kiosk: KioskState) -> Page:
    kinds = {
        say("L, C, R and dot"): PLAIN_DIE,
        say("Those, and a wild"): WILD_DIE,
        say("1 to 6"): PIPS,
    }
    menu, view = [go_back()], camera.live_view(kiosk)
    for label, die in kinds.items():
        lesson = Lesson(free_name(kiosk), tuple(dict.fromkeys(die)))
        scene = replace(view, faces=lesson.faces)
        menu.append(Action(label, (Adjust({"lesson": lesson}),), _lesson, close=1, scene=scene))
    detail = say("Any symbols will do, or a blank, if each means one thing.")
    headline = Headline(say("Which faces do they have?"), detail)
    return Page(headline, view, tuple(menu), cursor=1, timeout=PATIENT, throws=Throws.IGNORED)


def free_name(kiosk: KioskState) -> str:
    taken = {each.name.lower() for each in kiosk.dice_sets}
    return next(name for number in count(1) if (name := f"ours-{number}") not in taken)


def _lesson(kiosk: KioskState) -> Page:
    """The camera's answers move the lesson on, so a picture that it refuses moves nothing."""
    lesson = kiosk.lesson
    assert lesson
    if lesson.failure:
        page = _failed(lesson)
    else:
        page = _step(kiosk, lesson) if lesson.step <= len(lesson.faces) else _waiting(lesson)
    return replace(page, timeout=PATIENT, throws=Throws.IGNORED)


def _waiting(lesson: Lesson) -> Page:
    headline = Headline(say("Learning your dice…"), say("This takes a few moments."))
    scene = Picture(faces=lesson.faces)
    return Page(headline, scene, hold=cancel(), wants_press=False)


def _step(kiosk: KioskState, lesson: Lesson) -> Page:
    step, scene = lesson.step, replace(camera.live_view(kiosk), faces=lesson.faces)
    if step:
        title = say("Show me {face}", face=face_name(lesson.faces[step - 1]))
        detail = say("Lay every die in the tray with that face up, apart, and take your hands out.")
        scene = replace(scene, lit=step - 1)
    else:
        title, detail = say("Empty the tray"), say("Take the dice and your hands out.")
    if lesson.saw_no_change:
        caption = say("I have seen this already. Turn the dice to the face that is lit.")
        scene = replace(scene, caption=caption, alarming=True)
    aside = say("{place} of {total}", place=step + 1, total=len(lesson.faces) + 1)
    return Page(
        Headline(title, detail, aside=aside),
        scene,
        tap=Action(say("Take the picture"), (Capture(step),), guard=0),
        hold=_go_to(lesson, step - 1, say("A step back")) if step else cancel(),
    )


def _failed(lesson: Lesson) -> Page:
    again = replace(_go_to(lesson, 0, say("Try again")), guard=0)
    scene = Picture(caption=lesson.failure, alarming=True)
    return Page(Headline(say("That did not work")), scene, tap=again, hold=cancel())


def _go_to(lesson: Lesson, step: int, label: str) -> Action:
    return Action(label, (Adjust({"lesson": Lesson(lesson.name, lesson.faces, step)}),))
