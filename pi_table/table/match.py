"""One game from its first entry to its last. Resuming is applying the entries again."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

from pi_table.errors import PiTableError
from pi_table.events import (
    Abandoned,
    CameraReading,
    Corrected,
    EveningEnded,
    Event,
    Left,
    NextGamePlanned,
    Paid,
    PassedOver,
    Redone,
    Returned,
    Rolled,
    Started,
    ThrowsReplaced,
    TurnInProgress,
    Undone,
    Voided,
)
from pi_table.game import rules
from pi_table.game.state import Effect, Pick, Roll, Setup, State
from pi_table.table.migration import with_guests


@dataclass(frozen=True)
class ScoredRoll:
    """A roll that counts."""

    before: State
    roll: Roll
    after: State
    effects: tuple[Effect, ...]
    virtual: bool = False
    sighting: CameraReading | None = None
    picture: str | None = None

    @property
    def seat(self) -> int:
        return self.before.turn

    @property
    def faces(self) -> tuple[str, ...]:
        return self.roll.faces

    @property
    def player(self) -> str:
        return self.before.setup.players[self.seat].name

    @property
    def worth_reporting(self) -> bool:
        """The camera was wrong, or in doubt."""
        seen = self.sighting
        return seen is not None and not (seen.sure and sorted(seen.faces) == sorted(self.faces))


@dataclass(frozen=True)
class Match:
    number: int
    started: Started
    throws: tuple[ScoredRoll | PassedOver, ...] = ()
    away: frozenset[int] = frozenset()  # guests who have left: the computer rolls for them
    abandoned: bool = False
    ended_evening: bool = False
    struck: bool = False  # it was finished, and has been struck out
    reopened: bool = False  # a later game is a copy of it, and has taken its place
    undone: tuple[
        tuple[ScoredRoll | PassedOver, ...], ...
    ] = ()  # what each undo took, to be redone
    # What was bet on each virtual throw that has been seen, even if it was then taken back.
    bets: Mapping[str, tuple[Pick, ...]] = field(default_factory=dict, hash=False)
    bookkeeping: tuple[Paid | Voided, ...] = ()

    @cached_property
    def rolls(self) -> tuple[ScoredRoll, ...]:
        return tuple(each for each in self.throws if isinstance(each, ScoredRoll))

    @property
    def setup(self) -> Setup:
        return self.started.setup

    @cached_property
    def state(self) -> State:
        return self.rolls[-1].after if self.rolls else rules.start(self.setup)

    @property
    def closed(self) -> bool:
        """Its rolls can no longer be changed."""
        return self.abandoned or self.ended_evening or self.struck

    @property
    def in_play(self) -> bool:
        return not (self.closed or self.state.over)

    @property
    def is_listed(self) -> bool:
        """In the history."""
        return bool(self.rolls or self.in_play) and not self.reopened

    @property
    def can_undo(self) -> bool:
        return bool(self.rolls) and not self.closed

    @property
    def can_redo(self) -> bool:
        return bool(self.undone) and not self.closed

    @property
    def fixed_bet(self) -> tuple[Pick, ...]:
        """This turn's, if its virtual dice have been seen. Nobody may bet knowing the faces."""
        return self.bets.get(self._virtual_throw(), ())

    def is_computer(self, seat: int) -> bool:
        return self.setup.players[seat].computer or seat in self.away

    def virtual_faces(self) -> tuple[str, ...]:
        """The virtual dice for this turn.

        They follow from the game's random seed, the seat, and how often that seat has rolled.
        So neither an undo nor a pulled plug buys another throw.
        """
        state, die = self.state, rules.game_of(self.setup).die
        throw = f"{self.started.seed} {self._virtual_throw()}"
        return tuple(
            die[int.from_bytes(hashlib.sha256(f"{throw} {place}".encode()).digest()) % len(die)]
            for place in range(rules.dice_wanted(state))
        )

    def place_of(self, index: int) -> int:
        """Where a roll stands among all the throws."""
        return next(place for place, each in enumerate(self.throws) if each is self.rolls[index])

    def rolls_lost_by(self, index: int, roll: Roll) -> int:
        """How many later rolls a correction would take back."""
        return len(self.rolls) - len(self.after(Corrected(index, roll)).rolls)

    def after(self, entry: Event) -> "Match":
        """Raises PiTableError if the entry is not legal now."""
        if isinstance(entry, NextGamePlanned | TurnInProgress):
            return self
        if self.closed and not isinstance(entry, EveningEnded | Paid | Voided):
            raise PiTableError("This game has been ended.")
        match entry:
            case Rolled(roll, virtual, sighting, picture):
                state = self.state
                played = ScoredRoll(
                    state, roll, *rules.play(state, roll), virtual, sighting, picture
                )
                return self._with_roll(played)
            case PassedOver():
                return self._with(entry)
            case ThrowsReplaced(place, throws):
                return reduce(Match.after, throws, self._up_to(place))
            case Undone(count):
                if not 1 <= count <= len(self.rolls):
                    raise PiTableError(f"Cannot undo {count} of {len(self.rolls)} rolls.")
                place = self.place_of(len(self.rolls) - count)
                return replace(self._up_to(place), undone=(*self.undone, self.throws[place:]))
            case Redone():
                if not self.undone:
                    raise PiTableError("There is nothing to redo.")
                return replace(self, throws=self.throws + self.undone[-1], undone=self.undone[:-1])
            case Corrected(index, roll):
                return self._corrected(index, roll)
            case Left(seat):
                if seat not in range(len(self.setup.players)):
                    raise PiTableError(f"There is no seat {seat + 1}.")
                return replace(self, away=self.away | {seat})
            case Returned(seat):
                return replace(self, away=self.away - {seat})
            case Abandoned():
                if self.state.over:
                    raise PiTableError("The game is already over.")
                return replace(self, abandoned=True)
            case EveningEnded():
                return replace(self, ended_evening=True)
            case Paid():
                return replace(self, bookkeeping=(*self.bookkeeping, entry))
            case Voided(outcome, void):
                struck = void if outcome.game == self.number else self.struck
                return replace(self, struck=struck, bookkeeping=(*self.bookkeeping, entry))
            case _:
                raise PiTableError("That cannot happen within a game.")

    def _with(self, throw: ScoredRoll | PassedOver) -> "Match":
        return replace(self, throws=(*self.throws, throw))

    def _with_roll(self, played: ScoredRoll) -> "Match":
        bets = self.bets
        if played.virtual and played.roll.picks and rules.choice(played.before, Roll(())):
            bets = {self._virtual_throw(): played.roll.picks, **bets}
        return replace(self, throws=(*self.throws, played), undone=(), bets=bets)

    def _up_to(self, place: int) -> "Match":
        return replace(self, throws=self.throws[:place], undone=())

    def _virtual_throw(self) -> str:
        """The seat whose turn it is, and how often it has rolled."""
        seat = self.state.turn
        return f"{seat} {sum(played.seat == seat for played in self.rolls)}"

    def _corrected(self, index: int, roll: Roll) -> "Match":
        """Later rolls stand for as long as they are still legal and fall to the same players."""
        if index not in range(len(self.rolls)):
            raise PiTableError(f"There is no roll {index + 1} to correct.")
        wrong = self.rolls[index]
        if wrong.virtual:
            raise PiTableError("Virtual dice are never misread, so they cannot be corrected.")
        place = self.place_of(index)
        match = self._up_to(place)
        for later in replace(wrong, roll=roll), *self.throws[place + 1 :]:
            if isinstance(later, PassedOver):
                match = match._with(later)
                continue
            if match.state.turn != later.seat:
                break
            try:
                match = match.after(
                    Rolled(later.roll, later.virtual, later.sighting, later.picture)
                )
            except PiTableError:
                if len(match.throws) == place:  # the correction itself is not legal
                    raise
                break
        return match


def restore(number: int, entries: Sequence[Event]) -> Match:
    """Raises PiTableError for a game that this release does not know how to play."""
    started, *later = entries
    if not isinstance(started, Started):
        raise PiTableError("The game has no beginning.")
    rules.check_saved(started.setup)
    return reduce(Match.after, later, Match(number, with_guests(started)))
