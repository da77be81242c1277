"""Exposure and focus, from a sensor through each driver to the real throw detector, and back."""

import errno

import cv2
import numpy as np
import pytest
import videodev2 as v4l2

from tests.capture.sensor import CURVES, Sensor
from tests.drivers.film import FilmDriver
from tests.vision.scenes import Cube, Style, Table
from tools.simulator.habits import handling
from vision.capture.camera_module import CameraModule
from vision.capture.exposure import CameraAdjuster, time_and_gain
from vision.capture.webcam import Webcam
from vision.frames import Frame
from vision.results import Region

DICE = Cube("L", -2), Cube("C", 0, 1), Cube("R", 2)
DARK_FELT = (28, 48, 22)


GAIN, EXPOSURE = v4l2.V4L2_CID_GAIN, v4l2.V4L2_CID_EXPOSURE_ABSOLUTE
EXPOSURE_AUTO, FOCUS_AUTO = v4l2.V4L2_CID_EXPOSURE_AUTO, v4l2.V4L2_CID_FOCUS_AUTO
POWER_LINE, VARY_RATE = v4l2.V4L2_CID_POWER_LINE_FREQUENCY, v4l2.V4L2_CID_EXPOSURE_AUTO_PRIORITY
LIFECAM_TIMES = 5, 10, 20, 39, 78, 156, 312


class WebcamDriver:
    """Stands in for cv2.VideoCapture and the kernel. Its gain is not as the product guesses.

    With `times`, it rounds to the nearest of them. With `burns` too, it claims to take any
    time, and gives a white picture for all others.
    """

    def __init__(self, sensor, lacks=(), times=(), burns=False):
        self.sensor, self.times, self.burns = sensor, times, burns
        ranges = {
            EXPOSURE: (3, 2047, 250),
            GAIN: (0, 255, 0),
            EXPOSURE_AUTO: (0, 3, 3),
            FOCUS_AUTO: (0, 1, 0),
            POWER_LINE: (0, 2, 0),
            VARY_RATE: (0, 1, 1),
        }
        self.ranges = {control: ranges[control] for control in ranges.keys() - lacks}
        self.values = {control: each[2] for control, each in self.ranges.items()}

    @property
    def is_manual(self):
        return self.values.get(EXPOSURE_AUTO) == v4l2.V4L2_EXPOSURE_MANUAL

    def ioctl(self, _, request, argument):
        assert len(bytes(argument)) == request >> 16 & 0x3FFF, "a request states its size"
        if (control := argument.id) not in self.ranges:
            raise OSError(errno.EINVAL, "no such control")
        least, most, _ = self.ranges[control]
        if request == v4l2.VIDIOC_QUERYCTRL:
            argument.minimum, argument.maximum = least, most
        elif request == v4l2.VIDIOC_G_CTRL:
            argument.value = self.values[control]
        else:
            assert least <= (value := argument.value) <= most
            assert control != EXPOSURE or self.is_manual
            if control == EXPOSURE and self.times and not self.burns:
                value = min(self.times, key=lambda time: abs(time - argument.value))
            self.values[control] = value

    def read(self):
        values, sensor = self.values, self.sensor
        gain = 1 + values.get(GAIN, 0) / 23
        sensor.fixed = 100 * values[EXPOSURE] * gain if self.is_manual else None
        if self.is_manual and self.burns and values[EXPOSURE] not in self.times:
            sensor.fixed = 1e7
        sensor.autofocus = bool(values.get(FOCUS_AUTO))
        return True, sensor.take()

    def get(self, setting):
        return self.sensor.view.shape[setting == cv2.CAP_PROP_FRAME_WIDTH]

    isOpened = set = release = lambda *_: True  # noqa: N815


@pytest.fixture
def plug_in_webcam(monkeypatch, tmp_path):
    def plug_in_webcam(sensor, mains_hz=50, **faults):
        driver = WebcamDriver(sensor, **faults)
        monkeypatch.setattr(cv2, "VideoCapture", lambda *_: driver)
        monkeypatch.setattr("fcntl.ioctl", driver.ioctl)
        (tmp_path / "video0").touch()
        return Webcam(str(tmp_path / "video0"), mains_hz), driver

    return plug_in_webcam


class Evening(FilmDriver):
    def __init__(self, connect, colour=DARK_FELT, style=Style()):  # noqa: B008 (it is frozen)
        table = Table(colour=colour, pixels=30, size=(320, 256))
        self.sensor, self.aiming = Sensor(), False
        self.sensor.view = table.photograph()
        camera, controls = connect(self.sensor)
        self.frames, self.adjuster = iter(camera), CameraAdjuster(controls)
        super().__init__(table=table.for_films(style=style, rate=12))
        self.wait(3)

    def show(self, shot):
        self.sensor.view = shot.image
        self.frame = next(self.frames)
        self.frame.at = shot.at
        self.see(self.frame)
        self.adjuster.see(self.frame, Region(), self.detector, self.aiming)

    @property
    def highlights(self):
        return np.percentile(self.frame.image.max(axis=2), 99.5)

    def scores_a_throw(self, wait=0.5):
        self.take(wait=0.1)
        self.reports()
        faces = self.throw(wait=wait)
        return self.reports()[-1:] == [f"sure: {faces}"]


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


@pytest.mark.parametrize(
    ("connect", "cloth"), [("webcam", DARK_FELT), ("module", (215, 220, 220))], indirect=["connect"]
)
def test_the_exposure_suits_the_dice_whatever_the_cloth(connect, cloth):
    evening = Evening(connect, cloth)
    assert evening.scores_a_throw(wait=4)
    assert 140 < evening.highlights < 250
    assert evening.scores_a_throw()


