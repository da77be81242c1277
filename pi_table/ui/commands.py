"""What a screen can ask the kiosk to do. The table's and the camera's own pass straight through."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pi_table.camera.messages import Forget, Order
from pi_table.table.commands import TableCommand


@dataclass(frozen=True)
class ChangeSettings:
    changes: Mapping[str, Any]  # by the fields of Settings


@dataclass(frozen=True)
class Adjust:
    """Like `ChangeSettings`, but for what is not saved."""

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


@dataclass(frozen=True)
class Restart:
    """Quits, so that systemd starts the kiosk again."""


@dataclass(frozen=True)
class Approve:
    """Grants what a phone has asked for."""

    number: int  # of its `Knock`


@dataclass(frozen=True)
class NewLink:
    """Shuts every phone out until it has scanned the code again."""


PhoneCommand = Approve | NewLink
DiceCommand = RenameDice | DeleteDice | Forget
Command = (
    TableCommand
    | DiceCommand
    | PhoneCommand
    | ChangeSettings
    | Adjust
    | SwitchOff
    | Restart
    | Order
)
