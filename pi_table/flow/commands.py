"""What a screen can ask the kiosk to do. The camera's own orders pass straight through."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pi_table.camera.messages import Forget, Order, ThrowSeen
from pi_table.flow.state import Lesson, Pending
from pi_table.game.state import Roll, Setup
from pi_table.table.seating import Draft


@dataclass(frozen=True)
class Start:
    setup: Setup


@dataclass(frozen=True)
class Score:
    roll: Roll
    virtual: bool = False
    seen: ThrowSeen | None = None  # what the camera made of it


@dataclass(frozen=True)
class Undo:
    count: int


@dataclass(frozen=True)
class Correct:
    index: int
    roll: Roll


@dataclass(frozen=True)
class SetAway:
    seat: int
    away: bool


@dataclass(frozen=True)
class Abandon:
    pass


@dataclass(frozen=True)
class EndEvening:
    pass


@dataclass(frozen=True)
class Remember:
    pending: Pending


@dataclass(frozen=True)
class Redraft:
    draft: Draft


@dataclass(frozen=True)
class Configure:
    changes: Mapping[str, Any]  # by the fields of Settings


@dataclass(frozen=True)
class SetVirtualOnly:
    virtual_only: bool


@dataclass(frozen=True)
class SetLesson:
    lesson: Lesson


@dataclass(frozen=True)
class RenameDice:
    name: str
    new_name: str


@dataclass(frozen=True)
class DeleteDice:
    name: str


@dataclass(frozen=True)
class StopFilm:
    """Ends the demo's film, and hands the table to whoever pressed."""


@dataclass(frozen=True)
class SwitchOff:
    """Shuts an appliance down. On any other computer it only quits."""


TableCommand = Start | Score | Undo | Correct | SetAway | Abandon | EndEvening
DiceCommand = RenameDice | DeleteDice | Forget
Command = (
    SetLesson
    | TableCommand
    | Remember
    | Redraft
    | Configure
    | SetVirtualOnly
    | StopFilm
    | SwitchOff
    | Order
    | DiceCommand
)
