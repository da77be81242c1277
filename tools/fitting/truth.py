"""What the throw model should say of each die in a film. Some of it is known only in hindsight."""

import math
from dataclasses import dataclass
from itertools import groupby

from tools.fitting.material import ScannedFilm
from tools.simulator.films import DieTruth
from tools.simulator.play import VISIBLE_MOTION
from vision.results import Arrival

READABLE = 0.85  # the share of a die that must be in sight
GLIMPSED = 0.1  # the same, of a die that moves
JUST_LANDED = 1.0  # seconds
STALE = 4.0  # seconds after its landing, from which a throw is too old to be scored


@dataclass(eq=False)
class Facts:
    """Of one die in one frame."""

    die: DieTruth
    visit: tuple[int, int]  # its number, and the frame since which it has been on the table
    stay: tuple[int, int]  # its number, and the event in which it was last thrown or placed
    entry: Arrival  # of that event
    moves: bool = False
    landed_at: float = math.inf  # when it could first be read, since something last moved it

    @property
    def is_free(self) -> bool:
        return not self.die.state.held and not self.moves

    @property
    def is_readable(self) -> bool:
        return self.is_free and self.die.visible > READABLE

    def has_landed(self, at: float) -> bool:
        return self.is_readable and self.die.state.event > 0 and at < self.landed_at + JUST_LANDED


def facts_of(film: ScannedFilm) -> list[dict[int, Facts]]:
    frames: list[dict[int, Facts]] = []
    for index, (_, dice) in enumerate(film):
        earlier = frames[-1] if frames else {}
        frames.append({n: _next(earlier.get(n), n, die, index) for n, die in dice.items()})
    for number in {number for frame in frames for number in frame}:
        timed = [
            (scan.at, f[number]) for (scan, _), f in zip(film, frames, strict=True) if number in f
        ]
        for _, run in groupby(timed, key=lambda each: (each[1].visit, each[1].die.state)):
            _add_hindsight([*run])
    _hide_unseen_throws([each for frame in frames for each in frame.values()])
    return frames


def _next(earlier: Facts | None, number: int, die: DieTruth, index: int) -> Facts:
    visit = earlier.visit if earlier else (number, index)
    if earlier and die.state.arrival is Arrival.MOVED:
        return Facts(die, visit, earlier.stay, Arrival.MOVED if die.state.held else earlier.entry)
    return Facts(die, visit, (number, die.state.event), die.state.arrival)


def _hide_unseen_throws(facts: list[Facts]) -> None:
    """They count as placed, or the model would learn to guess from how the hand moves."""
    seen = {e.die.state.event for e in facts if e.moves and e.die.visible > GLIMPSED}
    for each in facts:
        if each.entry is Arrival.THROWN and each.stay[1] not in seen:
            each.entry = Arrival.PLACED


def _add_hindsight(run: list[tuple[float, Facts]]) -> None:
    """For the frames in which one event moves a die."""
    final, moves = run[-1][1].die, False
    for _, facts in reversed(run):
        moves = moves or bool(abs(facts.die.pose - final.pose).max() > VISIBLE_MOTION)
        facts.moves = (moves or final.state.on_hand) and not final.state.held
    landed_at = next((at for at, facts in run if facts.is_readable), math.inf)
    for _, facts in run:
        facts.landed_at = landed_at
