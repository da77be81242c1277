"""Entering faces, and changing which throws count, with a preview."""

from dataclasses import replace

from pi_table.game import rules
from pi_table.game.dice import DOT, PIPS
from pi_table.game.state import Roll, State
from pi_table.game.steps import AppliedAdjustment, ScoredRoll
from pi_table.i18n import _, ngettext
from pi_table.i18n.games import answer_label, bet, face_name, prompt
from pi_table.table.corrections import (
    ThrowEdit,
    first_unseen_roll,
    no_longer_fits,
    reassign_throws,
    state_at,
    throw_at,
)
from pi_table.table.match import Match
from pi_table.ui.page import (
    ALL,
    LONG_TIMEOUT,
    Action,
    Page,
    PageLifetime,
    Route,
    ThrowHandling,
    decline,
    go_back,
    route,
)
from pi_table.ui.scenes import CameraScene, Column, Headline, ListScene, Row
from pi_table.ui.state import KioskState

UNKNOWN = "?"


def first_guess(kiosk: KioskState, state: State, seen: tuple[str, ...]) -> tuple[str, ...]:
    """What was read, as far as it fits this turn. It never picks among too many dice."""
    wanted, choices = rules.dice_wanted(state), face_choices(kiosk, seen)
    kept = [face if face in choices else UNKNOWN for face in seen if len(seen) <= wanted]
    return (*kept, *[UNKNOWN] * (wanted - len(kept)))


def dice_rows(
    scene: CameraScene,
    choices: tuple[str, ...],
    again: Route,
    throws: ThrowHandling = ThrowHandling.SCORED,
) -> tuple[Action, ...]:
    """A row for each of the scene's faces. A change reopens `again`, with the new `faces`."""
    return tuple(
        Action(
            _("Die {number}", number=die + 1),
            to=route(
                _choose_face,
                scene=replace(scene, lit=die),
                choices=choices,
                again=again,
                throws=throws,
            ),
            faces=(face,),
            scene=replace(scene, lit=die),
        )
        for die, face in enumerate(scene.faces)
    )


def with_face(faces: tuple[str, ...], die: int, face: str) -> tuple[str, ...]:
    return (*faces[:die], face, *faces[die + 1 :])


def _choose_face(
    kiosk: KioskState,
    scene: CameraScene,
    choices: tuple[str, ...],
    again: Route,
    throws: ThrowHandling,
) -> Page:
    die = scene.lit or 0
    menu = (
        Action(
            face_name(face),
            to=route(again.screen, **again.arguments, faces=with_face(scene.faces, die, face)),
            close=2,
            faces=(face,),
        )
        for face in choices
    )
    headline = Headline(_("Die {number} shows", number=die + 1))
    # Faces for an earlier throw stay true whatever is thrown meanwhile.
    lifetime = PageLifetime.TURN if scene.kept is None else PageLifetime.GAME
    return Page(headline, scene, (*menu, go_back()), throws=throws, lifetime=lifetime)


def face_choices(kiosk: KioskState, seen: tuple[str, ...]) -> tuple[str, ...]:
    example = seen[0] if seen else PIPS[0] if kiosk.dice_set == "pips" else DOT
    return rules.faces_like(kiosk.match.setup, example)


_ROWS = 8  # to a column of the preview


def put_back(kiosk: KioskState, place: int) -> Action:
    """Faces that were in doubt, or that do not suit the turn, are settled first."""
    throw, state = throw_at(kiosk.match, place), state_at(kiosk.match, place)
    is_sure = throw.sighting is None or throw.sighting.sure
    label = _("Count it") if throw.faces else _("Enter a missed roll")
    if throw.faces and is_sure and first_guess(kiosk, state, throw.faces) == throw.faces:
        return Action(label, to=route(review, edit=ThrowEdit(place, Roll(throw.faces))))
    return Action(label, to=route(enter_roll, place=place, is_new=False))


