"""Corrects a game in which a throw was lost, false or out of turn, and reassigns the later ones.

Throws carry no names. So once the list of them is right, each falls to whoever's turn it is.
"""

from contextlib import suppress
from dataclasses import dataclass

from pi_table.errors import PiTableError
from pi_table.events import Adjusted, PassedOver, PassReason, Rolled, ThrowsReplaced
from pi_table.game import rules
from pi_table.game.state import Adjustment, Roll, State
from pi_table.game.steps import AppliedAdjustment, ScoredRoll
from pi_table.table.match import ListEntry, Match, as_event

# These say only that a throw did not suit the turn that the ledger showed, which may be wrong.
_MAY_YET_FIT = (
    PassReason.TOO_FEW,
    PassReason.TOO_MANY,
    PassReason.OUT_OF_TURN,
    PassReason.NO_LONGER_FITS,
)

Throw = ScoredRoll | PassedOver


@dataclass(frozen=True)
class ThrowEdit:
    """With neither `roll` nor `thrower`, the throw at `place` does not count."""

    place: int  # in `Match.throws`
    roll: Roll | None = None
    is_new: bool = False  # the roll goes before the throw there, instead of standing for it
    thrower: int | None = None  # the seat that the throw there really came from


def throw_at(match: Match, place: int) -> Throw:
    throw = match.throws[place]
    assert not isinstance(throw, AppliedAdjustment)
    return throw


def state_at(match: Match, place: int) -> State:
    """The table as a person's throw at this place would find it."""
    return _after_computers(match.up_to(place)).state


def may_yet_fit(throw: PassedOver) -> bool:
    return throw.reason in _MAY_YET_FIT and (throw.sighting is None or throw.sighting.sure)


def no_longer_fits(entry: ListEntry) -> bool:
    return isinstance(entry, PassedOver) and entry.reason == PassReason.NO_LONGER_FITS


def reassign_throws(match: Match, edit: ThrowEdit) -> ThrowsReplaced:
    """No real throw is dropped: one that fits no turn stays in the list, passed over."""
    rebuilt, later = match.up_to(edit.place), match.throws[edit.place :]
    if edit.thrower is not None:
        rebuilt = rebuilt.after(Adjusted(Adjustment(turn=edit.thrower)))
    elif edit.roll is None:
        struck_out = _passed_over(throw_at(match, edit.place), PassReason.STRUCK_OUT)
        rebuilt, later = rebuilt.after(struck_out), later[1:]
    elif edit.is_new:
        rebuilt = _after_computers(rebuilt).after(Rolled(edit.roll))
    else:
        rolled = _rolled(throw_at(match, edit.place), edit.roll)
        rebuilt, later = _after_computers(rebuilt).after(rolled), later[1:]
    blocked = False  # once a roll does not fit, nobody knows whose the next one was
    for entry in later:
        if isinstance(entry, AppliedAdjustment):
            with suppress(PiTableError):
                rebuilt = rebuilt.after(as_event(entry))
                blocked &= entry.change.turn is None
        elif isinstance(entry, ScoredRoll) and entry.virtual:
            rebuilt = rebuilt if blocked else _assign_virtual(rebuilt, entry)
        elif not blocked and (fitting := _assign_real(rebuilt, entry)):
            rebuilt = fitting
        elif isinstance(entry, ScoredRoll) or no_longer_fits(entry):
            rebuilt, blocked = rebuilt.after(_passed_over(entry, PassReason.NO_LONGER_FITS)), True
        else:
            rebuilt = rebuilt.after(entry)
    return ThrowsReplaced(edit.place, tuple(map(as_event, rebuilt.throws[edit.place :])))


def first_unseen_roll(match: Match, edited: Match) -> int | None:
    """The place of the first virtual roll of `edited` whose dice nobody has been shown yet."""

    def virtual_rolls(game: Match) -> dict[tuple[int, int], ScoredRoll]:
        by_seat = ([r for r in game.rolls if r.seat == seat] for seat in game.state.ring)
        return {(r.seat, nth): r for own in by_seat for nth, r in enumerate(own) if r.virtual}

    shown = virtual_rolls(match)
    unseen = (
        edited.place_of(roll)
        for key, roll in virtual_rolls(edited).items()
        if key not in shown or len(shown[key].faces) < len(roll.faces)
    )
    return min(unseen, default=None)


def _assign_real(match: Match, throw: Throw) -> Match | None:
    if isinstance(throw, PassedOver) and not may_yet_fit(throw):
        return None
    match = _after_computers(match)
    picks = throw.roll.picks if isinstance(throw, ScoredRoll) else ()
    try:
        return match.after(_rolled(throw, _completed(match.state, Roll(throw.faces, picks))))
    except PiTableError:
        return None


def _assign_virtual(match: Match, throw: ScoredRoll) -> Match:
    """Virtual dice belong to their seat. Those that are left out come up again on its turn."""
    ready = match if match.is_computer(throw.seat) else _after_computers(match)
    if ready.state.over or ready.state.turn != throw.seat:
        return match
    roll = _completed(ready.state, Roll(ready.virtual_faces(), throw.roll.picks))
    return ready.after(Rolled(roll, virtual=True))


def _after_computers(match: Match) -> Match:
    in_ring = set(match.state.ring) - match.state.out
    has_people = not all(map(match.is_computer, in_ring))
    while has_people and not match.state.over and match.is_computer(match.state.turn):
        match = match.after(Rolled(_completed(match.state, Roll(match.virtual_faces())), True))
    return match


def _completed(state: State, roll: Roll) -> Roll:
    """Choices that still fit are kept, and the rest are made as a computer would."""
    return rules.with_defaults(state, rules.with_faces(state, roll, roll.faces))


def _rolled(throw: Throw, roll: Roll) -> Rolled:
    return Rolled(roll, False, throw.sighting, throw.picture)


def _passed_over(throw: Throw, reason: PassReason) -> PassedOver:
    return PassedOver(reason, throw.faces, throw.sighting, throw.picture)