@pytest.mark.parametrize(
    ("connect", "change"), [("module", 20), ("webcam", 0.2)], indirect=["connect"]
)
def test_it_follows_the_room_even_with_no_dice_in_the_tray(connect, change):
    evening = Evening(connect)
    evening.throw(wait=4)
    evening.take()
    evening.sensor.light *= change
    evening.wait(4)
    assert evening.scores_a_throw()
    assert 140 < evening.highlights < 255


@pytest.mark.parametrize("connect", ["module"], indirect=True)
def test_hands_flashes_and_faces_change_nothing(connect):
    evening = Evening(connect, (55, 115, 35), Style(body=(25, 25, 25), ink=(240, 240, 240)))
    evening.throw(wait=3)
    settled = evening.sensor.exposure
    assert evening.scores_a_throw()
    evening.do(handling.wave)
    evening.sensor.light, evening.sensor.dioptres = 5, 4.2
    evening.wait(0.6)
    evening.sensor.light = 1
    evening.wait(2)
    assert (evening.sensor.exposure, evening.sensor.autofocus) == (settled, False)


def test_the_focus_is_found_during_set_up_and_then_held(connect):
    evening = Evening(connect)
    evening.throw(wait=2)
    assert not evening.sensor.autofocus
    evening.aiming, evening.sensor.dioptres = True, 7.0  # the camera is moved nearer
    evening.wait(7)
    evening.aiming = False
    assert evening.scores_a_throw()
    evening.wait(1)
    assert (evening.sensor.lens, evening.sensor.autofocus) == (7.0, False)


@pytest.mark.parametrize("connect", ["webcam"], indirect=True)
def test_a_view_that_has_become_blurred_is_focused_again(connect):
    evening = Evening(connect)
    evening.throw(wait=2)
    evening.sensor.dioptres = 8.0
    assert not evening.scores_a_throw()
    evening.wait(8)
    waiting = evening.throws[-1]
    assert (waiting.sure, " ".join(waiting.faces)) == (True, evening.faces())


@pytest.mark.parametrize(("mains_hz", "choice"), [(50, 1), (60, 2)])
def test_a_webcam_is_told_the_mains_and_is_left_automatic(plug_in_webcam, mains_hz, choice):
    camera, driver = plug_in_webcam(Sensor(), mains_hz)
    camera.controls.expose(10_000)
    camera.controls.lock_focus()
    camera.close()
    controls = POWER_LINE, VARY_RATE, EXPOSURE_AUTO, FOCUS_AUTO
    assert [driver.values[control] for control in controls] == [choice, 0, 3, 1]


@pytest.mark.parametrize("lacks", [{GAIN, FOCUS_AUTO}, {EXPOSURE, EXPOSURE_AUTO, GAIN}])
def test_a_webcam_with_few_controls_still_scores(plug_in_webcam, lacks):
    def connect(sensor):
        camera, _ = plug_in_webcam(sensor, lacks=lacks)
        return camera, camera.controls

    assert Evening(connect, (55, 115, 35)).scores_a_throw()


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


def meter(camera, controls, seconds, adjuster=None, start=0):
    """Runs the exposure loop on an empty tray. Gives the tray's grey level in each frame."""
    adjuster, levels = adjuster or CameraAdjuster(controls), []
    for number, frame in zip(range(15 * seconds), camera, strict=False):
        frame = Frame(frame.image, start + number / 15, frame.exposure)
        adjuster.see(frame, Region(), None, aiming=False)
        levels.append(frame.image.mean())
    return levels


@pytest.mark.parametrize("curve", CURVES)
def test_the_exposure_settles_on_black_felt_whatever_the_tone_curve(connect, curve):
    sensor = Sensor(curve)
    sensor.view = np.full_like(sensor.view, 32)
    camera, controls = connect(sensor)
    adjuster = CameraAdjuster(controls)
    for number, sensor.light in enumerate((6, 30, 4, 12)):
        levels = meter(camera, controls, 7, adjuster, start=7 * number)[-30:]
        assert max(levels) == min(levels) == pytest.approx(60, rel=0.2)


@pytest.mark.parametrize("light", [0.5, 1, 1.6, 3, 10])
def test_a_webcam_with_no_gain_keeps_to_whole_flicker_periods(plug_in_webcam, light):
    sensor = Sensor()
    sensor.light = light
    camera, driver = plug_in_webcam(sensor, lacks={GAIN})
    levels = meter(camera, camera.controls, 8)[-30:]
    assert not driver.is_manual or driver.values[EXPOSURE] % 100 == 0
    assert 40 < min(levels) == max(levels) < 135


def test_a_webcam_with_no_gain_returns_to_automatic_when_the_room_gets_dark(plug_in_webcam):
    camera, driver = plug_in_webcam(sensor := Sensor(), lacks={GAIN})
    adjuster = CameraAdjuster(camera.controls)
    meter(camera, camera.controls, 4, adjuster)
    assert driver.is_manual
    sensor.light = 0.1
    assert min(meter(camera, camera.controls, 8, adjuster, start=4)[-30:]) > 60
    assert not driver.is_manual


@pytest.mark.parametrize("burns", [False, True])
def test_a_webcam_with_few_exposure_times_returns_to_automatic(plug_in_webcam, burns):
    camera, driver = plug_in_webcam(Sensor(), lacks={GAIN}, times=LIFECAM_TIMES, burns=burns)
    assert meter(camera, camera.controls, 6)[-1] == pytest.approx(110, abs=15)
    assert not driver.is_manual
