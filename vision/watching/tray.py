"""Follows each die from one rest to the next, to tell thrown dice from those left lying."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product

from vision.results import Die

SAME_PLACE = 0.2  # face widths within which a die has not moved, whatever it now seems to show
NUDGE = 2.0  # face widths that a die may be pushed; raising it misses more throws under a hand
MAX_HIDDEN = 12  # dice remembered while out of sight


@dataclass(eq=False)
class Track:
    die: Die
    landed: float  # when it was first seen at rest
    waiting: bool  # thrown, and neither scored nor set aside
    seen: bool = True
    nudged: bool = False  # since the last look


class Tray:
    def __init__(self) -> None:
        self._tracks: list[Track] = []
        self._picked_up_at = -math.inf  # when a die that was left lying last went

    @property
    def dice(self) -> list[Die]:
        """All that may still lie there, hidden ones included."""
        return [track.die for track in self._tracks]

    def shift(self, x: float, y: float) -> None:
        for track in self._tracks:
            track.die = replace(track.die, x=track.die.x + x, y=track.die.y + y)

    def set_aside(self) -> None:
        for track in self._tracks:
            track.waiting = False

    def update(self, dice: Sequence[Die], at: float, lifted: Callable[[Die, Die], bool]) -> None:
        """`lifted(a, b)` says whether both places have been bare at once since the last look."""
        new, missing = list(dice), list(self._tracks)
        for track, die in sorted(product(missing, new), key=lambda p: _widths(p[0].die, p[1])):
            if track not in missing or die not in new:
                continue
            distance = _widths(track.die, die)
            alike = die.face == track.die.face or die.doubt or track.die.doubt
            reach = NUDGE if alike and track.seen else SAME_PLACE
            if distance < reach and not lifted(track.die, die):
                track.die, track.seen, track.nudged = die, True, distance >= SAME_PLACE
                missing.remove(track)
                new.remove(die)
        for track in missing:
            if track.seen and not track.waiting:
                self._picked_up_at = at
            track.seen = False
            # Until its place is seen bare, a die may only be under a hand.
            if lifted(track.die, track.die) or any(_widths(track.die, d) < 0.8 for d in dice):
                self._tracks.remove(track)
        self._tracks += [Track(die, at, waiting=True) for die in new]
        for track in [track for track in self._tracks if not track.seen][:-MAX_HIDDEN]:
            self._tracks.remove(track)

    def thrown(self, expected: int | None) -> tuple[Die, ...]:
        """The dice that make up the throw so far."""
        visible = [track for track in self._tracks if track.seen]
        waiting = [track for track in visible if track.waiting]
        if not waiting or expected is None:
            return tuple(track.die for track in waiting)
        latest = [track for track in waiting if track.landed == waiting[-1].landed]
        doubtful = [track for track in visible if track.nudged and not track.waiting]
        if len(latest) == expected and self._picked_up_at > waiting[0].landed:
            # A stray die was left behind when the others were gathered for this throw.
            waiting = latest
        elif len(waiting) + len(doubtful) == expected and len(latest) >= len(doubtful):
            # Thrown with the others under cover of a hand, it fell near its old place.
            waiting += doubtful
        return tuple(track.die for track in waiting)


def _widths(one: Die, other: Die) -> float:
    return math.hypot(one.x - other.x, one.y - other.y) / max(one.size, other.size)
