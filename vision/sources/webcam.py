"""A USB webcam, through OpenCV."""

import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import cv2

from vision.errors import VisionError
from vision.frames import Frame, Image
from vision.sources.webcam_optics import WebcamOptics

# These names follow the camera; /dev/videoN numbers move, and on a Pi most are not cameras.
STABLE_NAMES = Path("/dev/v4l/by-id")
WIDTH, HEIGHT, FRAMES_A_SECOND = 1280, 720, 30
# Failed or misshapen frames in a row that mean the camera is gone, rather than a hiccup.
MOST_BAD_FRAMES = 10


def find_webcams() -> list[str | int]:
    if sys.platform == "linux":
        return [str(path) for path in sorted(STABLE_NAMES.glob("*-video-index0"))]
    return [0]


class Webcam:
    """A read can hang, so use it in a process that can be killed."""

    def __init__(self, device: str | int, mains_hz: int = 50) -> None:
        backend = cv2.CAP_ANY
        if isinstance(device, str):
            backend = cv2.CAP_V4L2
            if not Path(device).exists():
                raise VisionError(f"There is no camera at {device}.")
            if not os.access(device, os.R_OK | os.W_OK):
                raise VisionError(f"{device} is closed to this user. Add it to the group video.")
        self._capture = cv2.VideoCapture(device, backend)
        if not self._capture.isOpened():
            raise VisionError(f"Camera {device} cannot be opened. Is another program using it?")
        # Uncompressed 720p is too much for USB 2 at this rate.
        self._capture.set(cv2.CAP_PROP_FOURCC, int.from_bytes(b"MJPG", "little"))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, WIDTH)
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, HEIGHT)
        self._capture.set(cv2.CAP_PROP_FPS, FRAMES_A_SECOND)
        # set() can claim success for a size that it did not apply.
        self._width = int(self._capture.get(cv2.CAP_PROP_FRAME_WIDTH))
        self._height = int(self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
        self.name = f"webcam {Path(str(device)).name} {self._width}x{self._height}"
        self.optics = WebcamOptics(device, mains_hz) if isinstance(device, str) else None

    def __iter__(self) -> Iterator[Frame]:
        bad_frames = 0
        while bad_frames < MOST_BAD_FRAMES:
            raw = self._read()
            # OpenCV 4.11 can return a whole picture as one long row.
            if raw is not None and raw.size == self._height * self._width * 3:
                bad_frames = 0
                image = raw.reshape(self._height, self._width, 3)
                yield Frame(image, time.monotonic(), self.optics.exposure if self.optics else None)
            else:
                bad_frames += 1
        fault = "was unplugged, or has stopped" if raw is None else "gives misshapen pictures"
        raise VisionError(f"The camera {fault}.")

    def close(self) -> None:
        if self.optics:
            self.optics.close()
        self._capture.release()

    def _read(self) -> Image | None:
        try:
            worked, image = self._capture.read()
        except cv2.error:  # a damaged JPEG
            return None
        return image if worked else None
