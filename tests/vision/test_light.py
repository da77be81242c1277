"""Light is not motion, and a watcher that cannot see says why."""

import math

import cv2
import numpy as np
import pytest

from tests.vision.scenes import Chip, Cube, Table
from tests.vision.takes import Take
from vision.results import Flaw

THREE = Cube("L", -2.5, -1), Cube("C", 0, 0.5, 70), Cube("dot", 2.5, -0.5, 40)
Y, X = np.mgrid[:300, :400].astype(np.float32) / 400


def lit(picture, *gains):
    """Under one gain for each pixel, or one for each of its colours."""
    planes = [np.broadcast_to(np.float32(gain), X.shape) for gain in gains] * (3 // len(gains))
    return cv2.multiply(picture, cv2.merge(planes), dtype=cv2.CV_8U)


def disco_spot(now, pace):
    x, y = 0.5 + 0.5 * math.sin(pace * now), 0.4 + 0.4 * math.cos(1.3 * pace * now + pace)
    return 0.7 + 0.4 * np.clip(2.2 - 10 * np.hypot(X - x, Y - y), 0, 1)


ROOMS = {
    "bands from an LED lamp": lambda picture, now: lit(picture, 1 + 0.1 * np.sin(20 * Y + 9 * now)),
    "disco spots": lambda picture, now: lit(picture, *(disco_spot(now, n) for n in (1, 1.6, 2.1))),
    "a television": lambda picture, now: lit(picture, 0.8 + 0.1 * (int(2.5 * now) % 3) * (1.2 - X)),
    "dusk": lambda picture, now: lit(picture, 1 - now / 7),
    "a guest's shadow": lambda picture, now: lit(
        picture, 0.85 + 0.15 * np.tanh(7 * (X - 0.5 - 0.5 * math.sin(2 * now)))
    ),
    "a thumping bass": lambda picture, now: np.roll(picture, round(math.sin(40 * now)), 0),
}


@pytest.mark.parametrize("room", ROOMS)
def test_each_throw_is_scored_once(room):
    take = Take(room=ROOMS[room])
    take.throw(*THREE, wait=1)
    take.gather()
    take.throw(*(cube.moved(0.5, -1, 30) for cube in THREE), wait=1)
    assert take.reports() == ["sure: C L dot"] * 2
    assert take.watcher.flaw is None


@pytest.mark.parametrize(
    ("room", "flaw"),
    [
        (lambda picture, now: picture // 22, Flaw.DARK),
        (lambda picture, now: cv2.convertScaleAbs(picture, alpha=12), Flaw.BURNT),
        (lambda picture, now: cv2.GaussianBlur(picture, (0, 0), 5), Flaw.BLURRED),
        (lambda picture, now: cv2.resize(picture, (80, 60), None, 0, 0, 3), Flaw.SMALL_DICE),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_throw_that_cannot_be_read_is_blamed_on_its_cause(room, flaw):
    take = Take(room=room)
    take.throw(*THREE, wait=1.5)
    assert "sure: C L dot" not in take.reports()
    assert take.watcher.flaw is flaw


def test_a_tenth_of_the_light_is_too_dark_or_is_read():
    take = Take(table=Table(pixels=34, size=(400, 300), light=(0.1,) * 3, noise=3))
    take.throw(*THREE, wait=1.5)
    assert take.reports()[-1:] == ["sure: C L dot"] or take.watcher.flaw is Flaw.DARK


def test_a_strobe_is_called_flicker_until_it_stops():
    take = Take(room=lambda picture, now: picture // (1 + round(15 * now) % 2 * (now < 1)))
    take.wait(0.7)
    assert take.watcher.flaw is Flaw.FLICKERING
    take.wait(1.6)
    assert take.watcher.flaw is None


def test_something_that_never_rests_is_named_and_dice_are_read_beside_it():
    def spinning_chip(now):
        return [Chip(3 + 0.8 * math.sin(9 * now), 2 + 0.8 * math.cos(9 * now))]

    take = Take(1)
    take.wait(4.3, beside=spinning_chip)
    assert take.watcher.flaw is Flaw.RESTLESS
    take.throw(THREE[0], wait=0.9, beside=spinning_chip)
    assert take.reports() == ["sure: L"]
