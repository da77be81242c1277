"""CameraModule against the real Picamera2."""

import sys
from itertools import islice

import pytest

from tests.capture.picamera import (
    BLUE_GREEN_RED,
    EXPOSURE,
    MODULE_1,
    MODULE_2,
    MODULE_3,
)
from vision.capture import webcam
from vision.capture.camera_module import CameraModule
from vision.capture.source import open_source
from vision.errors import VisionError
from vision.results import Region


@pytest.mark.parametrize(
    ("sensor_modes", "mode", "shape"),
    [
        (MODULE_1, (1296, 972), (720, 960, 3)),
        (MODULE_2, (1640, 1232), (720, 960, 3)),
        (MODULE_3, (2304, 1296), (720, 1280, 3)),
    ],
)
def test_frames_show_the_whole_view_in_its_own_proportions(plug_in, sensor_modes, mode, shape):
    module = plug_in(sensor_modes)
    with CameraModule() as camera:
        first, second = islice(camera, 2)
    assert module.config["sensor"] == {"output_size": mode, "bit_depth": 10}
    assert camera.name == f"module imx708 {mode[0]}x{mode[1]}"
    assert first.image.shape == shape
    assert tuple(first.image[-1, -1]) == BLUE_GREEN_RED
    assert first.at <= second.at
    assert module.unreleased == 0
    module.camera.close.assert_called_once_with()


def test_the_exposure_starts_two_stops_down_and_is_locked_to_whole_flickers(plug_in):
    module = plug_in()
    CameraModule(60)
    assert (module.controls.ExposureValue, module.controls.ExposureTime) == (-2, 16_666)
    assert module.controls.AnalogueGain * 16_666 == pytest.approx(2.0 * 27_000)
    assert module.controls.ColourGains == (1.8, 1.5)


def test_it_focuses_on_the_dice_and_is_not_locked_in_mid_scan(plug_in):
    module, camera = plug_in(), CameraModule()
    camera.free_focus([Region(0.25, 0.5, 0.5, 0.75)])
    assert (module.controls.AfMetering, module.controls.AfWindows) == (1, [(1152, 1296, 1152, 648)])
    module.metadata["AfState"] = 1
    assert (camera.lock_focus(), module.controls.AfMode) == (False, 2)


def test_a_stated_distance_is_kept(plug_in):
    module, camera = plug_in(), CameraModule(focus_cm=20)
    camera.free_focus([Region()])
    camera.lock_focus()
    assert (module.controls.AfMode, module.controls.LensPosition) == (0, 5.0)


def test_a_module_without_autofocus_is_not_asked_for_it(plug_in):
    module = plug_in(MODULE_2, EXPOSURE)
    del module.metadata["AfState"], module.metadata["LensPosition"]
    camera = CameraModule()
    camera.free_focus([Region()])
    assert camera.lock_focus()
    assert set(module.controls.make_dict()) == set(EXPOSURE)


def test_a_loose_cable_times_out_and_is_flushed_before_closing(plug_in):
    module = plug_in()
    with CameraModule() as camera:
        module.hangs = True
        with pytest.raises(VisionError, match="Check its cable"):
            next(iter(camera))
    assert [call[0] for call in module.camera.mock_calls[-2:]] == ["cancel_all_and_flush", "close"]


def test_a_module_that_never_starts_is_let_go(plug_in):
    module = plug_in()
    module.hangs = True
    with pytest.raises(VisionError, match="sends no pictures"):
        open_source("auto")
    module.camera.close.assert_called_once_with()


def test_a_module_in_use_is_explained(plug_in, library):
    plug_in()
    library.spec.side_effect = RuntimeError("Camera __init__ sequence did not complete.")
    with pytest.raises(VisionError, match="cannot be used: Camera __init__"):
        open_source("module")


def test_a_webcam_that_libcamera_lists_is_left_to_opencv(plug_in, library, monkeypatch, tmp_path):
    plug_in()
    library.spec.global_camera_info.return_value = [{"Id": "/base/usb@0-1:1.0", "Model": "C270"}]
    monkeypatch.setattr("vision.capture.source.find_webcams", lambda: [str(tmp_path / "c270")])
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
