"""The timing of a roll's animation. It only catches up with a ledger that is already saved."""

from dataclasses import dataclass
from functools import lru_cache

from pi_table.game.state import Effect, EffectKind
from pi_table.i18n.rolls import announcement
from pi_table.ui.scenes import NEXT_DIE_SECONDS, TUMBLE_SECONDS, LastRoll, TableScene

FLIGHT_SECONDS = 0.42
MOMENT_SECONDS = 1.3
HIGHLIGHT_SECONDS = 2.0
TAKEOVER_SECONDS = 0.3  # from the last chip's landing to the win on the whole screen
_COLLECTING_SECONDS = 1.0
_ODDS_SECONDS = 0.8  # after the landing, by when a swing is known
_CHEERING = (EffectKind.COMEBACK, EffectKind.LAST_TWO, EffectKind.LAST_HOLDER, EffectKind.SIP)
_FOLLOW_SECONDS = 0.06  # between chips that travel together
_MOST_IN_A_FLOCK = 8

# The sound of each moment. Effects of other kinds get no moment.
_MOMENTS = {
    EffectKind.SIP: "swig",
    EffectKind.OUT: "setback",
    EffectKind.EMPTY: "setback",
    EffectKind.COMEBACK: "cheer",
    EffectKind.LAST_TWO: "suspense",
    EffectKind.LAST_HOLDER: "suspense",
    EffectKind.SKIP: "tick",
    EffectKind.CARRY: "setback",
}


@dataclass(frozen=True)
class FlyingChip:
    start: float
    source: int
    target: int
    count: int
    die: int | None

    @property
    def end(self) -> float:
        return self.start + FLIGHT_SECONDS


@dataclass(frozen=True)
class Caption:
    start: float
    end: float
    seat: int
    words: str
    sound: str
    is_cheering: bool
    face: str = ""  # of the computer player who speaks


@dataclass(frozen=True)
class RollAnimation:
    """Times are seconds since the roll."""

    landed: float = 0.0
    settled: float = 0.0  # every chip of the roll itself has arrived
    flights: tuple[FlyingChip, ...] = ()
    moments: tuple[Caption, ...] = ()
    won: float | None = None
    end: float = 0.0

    @property
    def is_slow(self) -> bool:
        return self.landed > TUMBLE_SECONDS

    def landing(self, die: int, dice: int) -> float:
        return self.landed - NEXT_DIE_SECONDS * (dice - 1 - die) * self.is_slow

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

    def moment(self, time: float) -> Caption | None:
        return next((each for each in self.moments if each.start <= time < each.end), None)

    def sounds(self, scene: TableScene) -> list[tuple[float, str]]:
        token = "chip" if scene.tokens.look == "chips" else "swig"
        cues = [(0.0, "tumble" if self.landed else "seen")]
        if self.is_slow and scene.last:
            dice = len(scene.last.roll.faces)
            cues += [(self.landing(die, dice), "seen") for die in range(dice)]
            cues += [(self.landing(die, dice), "drumroll") for die in range(-2, dice - 1)]
        cues += [(flight.end, token) for flight in self.flights]
        cues += [(moment.start, moment.sound) for moment in self.moments]
        if self.won is not None:
            has_lost = scene.winner is not None and scene.seats[scene.winner].face
            cues.append((self.won + TAKEOVER_SECONDS, "lose" if has_lost else "win"))
        elif scene.endgame:
            cues.append((self.settled + 0.3, "heartbeat"))
        return cues


@lru_cache(maxsize=4)
def roll_animation(roll: LastRoll | None, reduced_motion: bool) -> RollAnimation:
    if roll is None or roll.at is None:
        return RollAnimation()
    landed = 0.0 if reduced_motion else roll.tumble
    clock, won = landed, None
    flights: list[FlyingChip] = []
    for effect in roll.effects:
        if effect.kind is EffectKind.WIN:
            won = clock
        elif effect.kind is EffectKind.MOVE and not reduced_motion:
            # Each move waits for the last to land, since it may pass on the very same chip.
            flights += _split_move(effect, clock)
            clock = flights[-1].end
    settled = clock if won is None else won  # after a win, what flies is the pot being collected
    moments = _moments(roll, landed, settled) if won is None else ()
    end = moments[-1].end if moments else settled + _COLLECTING_SECONDS * (won is not None)
    return RollAnimation(landed, settled, tuple(flights), moments, won, end)


def _split_move(move: Effect, start: float) -> list[FlyingChip]:
    """A large move flies as a few chips, which share its count."""
    chips = min(move.count, _MOST_IN_A_FLOCK)
    return [
        FlyingChip(start + chip * _FOLLOW_SECONDS, move.source, move.target, count, move.die)
        for chip in range(chips)
        for count in [(move.count + chip) // chips]
    ]


def _moments(roll: LastRoll, landed: float, start: float) -> tuple[Caption, ...]:
    """One for each thing worth saying, but one for all the seats that are skipped."""
    told = [effect for effect in roll.effects if effect.kind in _MOMENTS]
    skips = [effect for effect in told if effect.kind is EffectKind.SKIP]
    names = [seat.name for seat in roll.seats_before]
    moments: list[Caption] = []
    for each in (each for each in told if each not in skips[1:]):
        words, sound = announcement(each, names, len(skips[1:])), _MOMENTS[each.kind]
        end = start + MOMENT_SECONDS
        moments.append(Caption(start, end, each.seat, words, sound, each.kind in _CHEERING))
        start = end
    start = max(start, landed + _ODDS_SECONDS)
    for shown in roll.highlights:
        end, sound = start + HIGHLIGHT_SECONDS, "choose" if shown.face else "cheer"
        moments.append(Caption(start, end, shown.seat, shown.words, sound, True, shown.face))
        start = end
    return tuple(moments)
