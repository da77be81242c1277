"""The timing of a roll's animation. It only catches up with a ledger that is already saved."""

from dataclasses import dataclass
from functools import lru_cache

from pi_table.flow.scenes import TUMBLE_SECONDS, LastRoll
from pi_table.game.effects import Effect, Kind
from pi_table.wording.rolls import announcement

FLIGHT_SECONDS = 0.42
MOMENT_SECONDS = 1.3
CONFETTI_SECONDS = 5.0
_FOLLOW_SECONDS = 0.06  # between chips that travel together
_MOST_IN_A_FLOCK = 8

# The sound of each moment. Effects of other kinds get no moment.
_MOMENTS = {
    Kind.SIP: "swig",
    Kind.OUT: "setback",
    Kind.EMPTY: "setback",
    Kind.COMEBACK: "cheer",
    Kind.LAST_TWO: "suspense",
    Kind.LAST_HOLDER: "suspense",
    Kind.SKIP: "tick",
    Kind.CARRY: "setback",
}


@dataclass(frozen=True)
class Flight:
    start: float
    source: int
    target: int
    count: int
    die: int | None

    @property
    def end(self) -> float:
        return self.start + FLIGHT_SECONDS


@dataclass(frozen=True)
class Moment:
    start: float
    effect: Effect
    words: str


@dataclass(frozen=True)
class Playback:
    """Times are seconds since the roll."""

    landed: float = 0.0
    settled: float = 0.0  # every chip of the roll itself has arrived
    flights: tuple[Flight, ...] = ()
    moments: tuple[Moment, ...] = ()
    won: float | None = None
    end: float = 0.0

    @property
    def revealed(self) -> float:
        """When the screen lets on what the roll has led to: the next turn, or a winner."""
        return self.landed if self.won is None else self.won

    def still_to_come(self, place: int, time: float) -> int:
        """What a seat or the pot has yet to gain, less what it has yet to lose."""
        change = 0
        for flight in self.flights:
            change += flight.count * (flight.target == place and time < flight.end)
            change -= flight.count * (flight.source == place and time < flight.start)
        return change

    def moment(self, time: float) -> Moment | None:
        return next(
            (each for each in self.moments if 0 <= time - each.start < MOMENT_SECONDS), None
        )

    def sounds(self, token: str) -> list[tuple[float, str]]:
        cues = [(0.0, "tumble" if self.landed else "seen")]
        cues += [(flight.end, token) for flight in self.flights]
        cues += [(moment.start, _MOMENTS[moment.effect.kind]) for moment in self.moments]
        return cues if self.won is None else [*cues, (self.won, "win")]


@lru_cache(maxsize=4)
def playback(roll: LastRoll | None, reduced_motion: bool) -> Playback:
    if roll is None or roll.at is None:
        return Playback()
    landed = TUMBLE_SECONDS if roll.tumbles and not reduced_motion else 0.0
    clock, won = landed, None
    flights: list[Flight] = []
    for effect in roll.effects:
        if effect.kind is Kind.WIN:
            won = clock
        elif effect.kind is Kind.MOVE and not reduced_motion:
            # Each move waits for the last to land, since it may pass on the very same chip.
            flights += _flock(effect, clock)
            clock = flights[-1].end
    settled = clock if won is None else won  # after a win, what flies is the pot being collected
    moments = _moments(roll, settled) if won is None else ()
    end = settled + MOMENT_SECONDS * len(moments) if won is None else won + CONFETTI_SECONDS
    return Playback(landed, settled, tuple(flights), moments, won, end)


def _flock(move: Effect, start: float) -> list[Flight]:
    """A large move flies as a few chips, which share its count."""
    chips = min(move.count, _MOST_IN_A_FLOCK)
    return [
        Flight(start + chip * _FOLLOW_SECONDS, move.source, move.target, count, move.die)
        for chip in range(chips)
        for count in [(move.count + chip) // chips]
    ]


def _moments(roll: LastRoll, start: float) -> tuple[Moment, ...]:
    """One for each thing worth saying, but one for all the seats that are skipped."""
    told = [effect for effect in roll.effects if effect.kind in _MOMENTS]
    skips = [effect for effect in told if effect.kind is Kind.SKIP]
    names = [seat.name for seat in roll.seats_before]
    return tuple(
        Moment(start + index * MOMENT_SECONDS, each, announcement(each, names, len(skips[1:])))
        for index, each in enumerate(each for each in told if each not in skips[1:])
    )
