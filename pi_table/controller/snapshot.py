"""What the controller publishes: everything that is to be shown, and what has just happened."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import StrEnum

from pi_table.camera.messages import CameraStatus, Preview
from pi_table.settings import Settings
from pi_table.table.commands import Listed
from pi_table.ui.commands import MaintenanceCommand, PhoneCommand
from pi_table.ui.page import Page
from pi_table.ui.scenes import Headline, Scene
from pi_table.ui.state import KioskState


class SoundCue(StrEnum):
    """Feedback on an input. Each value names a sound."""

    MOVED = "tick"
    CHOSE = "choose"
    ASKED = "ask"
    CHEERED = "win"


Notification = SoundCue | Listed | PhoneCommand | MaintenanceCommand


@dataclass(frozen=True)
class Snapshot:
    """Two are equal if they look the same."""

    page: Page
    cursor: int
    tap_is_ready: bool
    press: float | None  # how far a press has come towards a hold, from 0 to 1
    is_at_home: bool  # no screen has been opened
    is_typing: bool  # the space bar types a space
    warning: str  # the one whose turn it is
    warnings: tuple[str, ...]  # all that stand
    remark: str  # takes the warning's place when there is none
    settings: Settings
    camera: CameraStatus
    preview: Preview | None
    kept_picture: bytes | None = field(repr=False)  # the JPEG that the scene asks for
    revision: int = field(compare=False)  # to send back with an input
    now: float = field(compare=False)
    opened_at: float = field(compare=False)  # when the page came up
    notifications: tuple[Notification, ...] = field(compare=False)  # since the snapshot before
    state: KioskState = field(compare=False, repr=False)  # for outputs with pages of their own
    camera_label: str = ""  # for one that is no real camera

    @property
    def scene(self) -> Scene:
        return self.page.scene_at(self.cursor)

    @property
    def headline(self) -> Headline:
        about = self.page.menu[self.cursor].help if self.page.menu else ""
        return replace(self.page.headline, detail=about) if about else self.page.headline


Subscriber = Callable[[Snapshot], None]
