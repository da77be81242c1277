"""What the controller publishes: everything that is to be shown, and what has just happened."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

from pi_table.camera.messages import CameraStatus, Preview
from pi_table.flow.page import Page
from pi_table.flow.scenes import Headline, Scene
from pi_table.settings import Settings


class Cue(StrEnum):
    """Feedback on an input. Each value names a sound."""

    MOVED = "tick"
    CHOSE = "choose"
    ASKED = "ask"


@dataclass(frozen=True)
class Scored:
    """The camera's throw has become a roll."""

    at: float  # on the frames' clock


@dataclass(frozen=True)
class Lost:
    """A throw was passed over, or a stretch began in which the camera could not see."""

    at: float  # on the frames' clock
    reason: str


News = Cue | Scored | Lost


@dataclass(frozen=True)
class Snapshot:
    """Two are equal if they look the same."""

    page: Page
    cursor: int
    tap_is_ready: bool
    press: float | None  # how far a press has come towards a hold, from 0 to 1
    is_typing: bool  # the space bar types a space
    warning: str  # the one whose turn it is
    warnings: tuple[str, ...]  # all that stand
    remark: str  # takes the warning's place when there is none
    settings: Settings
    camera: CameraStatus
    preview: Preview | None
    kept_picture: bytes | None = field(repr=False)  # the JPEG that the scene asks for
    revision: int = field(compare=False)  # the table's, to send back with an input
    now: float = field(compare=False)
    news: tuple[News, ...] = field(compare=False)  # since the snapshot before
    camera_label: str = ""  # for one that is no real camera

    @property
    def scene(self) -> Scene:
        return self.page.scene_at(self.cursor)

    @property
    def headline(self) -> Headline:
        return self.page.headline_at(self.cursor)


Subscriber = Callable[[Snapshot], None]
