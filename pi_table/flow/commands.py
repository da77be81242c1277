"""What a screen can ask the kiosk to do. The table's and the camera's own pass straight through."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pi_table.camera.messages import Forget, Order
from pi_table.flow.state import Lesson
from pi_table.table.commands import TableCommand


@dataclass(frozen=True)
class Configure:
    changes: Mapping[str, Any]  # by the fields of Settings


@dataclass(frozen=True)
class SetVirtualOnly:
    virtual_only: bool


@dataclass(frozen=True)
class DeclineCup:
    """Do not offer the setting for a dice cup again tonight."""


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
class SwitchOff:
    """Shuts an appliance down. On any other computer it only quits."""


DiceCommand = RenameDice | DeleteDice | Forget
Command = (
    TableCommand
    | DiceCommand
    | Configure
    | SetVirtualOnly
    | SetLesson
    | DeclineCup
    | SwitchOff
    | Order
)
