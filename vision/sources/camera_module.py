"""A Raspberry Pi camera module on a ribbon cable, through Picamera2.

Exposure, colour and focus settle and are then locked, so that a hand does not change the picture.
"""

import contextlib
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

from vision.errors import VisionError
from vision.frames import Frame, Image

HEIGHT = 720
CAPTURE_SECONDS = 3.0  # without a limit, Picamera2 waits for ever on a loose cable
SETTLE_FRAMES = 60  # two seconds. Waiting for the camera to say that it has settled can hang.
USUAL_FOCUS_CM = 30  # when the autofocus finds nothing to focus on
# The exposure is set afresh when the picture stays this many times brighter or darker, for so many
# frames. Lower values would let an arm over the tray do it.
LIGHT_CHANGE = 1.7
LIGHT_CHANGE_FRAMES = 150

# libcamera's enumerations
_FOCUS_MANUAL, _FOCUS_CONTINUOUS, _FOCUSED, _FLICKER_MANUAL = 0, 2, 2, 1


class NoModuleError(VisionError):
    """There is no module to open, so a webcam is worth trying."""


class CameraModule:
    """Closing can hang, so use it in a process that can be killed."""

    def __init__(self, mains_hz: int = 50, focus_cm: int | None = None) -> None:
        self._flicker = 1_000_000 // (2 * mains_hz)  # microseconds; lamps flash twice a cycle
        self._camera: Any = None
        try:
            with _explained():
                self._camera, model = _first_module()
                self.name = f"module {model} {self._configure()}"
                self._settle(focus_cm)
        except VisionError:
            self.close()
            raise

    def __iter__(self) -> Iterator[Frame]:
        with _explained():
            while True:
                yield from self._while_the_light_holds()
                self._set(ExposureTime=0, AnalogueGain=0)  # zero means automatic
                for _ in range(SETTLE_FRAMES):
                    frame, metadata = self._capture()
                    yield frame
                self._lock_exposure(metadata)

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

    def _settle(self, focus_cm: int | None) -> None:
        self._set(AeFlickerMode=_FLICKER_MANUAL, AeFlickerPeriod=self._flicker)
        if focus_cm:
            self._set(AfMode=_FOCUS_MANUAL, LensPosition=100 / focus_cm)
        else:
            self._set(AfMode=_FOCUS_CONTINUOUS)
        self._camera.start()
        for _frame in range(SETTLE_FRAMES):
            _, metadata = self._capture()
        self._lock_exposure(metadata)
        if "ColourGains" in metadata:
            self._set(ColourGains=metadata["ColourGains"])
        if not focus_cm:
            found = metadata.get("AfState") == _FOCUSED
            dioptres = metadata["LensPosition"] if found else 100 / USUAL_FOCUS_CM
            self._set(AfMode=_FOCUS_MANUAL, LensPosition=dioptres)

    def _lock_exposure(self, metadata: Mapping[str, Any]) -> None:
        exposure = metadata["ExposureTime"]
        light = exposure * metadata["AnalogueGain"] * metadata.get("DigitalGain", 1.0)
        # Whole flashes of the lamps. The sensor reports a little less than it was asked for.
        exposure = int(exposure / self._flicker + 0.02) * self._flicker or exposure
        self._set(ExposureTime=exposure, AnalogueGain=max(1.0, light / exposure))

    def _while_the_light_holds(self) -> Iterator[Frame]:
        locked_at = None
        changed_frames = 0
        while changed_frames < LIGHT_CHANGE_FRAMES:
            frame, _ = self._capture()
            yield frame
            brightness = _brightness(frame.image)
            locked_at = locked_at or brightness
            holds = 1 / LIGHT_CHANGE < brightness / locked_at < LIGHT_CHANGE
            changed_frames = 0 if holds else changed_frames + 1

    def _capture(self) -> tuple[Frame, dict[str, Any]]:
        request = self._camera.capture_request(wait=CAPTURE_SECONDS)
        try:
            # make_array copies the buffer, without the padding of its rows.
            return Frame(request.make_array("main"), time.monotonic()), request.get_metadata()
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
        raise NoModuleError(f"Picamera2 is damaged ({error}). Run the installer again.") from error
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


def _brightness(image: Image) -> float:
    return float(image[::16, ::16].mean()) + 1  # never zero


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except TimeoutError as error:
        raise VisionError("The camera module sends no pictures. Check its cable.") from error
    except (RuntimeError, OSError) as error:
        raise VisionError(f"The camera module cannot be used: {error}") from error
