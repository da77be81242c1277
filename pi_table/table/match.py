"""One game from its first entry to its last. Resuming is applying the entries again."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import NamedTuple

from msgspec import structs

from pi_table import events as e
from pi_table.errors import PiTableError
from pi_table.game import rules
from pi_table.game.adjustments import adjust
from pi_table.game.state import Pick, Roll, Setup, State
from pi_table.game.steps import AppliedAdjustment, ScoredRoll, Step

ListEntry = Step | e.PassedOver  # of a game's list of throws


class MoneyEntry(NamedTuple):
    event: e.Paid | e.Voided
    state: State  # of the game at the time, since its result changes the debts too


@dataclass(frozen=True)
class Match:
    number: int
    started: e.Started
    throws: tuple[ListEntry, ...] = ()
    away: frozenset[int] = frozenset()
    stand_ins: frozenset[int] = frozenset()  # of those away, the seats that someone throws for
    abandoned: bool = False
    ended_evening: bool = False
    struck: bool = False  # it was finished, and has been struck out
    reopened: bool = False  # a later game is a copy of it, and has taken its place
    undone: tuple[tuple[ListEntry, ...], ...] = ()  # what each undo took, to be redone
    unedited: tuple[tuple[ListEntry, ...], ...] = ()  # before each edit since the last step
    # What was bet on each virtual throw that has been seen, even if it was then taken back.
    bets: Mapping[str, tuple[Pick, ...]] = field(default_factory=dict, hash=False)
    bookkeeping: tuple[MoneyEntry, ...] = ()

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return tuple(each for each in self.throws if not isinstance(each, e.PassedOver))

    @cached_property
    def rolls(self) -> tuple[ScoredRoll, ...]:
        return tuple(each for each in self.throws if isinstance(each, ScoredRoll))

    @property
    def setup(self) -> Setup:
        return self.started.setup

    @cached_property
    def state(self) -> State:
        return self.steps[-1].after if self.steps else rules.start(self.setup)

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
        return bool(self.steps or self.in_play) and not self.reopened

    @property
    def can_undo(self) -> bool:
        return bool(self.steps) and not self.closed

    @property
    def can_redo(self) -> bool:
        return bool(self.undone) and not self.closed

    @property
    def fixed_bet(self) -> tuple[Pick, ...]:
        """This turn's, if its virtual dice have been seen. Nobody may bet knowing the faces."""
        return self.bets.get(self._virtual_throw(), ())

    def is_computer(self, seat: int) -> bool:
        return self.setup.players[seat].computer or seat in self.away - self.stand_ins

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

    def place_of(self, step: Step) -> int:
        """Where it stands among all the throws."""
        return next(place for place, each in enumerate(self.throws) if each is step)

    def steps_from(self, step: Step) -> int:
        """How many an undo back to this one would take."""
        return len(self.steps) - len(self.up_to(self.place_of(step)).steps)

    def up_to(self, place: int) -> "Match":
        return replace(self, throws=self.throws[:place], undone=(), unedited=())

    def rolls_lost_by(self, index: int, roll: Roll) -> int:
        """How many later rolls a correction would take back."""
        return len(self.rolls) - len(self.after(e.Corrected(index, roll)).rolls)

    def after(self, entry: e.Event) -> "Match":
        """Raises PiTableError if the entry is not legal now."""
        if isinstance(entry, e.NextGamePlanned | e.TurnInProgress):
            return self
        if self.closed and not isinstance(entry, e.EveningEnded | e.Paid | e.Voided):
            raise PiTableError("This game has been ended.")
        state = self.state
        match entry:
            case e.Rolled(roll, virtual, sighting, picture):
                return self._with_step(
                    ScoredRoll(state, roll, *rules.play(state, roll), virtual, sighting, picture)
                )
            case e.Adjusted(change):
                return self._with_step(AppliedAdjustment(state, change, adjust(state, change)))
            case e.PassedOver():
                unedited = tuple((*each, entry) for each in self.unedited)
                return replace(self, throws=(*self.throws, entry), unedited=unedited)
            case e.ThrowsReplaced(place, throws):
                return self._edited(reduce(Match.after, throws, self.up_to(place)))
            case e.Corrected(index, roll):
                return self._edited(self._corrected(index, roll))
            case e.EditUndone() if self.unedited:
                return replace(self, throws=self.unedited[-1], unedited=self.unedited[:-1])
            case e.Undone(count):
                if not 1 <= count <= len(self.steps):
                    raise PiTableError(f"Cannot undo {count} of {len(self.steps)} rolls.")
                place = self.place_of(self.steps[-count])
                return replace(self.up_to(place), undone=(*self.undone, self.throws[place:]))
            case e.Redone():
                if not self.undone:
                    raise PiTableError("There is nothing to redo.")
                return replace(self, throws=self.throws + self.undone[-1], undone=self.undone[:-1])
            case e.Left(seat, has_stand_in):
                if seat not in range(len(self.setup.players)):
                    raise PiTableError(f"There is no seat {seat + 1}.")
                stand_ins = self.stand_ins | {seat} if has_stand_in else self.stand_ins - {seat}
                return replace(self, away=self.away | {seat}, stand_ins=stand_ins)
            case e.Returned(seat):
                return replace(self, away=self.away - {seat}, stand_ins=self.stand_ins - {seat})
            case e.PlayersRenamed(names) if len(names) == len(self.setup.players):
                return self._renamed(names)
            case e.Abandoned():
                if state.over:
                    raise PiTableError("The game is already over.")
                return replace(self, abandoned=True)
            case e.EveningEnded():
                return replace(self, ended_evening=True)
            case e.Paid() | e.Voided():
                match = replace(self, bookkeeping=(*self.bookkeeping, MoneyEntry(entry, state)))
                if isinstance(entry, e.Voided) and entry.outcome.game == self.number:
                    return replace(match, struck=entry.void)
                return match
            case _:
                raise PiTableError("That cannot happen at this point of a game.")

    def _with_step(self, step: Step) -> "Match":
        bets = self.bets
        picks = step.roll.picks if isinstance(step, ScoredRoll) and step.virtual else ()
        if picks and rules.choice(step.before, Roll(())):
            bets = {self._virtual_throw(): picks, **bets}
        return replace(self, throws=(*self.throws, step), undone=(), unedited=(), bets=bets)

    def _edited(self, edited: "Match") -> "Match":
        return replace(edited, unedited=(*self.unedited, self.throws))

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
        place = self.place_of(wrong)
        match = self.up_to(place).after(as_event(replace(wrong, roll=roll)))
        for later in self.throws[place + 1 :]:
            if isinstance(later, ScoredRoll) and match.state.turn != later.seat:
                break
            try:
                match = match.after(as_event(later))
            except PiTableError:
                break
        return match

    def _renamed(self, names: tuple[str, ...]) -> "Match":
        players = zip(self.setup.players, names, strict=True)
        setup = replace(self.setup, players=tuple(replace(each, name=n) for each, n in players))
        rules.check_saved(setup)

        def renamed(entries: tuple[ListEntry, ...]) -> tuple[ListEntry, ...]:
            return tuple(
                each
                if isinstance(each, e.PassedOver)
                else replace(
                    each,
                    before=replace(each.before, setup=setup),
                    after=replace(each.after, setup=setup),
                )
                for each in entries
            )

        return replace(
            self,
            started=structs.replace(self.started, setup=setup),
            throws=renamed(self.throws),
            undone=tuple(map(renamed, self.undone)),
            unedited=tuple(map(renamed, self.unedited)),
        )


def as_event(entry: ListEntry) -> e.Rolled | e.PassedOver | e.Adjusted:
    if isinstance(entry, ScoredRoll):
        return e.Rolled(entry.roll, entry.virtual, entry.sighting, entry.picture)
    return e.Adjusted(entry.change) if isinstance(entry, AppliedAdjustment) else entry


def restore(number: int, entries: Sequence[e.Event]) -> Match:
    """Raises PiTableError for a game that this release does not know how to play."""
    started, *later = entries
    if not isinstance(started, e.Started):
        raise PiTableError("The game has no beginning.")
    rules.check_saved(started.setup)
    return reduce(Match.after, later, Match(number, started))
