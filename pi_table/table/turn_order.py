"""Notices that a player was skipped, by the sides of the tray from which the dice have come.

Nothing is set up. The seats are taken to stand in a ring, roughly evenly, and every way in which
that ring could lie in the picture is weighed. So are tables at which sides tell nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from pi_table.events import PassedOver
from pi_table.game import rules
from pi_table.game.steps import ScoredRoll
from pi_table.table.corrections import ThrowEdit, may_yet_fit, no_longer_fits, reassign_throws
from pi_table.table.match import ListEntry, Match

LOOK_BACK = 6  # throws, before any of which a turn may have been missed
REMEMBERED = 48  # throws
# Natural logarithms of odds.
WORTH_ASKING = 6.5  # Lowering it asks sooner, and more often for nothing.
WRONG_COUNT = 2.5  # against a player throwing the wrong number of dice

# Concentrations of von Mises distributions: about 1 / variance, in radians.
_THROW_CONCENTRATIONS = (0.0, 2.0, 5.0, 11.0)  # of throws about their seat's side
_SEAT_CONCENTRATIONS = (4.0, 50.0)  # of seats about their places in an even ring
_WINDINGS = (1, -1, 0)  # the picture may be mirrored, or all may throw from one side
_ROTATIONS = np.linspace(0, 2 * np.pi, 24, endpoint=False)

Side = tuple[int, int]  # a place in the ring, and the degrees from which its dice came


@dataclass(frozen=True)
class MissedTurn:
    seat: int  # that was skipped
    edit: ThrowEdit  # which puts it right


def missed_turn(
    match: Match, before: Match | None, waiting: PassedOver | None
) -> MissedTurn | None:
    """`before` is the game before, and `waiting` a throw that does not fit the present turn.

    Such a throw leads to a question anyway, so then a missed turn only has to be the likeliest.
    """
    with_waiting = replace(match, throws=(*match.throws, waiting)) if waiting else match
    if not (places := _recent_places(with_waiting)):
        return None
    earlier = list(_sides(before)) if before and _guests(before) == _guests(match) else []

    def support(game: Match) -> float:
        sides = [*earlier, *_sides(game)][-REMEMBERED:]
        return log_likelihood(sides, len(game.state.ring)) + WRONG_COUNT * len(game.rolls)

    best, to_beat = None, support(with_waiting) + (WRONG_COUNT if waiting else WORTH_ASKING)
    for place in places if waiting else places[1:]:  # one odd throw proves nothing
        state = match.up_to(place).state
        if (thrower := rules.next_up(state)) is None or match.is_computer(thrower):
            continue
        edit = ThrowEdit(place, thrower=thrower)
        edited = with_waiting.after(reassign_throws(with_waiting, edit))
        fits = not any(map(no_longer_fits, edited.throws[place:]))
        counts_waiting = not waiting or isinstance(edited.throws[-1], ScoredRoll)
        if fits and counts_waiting and (score := support(edited)) > to_beat + 1e-6:
            best, to_beat = MissedTurn(state.turn, edit), score
    return best if best and best.edit.place < len(match.throws) else None


def log_likelihood(sides: Sequence[Side], seats: int) -> float:
    """Against directions that are all random. Each seat's own side is integrated out."""
    places, degrees = np.array(sides).T
    sums = np.zeros(seats, complex)
    np.add.at(sums, places, np.exp(1j * np.radians(degrees)))
    even = np.multiply.outer(_WINDINGS, np.arange(seats) * 2 * np.pi / seats)
    expected = np.exp(1j * (even + _ROTATIONS[:, None, None]))
    throw, seat = np.array([*product(_THROW_CONCENTRATIONS, _SEAT_CONCENTRATIONS)]).T
    posterior = abs(np.multiply.outer(sums, throw) + np.multiply.outer(expected, seat))
    models = (_log_i0(posterior) - _log_i0(seat)).sum(axis=-2) - len(sides) * _log_i0(throw)
    best = models.max()
    return float(best + np.log(np.exp(models - best).mean()))


def _log_i0(x: NDArray[np.float64]) -> NDArray[np.float64]:
    """Of the Bessel function, by an approximation that is far quicker than NumPy's `i0`."""
    square = x * x
    ratio = (1 + 0.24273 * square) / (1 + 0.43023 * square) / np.sqrt(np.sqrt(1 + square / 4))
    return np.asarray(x + np.log((1 + np.exp(-2 * x)) / 2 * ratio))


def _recent_places(match: Match) -> list[int]:
    """Of the latest throws, the last first, back to any roll or correction that no camera saw."""
    places: list[int] = []
    for place, entry in reversed(list(enumerate(match.throws))):
        if _direction(entry) is not None:
            places.append(place)
        elif not isinstance(entry, PassedOver) and not _was_seen(entry):
            break
    return places[:LOOK_BACK]


def _was_seen(entry: ListEntry) -> bool:
    return isinstance(entry, ScoredRoll) and entry.sighting is not None


def _sides(match: Match) -> Iterator[Side]:
    """A throw that was passed over counts for the player whose turn it was."""
    state = rules.start(match.setup)
    for entry in match.throws:
        if (direction := _direction(entry)) is not None:
            yield state.ring.index(state.turn), direction
        state = state if isinstance(entry, PassedOver) else entry.after


def _direction(entry: ListEntry) -> int | None:
    is_throw = isinstance(entry, PassedOver) and may_yet_fit(entry)
    seen = entry.sighting if isinstance(entry, ScoredRoll | PassedOver) else None
    return seen.direction if seen and (is_throw or isinstance(entry, ScoredRoll)) else None


def _guests(match: Match) -> list[str]:
    return [match.setup.players[seat].guest for seat in match.state.ring]
