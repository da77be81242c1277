"""Putting a throw back, entering a missed roll, or striking one out, with a preview."""

from dataclasses import replace

from pi_table.flow.page import ALL, PATIENT, Action, Page, decline, go_back, route
from pi_table.flow.scenes import Column, Headline, Picture, Row, Sheet
from pi_table.flow.screens.faces import UNKNOWN, dice_rows, first_guess
from pi_table.flow.state import KioskState
from pi_table.game import rules
from pi_table.game.state import Roll
from pi_table.storage.entries import PassedOver, Reason
from pi_table.table.match import Match
from pi_table.table.mending import Mend, redeal, state_at
from pi_table.wording import say, say_count
from pi_table.wording.games import answer_label, bet, prompt

_ROWS = 8  # to a column of the preview


def put_back(kiosk: KioskState, place: int) -> Action:
    """Faces that were in doubt, or that do not suit the turn, are settled first."""
    throw, state = kiosk.match.throws[place], state_at(kiosk.match, place)
    is_sure = throw.sighting is None or throw.sighting.sure
    label = say("Put it back") if throw.faces else say("Enter a missed roll")
    if throw.faces and is_sure and first_guess(kiosk, state, throw.faces) == throw.faces:
        return Action(label, to=route(review, mend=Mend(place, Roll(throw.faces))))
    return Action(label, to=route(enter_roll, place=place, is_new=False))


def enter_roll(
    kiosk: KioskState, place: int, is_new: bool, faces: tuple[str, ...] | None = None
) -> Page:
    throw, state = kiosk.match.throws[place], state_at(kiosk.match, place)
    seen = () if is_new else throw.faces
    faces = faces or first_guess(kiosk, state, seen)
    scene = Picture(kept="" if is_new else throw.picture or "", faces=faces)
    menu = dice_rows(scene, seen, route(enter_roll, place=place, is_new=is_new))
    if UNKNOWN not in faces:
        mend = Mend(place, Roll(faces), is_new)
        menu += (Action(say("That is right"), to=route(review, mend=mend)),)
    headline = Headline(say("What did {name} throw?", name=state.setup.names[state.turn]))
    cursor = faces.index(UNKNOWN) if UNKNOWN in faces else len(faces)
    return Page(headline, scene, (*menu, go_back()), cursor, timeout=PATIENT, stays_open=True)


def review(kiosk: KioskState, mend: Mend) -> Page:
    """Asks for any choice that the roll leaves open, and then shows what would follow."""
    state = state_at(kiosk.match, mend.place)
    if not ((roll := mend.roll) and (asked := rules.choice(state, roll))):
        return _preview(kiosk.match, mend)
    answers = (
        Action(
            answer_label(state, answer),
            to=route(review, mend=replace(mend, roll=roll.with_pick(answer.pick))),
        )
        for answer in asked.answers
    )
    headline = Headline(prompt(asked), say("For {name}.", name=state.setup.names[state.turn]))
    return Page(
        headline, Picture(kept="", faces=roll.faces), (go_back(), *answers), stays_open=True
    )


def _preview(match: Match, mend: Mend) -> Page:
    redealt = redeal(match, mend)
    mended = match.after(redealt)
    names, state = match.setup.names, mended.state
    colour = match.setup.colours
    rolls = [
        Row(say("Not scored"), faces=each.faces)
        if isinstance(each, PassedOver)
        else Row(each.player, bet(each.roll), colour=colour[each.seat], faces=each.faces)
        for each in mended.throws[mend.place :]
        if not isinstance(each, PassedOver) or each.reason == Reason.NO_LONGER_FITS
    ]
    chips = [
        Row(names[seat], str(new), f"{new - old:+}", colour[seat])
        for seat, (old, new) in enumerate(zip(match.state.chips, state.chips, strict=True))
        if new != old
    ]
    columns = (
        Column(say("From there on"), _shortened(rolls), say("No rolls")),
        Column(say("Then they hold"), _shortened(chips), say("No change")),
    )
    menu = (decline(), Action(say("Yes, deal again"), (redealt,), close=ALL))
    headline = Headline(say("Deal the throws again?"), _outcome(mended, mend))
    return Page(headline, Sheet(columns), menu, timeout=PATIENT, stays_open=True)


def _shortened(rows: list[Row]) -> tuple[Row, ...]:
    if len(rows) <= _ROWS:
        return tuple(rows)
    more = say_count("{count} more", "{count} more", len(rows) - _ROWS + 1)
    return (*rows[: _ROWS - 1], Row(more))


def _outcome(mended: Match, mend: Mend) -> str:
    names, state = mended.setup.names, mended.state
    if state.winner is not None:
        return say("Then the game is over, and the winner is {name}.", name=names[state.winner])
    if state.over:
        return say("Then the game is over, and nobody wins.")
    later = (each for each in mended.throws[mend.place :] if isinstance(each, PassedOver))
    if left := sum(each.reason == Reason.NO_LONGER_FITS for each in later):
        return say_count(
            "{count} throw no longer fits, and stays in the list. Next to roll: {name}.",
            "{count} throws no longer fit, and stay in the list. Next to roll: {name}.",
            left,
            name=names[state.turn],
        )
    return say("Next to roll: {name}.", name=names[state.turn])
