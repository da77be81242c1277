"""Every change to the table. Each command's `run` is its one handler.

A command may also be an event that only needs recording, such as `Undone` or `GuestNamed`.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from pi_table.errors import PiTableError
from pi_table.events import (
    Abandoned,
    Adjusted,
    Corrected,
    EditUndone,
    EveningEnded,
    Event,
    GuestEvent,
    Left,
    NextGamePlanned,
    Paid,
    PassedOver,
    PassReason,
    Redone,
    Returned,
    Rolled,
    Started,
    ThrowsReplaced,
    TurnInProgress,
    Undone,
    Voided,
)
from pi_table.game.state import Roll, Setup
from pi_table.settings import Settings
from pi_table.table.evening import outcome_of
from pi_table.table.seating import NextGame, same_again
from pi_table.table.state import PendingTurn
from pi_table.table.throws import ThrowSeen
from vision.results import Verdict

if TYPE_CHECKING:
    from pi_table.table.table import Table


@dataclass(frozen=True)
class TableCommand:
    def run(self, table: "Table") -> None:
        """Raises PiTableError, and changes nothing, if it is not legal now."""
        raise NotImplementedError


@dataclass(frozen=True)
class StartGame(TableCommand):
    """A game that is still in play is abandoned."""

    setup: Setup

    def run(self, table: "Table") -> None:
        setup = replace(self.setup, players=table.state.resolver.seat(self.setup.players))
        guests = table.state.roster.events_for_seating(setup.players)
        table.begin_game(replace(setup, carried=table.state.carried_into(setup)), None, guests)


@dataclass(frozen=True)
class ScoreRoll(TableCommand):
    roll: Roll
    virtual: bool = False
    seen: ThrowSeen | None = None  # what the camera made of it

    def run(self, table: "Table") -> None:
        table.record(Rolled(self.roll, self.virtual, *table.evidence(self.seen)), self.seen)


@dataclass(frozen=True)
class PassOver(TableCommand):
    """Keeps a throw in the list without scoring it. Without `seen`, the camera could not see."""

    reason: str
    at: float  # on the frames' clock
    seen: ThrowSeen | None = None

    def run(self, table: "Table") -> None:
        if seen := self.seen:
            table.record(PassedOver(self.reason, seen.faces, *table.evidence(seen)), seen)
            return
        # A blind stretch is listed once, however often the light comes and goes.
        match, blind = table.state.match, PassedOver(self.reason)
        if not match or match.throws[-1:] != (blind,):
            table.record(blind)


@dataclass(frozen=True)
class UpdateTurn(TableCommand):
    """Notes a bet, a throw that is in question, or a roll that waits for the roller's choice."""

    pending: PendingTurn

    def run(self, table: "Table") -> None:
        turn, seen = self.pending, self.pending.seen
        if turn != table.state.pending:
            evidence = table.evidence(seen) if seen or turn.faces else (None, None)
            reason = why_in_question(seen) if seen and not turn.faces else ""
            table.record(
                TurnInProgress(turn.picks, turn.faces, turn.virtual, *evidence, reason), seen
            )


@dataclass(frozen=True)
class PlanNextGame(TableCommand):
    draft: NextGame

    def run(self, table: "Table") -> None:
        table.record(_planned(self.draft))


@dataclass(frozen=True)
class ReopenGame(TableCommand):
    """Gives up the game in play, and undoes the last rolls of the one before it.

    The journal is only added to, so that game goes on as a copy that replaces it.
    """

    undone: int

    def run(self, table: "Table") -> None:
        given_up, earlier = table.state.match, table.state.reopenable
        if not (given_up and earlier and self.undone in range(1, len(earlier.steps) + 1)):
            raise PiTableError("The last game can no longer be reopened.")
        not_play = Started | Paid | Voided | NextGamePlanned | TurnInProgress
        events: list[Event] = [each for each in table.game_before if not isinstance(each, not_play)]
        events += Voided(outcome_of(earlier), reopened=True), Undone(self.undone)
        settings = Settings(currency=earlier.setup.currency)
        next_game = table.state.changed_draft or same_again(given_up, settings)
        if next_game != same_again(earlier, settings):  # so that newcomers wait again
            events.append(_planned(next_game))
        table.begin_game(earlier.setup, earlier.started.seed, events)


@dataclass(frozen=True)
class VoidGame(TableCommand):
    """Strikes out a finished game, or with `void` false puts it back."""

    game: int
    void: bool = True

    def run(self, table: "Table") -> None:
        game = table.state.history.game(self.game) if table.state.history else None
        if game is None:
            raise PiTableError(f"There is no finished game {self.game}.")
        if game.struck != self.void:
            table.record(Voided(game.outcome, self.void))


@dataclass(frozen=True)
class LoadHistory(TableCommand):
    """Begins to read the earlier games, which `TableState.history` will then hold."""

    def run(self, table: "Table") -> None:
        table.load_history()


@dataclass(frozen=True)
class CountAwards(TableCommand):
    """Fills in `TableState.awards`."""

    def run(self, table: "Table") -> None:
        table.count_awards()


def why_in_question(seen: ThrowSeen) -> str:
    """The reason under which it is passed over, if nobody answers."""
    return (
        PassReason.WRONG_DICE if seen.throw.verdict is Verdict.SURE else seen.throw.verdict
    ).value


def _planned(game: NextGame) -> NextGamePlanned:
    return NextGamePlanned(
        game.players, game.game, dict(game.options), game.adults, game.direction, game.cash
    )


Edit = Corrected | ThrowsReplaced | Adjusted
Correction = Edit | Undone | EditUndone | Redone | ReopenGame  # each may move chips
Listed = ScoreRoll | PassOver  # each adds one to the game's list of throws
TableChange = (
    TableCommand | Correction | Left | Returned | Abandoned | EveningEnded | Paid | GuestEvent
)
