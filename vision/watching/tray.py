"""Remembers each die from one look to the next, and whether it belongs to the throw in hand."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from vision.reading.findings import Finding
from vision.reading.geometry import Outline
from vision.watching.arrival import Arrival

SAME_PLACE = 0.2  # face widths within which a die has not moved
SAME_ANGLE = 15  # degrees within which it has not turned
JOLT = 0.9  # face widths that a knock may shift it, however much that looks like a tumble
NUDGE = 2.0  # face widths that a die may be pushed unseen; raising it misses throws from a cup
TURNED = 0.5  # face widths within which a new face is an old die, turned over


class Role(Enum):
    THROWN = auto()
    # It counts only if the throw would be short without it: an old die that may have been struck,
    # or one that came from under the hand while the others tumbled.
    PERHAPS_THROWN = auto()
    PLACED = auto()  # it is new, but was not seen to tumble
    REFUSED = auto()  # one of too many
    LYING = auto()


@dataclass(eq=False)
class Track:
    die: Finding
    role: Role
    landed: float  # when it was first seen at rest
    hidden: bool = False

    @property
    def outline(self) -> Outline:
        return self.die.top.outline


class Tray:
    def __init__(self, lying: Sequence[Finding]) -> None:
        self.tracks = [Track(die, Role.LYING, -math.inf) for die in lying]
        self._gathered_at = -math.inf  # when a die that was left lying last went
        # A hand of the table's colour can hide a die unnoticed, so a few are remembered.
        self._vanished: deque[Track] = deque(maxlen=3)

    @property
    def is_at_peace(self) -> bool:
        """There are dice, and all are in sight and done with."""
        return {(track.role, track.hidden) for track in self.tracks} == {(Role.LYING, False)}

    def having(self, *roles: Role) -> list[Track]:
        return [track for track in self.tracks if track.role in roles]

    def newcomers(self, dice: Sequence[Finding]) -> list[Finding]:
        return [die for die in dice if not any(_unmoved(track, die) for track in self.tracks)]

    def update(
        self,
        dice: Sequence[Finding],
        arrivals: dict[Finding, Arrival],
        is_hidden: Callable[[Outline], bool],
        at: float,
    ) -> None:
        """`arrivals` has the newcomers among `dice`."""
        missing = []
        for track in self.tracks:
            same = next((die for die in dice if _unmoved(track, die)), None)
            track.hidden = same is None
            if same is None:
                missing.append(track)
            elif same.confidence > track.die.confidence:
                track.die = same
        old = [track for track in missing if track.role is Role.LYING]
        back = {die: known for die in arrivals if (known := self._take_back(die))}
        rolled_back = [track for die, track in back.items() if arrivals[die] is Arrival.TUMBLED]
        arrivals = {
            die: _in_the_light_of(old, die, how) for die, how in arrivals.items() if die not in back
        }
        is_under_way = bool(self.having(Role.THROWN))
        with_a_throw = Arrival.TUMBLED in arrivals.values()
        for track in rolled_back:
            if with_a_throw and track.role is Role.LYING:  # it may have landed where a like one lay
                track.role, track.landed = Role.PERHAPS_THROWN, at
        is_a_new_set = any(
            how is not Arrival.LONG_AGO and _former_self(die, how, missing) is None
            for die, how in arrivals.items()
        )
        for die, how in arrivals.items():
            former = _former_self(die, how, missing)
            role = _role(die, how, former, with_a_throw)
            if is_under_way and how is Arrival.LONG_AGO and former is None:
                role = Role.PERHAPS_THROWN  # a hand may have hidden it from the first look
            elif is_a_new_set and role is Role.LYING and how is not Arrival.LONG_AGO:
                role = Role.PLACED  # it came with new dice, and only looks like one that has gone
            inherited = former and former.role is role and how is not Arrival.TUMBLED
            self.tracks.append(Track(die, role, former.landed if former and inherited else at))
            if former:
                missing.remove(former)
                self.tracks.remove(former)
        for track in missing:
            if not is_hidden(track.outline):
                self.tracks.remove(track)
                self._vanished.append(track)
                if track.role is Role.LYING:
                    self._gathered_at = at

    def _take_back(self, die: Finding) -> Track | None:
        back = next((track for track in self._vanished if _unmoved(track, die)), None)
        if back:
            self._vanished.remove(back)
            self.tracks.append(back)
            back.hidden = False
        return back

    def throw(self, expected: int | None) -> list[Track]:
        """The dice of the throw so far. Where some may be old, the number expected decides."""
        thrown, perhaps = self.having(Role.THROWN), self.having(Role.PERHAPS_THROWN)
        placed = [track for track in self.having(Role.PLACED) if not track.hidden]
        accounts = [thrown, thrown + perhaps]
        if thrown and self._gathered_at > min(track.landed for track in thrown):
            last = max(track.landed for track in thrown)  # a stray was left when others were taken
            accounts.append([track for track in thrown + perhaps if track.landed == last])
        accounts.append(thrown + perhaps + placed)
        if placed and not thrown:  # the earlier ones may be spares that were put back
            last = max(track.landed for track in placed)
            accounts.append([track for track in placed if track.landed == last])
        if expected is None:
            return thrown + perhaps or placed
        return next((each for each in accounts if len(each) == expected), thrown or perhaps)

    def set_aside(self) -> None:
        for track in (*self.tracks, *self._vanished):
            track.role = Role.LYING

    def refuse(self) -> None:
        for track in self.having(Role.THROWN, Role.PERHAPS_THROWN):
            track.role = Role.REFUSED


def _widths(track: Track, die: Finding) -> float:
    return math.dist(track.outline.centre, die.top.outline.centre) / track.outline.size


def _alike(track: Track, die: Finding) -> bool:
    return die.match.face == track.die.match.face or bool(die.doubt or track.die.doubt)


def _unmoved(track: Track, die: Finding, widths: float = SAME_PLACE) -> bool:
    turn = abs((die.top.outline.angle - track.outline.angle + 45) % 90 - 45)
    return _widths(track, die) < widths and turn < SAME_ANGLE and _alike(track, die)


def _in_the_light_of(gone: list[Track], die: Finding, how: Arrival) -> Arrival:
    """A toss counts as a tumble only if the die cannot be one that lay there, pushed along."""
    if any(_unmoved(track, die, JOLT) for track in gone):
        return Arrival.SLID
    is_new = _former_self(die, how, gone) is None
    return Arrival.TUMBLED if how is Arrival.TOSSED and is_new else how


def _former_self(die: Finding, how: Arrival, missing: list[Track]) -> Track | None:
    def may_be(track: Track) -> bool:
        if _alike(track, die):
            from_afar = how in (Arrival.TOSSED, Arrival.SLID, Arrival.LONG_AGO)
            return from_afar or _widths(track, die) < NUDGE
        return how is not Arrival.TUMBLED and _widths(track, die) < TURNED

    return min(filter(may_be, missing), key=lambda track: _widths(track, die), default=None)


def _role(die: Finding, how: Arrival, former: Track | None, with_a_throw: bool) -> Role:
    was_lying = former is not None and former.role is Role.LYING
    if how is Arrival.TUMBLED:
        return Role.PERHAPS_THROWN if was_lying else Role.THROWN
    if with_a_throw and how is not Arrival.LONG_AGO and (former is None or was_lying):
        return Role.PERHAPS_THROWN
    if former is None or (was_lying and how is Arrival.TOSSED):
        return Role.LYING if how is Arrival.LONG_AGO else Role.PLACED
    turned = die.match.face != former.die.match.face or bool(former.die.doubt)
    return Role.PLACED if turned and former.role is Role.THROWN else former.role
