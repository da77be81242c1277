"""What can be done at the table, besides the journal's entries that need no more than recording."""

from dataclasses import dataclass

from pi_table.camera.messages import ThrowSeen
from pi_table.events import (
    Abandoned,
    Corrected,
    EveningEnded,
    Left,
    Paid,
    Redone,
    Returned,
    ThrowsReplaced,
    Undone,
)
from pi_table.game.state import Roll, Setup
from pi_table.table.guests import Roster
from pi_table.table.seating import NextGame
from pi_table.table.state import PendingTurn


@dataclass(frozen=True)
class StartGame:
    setup: Setup


@dataclass(frozen=True)
class ScoreRoll:
    roll: Roll
    virtual: bool = False
    seen: ThrowSeen | None = None  # what the camera made of it


@dataclass(frozen=True)
class PassOver:
    """Keeps a throw in the list without scoring it. Without `seen`, the camera could not see."""

    reason: str
    at: float  # on the frames' clock
    seen: ThrowSeen | None = None


@dataclass(frozen=True)
class UpdateTurn:
    pending: PendingTurn


@dataclass(frozen=True)
class PlanNextGame:
    draft: NextGame


@dataclass(frozen=True)
class ReopenGame:
    """Gives up the game in play, and undoes the last rolls of the one before it."""

    undone: int


@dataclass(frozen=True)
class VoidGame:
    game: int
    void: bool = True  # false puts it back


@dataclass(frozen=True)
class LoadHistory:
    """Begins to count the earlier games, which `TableView.archive` will then hold."""


@dataclass(frozen=True)
class CountAwards:
    """Reads tonight's games back, for `TableView.awards`."""


@dataclass(frozen=True)
class ChangeRoster:
    roster: Roster


Correction = (
    Undone | Redone | Corrected | ThrowsReplaced | ReopenGame
)  # each may move chips that had settled
Recorded = Left | Returned | Abandoned | EveningEnded | Paid
Listed = ScoreRoll | PassOver  # each adds one to the game's list of throws
TableCommand = (
    StartGame
    | Listed
    | UpdateTurn
    | PlanNextGame
    | Correction
    | Recorded
    | VoidGame
    | LoadHistory
    | CountAwards
    | ChangeRoster
)
