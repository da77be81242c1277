import cv2
import numpy as np
import pytest

from pi_table.paths import bundled
from vision.capture.film import Film
from vision.capture.quality import Flaw, is_black, judge_view
from vision.results import Region


@pytest.fixture(scope="module")
def tray():
    with Film(bundled("assets", "demo", "game.mp4")) as film:
        return next(frame.image for frame in film if frame.at >= 3)


def noisy(level, spread):
    noise = np.random.default_rng(1).normal(level, spread, (480, 640, 3))
    return noise.clip(0, 255).astype(np.uint8)


def flaws(image, region=Region(), widths=()):
    return judge_view(image, region, widths).flaws


def test_a_good_view_has_no_flaws(tray):
    assert flaws(tray, widths=[50]) == ()
    assert not is_black(tray)


def test_a_dim_view_is_dark_but_neither_blurred_nor_black(tray):
    assert flaws(tray // 8) == (Flaw.DARK,)
    assert not is_black(tray // 8)


def test_a_burnt_out_view(tray):
    assert Flaw.BURNT in flaws(cv2.convertScaleAbs(tray, alpha=16))


def test_a_lens_out_of_focus(tray):
    assert flaws(cv2.GaussianBlur(tray, (0, 0), 5)) == (Flaw.BLURRED,)


def test_bare_felt_is_not_called_blurred():
    assert flaws(noisy(80, 4)) == ()


def test_small_dice(tray):
    assert flaws(tray, widths=[20]) == (Flaw.SMALL_DICE,)


def test_only_the_region_is_judged():
    image = noisy(120, 2)
    image[:, :320] = 5
    assert flaws(image, Region(0, 0, 0.4, 1)) == (Flaw.DARK,)
    assert flaws(image, Region(0.6, 0, 1, 1)) == ()
    assert flaws(image, Region(0.9999, 0.9999, 1, 1)) == ()


def test_a_covered_lens_is_black_despite_its_noise():
    assert is_black(noisy(3, 5))
