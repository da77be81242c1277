"""Looks back through the footage, to learn how dice came to lie where they do."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from itertools import dropwhile

from vision.frames import Image
from vision.reading.geometry import Outline
from vision.watching.footage import Footage, Shot
from vision.watching.glimpse import PIXELS, WIDTHS, glimpse
from vision.watching.toss import hidden, was_tossed

SAME_FACE = 0.88  # correlation of a face that has not moved; raising it troubles dim, noisy dice
SAME_DIE = 0.7  # a looser likeness, which allows for noise and for others that land beside it
GLIMPSED = 0.35  # seconds before its landing; more cost time
TOGETHER = 0.45  # seconds between the landings of one throw; raising it takes in spares put back
# Thrown dice skid too, so the chance of a slide counts only in part against that of a tumble.
AGAINST_TUMBLE = 0.4  # lowering it scores dice that were pushed
ROCKING = 0.14  # chance of a tumble that is enough in plain view; lowering it scores dice put down
UNDER_WAY = 0.75  # chance of either, from which a die that is neither held nor flat is tumbling
OUT_OF_SIGHT = 0.8  # chance of neither, from which a die that is not in its place is hidden
HELD = 0.6  # share of its surroundings that is hidden; raising it scores dice that are dragged
REACH = 1.0  # widths within which a hand may be pushing it; raising it misses throws

_PATCH, _PLAY = 20, 2  # pixels across a face, and by which the camera may tremble
_WHOLE = 1.6  # face widths across a die with its edges


class Arrival(Enum):
    TUMBLED = auto()  # or landed together with a die that did
    TOSSED = auto()  # it came, still moving, from under a hand that never stopped
    SLID = auto()
    UNCOVERED = auto()  # by a hand or a cup, or after a gap in the footage
    LONG_AGO = auto()  # it has lain there for as long as the footage shows


def arrivals(dice: Sequence[Outline], footage: Footage, rest: float) -> list[Arrival] | None:
    """One for each die, or None if any has lain still for less than `rest` seconds."""
    landings = [_landing(die, footage) for die in dice]
    if any(footage.now.at - shot.at < rest for shot in landings):
        return None
    seen = [
        (_way_in(die, shot, footage), shot.at) for die, shot in zip(dice, landings, strict=True)
    ]
    tumbles = [at for how, at in seen if how is Arrival.TUMBLED]
    return [
        Arrival.TUMBLED
        if how is not Arrival.LONG_AGO and any(abs(at - other) < TOGETHER for other in tumbles)
        else how
        for how, at in seen
    ]


def lies_in_both(outline: Outline, one: Shot, other: Shot) -> bool:
    return _shows(one, outline, other.pyramid.grey(outline, 1, _PATCH))


def _landing(outline: Outline, footage: Footage) -> Shot:
    face = footage.now.pyramid.grey(outline, 1, _PATCH)
    shots: Iterable[Shot] = footage.shots
    whole = footage.now.pyramid.grey(outline, _WHOLE, _PATCH)
    if footage.shots[0].pyramid.search(whole, outline, _WHOLE, _PLAY)[0] < SAME_DIE:
        # What looked like its face at first was the cloth's pattern.
        shots = [*dropwhile(lambda shot: _shows(shot, outline, face), shots)] or shots
    return next((shot for shot in shots if _shows(shot, outline, face)), footage.now)


def _way_in(outline: Outline, landing: Shot, footage: Footage) -> Arrival:
    if landing is footage.shots[0]:
        return Arrival.LONG_AGO
    how = Arrival.UNCOVERED
    for shot in reversed(footage.shots):
        # An old die that merely lay nearby must not pass for this one in flight.
        if 0 <= landing.at - shot.at <= GLIMPSED and shot.round_die(shot.moving, outline, 1).any():
            seen = _seen_in(shot, outline, footage.now)
            if seen is Arrival.TUMBLED:
                return seen
            if seen is Arrival.UNCOVERED:
                break  # whatever it did before that, a hand may have had it since
            how = seen or how
    return Arrival.TOSSED if was_tossed(outline, landing, footage) else how


def _seen_in(shot: Shot, outline: Outline, now: Shot) -> Arrival | None:
    face = now.pyramid.grey(outline, 1, _PATCH)
    fit, centre = shot.pyramid.search(face, outline, 1, _PLAY)
    # A die that is nearly in place may still rock. A trembling table must not pass for that.
    in_place = fit > SAME_FACE
    place = Outline.square(centre if in_place else outline.centre, outline.size)
    nothing, sliding, tumbling = glimpse(
        shot.pyramid.cut(place, WIDTHS, PIXELS),
        now.pyramid.cut(Outline.square(outline.centre, outline.size), WIDTHS, PIXELS),
    ).tolist()
    if tumbling > (ROCKING if in_place else nothing) + AGAINST_TUMBLE * sliding:
        return Arrival.TUMBLED
    if sliding + tumbling < UNDER_WAY:
        return Arrival.UNCOVERED if nothing > OUT_OF_SIGHT and fit < SAME_DIE else None
    # A hand of nearly the table's colour can be missing from the mask.
    held = shot.round_die(shot.hands, outline, REACH).any() or hidden(outline, shot, now) > HELD
    lies_flat = shot.pyramid.search(face, outline, 1, _PATCH)[0] > SAME_FACE
    return Arrival.SLID if held or lies_flat else Arrival.TUMBLED


def _shows(shot: Shot, outline: Outline, face: Image) -> bool:
    return shot.pyramid.search(face, outline, 1, _PLAY)[0] > SAME_FACE
