import queue
import sys
from contextlib import closing

import cv2
import numpy as np
import pytest

from vision.capture import webcam
from vision.capture.source import open_source
from vision.errors import VisionError

WIDTH, HEIGHT = 64, 48


def picture(level, shape=(HEIGHT, WIDTH, 3)):
    return np.full(shape, level, np.uint8)


class Driver:
    """Stands in for cv2.VideoCapture. It accepts every setting and applies none."""

    def __init__(self):
        self.images = queue.Queue()
        self.opens, self.format = True, 0
        self.released = False
        self.reading = False

    def __call__(self, device, backend):
        self.device, self.backend = device, backend
        return self

    def deliver(self, *images):
        """Returns once the webcam has dealt with them all, and is asking for more."""
        for image in images:
            self.images.put(image)
        self.images.join()

    def unplug(self):
        for _ in range(webcam.MOST_BAD_FRAMES):
            self.images.put(None)

    def read(self):
        if self.reading:
            self.images.task_done()
        self.reading = True
        image = self.images.get(timeout=60)
        if isinstance(image, Exception):
            raise image
        return image is not None, image

    def isOpened(self):  # noqa: N802
        return self.opens

    def set(self, setting, value):
        return True

    def get(self, setting):
        sizes = {cv2.CAP_PROP_FRAME_WIDTH: WIDTH, cv2.CAP_PROP_FRAME_HEIGHT: HEIGHT}
        return {**sizes, cv2.CAP_PROP_FOURCC: self.format}[setting]

    def release(self):
        self.released = True


@pytest.fixture
def driver(monkeypatch, tmp_path):
    driver = Driver()
    driver.path = tmp_path / "usb-Maker_Cam-video-index0"
    driver.path.touch()
    (tmp_path / "usb-Maker_Cam-video-index1").touch()  # carries metadata, and no pictures
    monkeypatch.setattr(cv2, "VideoCapture", driver)
    monkeypatch.setattr(webcam, "STABLE_NAMES", tmp_path)
    monkeypatch.setattr(sys, "platform", "linux")
    yield driver
    driver.unplug()


def test_a_webcam_is_opened_by_its_stable_name_at_the_size_it_really_has(driver):
    name = open_source("usb").name
    assert (driver.device, driver.backend) == (str(driver.path), cv2.CAP_V4L2)
    assert name == "webcam usb-Maker_Cam-video-index0 64x48"


def test_frames_wait_for_a_reader_that_is_busy(driver):
    frames = iter(open_source("usb").source)
    driver.deliver(picture(1), picture(2))
    assert [next(frames).image[0, 0, 0] for _ in range(2)] == [1, 2]


def test_a_picture_in_one_long_row_is_reshaped(driver):
    frames = iter(open_source("usb").source)
    driver.deliver(picture(7, (1, HEIGHT * WIDTH * 3)))
    assert next(frames).image.shape == (HEIGHT, WIDTH, 3)


def test_jpegs_are_decoded_at_the_size_that_is_wanted_and_a_damaged_one_is_black(driver):
    driver.format = webcam.MJPG
    frames, jpeg = iter(open_source("usb").source), cv2.imencode(".jpg", picture(90))[1]
    driver.deliver(jpeg.reshape(1, -1), jpeg[:30].reshape(1, -1))
    whole, damaged = next(frames), next(frames)
    assert np.array_equal(whole.part(None, (16, 12)), picture(90, (12, 16, 3)))
    assert np.array_equal(whole.image, picture(90))
    assert np.array_equal(damaged.image, picture(0))


def test_a_few_bad_frames_are_skipped(driver):
    frames = iter(open_source("usb").source)
    for level in range(5):
        driver.deliver(picture(level), None, cv2.error("damaged"), picture(99, (1, 500)))
        assert next(frames).image[0, 0, 0] == level


@pytest.mark.parametrize(("bad", "why"), [(None, "unplugged"), (picture(9, (1, 500)), "misshapen")])
def test_only_bad_frames_are_an_error_and_the_device_is_let_go(driver, bad, why):
    for _ in range(webcam.MOST_BAD_FRAMES):
        driver.images.put(bad)
    with closing(open_source("usb").source) as camera, pytest.raises(VisionError, match=why):
        next(iter(camera))
    assert driver.released


def test_a_busy_webcam_is_explained(driver):
    driver.opens = False
    with pytest.raises(VisionError, match="another program"):
        open_source("usb")


def test_a_missing_device_is_named():
    with pytest.raises(VisionError, match="no camera at /dev/v4l/by-id/absent"):
        open_source("/dev/v4l/by-id/absent")
