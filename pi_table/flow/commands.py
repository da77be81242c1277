"""What a screen can ask the kiosk to do. The table's and the camera's own pass straight through."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pi_table.camera.messages import Forget, Order
from pi_table.table.commands import TableCommand


@dataclass(frozen=True)
class Configure:
    changes: Mapping[str, Any]  # by the fields of Settings


@dataclass(frozen=True)
class Adjust:
    """Like `Configure`, but for what is not saved."""

    changes: Mapping[str, Any]  # by the fields of KioskState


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
Command = TableCommand | DiceCommand | Configure | Adjust | SwitchOff | Order
