"""What the kiosk and the camera tell each other. Plain values: importing them loads no OpenCV."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import Protocol

from pi_table.camera.labels import Label
from pi_table.settings import Settings
from pi_table.table.throws import ThrowSeen as ThrowSeen
from vision.results import Flaw


@dataclass(frozen=True)
class Watch:
    """What to look for, until the next such order."""

    count: int | None  # dice in the next roll; None takes any number, and 0 takes no roll at all
    revision: int  # comes back with the throw, so that a late one cannot hit the next player
    dice_set: str
    settings: Settings = field(repr=False)
    whole_picture: bool = False  # look beyond the tray, as the camera's set-up must
    holds_frames: bool = False  # so that clips can be kept


@dataclass(frozen=True)
class Dismiss:
    """The waiting dice were dealt with by button: treat them as left lying."""


@dataclass(frozen=True)
class TrayIsEmpty:
    """The host says so, and the present view is the one to compare later ones with."""


@dataclass(frozen=True)
class Capture:
    """Keep the present picture for a lesson: first the empty tray, and then each face."""

    step: int


@dataclass(frozen=True)
class Teach:
    """The captured pictures show these faces. Save them as a dice set."""

    name: str
    faces: tuple[str, ...]


@dataclass(frozen=True)
class Learn:
    """People have vouched for these faces, each with the ink that the camera saw."""

    dice_set: str
    throw: str  # tells one throw from another
    faces: tuple[tuple[str, bytes], ...] = field(repr=False)


@dataclass(frozen=True)
class Forget:
    """What this dice set had learnt in play is gone from the disk."""

    dice_set: str


@dataclass(frozen=True)
class KeepClip:
    """Save the tray between these times, on the frames' clock. A saved clip is only relabelled."""

    file: str
    label: Label | None  # None deletes the clip
    since: float
    until: float  # infinity for the latest frame


Order = Watch | Dismiss | TrayIsEmpty | Capture | Teach | Learn | Forget | KeepClip


class CameraState(StrEnum):
    OFF = "off"  # the host wants no camera
    STARTING = "starting"
    WATCHING = "watching"
    FAILED = "failed"  # absent, hung, unplugged or blind; it is tried again by itself
    ENDED = "ended"  # the film is over


@dataclass(frozen=True)
class CameraStatus:
    state: CameraState
    why: str = ""  # a sentence for the host
    name: str = ""  # the camera and its mode, while it is open
    busy: bool = False  # something is moving in the tray
    flaw: Flaw | None = None  # why it cannot see, while it cannot
    advice: tuple[Flaw, ...] = ()  # what could be better in the view, the gravest first
    at: float = field(default=0.0, compare=False)  # when this began, on the frames' clock


@dataclass(frozen=True)
class Preview:
    """The live picture of the tray, or of everything while the order is `whole_picture`."""

    pixels: bytes = field(repr=False)  # unpadded rows of red, green and blue
    size: tuple[int, int]
    frame_size: tuple[int, int]  # of the same view at full size


@dataclass(frozen=True)
class Captured:
    step: int
    is_new: bool = True  # if not, an earlier step showed the same, and this one was not kept


@dataclass(frozen=True)
class Taught:
    name: str


@dataclass(frozen=True)
class TeachingFailed:
    why: str


@dataclass(frozen=True)
class Learnt:
    """A dice set's examples have changed on disk."""


Report = CameraStatus | Preview | ThrowSeen | Captured | Taught | TeachingFailed | Learnt


class Deadline(IntEnum):
    """Seconds of silence that count as a hang. A slow machine must not be taken for a hung one."""

    FRAME = 8
    OPENING = 60  # loading OpenCV, and settling the exposure
    WORK = 180  # reading a cluttered tray, or teaching


@dataclass(frozen=True)
class Batch:
    """One message from the camera process, which says how soon the next is due."""

    reports: Sequence[Report]
    deadline: Deadline = Deadline.FRAME


class Camera(Protocol):
    def send(self, order: Order) -> None: ...

    def poll(self, now: float) -> list[Report]:
        """What has happened since the last call, in order."""

    def close(self) -> None: ...
