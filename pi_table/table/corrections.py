"""Corrects a game in which a throw was lost or a false one scored, and reassigns the later ones.

Throws carry no names. So once the list of them is right, each falls to whoever's turn it is.
"""

from dataclasses import dataclass, replace

from pi_table.errors import PiTableError
from pi_table.events import PassedOver, PassReason, Rolled, ThrowsReplaced
from pi_table.game import rules
from pi_table.game.state import Roll, State
from pi_table.table.match import Match, ScoredRoll

# These say only that a throw did not suit the turn that the ledger showed, which may be wrong.
_MAY_YET_FIT = (
    PassReason.TOO_FEW,
    PassReason.TOO_MANY,
    PassReason.OUT_OF_TURN,
    PassReason.NO_LONGER_FITS,
)


@dataclass(frozen=True)
class ThrowEdit:
    place: int  # in `Match.throws`
    roll: Roll | None  # with None, the throw there is struck out
    is_new: bool = False  # the roll goes before the throw there, instead of standing for it


def state_at(match: Match, place: int) -> State:
    """The table as a person's throw at this place would find it."""
    return _after_computers(replace(match, throws=match.throws[:place])).state


def may_yet_fit(throw: PassedOver) -> bool:
    return throw.reason in _MAY_YET_FIT and (throw.sighting is None or throw.sighting.sure)


def reassign_throws(match: Match, edit: ThrowEdit) -> ThrowsReplaced:
    """No real throw is dropped: one that fits no turn stays in the list, passed over."""
    rebuilt, later = replace(match, throws=match.throws[: edit.place]), match.throws[edit.place :]
    if edit.roll is None:
        rebuilt = rebuilt.after(_passed_over(later[0], PassReason.STRUCK_OUT))
    else:
        seen = Rolled(edit.roll) if edit.is_new else _rolled(later[0], edit.roll)
        rebuilt = _after_computers(rebuilt).after(seen)
    blocked = False  # once a roll does not fit, nobody knows whose the next one was
    for throw in later if edit.is_new else later[1:]:
        was_a_roll = isinstance(throw, ScoredRoll) or throw.reason == PassReason.NO_LONGER_FITS
        if isinstance(throw, ScoredRoll) and throw.virtual:
            rebuilt = rebuilt if blocked else _assign_virtual(rebuilt, throw)
        elif not blocked and (fitting := _assign_real(rebuilt, throw)):
            rebuilt = fitting
        else:
            blocked |= was_a_roll
            rebuilt = rebuilt.after(
                _passed_over(throw, PassReason.NO_LONGER_FITS) if was_a_roll else _as_entry(throw)
            )
    return ThrowsReplaced(edit.place, tuple(map(_as_entry, rebuilt.throws[edit.place :])))


def _assign_real(match: Match, throw: ScoredRoll | PassedOver) -> Match | None:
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
    has_people = not all(map(match.is_computer, range(len(match.setup.players))))
    while has_people and not match.state.over and match.is_computer(match.state.turn):
        match = match.after(Rolled(_completed(match.state, Roll(match.virtual_faces())), True))
    return match


def _completed(state: State, roll: Roll) -> Roll:
    """Choices that still fit are kept, and the rest are made as a computer would."""
    return rules.with_defaults(state, rules.with_faces(state, roll, roll.faces))


def _rolled(throw: ScoredRoll | PassedOver, roll: Roll) -> Rolled:
    return Rolled(roll, False, throw.sighting, throw.picture)


def _passed_over(throw: ScoredRoll | PassedOver, reason: PassReason) -> PassedOver:
    return PassedOver(reason, throw.faces, throw.sighting, throw.picture)


def _as_entry(throw: ScoredRoll | PassedOver) -> Rolled | PassedOver:
    if isinstance(throw, PassedOver):
        return throw
    return Rolled(throw.roll, throw.virtual, throw.sighting, throw.picture)
