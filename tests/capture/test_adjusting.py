"""Exposure and focus, from a sensor through each driver to the real watcher, and back."""

import errno
from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.capture.sensor import Sensor
from tests.vision.scenes import Cube, Hand, Style, Table
from tests.vision.takes import Take
from vision.capture import webcam as v4l2
from vision.capture.camera_module import CameraModule
from vision.capture.exposure import CameraAdjuster, time_and_gain
from vision.capture.webcam import Webcam
from vision.results import Region

DICE = Cube("L", -2), Cube("C", 0, 1), Cube("R", 2)
DARK_FELT = (28, 48, 22)


class WebcamDriver:
    """Stands in for cv2.VideoCapture and the kernel. Its gain is not as the product guesses."""

    def __init__(self, sensor, lacks=()):
        self.sensor = sensor
        ranges = {
            v4l2.EXPOSURE: (3, 2047, 250),
            v4l2.GAIN: (0, 255, 0),
            v4l2.EXPOSURE_AUTO: (0, 3, 3),
            v4l2.FOCUS_AUTO: (0, 1, 0),
            v4l2.POWER_LINE_FREQUENCY: (0, 2, 0),
            v4l2.VARY_FRAME_RATE: (0, 1, 1),
        }
        self.ranges = {control: ranges[control] for control in ranges.keys() - lacks}
        self.values = {control: each[2] for control, each in self.ranges.items()}

    def ioctl(self, _, request, argument):
        control, value = v4l2.CONTROL.unpack(argument[:8])
        assert len(argument) == request >> 16 & 0x3FFF, "a request states its argument's size"
        if control not in self.ranges:
            raise OSError(errno.EINVAL, "no such control")
        least, most, _ = self.ranges[control]
        if request == v4l2.QUERY:
            return v4l2.DESCRIPTION.pack(control, least, most)
        if request == v4l2.SET:
            assert least <= value <= most
            assert control != v4l2.EXPOSURE or self.values[v4l2.EXPOSURE_AUTO] == v4l2.MANUAL
            self.values[control] = value
        return v4l2.CONTROL.pack(control, self.values[control])

    def read(self):
        values, sensor = self.values, self.sensor
        gain = 1 + values.get(v4l2.GAIN, 0) / 23
        manual = values.get(v4l2.EXPOSURE_AUTO) == v4l2.MANUAL
        sensor.fixed = 100 * values[v4l2.EXPOSURE] * gain if manual else None
        sensor.autofocus = bool(values.get(v4l2.FOCUS_AUTO))
        return True, sensor.take()

    def get(self, setting):
        return self.sensor.view.shape[setting == cv2.CAP_PROP_FRAME_WIDTH]

    isOpened = set = release = lambda *_: True  # noqa: N815


@pytest.fixture
def plug_in_webcam(monkeypatch, tmp_path):
    def plug_in_webcam(sensor, mains_hz=50, lacks=()):
        driver = WebcamDriver(sensor, lacks)
        monkeypatch.setattr(cv2, "VideoCapture", lambda *_: driver)
        monkeypatch.setattr(v4l2.fcntl, "ioctl", driver.ioctl)
        (tmp_path / "video0").touch()
        return Webcam(str(tmp_path / "video0"), mains_hz), driver

    return plug_in_webcam


class Evening(Take):
    def __init__(self, connect, colour=DARK_FELT, light=1.0):
        table = Table(colour=colour, pixels=34, size=(400, 300))
        self.sensor, self.aiming = Sensor(), False
        self.sensor.view, self.sensor.light = table.photograph(), light
        camera, controls = connect(self.sensor)
        self.frames, self.adjuster = iter(camera), CameraAdjuster(controls)
        super().__init__(table=table)
        self.wait(3)

    def show_image(self, image, times=1):
        self.sensor.view, self.now = image, self.now + 1 / self.rate
        self.frame = replace(next(self.frames), at=self.now)
        self.adjuster.see(self.frame, Region(), self.watcher, self.aiming)
        if throw := self.watcher.see(self.frame):
            self.throws.append(throw)

    @property
    def highlights(self):
        return np.percentile(self.frame.image.max(axis=2), 99.5)

    def scores(self, *dice):
        self.gather()
        self.reports()
        self.throw(*(die.moved(0, -1.5 + 0.4 * (self.now % 2), 9 * self.now) for die in dice))
        return self.reports()


@pytest.fixture(params=["module", "webcam"])
def connect(request):
    def module(sensor):
        request.getfixturevalue("plug_in")().film_with(sensor)
        return (camera := CameraModule()), camera

    def webcam(sensor):
        camera, _ = request.getfixturevalue("plug_in_webcam")(sensor)
        return camera, camera.controls

    return module if request.param == "module" else webcam


