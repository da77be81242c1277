"""CameraModule against the real Picamera2, with libcamera and the sensor faked.

Every call is checked against the real signature. The configuration, the controls and the removal
of row padding go through the library's own code.
"""

import importlib.abc
import importlib.machinery
import sys
from itertools import islice
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock, PropertyMock, create_autospec

import numpy as np
import pytest

from vision.errors import VisionError
from vision.sources import camera_module, webcam
from vision.sources.camera_module import CameraModule
from vision.sources.opener import open_source

LIBRARY = Path(__file__).parents[2] / ".venv/picamera2"  # tools/setup puts it there
PI_ONLY = {
    *("Imath", "OpenEXR", "av", "jsonschema", "kms", "libarchive", "libcamera", "pidng"),
    *("piexif", "prctl", "pykms", "simplejpeg", "tqdm", "v4l2", "videodev2", "PyQt5", "OpenGL"),
}
BLUE_GREEN_RED = (120, 80, 40)
EXPOSURE = ["ExposureTime", "AnalogueGain", "ColourGains", "AeFlickerMode", "AeFlickerPeriod"]
FOCUS = ["AfMode", "LensPosition"]


def modes(*rows):
    return [
        {"size": size, "bit_depth": depth, "crop_limits": (0, 0, *view)}
        for size, depth, view in rows
    ]


MODULE_1 = modes(
    ((640, 480), 10, (2560, 1920)),
    ((1296, 972), 10, (2592, 1944)),
    ((1920, 1080), 10, (1928, 1080)),
    ((2592, 1944), 10, (2592, 1944)),
)
MODULE_2 = modes(
    ((640, 480), 10, (1280, 960)),
    ((1640, 1232), 8, (3280, 2464)),
    ((1640, 1232), 10, (3280, 2464)),
    ((1920, 1080), 10, (1920, 1080)),
    ((3280, 2464), 10, (3280, 2464)),
)
MODULE_3 = modes(
    ((1536, 864), 10, (3072, 1728)),
    ((2304, 1296), 10, (4608, 2592)),
    ((4608, 2592), 10, (4608, 2592)),
)


class PiOnlyModules(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name, path, target=None):
        if name.partition(".")[0] in PI_ONLY:
            return importlib.machinery.ModuleSpec(name, self, is_package=True)
        return None

    def create_module(self, spec):
        module = MagicMock(name=spec.name, __all__=[])
        for kind in ("Transform", "ColorSpace"):
            setattr(module, kind, type(kind, (), {}))
        for space in ("Rec709", "Smpte170m", "Sycc"):
            setattr(module.ColorSpace, space, module.ColorSpace)
        module.Transform.__init__ = lambda *_, **__: None
        module._libcamera = module
        return module

    def exec_module(self, module):
        pass


@pytest.fixture(scope="module")
def library():
    if not LIBRARY.is_dir():
        pytest.skip("run `tools/setup dev` to fetch Picamera2")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(LIBRARY)
        patch.setattr(sys, "meta_path", [PiOnlyModules(), *sys.meta_path])
        import picamera2

        yield SimpleNamespace(
            module=picamera2,
            real=picamera2.Picamera2,
            spec=create_autospec(picamera2.Picamera2),
            request=create_autospec(picamera2.CompletedRequest, instance=True),
        )
    for name in [name for name in sys.modules if name.split(".")[0] in {*PI_ONLY, "picamera2"}]:
        del sys.modules[name]


class Sensor:
    def __init__(self, library, sensor_modes, controls):
        self.library = library
        self.modes = sensor_modes
        self.light = 1.0
        self.hangs = False
        self.unreleased = 0
        self.config = None
        self.metadata = {
            "ExposureTime": 27_000,
            "AnalogueGain": 2.0,
            "DigitalGain": 1.0,
            "ColourGains": (1.8, 1.5),
            "AfState": 2,
            "LensPosition": 4.0,
        }
        library.spec.reset_mock(side_effect=True)
        library.spec.global_camera_info.return_value = [
            {"Id": "/base/axi/pcie/rp1/i2c/imx708@1a", "Model": "imx708", "Num": 0}
        ]
        self.camera = camera = library.spec.return_value
        camera.reset_mock(side_effect=True)
        type(camera).sensor_modes = PropertyMock(side_effect=self.read_modes)
        camera.camera_controls = camera.camera_ctrl_info = dict.fromkeys(controls)
        self.controls = library.module.Controls(camera)
        camera.set_controls.side_effect = self.controls.set_controls

        self.real = library.real.__new__(library.real)
        vars(self.real).update(camera=True, camera_ctrl_info={}, sensor_format="SRGGB10")
        vars(self.real).update(_is_rpi_camera=lambda: True, close=lambda: None)
        camera.create_video_configuration.side_effect = self.real.create_video_configuration
        camera.configure.side_effect = self.configure
        camera.capture_request.side_effect = self.capture
        library.request.make_array.side_effect = self.make_array
        library.request.get_metadata.side_effect = lambda: self.metadata
        library.request.release.side_effect = self.release

    def read_modes(self):
        assert self.config is None, "reading the modes would undo the configuration"
        return self.modes

    def configure(self, config):
        self.real.check_camera_config(config)
        self.config = config

    def capture(self, wait=None):
        assert type(wait) in (int, float), "this would wait for ever"
        assert self.camera.start.called
        if self.hangs:
            raise self.library.module.TimeoutError
        self.unreleased += 1
        return self.library.request

    def release(self):
        self.unreleased -= 1

    def make_array(self, name):
        stream = self.config[name]
        assert stream["format"] == "RGB888", "only this has its bytes as blue, green, red"
        width, height = stream["size"]
        row = np.tile(np.uint8(np.multiply(BLUE_GREEN_RED, self.light)), width + 32)
        padded = {**stream, "stride": row.size}
        return self.library.module.request.Helpers(None)._make_array_shared(
            np.tile(row, height), padded
        )


