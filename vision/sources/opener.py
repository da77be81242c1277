"""Opens the source of frames that the host asked for."""

from pathlib import Path
from typing import NamedTuple

from vision.adjusting import Optics
from vision.errors import NoCameraError, VisionError
from vision.frames import Source
from vision.sources.backlog import ReadAhead
from vision.sources.camera_module import CameraModule, NoModuleError
from vision.sources.film import Film
from vision.sources.webcam import Webcam, find_webcams


class Opened(NamedTuple):
    name: str  # the device and its mode: the same name means the same field of view
    source: Source
    optics: Optics | None = None


def open_source(camera: str, mains_hz: int = 50, focus_cm: int | None = None) -> Opened:
    """`camera` is "auto", "module", "usb", a device, or a film, which plays at its own pace."""
    if camera in ("auto", "module"):
        try:
            module = CameraModule(mains_hz, focus_cm)
        except NoModuleError:
            if camera == "module":
                raise
        else:
            return Opened(module.name, ReadAhead(module), module)
    if camera in ("auto", "usb"):
        return _first_webcam(mains_hz)
    if camera.startswith("/dev/"):
        return _webcam(camera, mains_hz)
    return Opened(f"film {Path(camera).name}", Film(Path(camera), paced=True))


def _first_webcam(mains_hz: int) -> Opened:
    error: VisionError = NoCameraError("No camera was found.")
    for device in find_webcams():
        try:
            return _webcam(device, mains_hz)
        except VisionError as refusal:
            error = refusal
    raise error


def _webcam(device: str | int, mains_hz: int) -> Opened:
    webcam = Webcam(device, mains_hz)
    return Opened(webcam.name, ReadAhead(webcam), webcam.optics)
