"""What can be done at the table, besides the journal's entries that need no more than recording."""

from dataclasses import dataclass

from pi_table.camera.messages import ThrowSeen
from pi_table.game.state import Roll, Setup
from pi_table.storage.entries import (
    Abandoned,
    Corrected,
    EveningEnded,
    Left,
    Paid,
    Redealt,
    Redone,
    Returned,
    Undone,
)
from pi_table.table.roster import Roster
from pi_table.table.seating import Draft
from pi_table.table.view import Pending


@dataclass(frozen=True)
class Start:
    setup: Setup


@dataclass(frozen=True)
class Score:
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
class Remember:
    pending: Pending


@dataclass(frozen=True)
class Redraft:
    draft: Draft


@dataclass(frozen=True)
class Reopen:
    """Gives up the game in play, and undoes the last rolls of the one before it."""

    undone: int


@dataclass(frozen=True)
class StrikeOut:
    game: int
    void: bool = True  # false puts it back


@dataclass(frozen=True)
class OpenArchive:
    """Begins to count the earlier games, which `TableView.archive` will then hold."""


@dataclass(frozen=True)
class CountAwards:
    """Reads tonight's games back, for `TableView.awards`."""


@dataclass(frozen=True)
class ChangeRoster:
    roster: Roster


Amendment = Undone | Redone | Corrected | Redealt | Reopen  # each may move chips that had settled
Recorded = Left | Returned | Abandoned | EveningEnded | Paid
Listed = Score | PassOver  # each adds one to the game's list of throws
TableCommand = (
    Start
    | Listed
    | Remember
    | Redraft
    | Amendment
    | Recorded
    | StrikeOut
    | OpenArchive
    | CountAwards
    | ChangeRoster
)
