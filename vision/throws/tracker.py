"""Links each frame's observations to tracks. A track is one die, for as long as it is in sight."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from vision.frames import Image
from vision.results import Die
from vision.throws.motion_detector import Observation

GATE = 1.0  # die widths between a track and an observation; raising it swaps more dice
COASTING = 0.2  # seconds for which a track outlives its last observation; the same


@dataclass(eq=False)
class RestingDie:
    """A die that has been read where it lay."""

    id: int
    die: Die
    place: Image  # unlike the reading, this follows a camera that drifts
    lost_at: float | None = None  # when its track ended or began to move
    is_hidden: bool = False  # a hand covers its place


@dataclass(eq=False)
class Track:
    last: Observation
    seen_at: float
    began_at: float  # when it appeared, or began to move
    velocity: Image = field(default_factory=lambda: np.zeros(2))  # pixels a second
    error: float = 0.0  # in die widths, of the last link
    rival: float = math.inf  # the same, of the best link that was not made
    still_since: float | None = None
    is_settled: bool = False  # it has been dealt with, and has not moved since
    resting: RestingDie | None = None  # what it is, or was before it moved
    state: Any = None  # the classifier's memory of its movement
    least_cover: float = 1.0  # of its surroundings by hands, since it began
    hand_direction: Image = field(default_factory=lambda: np.zeros(2))  # as it began

    def follow(self, seen: Observation, at: float) -> None:
        self.velocity = (seen.centre - self.last.centre) / (at - self.seen_at)
        if seen.motion.still < (0.25 if self.is_settled else 0.5):
            self.still_since = None
            if self.is_settled:
                self.is_settled, self.began_at, self.state, self.least_cover = False, at, None, 1
                self.lose(at)
        elif self.still_since is None:
            self.still_since = self.seen_at
        if self.is_settled and self.resting:
            self.resting.place = seen.centre
        self.last, self.seen_at = seen, at

    def lose(self, at: float) -> None:
        if self.resting and self.resting.lost_at is None:
            self.resting.lost_at = at

    def distance(self, seen: Observation, at: float) -> float:
        """In die widths, less an allowance for speed, which makes every estimate rougher."""
        size, here = self.last.size, self.last.centre
        travel = math.dist(seen.previous, seen.centre) / size
        from_network = math.dist(seen.previous, here) / size + 0.5 * (1 - seen.motion.seen_before)
        step = 0.7 * self.velocity * (at - self.seen_at)
        from_velocity = math.dist(seen.centre, here + step) / size + 0.2
        if self.is_settled:
            return 1.4 * min(from_network / (1 + 0.2 * travel), from_velocity)
        return min(
            from_network / (1 + 0.4 * travel), from_velocity / (1.3 + math.hypot(*step) / size / 2)
        )


class Tracker:
    def __init__(self) -> None:
        self.tracks: list[Track] = []

    def update(
        self, observations: Sequence[Observation], expected: Sequence[Track], at: float
    ) -> None:
        """`expected` are the tracks in the part of the frame that was searched."""
        distances = np.array([[t.distance(o, at) for o in observations] for t in expected])
        linked_tracks, linked = set(), set()
        for index in np.argsort(distances, axis=None).tolist():
            row, column = divmod(index, len(observations))
            if distances[row, column] < GATE and row not in linked_tracks and column not in linked:
                linked_tracks.add(row)
                linked.add(column)
                track = expected[row]
                rivals = [*np.delete(distances[row], column), *np.delete(distances[:, column], row)]
                track.error, track.rival = distances[row, column], min(rivals, default=math.inf)
                track.follow(observations[column], at)
        for track in expected:
            if at - track.seen_at > COASTING:
                track.lose(track.seen_at)
                self.tracks.remove(track)
        self.tracks += [Track(o, at, at) for n, o in enumerate(observations) if n not in linked]
