"""The real Picamera2, with libcamera and the sensor faked.

Every call is checked against the real signature. The configuration, the controls and the removal
of row padding go through the library's own code.
"""

import importlib.abc
import importlib.machinery
from pathlib import Path
from unittest.mock import MagicMock, PropertyMock

import numpy as np

LIBRARY = Path(__file__).parents[2] / ".venv/picamera2"  # tools/setup puts it there
PI_ONLY = {
    *("Imath", "OpenEXR", "av", "jsonschema", "kms", "libarchive", "libcamera", "pidng"),
    *("piexif", "prctl", "pykms", "simplejpeg", "tqdm", "v4l2", "PyQt5", "OpenGL"),
}
BLUE_GREEN_RED = (120, 80, 40)
EXPOSURE = [
    "ExposureTime",
    "AnalogueGain",
    "ColourGains",
    "AeFlickerMode",
    "AeFlickerPeriod",
    "ExposureValue",
]
FOCUS = ["AfMode", "LensPosition", "AfMetering", "AfWindows"]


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


class Module:
    def __init__(self, library, sensor_modes, controls):
        self.library = library
        self.modes = sensor_modes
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
        camera.camera_controls = camera.camera_ctrl_info = dict.fromkeys(controls, (1.0, 16.0, 1.0))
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

    def film_with(self, sensor):
        def metadata():
            asked = self.controls.make_dict()
            sensor.stops, sensor.autofocus = asked.get("ExposureValue", 0), asked["AfMode"] == 2
            sensor.fixed = asked.get("ExposureTime", 0) * asked.get("AnalogueGain", 0)
            sensor.lens = sensor.lens if sensor.autofocus else asked["LensPosition"]
            picture = sensor.take()
            self.library.request.make_array.side_effect = lambda _: picture
            time = min(sensor.exposure, 30_000)
            return {
                "ExposureTime": time,
                "AnalogueGain": sensor.exposure / time,
                "LensPosition": sensor.lens,
                "AfState": 1 if sensor.is_scanning else 2,
            }

        self.library.request.get_metadata.side_effect = metadata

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
        row = np.tile(np.uint8(BLUE_GREEN_RED), width + 32)
        padded = {**stream, "stride": row.size}
        return self.library.module.request.Helpers(None)._make_array_shared(
            np.tile(row, height), padded
        )