@pytest.fixture
def plug_in(library, monkeypatch):
    monkeypatch.setattr(library.module, "Picamera2", library.spec)
    return lambda modes=MODULE_3, controls=EXPOSURE + FOCUS: Sensor(library, modes, controls)


@pytest.mark.parametrize(
    ("sensor_modes", "mode", "shape"),
    [
        (MODULE_1, (1296, 972), (720, 960, 3)),
        (MODULE_2, (1640, 1232), (720, 960, 3)),
        (MODULE_3, (2304, 1296), (720, 1280, 3)),
    ],
)
def test_frames_show_the_whole_view_in_its_own_proportions(plug_in, sensor_modes, mode, shape):
    sensor = plug_in(sensor_modes)
    with CameraModule() as camera:
        first, second = islice(camera, 2)
    assert sensor.config["sensor"] == {"output_size": mode, "bit_depth": 10}
    assert camera.name == f"module imx708 {mode[0]}x{mode[1]}"
    assert first.image.shape == shape
    assert tuple(first.image[-1, -1]) == BLUE_GREEN_RED
    assert first.at <= second.at
    assert sensor.unreleased == 0
    sensor.camera.close.assert_called_once_with()


@pytest.mark.parametrize(
    ("mains_hz", "settled", "locked"),
    [(50, 27_000, 20_000), (60, 27_000, 24_999), (50, 29_990, 30_000), (50, 4_000, 4_000)],
)
def test_the_exposure_is_locked_to_whole_flickers_at_the_same_brightness(
    plug_in, mains_hz, settled, locked
):
    sensor = plug_in()
    sensor.metadata["ExposureTime"] = settled
    CameraModule(mains_hz)
    assert sensor.controls.ExposureTime == locked
    assert sensor.controls.AnalogueGain * locked == pytest.approx(2.0 * settled)
    assert sensor.controls.ColourGains == (1.8, 1.5)


@pytest.mark.parametrize(
    ("focus_cm", "state", "dioptres"), [(None, 2, 4.0), (None, 3, 100 / 30), (20, 0, 5.0)]
)
def test_the_focus_is_locked(plug_in, focus_cm, state, dioptres):
    sensor = plug_in()
    sensor.metadata["AfState"] = state
    CameraModule(focus_cm=focus_cm)
    assert (sensor.controls.AfMode, sensor.controls.LensPosition) == (0, dioptres)


def test_a_module_without_autofocus_is_not_asked_for_it(plug_in):
    sensor = plug_in(MODULE_2, EXPOSURE)
    del sensor.metadata["AfState"], sensor.metadata["LensPosition"]
    CameraModule()
    assert set(sensor.controls.make_dict()) == set(EXPOSURE)


def test_dimmed_lights_set_the_exposure_afresh_but_a_passing_arm_does_not(plug_in):
    sensor = plug_in()
    frames = iter(CameraModule())

    def watch(count, light):
        sensor.light = light
        for _ in islice(frames, count):
            pass

    sensor.metadata = {**sensor.metadata, "ExposureTime": 30_000, "AnalogueGain": 6.0}
    for count, light in [(2, 1.0), (90, 0.3), (2, 1.0), (90, 0.3)]:
        watch(count, light)
    assert sensor.controls.ExposureTime == 20_000
    watch(camera_module.LIGHT_CHANGE_FRAMES, 0.3)
    assert (sensor.controls.ExposureTime, sensor.controls.AnalogueGain) == (30_000, 6.0)


def test_a_loose_cable_times_out_and_is_flushed_before_closing(plug_in):
    sensor = plug_in()
    with CameraModule() as camera:
        sensor.hangs = True
        with pytest.raises(VisionError, match="Check its cable"):
            next(iter(camera))
    assert [call[0] for call in sensor.camera.mock_calls[-2:]] == ["cancel_all_and_flush", "close"]


def test_a_module_that_never_starts_is_let_go(plug_in):
    sensor = plug_in()
    sensor.hangs = True
    with pytest.raises(VisionError, match="sends no pictures"):
        open_source("auto")
    sensor.camera.close.assert_called_once_with()


def test_a_module_in_use_is_explained(plug_in, library):
    plug_in()
    library.spec.side_effect = RuntimeError("Camera __init__ sequence did not complete.")
    with pytest.raises(VisionError, match="cannot be used: Camera __init__"):
        open_source("module")


def test_a_webcam_that_libcamera_lists_is_left_to_opencv(plug_in, library, monkeypatch, tmp_path):
    plug_in()
    library.spec.global_camera_info.return_value = [{"Id": "/base/usb@0-1:1.0", "Model": "C270"}]
    monkeypatch.setattr("vision.sources.opener.find_webcams", lambda: [str(tmp_path / "c270")])
    with pytest.raises(VisionError, match="No camera module was found"):
        open_source("module")
    with pytest.raises(VisionError, match=r"no camera at .*c270"):
        open_source("auto")


def test_without_picamera2_the_package_is_named(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "picamera2", None)
    monkeypatch.setattr(webcam, "STABLE_NAMES", tmp_path)
    monkeypatch.setattr(sys, "platform", "linux")
    with pytest.raises(VisionError, match="apt install python3-picamera2"):
        open_source("module")
    with pytest.raises(VisionError, match="No camera was found"):
        open_source("auto")
