"""Light is not motion, and a camera that cannot see says why."""

import cv2
import numpy as np
import pytest

from tests.drivers.film import ALL, HALF_SIZE, FilmDriver
from tests.vision.scenes import BLACK, WHITE, Style, Table
from tools.simulator.habits import handling, throwing
from tools.simulator.sensor import ROOMS, SHAKES
from vision.frames import Frame
from vision.reading.background import Reference
from vision.results import Flaw, Verdict

TABLES = {
    **{room: Table(**HALF_SIZE).for_films(room=room) for room in ROOMS},
    **{shake: Table(**HALF_SIZE).for_films(shake=shake) for shake in SHAKES},
    "flowers like dots": Table("flowers", **HALF_SIZE).for_films(["dot"] * 6),
    "long shadows": Table("grain", (60, 110, 160), shadow=3, **HALF_SIZE).for_films(),
    "black on black": Table(colour=BLACK, **HALF_SIZE).for_films(style=Style(BLACK, WHITE)),
}


@pytest.mark.parametrize("table", TABLES)
def test_a_throw_is_scored_once(table):
    it = FilmDriver(table=TABLES[table])
    faces = it.throw(wait=1.2)
    assert (it.reports(), it.detector.flaw) == ([f"sure: {faces}"], None)


@pytest.mark.parametrize(("cloth", "die"), [(0, 120), (0, 30), (10, 45)])
def test_even_a_dark_die_is_a_change_on_a_black_cloth(cloth, die):
    empty = np.full((96, 96, 3), cloth, np.uint8)
    with_die = cv2.rectangle(empty.copy(), (40, 40), (52, 52), (die,) * 3, cv2.FILLED)
    with_die = cv2.GaussianBlur(with_die, (0, 0), 1)
    assert Reference(empty).changed(with_die)[40:53, 40:53].any()
    assert Reference(with_die).changed(empty)[40:53, 40:53].any()


def test_a_die_is_a_change_on_a_pattern_that_holds_its_colour():
    empty = np.dstack([np.indices((96, 96)).sum(axis=0) % 2 * 200] * 3).astype(np.uint8)
    with_die = cv2.rectangle(empty.copy(), (40, 40), (52, 52), (100,) * 3, cv2.FILLED)
    assert Reference(empty).changed(with_die)[40:53, 40:53].any()


def test_a_knock_after_a_throw_makes_no_second_one():
    it = FilmDriver(None)
    faces = it.throw()
    it.do(handling.knock, wait=1)
    assert it.reports() == [f"sure: {faces}"]


class Spoilt(FilmDriver):
    def __init__(self, spoil):
        self._spoil = spoil
        super().__init__(table=Table(pixels=30, size=(352, 288)).for_films())

    def show(self, shot):
        self.see(Frame(self._spoil(shot.image, shot.at), shot.at))


@pytest.mark.parametrize(
    ("spoil", "flaw"),
    [
        (lambda picture, now: picture // 22, Flaw.DARK),
        (lambda picture, now: cv2.convertScaleAbs(picture, alpha=12), Flaw.BURNT),
        (lambda picture, now: cv2.GaussianBlur(picture, (0, 0), 5), Flaw.BLURRED),
        (lambda picture, now: cv2.resize(picture, (88, 72), None, 0, 0, 3), Flaw.SMALL_DICE),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_throw_that_cannot_be_read_is_blamed_on_its_cause(spoil, flaw):
    it = Spoilt(spoil)
    it.throw(wait=1.2)
    assert Verdict.SURE not in [throw.verdict for throw in it.throws]
    assert it.detector.flaw is flaw


def test_dice_that_tumble_and_are_then_not_found_are_reported_until_the_next_roll():
    it = FilmDriver()
    throwing.spin(it.play, [0], 2)
    it.wait(1.2)
    it.play.remove([0])
    it.wait(1.5)
    assert (it.reports(), it.detector.flaw) == ([], Flaw.LOST_DICE)
    faces = it.throw()
    assert (it.reports(), it.detector.flaw) == ([f"sure: {faces}"], None)


def test_a_tenth_of_the_light_is_too_dark_or_is_read_and_never_misread():
    it = FilmDriver(table=Table(light=(0.1,) * 3, noise=3, **HALF_SIZE).for_films())
    faces = it.throw(wait=1.2)
    rolls = [each for each in it.reports() if "sure" in each]
    assert rolls == [f"sure: {faces}"] or (rolls, it.detector.flaw) == ([], Flaw.DARK)


def test_a_strobe_is_called_flicker_until_it_stops():
    it = Spoilt(lambda picture, now: picture // (1 + round(15 * now) % 2 * (now < 1)))
    it.wait(0.8)
    assert it.detector.flaw is Flaw.FLICKERING
    it.wait(1.6)
    assert it.detector.flaw is None


def test_a_die_that_never_rests_is_named():
    it = FilmDriver()
    throwing.spin(it.play, ALL, 14)
    it.wait(7.5)
    assert it.detector.flaw is Flaw.RESTLESS
    assert [throw.verdict for throw in it.throws] == [Verdict.TOO_FEW]
