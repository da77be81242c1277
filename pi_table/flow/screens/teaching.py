"""Teaching the camera the host's own dice, one face at a time."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import count

from pi_table.flow.commands import Configure
from pi_table.flow.inputs import Event
from pi_table.flow.page import BACK, CANCEL, PATIENT, Action, Page, Screen
from pi_table.flow.scenes import Headline, Picture
from pi_table.flow.screens.doubts import face_name
from pi_table.flow.world import World
from pi_table.game.dice import PIPS, PLAIN_DIE, WILD_DIE
from pi_table.hardware.camera.messages import Capture, Taught, Teach, TeachingFailed

_KINDS = {"L, C, R and dot": PLAIN_DIE, "Those, and a wild": WILD_DIE, "1 to 6": PIPS}


@dataclass(frozen=True)
class _Lesson:
    faces: tuple[str, ...]
    then: Screen  # where to go once the dice are learnt


def live_view(world: World) -> Picture:
    if not world.has_camera:
        return Picture(caption=world.camera.why, alarming=True)
    advice = world.advice[0] if world.advice else "The picture is good."
    return Picture(caption=advice, alarming=bool(world.advice))


def which_faces(world: World, then: Screen) -> Page:
    menu = [BACK]
    for label, die in _KINDS.items():
        faces = tuple(dict.fromkeys(die))
        lesson = partial(_step, lesson=_Lesson(faces, then), step=0)
        menu.append(Action(label, to=lesson, close=1, scene=replace(live_view(world), faces=faces)))
    headline = Headline(
        "Which faces do they have?", "Any symbols will do, if each means one thing."
    )
    return Page(headline, live_view(world), tuple(menu), cursor=1, timeout=PATIENT)


def _step(world: World, lesson: _Lesson, step: int) -> Page:
    """The empty tray first, and then each face."""
    face = lesson.faces[step - 1] if step else None
    if face is None:
        headline = Headline("Empty the tray", "Take the dice and your hands out.")
    else:
        detail = "Lay every die in the tray with that face up, apart, and take your hands out."
        headline = Headline(f"Show me {face_name(face)}", detail)
    tap = Action("Take the picture", (Capture(face),), close=1, guard=0)
    if step < len(lesson.faces):
        tap = replace(tap, to=partial(_step, lesson=lesson, step=step + 1))
    else:
        teach = Teach(_free_name(world), lesson.faces)
        tap = replace(tap, commands=(Capture(face), teach), to=partial(_learning, lesson=lesson))
    return Page(
        replace(headline, aside=f"{step + 1} of {len(lesson.faces) + 1}"),
        replace(live_view(world), faces=lesson.faces, lit=step - 1 if step else None),
        tap=tap,
        hold=CANCEL,
        timeout=PATIENT,
        listen=partial(_hear, lesson),
    )


def _learning(world: World, lesson: _Lesson) -> Page:
    return Page(
        Headline("Learning your dice…", "This takes a few moments."),
        Picture(faces=lesson.faces),
        hold=CANCEL,
        timeout=PATIENT,
        listen=partial(_hear, lesson),
        wants_press=False,
    )


def _hear(lesson: _Lesson, event: Event) -> Action | None:
    if isinstance(event, Taught):
        return Action(commands=(Configure({"dice": event.name}),), to=lesson.then, close=1)
    if isinstance(event, TeachingFailed):
        return Action(to=partial(_failed, lesson=lesson, why=event.why), close=1)
    return None


def _failed(world: World, lesson: _Lesson, why: str) -> Page:
    again = Action("Try again", to=partial(_step, lesson=lesson, step=0), close=1, guard=0)
    scene = Picture(caption=why, alarming=True)
    return Page(Headline("That did not work"), scene, tap=again, hold=CANCEL, timeout=PATIENT)


def _free_name(world: World) -> str:
    taken = {name.lower() for name in world.dice_sets}
    return next(name for number in count(1) if (name := f"ours-{number}") not in taken)
