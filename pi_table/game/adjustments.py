"""Makes a game's state match the real table."""

from dataclasses import replace

from pi_table.errors import PiTableError
from pi_table.game import rules
from pi_table.game.base import DOTS_TO_WIN
from pi_table.game.state import TO_THE_LEFT, TO_THE_RIGHT, Adjustment, State

MOST_CHIPS = 10_000  # at one table


def adjust(state: State, change: Adjustment) -> State:
    """Raises PiTableError for a table that could not be played on."""
    seats = range(len(state.chips))
    for seat in change.turn, change.winner, change.leaver:
        if seat is not None and seat not in seats:
            raise PiTableError(f"There is no seat {seat + 1}.")
    if change.order is not None and sorted(change.order) != list(seats):
        raise PiTableError("Every player needs one place at the table.")
    if change.direction not in (None, TO_THE_LEFT, TO_THE_RIGHT):
        raise PiTableError("The turn passes either to the left or to the right.")
    state = replace(
        state, order=change.order or state.order, direction=change.direction or state.direction
    )
    if change.chips is not None or change.pot is not None:
        state = _with_chips(state, change)
    if change.leaver is not None:
        state = _without(state, change.leaver)
    if change.turn is not None:
        state = _with_turn(state, change.turn)
    if change.winner is not None:
        _require_present(state, change.winner)
        state = replace(state, over=True, winner=change.winner)
    return state


def total(state: State) -> int:
    return sum(state.chips) + state.pot


def _with_chips(state: State, change: Adjustment) -> State:
    chips = state.chips if change.chips is None else change.chips
    if len(chips) != len(state.chips):
        raise PiTableError(f"There are {len(state.chips)} players, but {len(chips)} counts.")
    new = replace(state, chips=chips, pot=state.pot if change.pot is None else change.pot)
    if total(new) != total(state) and not change.changes_total:
        raise PiTableError(f"That makes {total(new)} chips, but the table has {total(state)}.")
    if min(*chips, new.pot) < 0 or total(new) > MOST_CHIPS:
        raise PiTableError(f"A table has from 0 to {MOST_CHIPS:,} chips.")
    for seat in new.holders:
        _require_present(state, seat)
    return _carried_on(new)


def _without(state: State, leaver: int) -> State:
    if state.over:
        raise PiTableError("The game is already over.")
    chips = tuple(0 if seat == leaver else held for seat, held in enumerate(state.chips))
    pot, out, gone = state.pot + state.chips[leaver], state.out | {leaver}, state.gone | {leaver}
    state = _carried_on(replace(state, chips=chips, pot=pot, out=out, gone=gone))
    is_alone = len(state.out) == len(chips) - 1 and state.holders  # with nobody to pass to
    return replace(state, over=True, winner=state.holders[0]) if is_alone else state


def _with_turn(state: State, seat: int) -> State:
    if not state.chips[seat]:
        raise PiTableError(f"{state.setup.names[seat]} has no chips, and so no turn.")
    if state.over:
        raise PiTableError("The game is already over, so it is nobody's turn.")
    return replace(state, turn=seat)


def _carried_on(state: State) -> State:
    """Works out, from new chip counts, who is out, whose turn it is and whether anyone has won."""
    holders, needs_dots = state.holders, state.setup.options.get(DOTS_TO_WIN.key)
    if not (holders or needs_dots):
        raise PiTableError("Somebody must hold a chip.")
    may_be_out = state.ring if rules.game_of(state.setup).empty_is_out else state.out
    out = frozenset(may_be_out).difference(holders)
    if len(holders) < (1 if needs_dots else 2):
        return replace(state, out=out, over=True, winner=next(iter(holders), None))
    keeps_turn = state.chips[state.turn] and not state.over
    following = None if keeps_turn else state.holder_after(state.turn)
    turn = state.turn if following is None else following
    return replace(state, out=out, turn=turn, over=False, winner=None)


def _require_present(state: State, seat: int) -> None:
    if seat in state.gone:
        raise PiTableError(f"{state.setup.names[seat]} has gone home.")
