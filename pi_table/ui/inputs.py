"""What a guest can do, whether by button, keyboard, mouse or touch."""

import math
from dataclasses import dataclass, field
from enum import StrEnum

from pi_table.camera.labels import Label

# A press sooner than this after the last one is mashing. Raising it slows down quick players.
QUIET_SECONDS = 0.3
BACKSPACE = "\b"


class Key(StrEnum):
    """Whatever can be pressed and let go."""

    MAIN = "main"
    UNDO = "undo"
    SPACE = "space"
    POINTER = "pointer"


@dataclass(frozen=True)
class KeyEvent:
    key: Key
    pressed: bool
    at: float  # minus infinity for a button that was already down at start-up
    revision: int | None = None  # of what the screen showed just then


@dataclass(frozen=True)
class Tap:
    began: float = math.inf  # when the button went down
    is_mashed: bool = False  # very soon after another press: the button is being mashed
    revision: int | None = None  # of what the screen showed when it began


@dataclass(frozen=True)
class Hold:
    began: float = math.inf
    revision: int | None = None


@dataclass(frozen=True)
class MoveCursor:
    """An arrow key or the wheel, in a menu."""

    steps: int


@dataclass(frozen=True)
class Choose:
    """A click on a menu's row, or with None the Enter key."""

    index: int | None = None
    revision: int | None = None


@dataclass(frozen=True)
class Escape:
    """Leaves a menu, or opens one."""


@dataclass(frozen=True)
class UndoPress:
    """The second button. In a menu it goes back."""

    revision: int | None = None


@dataclass(frozen=True)
class Typed:
    text: str  # may hold RUB_OUT


@dataclass(frozen=True)
class Quit:
    """The window was closed."""


@dataclass(frozen=True)
class ButtonStatus:
    """What was found on the GPIO pins at start-up."""

    has_button: bool
    problems: tuple[str, ...]


@dataclass(frozen=True)
class SoundOutput:
    card: str  # ALSA's id for it
    name: str  # for people


@dataclass(frozen=True)
class SoundOutputs:
    """Those that the machine has now."""

    outputs: tuple[SoundOutput, ...]
    voices: tuple[str, ...] = ()  # Piper's


@dataclass(frozen=True)
class PhoneStatus:
    has_network: bool = False
    wifi: str = ""  # its name, if that is known
    link: str = ""  # that guests open, while they can
    trouble: str = ""  # why there is no link, though phones are on and there is a network
    guests: frozenset[str] = frozenset()  # those who are on a phone
    stable_link: str = ""  # by name, so that it outlasts a change of address


@dataclass(frozen=True)
class WifiNetwork:
    name: str
    ssid: bytes
    is_open: bool = False
    needs_wpa3: bool = False
    is_hidden: bool = False


@dataclass(frozen=True)
class Hotspot:
    name: str
    password: str = field(repr=False)


@dataclass(frozen=True)
class WifiStatus:
    has_adapter: bool = False  # that the kiosk may control
    country: str = ""  # its ISO 3166 code; none while the radio is off
    likely_country: str = ""  # by the time zone
    network: str = ""  # that it has joined
    hotspot: Hotspot | None = None  # while that is on
    in_range: tuple[WifiNetwork, ...] = ()  # at the last scan, the strongest first
    is_busy: bool = False
    trouble: str = ""  # with the latest change


@dataclass(frozen=True)
class ClockStatus:
    is_set: bool = True
    trouble: str = ""


@dataclass(frozen=True)
class BackupSummary:
    made: int  # Unix time
    games: int


@dataclass(frozen=True)
class ReportSummary:
    """What a problem report would hold."""

    clips: tuple[Label, ...]
    shows_whole_view: bool
    has_check: bool


@dataclass(frozen=True)
class MaintenanceStatus:
    """What has become of the latest command to back up, restore, erase or report."""

    is_busy: bool = False
    message: str = ""
    has_failed: bool = False
    found: tuple[str, ...] = ()  # backups on a USB stick
    checked: BackupSummary | None = None  # and ready to be restored
    report: ReportSummary | None = None
    can_undo_restore: bool = False


Input = (
    KeyEvent
    | Tap
    | Hold
    | MoveCursor
    | Choose
    | Escape
    | UndoPress
    | Typed
    | Quit
    | ButtonStatus
    | SoundOutputs
    | PhoneStatus
    | WifiStatus
    | ClockStatus
    | MaintenanceStatus
)