def enter_roll(
    kiosk: KioskState, place: int, is_new: bool, faces: tuple[str, ...] | None = None
) -> Page:
    throw, state = throw_at(kiosk.match, place), state_at(kiosk.match, place)
    seen = () if is_new else throw.faces
    faces = faces or first_guess(kiosk, state, seen)
    scene = CameraScene(kept="" if is_new else throw.picture or "", faces=faces)
    menu = dice_rows(
        scene, face_choices(kiosk, seen), route(enter_roll, place=place, is_new=is_new)
    )
    if UNKNOWN not in faces:
        edit = ThrowEdit(place, Roll(faces), is_new)
        menu += (Action(_("That is right"), to=route(review, edit=edit)),)
    headline = Headline(_("What did {name} throw?", name=state.setup.names[state.turn]))
    cursor = faces.index(UNKNOWN) if UNKNOWN in faces else len(faces)
    return Page(headline, scene, (*menu, go_back()), cursor, timeout=LONG_TIMEOUT)


def review(kiosk: KioskState, edit: ThrowEdit) -> Page:
    """Asks for any choice that the roll leaves open, and then shows what would follow."""
    state = state_at(kiosk.match, edit.place)
    if not ((roll := edit.roll) and (asked := rules.choice(state, roll))):
        return _preview(kiosk.match, edit)
    answers = (
        Action(
            answer_label(state, answer),
            to=route(review, edit=replace(edit, roll=roll.with_pick(answer.pick))),
        )
        for answer in asked.answers
    )
    headline = Headline(prompt(asked), _("For {name}.", name=state.setup.names[state.turn]))
    return Page(headline, CameraScene(kept="", faces=roll.faces), (go_back(), *answers))


def _preview(match: Match, edit: ThrowEdit) -> Page:
    """It stops short of any virtual roll that is still to come."""
    replaced = reassign_throws(match, edit)
    edited, setup = match.after(replaced), match.setup
    unseen = first_unseen_roll(match, edited)
    rolls = [
        Row(each.player, bet(each.roll), colour=setup.colours[each.seat], faces=each.faces)
        if isinstance(each, ScoredRoll)
        else Row(_("Not counted"), faces=each.faces)
        for each in edited.throws[edit.place : unseen]
        if not isinstance(each, AppliedAdjustment)
        and (isinstance(each, ScoredRoll) or no_longer_fits(each))
    ]
    columns = [Column(_("From there on"), _shortened(rolls), _("No rolls"))]
    if unseen is None:
        chips = [
            Row(setup.names[seat], str(new), f"{new - old:+}", setup.colours[seat])
            for seat, (old, new) in enumerate(
                zip(match.state.chips, edited.state.chips, strict=True)
            )
            if new != old
        ]
        columns.append(Column(_("Then they hold"), _shortened(chips), _("No change")))
    detail = _outcome(edited, edit) if unseen is None else _("Then a roll on screen follows.")
    menu = (decline(), Action(_("Yes, correct it"), (replaced,), close=ALL))
    return Page(
        Headline(_("Correct it?"), detail), ListScene(tuple(columns)), menu, timeout=LONG_TIMEOUT
    )


def _shortened(rows: list[Row]) -> tuple[Row, ...]:
    if len(rows) <= _ROWS:
        return tuple(rows)
    more = ngettext("{count} more", "{count} more", len(rows) - _ROWS + 1)
    return (*rows[: _ROWS - 1], Row(more))


def _outcome(edited: Match, edit: ThrowEdit) -> str:
    names, state = edited.setup.names, edited.state
    if state.winner is not None:
        return _("Then the game is over, and the winner is {name}.", name=names[state.winner])
    if state.over:
        return _("Then the game is over, and nobody wins.")
    if left := sum(map(no_longer_fits, edited.throws[edit.place :])):
        return ngettext(
            "{count} throw no longer fits, and stays in the list. Next to roll: {name}.",
            "{count} throws no longer fit, and stay in the list. Next to roll: {name}.",
            left,
            name=names[state.turn],
        )
    return _("Next to roll: {name}.", name=names[state.turn])