def test_the_sensor_left_to_itself_burns_white_dice_on_dark_felt():
    sensor = Sensor()
    sensor.view = Table(colour=DARK_FELT).photograph(*DICE)
    assert np.percentile(sensor.take().min(axis=2), 98.5) == 255


@pytest.mark.parametrize("cloth", [DARK_FELT, (215, 220, 220)], ids=["dark felt", "white cloth"])
def test_the_exposure_suits_the_dice_whatever_the_cloth(connect, cloth):
    evening = Evening(connect, cloth)
    evening.throw(*DICE, wait=4)
    assert evening.reports() == ["sure: C L R"]
    assert 140 < evening.highlights < 250
    assert evening.scores(*DICE) == ["sure: C L R"]


@pytest.mark.parametrize("change", [2, 20, 1 / 2, 1 / 5])
def test_it_follows_the_room_even_with_no_dice_in_the_tray(connect, change):
    evening = Evening(connect)
    evening.throw(*DICE, wait=4)
    before = evening.highlights
    evening.gather()
    evening.sensor.light *= change
    evening.wait(4)
    assert evening.scores(*DICE) == ["sure: C L R"]
    assert evening.highlights == pytest.approx(before, rel=0.21)
    assert evening.highlights < 255


def test_hands_flashes_and_faces_change_nothing(connect):
    evening, black = Evening(connect, (55, 115, 35)), Style(body=(25, 25, 25), ink=(240, 240, 240))
    evening.throw(*(replace(die, style=black) for die in DICE), wait=3)
    settled = evening.sensor.exposure
    evening.scores(*(replace(die, face="dot", style=black) for die in DICE))
    evening.wait(2, beside=lambda now: [Hand(np.sin(3 * now), -3)])
    evening.sensor.light, evening.sensor.dioptres = 5, 4.2
    evening.wait(0.6)
    evening.sensor.light = 1
    evening.wait(2)
    assert (evening.sensor.exposure, evening.sensor.autofocus) == (settled, False)


def test_the_focus_is_found_during_set_up_and_then_held(connect):
    evening = Evening(connect)
    evening.throw(*DICE, wait=2)
    assert not evening.sensor.autofocus
    evening.aiming, evening.sensor.dioptres = True, 7.0  # the camera is moved nearer
    evening.wait(7)
    evening.aiming = False
    assert evening.scores(*DICE) == ["sure: C L R"]
    evening.wait(1)
    assert (evening.sensor.lens, evening.sensor.autofocus) == (7.0, False)


def test_a_view_that_has_become_blurred_is_focused_again(connect):
    evening = Evening(connect)
    evening.throw(*DICE, wait=2)
    evening.sensor.dioptres = 8.0
    assert evening.scores(*DICE) != ["sure: C L R"]
    evening.wait(8)
    assert evening.reports() == ["sure: C L R"], "the throw that was waiting"


@pytest.mark.parametrize(("mains_hz", "choice"), [(50, 1), (60, 2)])
def test_a_webcam_is_told_the_mains_and_is_left_automatic(plug_in_webcam, mains_hz, choice):
    camera, driver = plug_in_webcam(Sensor(), mains_hz)
    camera.controls.expose(10_000)
    camera.controls.lock_focus()
    camera.close()
    controls = v4l2.POWER_LINE_FREQUENCY, v4l2.VARY_FRAME_RATE, v4l2.EXPOSURE_AUTO, v4l2.FOCUS_AUTO
    assert [driver.values[control] for control in controls] == [choice, 0, 3, 1]


@pytest.mark.parametrize(
    "lacks", [{v4l2.GAIN, v4l2.FOCUS_AUTO}, {v4l2.EXPOSURE, v4l2.EXPOSURE_AUTO, v4l2.GAIN}]
)
def test_a_webcam_with_few_controls_still_scores(plug_in_webcam, lacks):
    def connect(sensor):
        camera, _ = plug_in_webcam(sensor, lacks=lacks)
        return camera, camera.controls

    assert Evening(connect, (55, 115, 35)).scores(*DICE) == ["sure: C L R"]


@pytest.mark.parametrize(
    ("exposure", "flicker", "shared"),
    [
        (4_000, 10_000, (4_000, 1)),
        (27_000, 10_000, (10_000, 2.7)),
        (54_000, 10_000, (20_000, 2.7)),
        (54_000, 8_333, (16_666, 3.24)),
        (900_000, 10_000, (30_000, 16)),
    ],
)
def test_the_shutter_is_open_for_as_few_whole_flashes_as_will_do(exposure, flicker, shared):
    assert time_and_gain(exposure, flicker, (1, 16)) == pytest.approx(shared, rel=1e-3)
