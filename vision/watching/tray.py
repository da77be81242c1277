"""Follows each die from one rest to the next, to tell thrown dice from those left lying."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import product

from vision.results import Die
from vision.watching.interval import Interval

SAME_PLACE = 0.15  # face widths within which a die has not moved
VERY_PLACE = 0.06  # the same, even if its place has looked bare since
SAME_ANGLE = 17  # degrees within which it has not turned
NUDGE = 2.0  # face widths that a die may be pushed; raising it misses more throws from a low hand
SIZE_SPREAD = 1.7  # by which one die's outline may differ between looks
MAX_HIDDEN = 12  # dice remembered while out of sight


class Standing(Enum):
    THROWN = auto()
    # A die shows an old die's face near its place, so it may be that one.
    LIKELY_THROWN = auto()  # it came tumbling, though another die could have struck it
    LIKELY_NUDGED = auto()  # it came from under a hand
    REFUSED = auto()  # one of too many
    LYING = auto()


@dataclass(eq=False)
class Track:
    die: Die
    standing: Standing
    landed: float  # when it was first seen at rest here
    seen: bool = True
    gone: bool = False  # its place has looked bare, which it can also under a hand of its colour


class Tray:
    def __init__(self, lying: Sequence[Die]) -> None:
        self._tracks = [Track(die, Standing.LYING, -math.inf) for die in lying]
        self._gathered_at = -math.inf  # when a die that was left lying last went

    @property
    def dice(self) -> list[Die]:
        """All that may still lie there, hidden ones included."""
        return [track.die for track in self._tracks if not track.gone]

    @property
    def holds_refused(self) -> bool:
        return bool(self._showing(Standing.REFUSED))

    @property
    def hides_thrown(self) -> bool:
        """A die of the throw is out of sight, but has not been seen to go."""
        hidden = [track for track in self._tracks if not (track.seen or track.gone)]
        return any(track.standing is Standing.THROWN and not track.die.doubt for track in hidden)

    def set_aside(self) -> None:
        self._tracks = [track for track in self._tracks if not track.gone]
        for track in self._tracks:
            track.standing = Standing.LYING

    def refuse(self) -> None:
        for track in self._showing(Standing.THROWN, Standing.LIKELY_THROWN):
            track.standing = Standing.REFUSED

    def update(self, dice: Sequence[Die], at: float, interval: Interval) -> None:
        if any(_widths(die, self.dice) > SAME_PLACE for die in dice) and interval.knock:
            x, y = interval.knock
            for track in self._tracks:
                track.die = replace(track.die, x=track.die.x + x, y=track.die.y + y)
        new, missing = list(dice), list(self._tracks)
        for track, die in sorted(product(missing, new), key=lambda p: _widths(p[1], [p[0].die])):
            if track in missing and die in new and _follow(track, die, at, interval):
                missing.remove(track)
                new.remove(die)
        for track in missing:
            if track.seen and track.standing is Standing.LYING:
                self._gathered_at = at
            track.seen = False
            # Until its place is seen bare or taken, a die may only be under a hand.
            track.gone = track.gone or interval.cleared(track.die, track.die)
            if _widths(track.die, dice) < 0.8:
                self._tracks.remove(track)
        self._tracks += [Track(die, Standing.THROWN, at) for die in new]
        for track in [track for track in self._tracks if not track.seen][:-MAX_HIDDEN]:
            self._tracks.remove(track)

    def thrown(self, expected: int | None) -> tuple[Die, ...]:
        """The dice of the throw so far. Where some may be old, the number expected decides."""
        waiting = self._showing(Standing.THROWN, Standing.LIKELY_THROWN)
        if not waiting:
            return ()
        first, last = (pick(track.landed for track in waiting) for pick in (min, max))
        alongside = [t for t in self._showing(Standing.LIKELY_NUDGED) if t.landed >= first]
        accounts = [waiting, self._showing(Standing.THROWN), waiting + alongside]
        if self._gathered_at > first:  # a stray die may have been left when others were gathered
            accounts.append([track for track in waiting if track.landed == last])
        likeliest = waiting + alongside if expected is None else waiting
        chosen = next((each for each in accounts if len(each) == expected), likeliest)
        return tuple(track.die for track in chosen)

    def _showing(self, *standings: Standing) -> list[Track]:
        return [track for track in self._tracks if track.seen and track.standing in standings]


def _follow(track: Track, die: Die, at: float, interval: Interval) -> bool:
    """Moves the track to the die, if that can be the same die and not thrown again."""
    distance = _widths(die, [track.die])
    alike = die.face == track.die.face or die.doubt or track.die.doubt
    same_size = 1 / SIZE_SPREAD < die.size / track.die.size < SIZE_SPREAD
    if not (alike and same_size) or distance > (NUDGE if track.seen else SAME_PLACE):
        return False
    moved = distance > SAME_PLACE and not interval.knock
    lifted = distance > VERY_PLACE and (
        track.gone or (not interval.knock and interval.cleared(track.die, die))
    )
    turned = abs((die.angle - track.die.angle + 45) % 90 - 45) > SAME_ANGLE
    if lifted and (moved or turned):
        return False
    if (moved or lifted) and track.standing is not Standing.THROWN:
        tumbled = moved and interval.tumbled(die)
        track.standing = Standing.LIKELY_THROWN if tumbled else Standing.LIKELY_NUDGED
        track.landed = at
    track.die, track.seen, track.gone = die, True, False
    return True


def _widths(die: Die, others: Sequence[Die]) -> float:
    """The distance to the nearest of the others, in face widths."""
    gaps = (math.hypot(die.x - o.x, die.y - o.y) / min(die.size, o.size) for o in others)
    return min(gaps, default=math.inf)
