"""Questions about whose throw it was. Play goes on if nobody answers them."""

from dataclasses import replace

from pi_table.camera.messages import ThrowSeen
from pi_table.events import Adjusted, PassedOver, PassReason, ThrowsReplaced
from pi_table.game import rules
from pi_table.game.state import Adjustment
from pi_table.game.steps import ScoredRoll
from pi_table.i18n import _, ngettext
from pi_table.table.corrections import ThrowEdit, no_longer_fits, reassign_throws
from pi_table.ui.commands import AcceptThrows
from pi_table.ui.page import ALL, Action, Page, PageLifetime, TurnQuery, route
from pi_table.ui.scenes import Headline
from pi_table.ui.screens import corrections, turn
from pi_table.ui.state import KioskState
from pi_table.ui.table_scene import table_scene_of

READING_SECONDS = 0.5  # a press this soon after a question cannot be an answer to it
_UNFINISHED = (PassReason.TOO_FEW, PassReason.TOO_MANY, PassReason.COCKED, PassReason.UNCLEAR)


def missed_turn(kiosk: KioskState) -> Page | None:
    """The sides from which the dice came fit another order of players better."""
    missed = kiosk.table.missed_turn
    if missed is None or missed.edit.thrower is None or _is_agreed(kiosk, missed.edit.place):
        return None
    names, waiting = kiosk.match.setup.names, kiosk.table.throw_in_question
    skipped, thrower = names[missed.seat], names[missed.edit.thrower]
    yes = _with_waiting_throw(kiosk, reassign_throws(kiosk.match, missed.edit))
    return _question(
        kiosk,
        _("Did {name} miss a turn?", name=skipped),
        _("The dice seemed to come from {name} instead.", name=thrower),
        replace(yes, label=_("Yes, put it right")),
        Action(_("No"), (AcceptThrows(),), close=ALL),
        TurnQuery(skipped, thrower, waiting is not None),
    )


def neighbours_throw(kiosk: KioskState, seen: ThrowSeen, no: Action) -> Page | None:
    """The number of dice is wrong for this player, but right for the next or the one before."""
    match, state = kiosk.match, kiosk.match.state
    neighbours = (state.holder_after(state.turn, way * state.direction) for way in (1, -1))
    for seat in (each for each in neighbours if each is not None and not match.is_computer(each)):
        if rules.dice_wanted(replace(state, turn=seat)) == len(seen.faces):
            expected, name = match.setup.names[state.turn], match.setup.names[seat]
            yes = _with_waiting_throw(kiosk, Adjusted(Adjustment(turn=seat)))
            detail = ngettext(
                "I expected {count} die, from {name}.",
                "I expected {count} dice, from {name}.",
                rules.dice_wanted(state),
                name=expected,
            )
            title, query = _("Was that {name}’s throw?", name=name), TurnQuery(expected, name, True)
            return _question(
                kiosk, title, detail, replace(yes, label=_("Yes, count it")), no, query
            )
    return None


def with_doubt_about_last_roll(kiosk: KioskState, page: Page) -> Page:
    """Says for whom the last throw counted, where that was a guess. One tap changes it."""
    match = kiosk.match
    last, place = match.throws[-1] if match.throws else None, len(match.throws) - 1
    if not (isinstance(last, ScoredRoll) and last.sighting) or _is_agreed(kiosk, place):
        return page
    if kiosk.starter_assumed_in == match.number and len(match.rolls) == 1:
        detail, tap = (
            _("A new game. That throw was {name}’s.", name=last.player),
            _next_starter(kiosk),
        )
    elif (unfinished := _unfinished_before(kiosk, last)) is not None:
        detail = _("I took that as {name} throwing again.", name=last.player)
        to = route(corrections.enter_roll, place=unfinished, is_new=False)
        tap = Action(_("No, it was the next player"), to=to, guard=READING_SECONDS)
    else:
        return page
    headline = replace(page.headline, detail=detail, is_urgent=True)
    if not (tap and kiosk.uses_real_dice and turn.awaits_a_person(kiosk)):
        return replace(page, headline=headline)
    return replace(page, headline=headline, tap=tap, phone_buttons=(tap, *page.phone_buttons))


def _next_starter(kiosk: KioskState) -> Action | None:
    match, roll = kiosk.match, kiosk.match.rolls[0]
    people = (s for s in roll.before.seats_after(roll.seat)[:-1] if not match.is_computer(s))
    if (seat := next((each for each in people if roll.before.chips[each]), None)) is None:
        return None
    edit = reassign_throws(match, ThrowEdit(match.place_of(roll), thrower=seat))
    if any(map(no_longer_fits, match.after(edit).throws)):
        return None
    label = _("No, it was {name}’s", name=match.setup.names[seat])
    return Action(label, (edit,), close=ALL, guard=0)


def _unfinished_before(kiosk: KioskState, last: ScoredRoll) -> int | None:
    """The place of a throw in this turn that was asked about, and picked up with no answer."""
    for place in reversed(range(kiosk.match.place_of(last))):
        entry = kiosk.match.throws[place]
        if not isinstance(entry, PassedOver):
            break
        if entry.reason in _UNFINISHED:
            return place
    return None


def _is_agreed(kiosk: KioskState, place: int) -> bool:
    game, throws = kiosk.doubts_answered
    return game == kiosk.match.number and place < throws


def _with_waiting_throw(kiosk: KioskState, change: Adjusted | ThrowsReplaced) -> Action:
    """Makes the change, and counts any throw that waits for it, unless a face is in doubt."""
    after, seen = replace(kiosk, table=kiosk.table.after(change)), kiosk.table.throw_in_question
    if not (seen and seen.throw.sure and turn.is_legal(after, seen.faces)):
        return Action("", (change,), close=ALL)
    return Action("", (change, *turn.accept_faces(after, seen.faces, seen).commands), close=ALL)


def _question(
    kiosk: KioskState, title: str, detail: str, yes: Action, no: Action, query: TurnQuery
) -> Page:
    return Page(
        Headline(title, detail, is_question=True),
        table_scene_of(kiosk),
        tap=replace(yes, guard=READING_SECONDS),
        hold=no,
        timeout=None,
        lifetime=PageLifetime.TURN,
        turn_query=query,
    )
