"""Each throw is scored once, and nothing else is, whatever people do."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.drivers.film import ALL, HALF_SIZE, FilmDriver
from tests.vision.scenes import Table
from tools.simulator.bodies import rotation
from tools.simulator.habits import gathering, handling, throwing
from tools.simulator.play import Play
from vision.results import Region, Verdict


def test_a_throw_is_scored_once_soon_after_it_rests():
    it = FilmDriver()
    faces = it.throw(wait=1.5)
    assert it.throws[0].at - it.play.rested_at(ALL) < 0.3
    assert (it.reports(), it.detector.busy) == ([f"sure: {faces}"], False)


@pytest.mark.parametrize("habit", [throwing.toss, throwing.lob])
@pytest.mark.parametrize("side", [20, 250])
def test_a_throw_has_the_direction_of_its_player(habit, side):
    it = FilmDriver()
    it.play.heading = math.radians(side + 180)
    it.throw(ALL, habit)
    assert abs((it.throws[0].direction - side + 180) % 360 - 180) < 30


@pytest.mark.parametrize("rate", [10, 30])
def test_a_slow_or_a_fast_camera_that_drops_and_repeats_frames(rate):
    it = FilmDriver(table=Table(**HALF_SIZE).for_films(rate=rate, dropped=0.1, repeated=0.1))
    faces = it.throw()
    assert it.reports() == [f"sure: {faces}"]


def test_dice_that_are_snatched_up_at_once_are_still_scored():
    it = FilmDriver()
    faces = it.throw(wait=0.1)
    it.take()
    assert it.reports() == [f"sure: {faces}"]


def test_dice_thrown_one_at_a_time_add_up():
    it = FilmDriver()
    for die in ALL:
        it.throw([die])
    assert it.reports() == [
        f"too few: {it.faces([0])}",
        f"too few: {it.faces([0, 1])}",
        f"sure: {it.faces()}",
    ]


def land_beside_a_like_die(expect, dice, pause):
    """The first of the dice lands almost where it lay before, and shows the same face."""
    it = FilmDriver(0)
    path = throwing.tumble(it.play, len(dice), 1)
    centre, axes = path[-1, 0, 0], path[-1, 0, 1:]
    it.play.poses[0] = np.vstack([np.add(centre, (0.3, 0, 0)), axes @ rotation((0, 0, 0.2))])
    it.wait(1)
    assert [die.face for die in it.detector.lying] == [it.faces([0])]
    it.matcher.expect(expect)
    it.take(wait=pause)
    it.throw(dice, throwing.let_go, path)
    return it


def test_three_for_two_are_too_many_though_one_lands_where_a_like_face_lay():
    it = land_beside_a_like_die(2, ALL, pause=0)
    assert it.reports() == [f"too many: {it.faces()}"]


@pytest.mark.parametrize("pause", [0, 5])
def test_a_lone_die_that_lands_where_a_like_face_lay_is_a_roll(pause):
    it = land_beside_a_like_die(1, [0], pause)
    assert it.reports() == [f"sure: {it.faces([0])}"]


def test_too_many_twice_stay_too_many_when_one_is_taken_away():
    it = FilmDriver(2)
    it.throw()
    it.take(wait=0)
    it.throw()
    it.take([0], wait=1)
    assert {throw.verdict for throw in it.throws} == {Verdict.TOO_MANY}


def test_a_die_that_is_seen_to_tumble_and_cannot_be_read_still_counts(monkeypatch):
    it = FilmDriver(2, table=Table("checks", **HALF_SIZE).for_films())
    doubled, empty = it.camera.doubled, it.camera.doubled(it.camera._last)

    def without_a_die(shot):
        """The small frames, in which dice are tracked, still show it."""
        picture, mask = doubled(shot), np.zeros(empty.shape[:2], np.uint8)
        for die in [shot.dice[2]] if 2 in shot.dice else []:
            cv2.circle(mask, (2 * die.centre).astype(int).tolist(), round(1.9 * die.size), 1, -1)
        return cv2.copyTo(empty, mask, picture)

    monkeypatch.setattr(it.camera, "doubled", without_a_die)
    it.throw()
    assert [throw.verdict for throw in it.throws] == [Verdict.TOO_MANY]


def test_an_old_die_that_the_throw_nudges_is_no_part_of_it():
    it = FilmDriver(2, lying=[2])
    before = it.play.place(2)
    faces = it.throw([0, 1], throwing.strike_spares)
    assert math.dist(before, it.play.place(2)) > 0.3
    assert it.reports() == [f"sure: {faces}"]


def test_two_set_down_and_one_thrown_are_one_of_three():
    it = FilmDriver()
    it.do(handling.set_down, [1, 2])
    assert it.reports() == [f"not seen to tumble: {it.faces([1, 2])}"]
    face = it.throw([0])
    assert it.reports() == [f"too few: {face}"]


def test_a_die_that_spins_on_is_waited_for():
    it = FilmDriver()
    faces = it.throw(ALL, throwing.spin, 1.3)
    assert it.reports() == [f"sure: {faces}"]


def test_dice_that_are_uncovered_while_a_hand_keeps_moving_are_offered():
    it = FilmDriver()
    it.do(handling.fidget)
    faces = it.throw(ALL, throwing.lift_cup, wait=0)
    for step in range(6):
        it.do(Play.reach, it.play.over(np.array([step % 2, 9.5])), 0.4, wait=0)
    assert it.reports() == [f"not seen to tumble: {faces}"]
    it.take(wait=1)
    assert it.reports() == ["withdrawn:"]


def test_a_cocked_die_and_its_second_throw_are_one_roll():
    it = FilmDriver(0)
    it.throw()  # which shows which way is up
    it.take()
    it.matcher.expect(3)
    faces = it.throw(ALL, throwing.throw_cocked)
    assert it.throws[0].verdict in (Verdict.COCKED, Verdict.UNCLEAR)
    assert [each for each in it.reports() if "sure" in each] == [f"sure: {faces}"]


@pytest.mark.parametrize(("tilt", "lean", "verdict"), [(0, 33, "cocked"), (22, 0, "sure")])
def test_the_first_die_that_the_camera_sees_is_judged_by_the_cameras_axis(tilt, lean, verdict):
    it = FilmDriver(1, table=Table(tilt=tilt, **HALF_SIZE).for_films())
    path = throwing.tumble(it.play, 1, 1)
    for pose, share in zip(path[:, 0], np.linspace(0, 1, len(path)), strict=True):
        pose[1:] = pose[1:] @ rotation((math.radians(lean) * share, 0, 0))
        pose[0, 2] += 0.005 * lean * share
    it.throw([0], throwing.let_go, path)
    assert [throw.verdict for throw in it.throws] == [verdict]


def test_a_face_that_cannot_be_read_is_unclear():
    it = FilmDriver(1, table=Table(**HALF_SIZE).for_films(["X"] * 6))
    it.throw([0])
    assert [throw.verdict for throw in it.throws] == [Verdict.UNCLEAR]


def test_dice_shown_on_a_palm_are_no_roll():
    it = FilmDriver()
    it.do(gathering.show_on_palm, 3)
    faces = it.throw()
    assert [each for each in it.reports() if "sure" in each] == [f"sure: {faces}"]


@settings(max_examples=6, phases=[Phase.generate])
@given(st.integers(0, 1000), st.sampled_from([1, 3]), st.permutations([*handling.HANDLINGS]))
def test_whatever_hands_do_without_throwing_no_roll_is_scored(seed, expect, handlings):
    it = FilmDriver(expect, lying=ALL, seed=seed)
    for habit in handlings[:2]:
        it.do(habit)
    assert Verdict.SURE not in [throw.verdict for throw in it.throws]
    assert sorted(die.face for die in it.detector.lying) == it.faces().split()


def test_nothing_outside_the_region_counts():
    table = Table(pixels=18, size=(448, 176)).for_films()
    table = replace(table, tray=table.tray._replace(half_width=4))
    inside, outside = (
        FilmDriver(table=table, region=Region(left, 0, right, 1))
        for left, right in ((0.25, 0.75), (0.75, 1))
    )
    faces, _ = inside.throw(), outside.throw()
    assert (inside.reports(), outside.reports()) == ([f"sure: {faces}"], [])


def test_an_idle_table_is_not_read_and_few_of_its_frames_are_decoded(monkeypatch):
    it, looked_at = FilmDriver(lying=ALL), set()
    it.wait(1)
    monkeypatch.setattr("vision.networks._load", lambda _: pytest.fail("a network ran"))
    monkeypatch.setattr(
        "tools.simulator.films.DoubledFrame._reduced",
        lambda frame, _: looked_at.add(frame.at) or frame._frame.image,
    )
    it.wait(3)
    assert 0 < len(looked_at) <= 10
