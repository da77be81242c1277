"""Opens the source of frames that the host asked for."""

import threading
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from vision.capture.camera_module import CameraModule, NoModuleError
from vision.capture.exposure import CameraControls
from vision.capture.film import Film
from vision.capture.webcam import Webcam, find_webcams
from vision.errors import NoCameraError, VisionError
from vision.frames import Frame, Source

KEPT_SECONDS = 1.5  # longer than a Pi 4's slowest reading; raising it costs memory
KEPT_GAP = 0.06  # seconds between frames that wait; lowering it makes catching up slower


class Backlog(deque[Frame]):
    def add(self, frame: Frame) -> None:
        if len(self) > 1 and self[-1].at - self[-2].at < KEPT_GAP:
            self.pop()
        self.append(frame)
        while frame.at - self[0].at > KEPT_SECONDS:
            self.popleft()


class ReadAhead:
    """Reads a camera on a thread. Left alone, its driver would drop frames, or give them late."""

    def __init__(self, camera: Source) -> None:
        self._camera, self._backlog = camera, Backlog()
        self._fault: Exception | None = None
        self._closing = False
        self._arrived = threading.Condition()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __iter__(self) -> Iterator[Frame]:
        while True:
            with self._arrived:
                self._arrived.wait_for(lambda: self._backlog or self._fault)
                if self._fault and not self._backlog:
                    raise self._fault
                frame = self._backlog.popleft()
            yield frame

    def close(self) -> None:
        self._closing = True
        self._reader.join()
        self._camera.close()

    def _read(self) -> None:
        try:
            for frame in self._camera:
                with self._arrived:
                    self._backlog.add(frame)
                    self._arrived.notify()
                if self._closing:
                    return
        except Exception as fault:  # raised again where the frames are wanted
            with self._arrived:
                self._fault = fault
                self._arrived.notify()


class Opened(NamedTuple):
    name: str  # the device and its mode: the same name means the same field of view
    source: Source
    controls: CameraControls | None = None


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
    return Opened(webcam.name, ReadAhead(webcam), webcam.controls)
