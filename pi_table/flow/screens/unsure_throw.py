"""A throw that cannot be scored as it lies, and the ways on from it."""

from dataclasses import replace

from pi_table.camera.messages import Dismiss
from pi_table.flow import table_scene
from pi_table.flow.commands import Adjust, Configure
from pi_table.flow.page import ALL, Action, Page, Timeout, go_back, route
from pi_table.flow.scenes import Headline, Picture
from pi_table.flow.screens import camera, rolls, turn
from pi_table.flow.screens.faces import UNKNOWN, dice_rows, first_guess
from pi_table.flow.state import KioskState
from pi_table.game import rules
from pi_table.table.commands import Remember
from pi_table.wording import say, say_count
from pi_table.wording.throws import flaw_title
from vision.results import Verdict

READING_SECONDS = 0.5  # a press this soon after the question cannot be an answer to it
CUP_SECONDS = 1.5  # the same for the question that follows a tap, while its roll is played out


def ask_about_throw(kiosk: KioskState) -> Page:
    state, faces = kiosk.match.state, _faces_seen(kiosk)
    if not turn.awaits_a_person(kiosk):
        return turn.turn(kiosk)
    name, wanted = state.setup.names[state.turn], rules.dice_wanted(state)
    tap = Action(say("Other ways to go on"), to=ways_on)
    verdict = kiosk.pending.seen.throw.verdict if kiosk.pending.seen else None
    if kiosk.flaw and len(faces) != wanted:  # the count means nothing, so do not blame the thrower
        title, detail = flaw_title(kiosk.flaw), say("{name}, I cannot count your dice.", name=name)
    elif len(faces) < wanted:
        title = say("I see {seen} of {wanted}", seen=len(faces), wanted=wanted)
        detail = say_count(
            "{name}, throw the missing die.",
            "{name}, throw the missing dice.",
            wanted - len(faces),
            name=name,
        )
    elif len(faces) > wanted:
        title = say("Roll only {count}", count=wanted)
        detail = say_count(
            "{name}, pick them all up and throw {count} die.",
            "{name}, pick them all up and throw {count} dice.",
            wanted,
            name=name,
        )
    elif objection := turn.objection(kiosk, faces):
        title, detail = say("Those dice do not fit"), objection
    elif verdict is Verdict.UNSEEN:
        return _offer(kiosk, name, faces)
    else:
        title = say("A die is leaning") if verdict is Verdict.COCKED else say("Is this right?")
        detail = say(
            "{name}, throw the marked die again, or tap if these are the faces.", name=name
        )
        tap = replace(_score(kiosk, faces), label=say("Yes, score these"), guard=READING_SECONDS)
    hold = Action(say("Change a face"), to=ways_on) if tap.commands else None
    # Dice that come one at a time are too few for a moment, which must not make the screen jump.
    picture = replace(_picture(kiosk, faces), lit=_doubted(kiosk))
    scene = picture if len(faces) == wanted else table_scene.tabletop(kiosk)
    return Page(Headline(title, detail), scene, tap=tap, hold=hold, timeout=None)


def _offer(kiosk: KioskState, name: str, faces: tuple[str, ...]) -> Page:
    """Mostly the dice are only being passed on, so the table stays in view."""
    detail = say("Tap to score it for {name}, or pick the dice up and throw them.", name=name)
    headline = Headline(say("Was that a throw?"), detail)
    tap = replace(_score(kiosk, faces), label=say("Score it"), guard=READING_SECONDS)
    if (doubted := _doubted(kiosk)) is None:
        scene = table_scene.tabletop(kiosk)
        return Page(replace(headline, faces=faces), scene, tap=tap, timeout=None, wants_press=False)
    picture = replace(_picture(kiosk, faces), lit=doubted)
    hold = Action(say("Change a face"), to=ways_on)
    return Page(headline, picture, tap=tap, hold=hold, timeout=None, wants_press=False)


def offer_cup(kiosk: KioskState) -> Page:
    detail = say("Then I will score dice as soon as they are uncovered, with no tap.")
    yes = Action(
        say("Yes, we use a cup"), (Configure({"cup": True}),), close=ALL, guard=CUP_SECONDS
    )
    return Page(
        Headline(say("Do you use a dice cup?"), detail),
        table_scene.tabletop(kiosk),
        tap=yes,
        hold=Action(say("No"), (Adjust({"cup_declined": True}),), close=ALL),
        timeout=Timeout(12.0),
    )


def ways_on(kiosk: KioskState) -> Page:
    throw_again = (Dismiss(), Remember(replace(kiosk.pending, seen=None)))
    roll = replace(turn.roll_virtually(kiosk), label=say("Roll on screen"))
    menu: tuple[Action, ...] = (
        go_back(),
        Action(say("Set the faces"), to=enter_faces, close=1),
        roll,
        Action(say("Forget this throw"), throw_again, close=ALL),
        replace(rolls.open_history(kiosk), close=ALL),
    )
    if kiosk.settings.child_lock:
        menu = (go_back(), roll)
    return Page(Headline(say("What now?")), _picture(kiosk, _faces_seen(kiosk)), menu, cursor=1)


def enter_faces(kiosk: KioskState, faces: tuple[str, ...] | None = None) -> Page:
    """The guests say what the dice show, starting from what was read."""
    seen = _faces_seen(kiosk)
    faces = faces or first_guess(kiosk, kiosk.match.state, seen)
    scene = _picture(kiosk, faces)
    dice = dice_rows(scene, seen, route(enter_faces))
    if UNKNOWN in faces:
        menu, cursor = (*dice, go_back()), faces.index(UNKNOWN)
    else:
        doubted = _doubted(kiosk)
        menu = (*dice, replace(_score(kiosk, faces), label=say("Score these")), go_back())
        cursor = doubted if faces == seen and doubted is not None else len(faces)
    return Page(Headline(say("What do the dice show?")), scene, menu, cursor)


def _score(kiosk: KioskState, faces: tuple[str, ...]) -> Action:
    return turn.accept_faces(kiosk, faces, kiosk.pending.seen)


def _doubted(kiosk: KioskState) -> int | None:
    dice = kiosk.pending.seen.throw.dice if kiosk.pending.seen else ()
    return next((place for place, die in enumerate(dice) if die.doubt), None)


def _faces_seen(kiosk: KioskState) -> tuple[str, ...]:
    return kiosk.pending.seen.faces if kiosk.pending.seen else ()


def _picture(kiosk: KioskState, faces: tuple[str, ...]) -> Picture:
    seen = kiosk.pending.seen
    advice = camera.advice_on_view(kiosk) if seen else ""  # often the cause of the doubt
    return Picture(seen, faces=faces, caption=advice, alarming=True)
