"""Everything that one frame shows."""

from dataclasses import dataclass, field

from pi_table.camera.messages import CameraStatus, Preview
from pi_table.flow.page import Page
from pi_table.flow.scenes import Headline, Scene
from pi_table.flow.state import NO_CAMERA


@dataclass(frozen=True)
class View:
    page: Page
    cursor: int = 0
    tap_is_ready: bool = True
    press: float | None = None  # how far a press has come towards a hold, from 0 to 1
    warning: str = ""
    remark: str = ""  # takes the warning's place when there is none
    camera: CameraStatus = NO_CAMERA
    camera_label: str = "Camera"
    preview: Preview | None = None
    kept_picture: bytes | None = field(default=None, repr=False)  # the JPEG that the scene asks for
    reduced_motion: bool = False

    @property
    def scene(self) -> Scene:
        return self.page.scene_at(self.cursor)

    @property
    def headline(self) -> Headline:
        return self.page.headline_at(self.cursor)
