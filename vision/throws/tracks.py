"""A track is one die, for as long as it is in sight. Each frame's observations extend them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from vision.frames import Image
from vision.results import Die
from vision.throws.motion_detector import Observation

GATE = 1.0  # die widths between a track and an observation; raising it swaps more dice
LOOSE = 0.35  # probability of a free die, from which it is waited for; lowering it delays scores


@dataclass(eq=False)
class RestingDie:
    """A die that has been read where it lay."""

    id: int
    die: Die
    place: Image  # unlike the reading, this follows a camera that drifts
    lost_at: float | None = None  # when its track ended or began to move
    is_hidden: bool = False  # a hand covers its place
    was_hidden: bool = False  # at any time since it was lost
    emptied_at: float = math.inf  # when its place was then seen without it

    def note_cover(self, cover: float, at: float) -> None:
        """For each frame while it is lost."""
        self.is_hidden = cover > 0.2
        self.was_hidden |= cover > 0.5
        if self.was_hidden and cover < 0.1:
            self.emptied_at = min(self.emptied_at, at)


@dataclass(eq=False)
class Track:
    last: Observation
    seen_at: float
    began_at: float  # when it appeared, or began to move
    velocity: Image = field(default_factory=lambda: np.zeros(2))  # pixels a second
    error: float = 0.0  # in die widths, of the last link
    rival: float = math.inf  # the same, of the best link that was not made
    growth: float = 0.0  # the logarithm of its size, less that in the frame before
    free_at: float = math.inf  # when it was first seen in no hand, since it began
    still_since: float | None = None
    is_settled: bool = False  # it has been classified, and has not moved since
    resting: RestingDie | None = None  # what it is, or was before it moved
    state: Any = None  # the classifier's memory of its movement
    p_loose: float = 0.0  # by that memory
    least_cover: float = 1.0  # of its surroundings by hands, since it began
    # Unit vectors or zeros: towards the hands as it began, and back along its first long step.
    hand_direction: Image = field(default_factory=lambda: np.zeros(2))
    origin: Image = field(default_factory=lambda: np.zeros(2))

    def __post_init__(self) -> None:
        self.start = self.last.centre

    @property
    def is_loose(self) -> bool:
        """It is a die that no hand holds, and it has yet to be classified."""
        return not self.is_settled and self.p_loose > LOOSE

    def follow(self, seen: Observation, at: float) -> None:
        step = seen.centre - self.last.centre
        self.velocity, self.growth = (
            step / (at - self.seen_at),
            math.log(seen.size / self.last.size),
        )
        if seen.motion.still < (0.5 if self.still_since is None and not self.is_settled else 0.25):
            self.still_since = None
            if self.is_settled:
                self.is_settled, self.began_at, self.state = False, at, None
                self.least_cover, self.origin, self.start = 1, np.zeros(2), self.last.centre
                self.free_at = math.inf
                self.lose(at)
        elif self.still_since is None:
            self.still_since = self.seen_at
        if not self.origin.any() and (length := math.hypot(*step)) > seen.size / 2:
            self.origin = -step / length
        if self.is_settled and self.resting:
            self.resting.place = seen.centre
        self.last, self.seen_at = seen, at

    def reclaim(self, lost: Sequence[RestingDie]) -> None:
        """Takes up a die that was only hidden, if this is it, lying just as it did."""
        seen, motion = self.last, self.last.motion
        if max(motion.new, motion.tumbling, motion.held, 1 - motion.still) > 0.4:
            return
        for each in lost:
            gap = max(math.dist(each.place, place) for place in (self.start, seen.centre))
            if gap < 0.35 * seen.size and each.emptied_at > self.began_at - 0.1:
                self.resting, self.is_settled, each.lost_at = each, True, None
                return

    def lose(self, at: float) -> None:
        if self.resting and self.resting.lost_at is None:
            self.resting.lost_at = at
            self.resting.was_hidden, self.resting.emptied_at = False, math.inf

    def distance(self, seen: Observation, at: float) -> float:
        """In die widths, less an allowance for speed, which makes every estimate rougher."""
        size, here = self.last.size, self.last.centre
        travel = math.dist(seen.previous, seen.centre) / size
        from_network = math.dist(seen.previous, here) / size + 0.5 * (1 - seen.motion.seen_before)
        step = self.velocity * (0.7 * (at - self.seen_at))
        from_velocity = math.dist(seen.centre, here + step) / size + 0.2
        if self.is_settled:
            return 1.4 * min(from_network / (1 + 0.2 * travel), from_velocity)
        return min(
            from_network / (1 + 0.4 * travel), from_velocity / (1.3 + math.hypot(*step) / size / 2)
        )


def link(tracks: Sequence[Track], observations: Sequence[Observation], at: float) -> list[Track]:
    """Extends tracks, the nearest pairs first. Gives new ones for the observations left over."""
    distances = [[track.distance(seen, at) for seen in observations] for track in tracks]
    pairs = sorted((d, row, n) for row, each in enumerate(distances) for n, d in enumerate(each))
    free_rows, free_columns = set(range(len(tracks))), set(range(len(observations)))
    for distance, row, column in pairs:
        if distance < GATE and row in free_rows and column in free_columns:
            free_rows.remove(row)
            free_columns.remove(column)
            rivals = (d for d, r, c in pairs if (r == row) != (c == column))
            tracks[row].error, tracks[row].rival = distance, next(rivals, math.inf)
            tracks[row].follow(observations[column], at)
    return [Track(observations[column], at, at) for column in sorted(free_columns)]
