"""A Raspberry Pi camera module on a ribbon cable, through Picamera2.

Exposure and colour settle and are then locked, so that a hand does not change the picture.
"""

import contextlib
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

from vision.capture.exposure import flicker_period, time_and_gain
from vision.errors import VisionError
from vision.frames import Frame
from vision.results import Region

HEIGHT = 720
CAPTURE_SECONDS = 3.0  # without a limit, Picamera2 waits for ever on a loose cable
SETTLE_FRAMES = 60  # two seconds. Waiting for the camera to say that it has settled can hang.
FIRST_STOPS = -2.0  # from what the camera's own meter would choose, which burns out white dice
MOST_WINDOWS = 10  # to focus on

# libcamera's enumerations
_FOCUS_MANUAL, _FOCUS_CONTINUOUS, _SCANNING, _ON_WINDOWS, _FLICKER_MANUAL = 0, 2, 1, 1, 1


class NoModuleError(VisionError):
    """There is no module to open, so a webcam is worth trying."""


class CameraModule:
    """Closing can hang, so use it in a process that can be killed."""

    def __init__(self, mains_hz: int = 50, focus_cm: int | None = None) -> None:
        self._flicker = flicker_period(mains_hz)
        self._focus_cm = focus_cm
        self._metadata: Mapping[str, Any] = {}  # of the latest frame
        self._camera: Any = None
        try:
            with _explained():
                self._camera, model = _first_module()
                self.name = f"module {model} {self._configure()}"
                self._settle()
        except VisionError:
            self.close()
            raise

    def __iter__(self) -> Iterator[Frame]:
        with _explained():
            while True:
                yield self._capture()

    def expose(self, exposure: float) -> None:
        least, most, _ = self._camera.camera_controls["AnalogueGain"]
        microseconds, gain = time_and_gain(exposure, self._flicker, (least, most))
        self._set(ExposureTime=microseconds, AnalogueGain=gain)

    def auto_expose(self) -> bool:
        return False  # its meter has the same shutter and gain to work with

    def free_focus(self, on: Sequence[Region]) -> None:
        if self._focus_cm:
            return
        width, height = self._view
        windows = [
            (
                round(part.left * width),
                round(part.top * height),
                round((part.right - part.left) * width),
                round((part.bottom - part.top) * height),
            )
            for part in on[:MOST_WINDOWS]
        ]
        if windows:
            self._set(AfMetering=_ON_WINDOWS, AfWindows=windows)
        self._set(AfMode=_FOCUS_CONTINUOUS)

    def lock_focus(self) -> bool:
        metadata = self._metadata
        if metadata.get("AfState") == _SCANNING:
            return False
        if "LensPosition" in metadata and not self._focus_cm:
            self._set(AfMode=_FOCUS_MANUAL, LensPosition=metadata["LensPosition"])
        return True

    def close(self) -> None:
        camera, self._camera = self._camera, None
        if camera is None:
            return
        with contextlib.suppress(RuntimeError, OSError):
            if hasattr(camera, "cancel_all_and_flush"):  # from 0.3.20
                camera.cancel_all_and_flush()  # or a capture that timed out blocks the close
            camera.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _configure(self) -> str:
        # Reading the modes reconfigures the camera, so it comes first.
        mode = _widest_view(self._camera.sensor_modes)
        width, height = mode["size"]
        self._view = mode["crop_limits"][2:]  # in the sensor's own pixels
        self._camera.configure(
            self._camera.create_video_configuration(
                # RGB888 has its bytes in OpenCV's order: blue, green, red.
                main={
                    "format": "RGB888",
                    "size": (32 * round(HEIGHT * width / height / 32), HEIGHT),
                },
                sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]},
                buffer_count=4,
            )
        )
        return f"{width}x{height}"

    def _settle(self) -> None:
        self._set(AeFlickerMode=_FLICKER_MANUAL, AeFlickerPeriod=self._flicker)
        self._set(ExposureValue=FIRST_STOPS)
        self.free_focus(())
        if self._focus_cm:
            self._set(AfMode=_FOCUS_MANUAL, LensPosition=100 / self._focus_cm)
        self._camera.start()
        for _ in range(SETTLE_FRAMES):
            self._capture()
        self.expose(_exposure(self._metadata) * self._metadata.get("DigitalGain", 1.0))
        if "ColourGains" in self._metadata:
            self._set(ColourGains=self._metadata["ColourGains"])

    def _capture(self) -> Frame:
        request = self._camera.capture_request(wait=CAPTURE_SECONDS)
        try:
            self._metadata = request.get_metadata()
            # make_array copies the buffer, without the padding of its rows.
            return Frame(request.make_array("main"), time.monotonic(), _exposure(self._metadata))
        finally:
            request.release()

    def _set(self, **controls: object) -> None:
        """Leaves out what this module lacks, such as autofocus, which would raise an error."""
        known = self._camera.camera_controls
        self._camera.set_controls({name: controls[name] for name in controls if name in known})


def _first_module() -> tuple[Any, str]:
    try:
        from picamera2 import Picamera2
    except ModuleNotFoundError as error:
        raise NoModuleError(
            "A camera module needs Picamera2. Run: sudo apt install python3-picamera2"
        ) from error
    except (ImportError, ValueError) as error:  # as when pip has replaced Debian's NumPy
        raise NoModuleError(f"Picamera2 is damaged ({error}). Install it again.") from error
    for number, camera in enumerate(Picamera2.global_camera_info()):
        if "/usb" not in camera["Id"]:  # libcamera lists webcams too
            return Picamera2(number), camera["Model"]
    raise NoModuleError("No camera module was found. Check its cable with the power off.")


def _widest_view(modes: Sequence[Mapping[str, Any]]) -> Mapping[str, Any]:
    """The smallest mode that sees the whole tray. Left alone, libcamera picks one that crops."""

    def view(mode: Mapping[str, Any]) -> int:
        _, _, width, height = mode["crop_limits"]
        return int(width * height)

    whole = [mode for mode in modes if view(mode) >= 0.9 * max(map(view, modes))]
    return min(whole, key=lambda mode: (mode["size"][1] < HEIGHT, mode["size"], -mode["bit_depth"]))


def _exposure(metadata: Mapping[str, Any]) -> float:
    return float(metadata["ExposureTime"] * metadata["AnalogueGain"])


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except TimeoutError as error:
        raise VisionError("The camera module sends no pictures. Check its cable.") from error
    except (RuntimeError, OSError) as error:
        raise VisionError(f"The camera module cannot be used: {error}") from error
