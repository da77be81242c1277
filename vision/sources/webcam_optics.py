"""A webcam's exposure, focus and flicker filter, through V4L2. OpenCV reaches only some of them."""

import fcntl
import os
import struct
from collections.abc import Sequence
from contextlib import suppress

from vision.errors import VisionError
from vision.results import Region
from vision.sources.shutter import flicker_period, time_and_gain

# From linux/videodev2.h and linux/v4l2-controls.h.
QUERY, GET, SET = 0xC0445624, 0xC008561B, 0xC008561C
GAIN, POWER_LINE_FREQUENCY = 0x980913, 0x980918
EXPOSURE_AUTO, EXPOSURE, VARY_FRAME_RATE, FOCUS_AUTO = 0x9A0901, 0x9A0902, 0x9A0903, 0x9A090C
FULLY_AUTOMATIC, MANUAL, APERTURE_PRIORITY = 0, 1, 3
CONTROL, DESCRIPTION = struct.Struct("Ii"), struct.Struct("I36xii20x")  # id and value; id and range
TIME_UNIT = 100  # microseconds

MOST_GAIN = 8.0  # a guess, since V4L2 gives gain no unit. The next metering mends the error.


class WebcamOptics:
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
