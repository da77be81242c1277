"""A USB webcam, through OpenCV."""

import ctypes
import fcntl
import os
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import videodev2 as v4l2

from vision.capture.exposure import flicker_period, time_and_gain
from vision.errors import VisionError
from vision.frames import Frame, Image, JpegFrame
from vision.results import Region

# These names follow the camera; /dev/videoN numbers move, and on a Pi most are not cameras.
STABLE_NAMES = Path("/dev/v4l/by-id")
WIDTH, HEIGHT, FRAMES_A_SECOND = 1280, 720, 30
# Failed or misshapen frames in a row that mean the camera is gone, rather than a hiccup.
MOST_BAD_FRAMES = 10
MJPG, JPEG_START = int.from_bytes(b"MJPG", "little"), b"\xff\xd8"

TIME_UNIT = 100  # microseconds in one tick of V4L2's exposure time
TIME_ERROR = 0.03  # share by which a webcam may miss the time asked for; raising it lets bands in
MOST_GAIN = 8.0  # a guess, since V4L2 gives gain no unit. The next metering corrects the error.
POWER_LINE = {
    50: v4l2.V4L2_CID_POWER_LINE_FREQUENCY_50HZ,
    60: v4l2.V4L2_CID_POWER_LINE_FREQUENCY_60HZ,
}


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
        self._capture.set(cv2.CAP_PROP_FOURCC, MJPG)
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, WIDTH)
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, HEIGHT)
        self._capture.set(cv2.CAP_PROP_FPS, FRAMES_A_SECOND)
        # set() can claim success for a size that it did not apply.
        self._width = int(self._capture.get(cv2.CAP_PROP_FRAME_WIDTH))
        self._height = int(self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
        self._sends_jpeg = (
            backend == cv2.CAP_V4L2 and self._capture.get(cv2.CAP_PROP_FOURCC) == MJPG
        )
        if self._sends_jpeg:  # most frames are never decoded, or only at a smaller size
            self._capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)
        self.name = f"webcam {Path(str(device)).name} {self._width}x{self._height}"
        self.controls = WebcamControls(device, mains_hz) if isinstance(device, str) else None

    def __iter__(self) -> Iterator[Frame]:
        bad_frames = 0
        while bad_frames < MOST_BAD_FRAMES:
            raw = self._read()
            if raw is not None and (frame := self._frame_of(raw)):
                bad_frames = 0
                yield frame
            else:
                bad_frames += 1
        fault = "was unplugged, or has stopped" if raw is None else "gives misshapen pictures"
        raise VisionError(f"The camera {fault}.")

    def close(self) -> None:
        if self.controls:
            self.controls.close()
        self._capture.release()

    def _frame_of(self, raw: Image) -> Frame | None:
        at, exposure = time.monotonic(), self.controls.exposure if self.controls else None
        if self._sends_jpeg and raw.ravel()[:2].tobytes() == JPEG_START:
            # The buffer is the driver's own, and is about to be filled again.
            return JpegFrame(raw.flatten(), (self._width, self._height), at, exposure)
        # OpenCV 4.11 can return a whole picture as one long row.
        if raw.size == self._height * self._width * 3:
            return Frame(raw.reshape(self._height, self._width, 3), at, exposure)
        return None

    def _read(self) -> Image | None:
        try:
            worked, image = self._capture.read()
        except cv2.error:  # a damaged JPEG
            return None
        return image if worked else None


class WebcamControls:
    """Exposure, focus and the flicker filter, through V4L2, since OpenCV reaches only some of them.

    Whatever this webcam lacks or refuses is left as it is.
    """

    def __init__(self, device: str, mains_hz: int) -> None:
        try:
            self._file = os.open(device, os.O_RDWR | os.O_NONBLOCK)
        except OSError as error:
            raise VisionError(f"Camera {device} cannot be opened: {error.strerror}.") from error
        self._flicker = flicker_period(mains_hz)
        self._times = self._range(v4l2.V4L2_CID_EXPOSURE_ABSOLUTE)
        self._gains = self._range(v4l2.V4L2_CID_GAIN)
        self._set(v4l2.V4L2_CID_POWER_LINE_FREQUENCY, POWER_LINE[mains_hz])
        self._set(v4l2.V4L2_CID_EXPOSURE_AUTO_PRIORITY, 0)  # keeps the frame rate up
        self.auto_expose()
        self.free_focus(())
        self.exposure = self._read_exposure()  # None if it cannot be set

    def expose(self, exposure: float) -> None:
        if not self._times or not self._set(v4l2.V4L2_CID_EXPOSURE_AUTO, v4l2.V4L2_EXPOSURE_MANUAL):
            return
        time, gain = time_and_gain(exposure, self._flicker, (1, MOST_GAIN if self._gains else 1))
        ticks = max(round(time / TIME_UNIT), self._times[0], 1)
        self._set(v4l2.V4L2_CID_EXPOSURE_ABSOLUTE, min(ticks, self._times[1]))
        if self._gains:
            least, most = self._gains
            share = (gain - 1) / (MOST_GAIN - 1)
            self._set(v4l2.V4L2_CID_GAIN, round(least + (most - least) * share))
        applied = self._get(v4l2.V4L2_CID_EXPOSURE_ABSOLUTE) or 0
        if time >= self._flicker and abs(applied - ticks) > TIME_ERROR * ticks:
            self._times = None  # its few times would flicker, which its own meter avoids
            self.auto_expose()
        self.exposure = self._read_exposure()

    def auto_expose(self) -> bool:
        modes = v4l2.V4L2_EXPOSURE_APERTURE_PRIORITY, v4l2.V4L2_EXPOSURE_AUTO
        return any(self._set(v4l2.V4L2_CID_EXPOSURE_AUTO, mode) for mode in modes)

    def free_focus(self, on: Sequence[Region]) -> None:
        self._set(v4l2.V4L2_CID_FOCUS_AUTO, 1)

    def lock_focus(self) -> bool:
        self._set(v4l2.V4L2_CID_FOCUS_AUTO, 0)  # the lens stays where it is
        return True

    def close(self) -> None:
        """A webcam keeps its settings for the next program, so they are reset."""
        self.auto_expose()
        self.free_focus(())
        os.close(self._file)

    def _read_exposure(self) -> float | None:
        if not self._times or (ticks := self._get(v4l2.V4L2_CID_EXPOSURE_ABSOLUTE)) is None:
            return None
        least, most = self._gains or (0, 1)
        share = ((self._get(v4l2.V4L2_CID_GAIN) or least) - least) / (most - least)
        return max(ticks, 1) * TIME_UNIT * (1 + share * (MOST_GAIN - 1))

    def _range(self, control: int) -> tuple[int, int] | None:
        query = v4l2.v4l2_queryctrl(control)
        self._ioctl(v4l2.VIDIOC_QUERYCTRL, query)
        return (query.minimum, query.maximum) if query.minimum < query.maximum else None

    def _get(self, control: int) -> int | None:
        query = v4l2.v4l2_control(control)
        return query.value if self._ioctl(v4l2.VIDIOC_G_CTRL, query) else None

    def _set(self, control: int, value: int) -> bool:
        return self._ioctl(v4l2.VIDIOC_S_CTRL, v4l2.v4l2_control(control, value))

    def _ioctl(self, request: int, argument: ctypes.Structure) -> bool:
        try:
            fcntl.ioctl(self._file, request, argument)
        except OSError:
            return False
        return True
