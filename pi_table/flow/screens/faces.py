"""Saying what the dice show, die by die."""

from dataclasses import replace

from pi_table.flow.page import Action, Page, Route, go_back, route
from pi_table.flow.scenes import Headline, Picture
from pi_table.flow.state import KioskState
from pi_table.game import rules
from pi_table.game.dice import DOT, PIPS
from pi_table.game.state import State
from pi_table.wording import say
from pi_table.wording.games import face_name

UNKNOWN = "?"


def first_guess(kiosk: KioskState, state: State, seen: tuple[str, ...]) -> tuple[str, ...]:
    """What was read, as far as it fits this turn. It never picks among too many dice."""
    wanted, choices = rules.dice_wanted(state), _choices(kiosk, seen)
    kept = [face if face in choices else UNKNOWN for face in seen if len(seen) <= wanted]
    return (*kept, *[UNKNOWN] * (wanted - len(kept)))


def dice_rows(scene: Picture, seen: tuple[str, ...], again: Route) -> tuple[Action, ...]:
    """A row for each of the scene's faces. A change reopens `again`, with the new `faces`."""
    return tuple(
        Action(
            say("Die {number}", number=die + 1),
            to=route(_choose_face, scene=replace(scene, lit=die), seen=seen, again=again),
            faces=(face,),
            scene=replace(scene, lit=die),
        )
        for die, face in enumerate(scene.faces)
    )


def with_face(faces: tuple[str, ...], die: int, face: str) -> tuple[str, ...]:
    return (*faces[:die], face, *faces[die + 1 :])


def _choose_face(kiosk: KioskState, scene: Picture, seen: tuple[str, ...], again: Route) -> Page:
    die = scene.lit or 0
    menu = (
        Action(
            face_name(face),
            to=route(again.screen, **again.arguments, faces=with_face(scene.faces, die, face)),
            close=2,
            faces=(face,),
        )
        for face in _choices(kiosk, seen)
    )
    headline = Headline(say("Die {number} shows", number=die + 1))
    # Faces for an earlier throw stay true whatever is thrown meanwhile.
    return Page(headline, scene, (*menu, go_back()), stays_open=scene.kept is not None)


def _choices(kiosk: KioskState, seen: tuple[str, ...]) -> tuple[str, ...]:
    example = seen[0] if seen else PIPS[0] if kiosk.dice_set == "pips" else DOT
    return rules.faces_like(kiosk.match.setup, example)
