"""A USB webcam, through OpenCV."""

import fcntl
import os
import struct
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import cv2

from vision.capture.exposure import flicker_period, time_and_gain
from vision.errors import VisionError
from vision.frames import Frame, Image
from vision.results import Region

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
        self.controls = WebcamControls(device, mains_hz) if isinstance(device, str) else None

    def __iter__(self) -> Iterator[Frame]:
        bad_frames = 0
        while bad_frames < MOST_BAD_FRAMES:
            raw = self._read()
            # OpenCV 4.11 can return a whole picture as one long row.
            if raw is not None and raw.size == self._height * self._width * 3:
                bad_frames = 0
                image = raw.reshape(self._height, self._width, 3)
                yield Frame(
                    image, time.monotonic(), self.controls.exposure if self.controls else None
                )
            else:
                bad_frames += 1
        fault = "was unplugged, or has stopped" if raw is None else "gives misshapen pictures"
        raise VisionError(f"The camera {fault}.")

    def close(self) -> None:
        if self.controls:
            self.controls.close()
        self._capture.release()

    def _read(self) -> Image | None:
        try:
            worked, image = self._capture.read()
        except cv2.error:  # a damaged JPEG
            return None
        return image if worked else None


# From linux/videodev2.h and linux/v4l2-controls.h.
QUERY, GET, SET = 0xC0445624, 0xC008561B, 0xC008561C
GAIN, POWER_LINE_FREQUENCY = 0x980913, 0x980918
EXPOSURE_AUTO, EXPOSURE, VARY_FRAME_RATE, FOCUS_AUTO = 0x9A0901, 0x9A0902, 0x9A0903, 0x9A090C
FULLY_AUTOMATIC, MANUAL, APERTURE_PRIORITY = 0, 1, 3
CONTROL, DESCRIPTION = struct.Struct("Ii"), struct.Struct("I36xii20x")  # id and value; id and range
TIME_UNIT = 100  # microseconds

MOST_GAIN = 8.0  # a guess, since V4L2 gives gain no unit. The next metering mends the error.


class WebcamControls:
    """Whatever this webcam lacks or refuses is left as it is."""

    def __init__(self, device: str, mains_hz: int) -> None:
        try:
            self._file = os.open(device, os.O_RDWR | os.O_NONBLOCK)
        except OSError as error:
            raise VisionError(f"Camera {device} cannot be opened: {error.strerror}.") from error
        self._flicker = flicker_period(mains_hz)
        self._times, self._gains = self._range(EXPOSURE), self._range(GAIN)
        self._set(POWER_LINE_FREQUENCY, 1 if mains_hz == 50 else 2)
        self._set(VARY_FRAME_RATE, 0)
        self._make_automatic()
        self.exposure = self._present_exposure()

    def expose(self, exposure: float) -> None:
        if not self._times or not self._set(EXPOSURE_AUTO, MANUAL):
            return
        time, gain = time_and_gain(exposure, self._flicker, (1, MOST_GAIN if self._gains else 1))
        self._set(EXPOSURE, min(max(round(time / TIME_UNIT), self._times[0], 1), self._times[1]))
        if self._gains:
            least, most = self._gains
            self._set(GAIN, round(least + (most - least) * (gain - 1) / (MOST_GAIN - 1)))
        self.exposure = self._present_exposure()

    def free_focus(self, on: Sequence[Region]) -> None:
        self._set(FOCUS_AUTO, 1)

    def lock_focus(self) -> bool:
        self._set(FOCUS_AUTO, 0)  # the lens stays where it is
        return True

    def close(self) -> None:
        self._make_automatic()  # a webcam keeps its settings for the next program
        os.close(self._file)

    def _make_automatic(self) -> None:
        if not self._set(EXPOSURE_AUTO, APERTURE_PRIORITY):
            self._set(EXPOSURE_AUTO, FULLY_AUTOMATIC)
        self.free_focus(())

    def _present_exposure(self) -> float | None:
        if not self._times or (time := self._get(EXPOSURE)) is None:
            return None
        least, most = self._gains or (0, 1)
        share = ((self._get(GAIN) or least) - least) / (most - least)
        return max(time, 1) * TIME_UNIT * (1 + share * (MOST_GAIN - 1))

    def _range(self, control: int) -> tuple[int, int] | None:
        _, least, most = self._ask(QUERY, DESCRIPTION, control, 0, 0) or (0, 0, 0)
        return (least, most) if least < most else None

    def _get(self, control: int) -> int | None:
        answer = self._ask(GET, CONTROL, control, 0)
        return answer[1] if answer else None

    def _set(self, control: int, value: int) -> bool:
        return bool(self._ask(SET, CONTROL, control, value))

    def _ask(self, request: int, layout: struct.Struct, *values: int) -> tuple[int, ...]:
        with suppress(OSError):
            return layout.unpack(fcntl.ioctl(self._file, request, layout.pack(*values)))
        return ()
