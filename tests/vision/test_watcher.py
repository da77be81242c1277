"""Each throw is scored once, whatever people do."""

import math
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pi_table.dice_sets import find_dice_set
from tests.vision.readers import reader
from tests.vision.scenes import RED, SKIN, Chip, Cube, Hand, Table
from tests.vision.takes import Take
from vision.reading.dice_set import load_dice_set
from vision.reading.reader import Reader
from vision.results import Region
from vision.watching.arrival import Arrival
from vision.watching.tray import Tray

L, C, DOT = Cube("L", -2.5, -1), Cube("C", 0, 0.5, 70), Cube("dot", 2.5, -0.5, 40)
THREE = L, C, DOT
ELSEWHERE = L.moved(4, -1.5, 50), C.moved(-3, 1, 40), DOT.moved(-3, -2, 25)


def scored_take(expect):
    """Three dice have been scored and still lie there."""
    take = Take()
    take.throw(*THREE)
    assert take.reports() == ["sure: C L dot"]
    take.watcher.expect(expect)
    return take


def test_a_throw_is_scored_once_soon_after_it_rests():
    take = Take()
    take.throw(*THREE, wait=0)
    assert take.watcher.busy
    rested = take.now
    take.wait(3)
    (throw,) = take.throws
    assert throw.faces == ("C", "L", "dot")
    assert 0.15 < throw.at - rested < 0.3
    assert not take.watcher.busy


def test_dice_that_are_snatched_up_at_once_are_still_scored():
    take = Take()
    take.throw(*THREE, wait=0.3)
    take.gather()
    assert take.reports() == ["sure: C L dot"]


def test_a_gentle_throw_that_tumbles_in_one_frame():
    take = Take()
    take.throw(*THREE, frames=1)
    assert take.reports() == ["sure: C L dot"]


@pytest.mark.parametrize("idle", [2, 2.07, 2.13])
def test_a_gentle_throw_wakes_a_dozing_watcher(idle):
    take = Take()
    take.wait(idle)
    take.throw(*THREE, frames=1)
    assert take.reports() == ["sure: C L dot"]


def test_a_new_reader_keeps_the_throw_in_hand():
    take = Take()
    take.throw(L, C)
    take.watcher.read_with(Reader(load_dice_set(find_dice_set("wild"))))
    take.throw(replace(DOT, face="star"))
    assert take.reports() == ["too few: C L", "sure: C C L"]


@pytest.mark.parametrize(
    ("dwell", "skids", "verdict"),
    [(3, True, "sure"), (9, True, "not seen to tumble"), (3, False, "not seen to tumble")],
)
def test_a_die_that_skids_from_under_a_passing_hand_was_thrown(dwell, skids, verdict):
    take = Take(1)
    take.toss(Cube("R", 0, -1, 20), dwell, skids)
    assert take.reports() == [f"{verdict}: R"]


@pytest.mark.parametrize("frames", [3, 4, 6, 10])
def test_a_die_that_is_pushed_into_view_is_only_offered(frames):
    take = Take(1)
    take.push_in(Cube("R", 0, -1, 20), frames)
    assert take.reports() == ["not seen to tumble: R"]


def test_a_die_that_a_hand_takes_hold_of_before_it_rests_was_not_thrown():
    take, die = Take(1), Cube("R", 0, -1, 20)
    take.show(replace(die.moved(0, 0.5, 50), lean=23))
    take.show(Hand(0, -3.8))
    take.show(Hand(0.1, -3.8))
    take.things.append(die)
    take.wait()
    assert take.reports() == ["not seen to tumble: R"]


def test_an_unseen_throw_is_offered_though_one_die_passes_for_an_old_one():
    take = Take(3, lying=THREE[:1])
    take.reach(0, 0, take=THREE[:1], leave=[THREE[0].moved(0.3, 0.6, 30), *THREE[1:]], wait=1)
    (report,) = take.reports()
    assert report.startswith("not seen to tumble")


def test_a_toss_that_may_be_the_old_die_pushed_along_is_offered():
    old = Cube("R", 1.8, -1, 60)
    take = Take(1, lying=[old])
    take.toss(Cube("R", 0, -1, 20), take=[old])
    assert take.reports() == ["not seen to tumble: R"]


def test_dice_thrown_one_at_a_time():
    take = Take()
    for cube in THREE:
        take.throw(cube)
    assert take.reports() == ["too few: L", "too few: C L", "sure: C L dot"]


@pytest.mark.parametrize("rate", [10, 30])
def test_a_slow_or_a_fast_camera(rate):
    take = Take(rate=rate)
    take.throw(*THREE)
    assert take.reports() == ["sure: C L dot"]


def test_spare_dice_that_are_put_back_do_not_spoil_the_throw():
    take = scored_take(1)
    take.gather()
    take.reach(-1, 0, leave=[L.moved(1, 1, 30), C.moved(0, 0.5, 20)], wait=0.3)
    take.throw(Cube("R", 3, -2))
    assert take.reports() == ["sure: R"]


def test_a_die_that_is_uncovered_beside_spares_is_offered():
    take = scored_take(1)
    take.gather()
    take.reach(-1, 0, leave=[L.moved(1, 1, 30), C.moved(0, 0.5, 20)])
    take.reach(3, -2, leave=[Cube("R", 3, -2)], wait=1.2)
    assert take.reports() == ["not seen to tumble: R"]


def test_dice_that_are_set_down_are_offered_until_they_are_picked_up():
    take = Take(2)
    take.reach(0, 0, leave=[C, C.moved(-1.3, -0.6, 30)], wait=1.2)
    take.gather(wait=0.8)
    assert take.reports() == ["not seen to tumble: C C", "withdrawn:"]


def test_at_a_table_with_a_cup_uncovered_dice_are_scored():
    take = Take(2)
    take.watcher.cup = True
    take.reach(0, 0, leave=[C, C.moved(-1.3, -0.6, 30)])
    assert take.reports() == ["sure: C C"]


def test_the_same_faces_twice_running():
    take = scored_take(3)
    take.gather()
    take.throw(*ELSEWHERE)
    assert take.reports() == ["sure: C L dot"]


def test_a_die_lands_where_a_like_one_lay():
    take = scored_take(3)
    take.gather()
    take.throw(*ELSEWHERE[:2], DOT.moved(0.1, 0.1, 8))
    assert take.reports() == ["sure: C L dot"]


def test_a_throw_that_follows_the_pick_up_with_no_empty_tray_between():
    take = scored_take(3)
    take.gather(wait=0)
    take.throw(L.moved(0.6, 0.3, 40), *ELSEWHERE[1:])
    assert take.reports() == ["sure: C L dot"]


def test_one_die_thrown_again_lands_near_its_place_with_the_same_face():
    take = scored_take(1)
    take.reach(2.5, -0.5, take=[DOT], wait=0)
    take.throw(DOT.moved(0.7, -0.5, 30))
    assert take.reports() == ["sure: dot"]


def test_one_die_elsewhere_on_a_featureless_table_is_no_knock():
    take = Take(1, table=Table("featureless", pixels=34, size=(400, 300)))
    take.throw(Cube("dot", -1.5))
    take.reach(-1.5, 0, take=list(take.things), wait=0)
    take.throw(Cube("dot", 1.5))
    assert take.reports() == ["sure: dot", "sure: dot"]


@pytest.mark.parametrize("expect", [1, 3])
class TestNeverScored:
    def test_a_hand_that_passes_over_and_pauses(self, expect):
        take = scored_take(expect)
        take.wait(0.6, beside=lambda now: [Hand(0, -3)])
        take.wait()
        assert take.reports() == []

    def test_a_nudged_die(self, expect):
        take = scored_take(expect)
        take.reach(0, 0.5, take=[C], leave=[C.moved(0.7, 0.2, 25)], wait=1.2)
        assert take.reports() == []

    def test_dice_slid_across_the_table(self, expect):
        take = scored_take(expect)
        for cube in THREE[:expect]:
            take.slide(cube, 0.8, -1.9, wait=0.1)
        take.wait()
        assert take.reports() == []

    def test_a_die_turned_over_with_a_finger(self, expect):
        take = scored_take(expect)
        take.reach(C.x, C.y, take=[C], leave=[replace(C, face="R")], wait=1.2)
        assert take.reports() == []

    def test_dice_picked_up_one_by_one(self, expect):
        take = scored_take(expect)
        for cube in THREE:
            take.reach(cube.x, cube.y, take=[cube])
        assert take.reports() == []

    def test_a_chip_dropped_in(self, expect):
        take = scored_take(expect)
        take.reach(2, 2, leave=[Chip(2, 2, RED)], wait=1.2)
        assert take.reports() == []

    @pytest.mark.parametrize("change", [{"light": (0.7, 0.55, 0.4)}, {"shift": (9, -6)}])
    def test_a_change_of_light_or_a_knocked_camera(self, expect, change):
        take = scored_take(expect)
        take.table = replace(take.table, **change)
        take.wait(1.3)
        assert take.reports() == []
        take.gather()
        take.throw(*ELSEWHERE[:expect])
        assert [report[:4] for report in take.reports()] == ["sure"]

    def test_dice_that_lay_there_at_start_up(self, expect):
        take = Take(expect, lying=THREE[:expect])
        take.wait(1.2)
        take.reach(L.x, L.y, take=[L], leave=[L.moved(0.5)])
        assert take.reports() == []


DEEDS = st.tuples(
    st.sampled_from(["slide", "set down", "turn", "pick up", "wave"]),
    st.integers(0, 2),
    st.floats(-0.9, 0.9),
    st.floats(-2.5, 2),
    st.sampled_from(["L", "C", "R", "dot"]),
    st.sampled_from([0, 0.4]),
)


@settings(max_examples=15)
@given(st.integers(1, 3), st.lists(DEEDS, min_size=2, max_size=4))
def test_whatever_hands_do_without_throwing_no_roll_is_scored(expect, deeds):
    take, lanes = Take(expect, lying=THREE), list(THREE)  # each die keeps to a lane of its own
    for deed, lane, x, y, face, wait in deeds:
        old, x = lanes[lane], THREE[lane].x + x / 2
        if deed == "wave":
            take.reach(x, y, wait=wait)
        elif old is None:
            lanes[lane] = Cube(face, x, y, 90 * y)
            take.reach(x, y, leave=[lanes[lane]], wait=wait)
        elif deed == "slide":
            lanes[lane] = take.slide(old, x - old.x, y - old.y, wait)
        elif deed == "turn":
            lanes[lane] = replace(old, face=face)
            take.reach(old.x, old.y, take=[old], leave=[lanes[lane]], wait=wait)
        else:
            lanes[lane] = Cube(face, x, y, 90 * x) if deed == "set down" else None
            take.reach(old.x, old.y, take=[old], wait=0)
            take.reach(x, y, leave=filter(None, [lanes[lane]]), wait=wait)
    take.wait()
    assert not [report for report in take.reports() if report.startswith("sure")]


def test_dice_thrown_where_others_lay_at_start_up_are_seen():
    take = Take(lying=THREE)
    take.gather()
    take.throw(*(replace(cube, face="R").moved(0.1, 0, 20) for cube in THREE))
    assert take.reports() == ["sure: R R R"]


def test_a_die_shown_on_a_palm_is_not_a_throw():
    take = Take(1)
    on_skin = replace(take.table, colour=SKIN).photograph(Cube("R", 0, 1))
    for _ in range(10):
        held = take.table.photograph(Hand(0, -3.5))
        held[155:215, 170:230] = on_skin[155:215, 170:230]
        take.show_image(held)
    take.wait()
    assert take.reports() == []


def test_frames_repeated_in_mid_throw():
    take = Take(1)
    take.show(L.moved(0, 3, 40))
    take.show(replace(L, face="R").moved(0, 1.5), times=6)
    take.throw(L)
    assert take.reports() == ["sure: L"]


@pytest.mark.parametrize("depth", [3.6, 1.5], ids=["at the edge", "well inside"])
def test_a_fidgeting_hand_does_not_hold_up_a_throw(depth):
    def fidget(now):
        return [Hand(-3 + 0.3 * math.sin(17 * now), depth + 0.2 * math.cos(23 * now))]

    take = Take(1)
    take.wait(0.6, beside=fidget)
    assert take.reports() == []
    take.throw(DOT.moved(0, -1.5), wait=1, beside=fidget)
    assert take.reports() == ["sure: dot"]


def test_spare_dice_left_lying():
    take = scored_take(1)
    take.reach(L.x, L.y, take=[L])
    take.throw(Cube("R", -3, 2))
    assert take.reports() == ["sure: R"]


def test_too_few_waits_for_the_late_die():
    take = Take()
    take.throw(L, C, wait=1.5)
    take.throw(DOT)
    assert take.reports() == ["too few: C L", "sure: C L dot"]


def test_too_few_dice_that_are_picked_up_are_withdrawn():
    take = Take()
    take.throw(L)
    take.gather(wait=0.8)
    assert take.reports() == ["too few: L", "withdrawn:"]


def test_too_many_must_be_thrown_again_not_picked_among():
    take = Take(2)
    take.throw(*THREE)
    take.reach(C.x, C.y, take=[C], wait=1.2)
    assert take.reports() == ["too many: C L dot"]
    take.gather(wait=0.8)
    take.throw(*ELSEWHERE[:2])
    assert take.reports() == ["withdrawn:", "sure: C L"]


@pytest.mark.parametrize(
    ("odd", "verdict"),
    [(replace(C, lean=44, sides=("R",) * 4), "cocked"), (replace(C, face="X"), "unclear")],
)
def test_a_doubtful_die_is_thrown_again(odd, verdict):
    take = Take()
    take.throw(L, odd, DOT)
    assert [report.split(":")[0] for report in take.reports()] == [verdict]
    take.reach(odd.x, odd.y, take=[odd], wait=0.8)
    take.throw(Cube("R", 1, -2.5))
    assert take.reports() == ["too few: L dot", "sure: L R dot"]


def test_a_slighter_lean_is_noticed_once_the_camera_is_known_to_be_overhead():
    leaning = Cube("dot", lean=34, sides=("dot",) * 4)
    take = Take(1)
    take.throw(leaning)
    assert take.reports() == ["sure: dot"]
    take = Take()
    for cubes in (THREE, ELSEWHERE, THREE):
        take.throw(*cubes)
        take.gather(wait=0.3)
    take.watcher.expect(1)
    take.throw(leaning)
    assert take.reports()[3:] == ["cocked: dot"]


@pytest.mark.parametrize("lean", [22, 44])
def test_a_cocked_die_and_its_second_throw_are_never_two_rolls(lean):
    take, askew = scored_take(3), replace(DOT, lean=lean, sides=("R",) * 4)
    take.gather()
    take.throw(*ELSEWHERE[:2], askew)
    reports = take.reports()
    if reports[-1].startswith("sure"):
        take.watcher.expect(1)  # the next player has one die
    take.reach(askew.x, askew.y, take=[askew])
    take.throw(Cube("R", 3, 2))
    assert sum(report.startswith("sure") for report in reports + take.reports()) == 1


def test_one_die_after_one_that_lay_a_little_askew_is_the_next_roll():
    take = scored_take(1)
    take.gather()
    take.throw(Cube("L", lean=17))
    take.gather()
    take.throw(DOT.moved(0, 2))
    assert take.reports() == ["sure: L", "sure: dot"]


def test_dice_dealt_with_by_button_or_thrown_out_of_turn_are_left_lying():
    take = Take(2)
    take.throw(L)
    take.watcher.dismiss()
    take.watcher.expect(0)
    take.throw(C)
    take.watcher.expect(1)
    take.throw(DOT)
    assert take.reports() == ["too few: L", "sure: dot"]


def test_nothing_outside_the_region_counts():
    take = Take(1, region=Region(left=0.45))
    take.throw(L, DOT, beside=lambda now: [Hand(-3.5, math.sin(20 * now))])
    assert take.reports() == ["sure: dot"]


def test_it_recovers_from_a_wrong_picture_of_the_tray():
    take = Take(lying=[Hand(0, -3)])
    take.things, take.table = [], Table("checks", RED, pixels=34, size=(400, 300))
    take.wait(1.3)
    take.throw(*THREE)
    assert take.reports() == ["sure: C L dot"]


def test_an_idle_table_is_not_read(monkeypatch):
    take = scored_take(3)
    take.wait(1)
    monkeypatch.setattr(
        "vision.reading.reader.Reader.inspect", lambda *_: pytest.fail("it was read")
    )
    take.wait(5)
    assert take.reports() == []


def test_a_dot_that_lands_on_a_like_dot_of_the_cloth():
    dot, table = Cube("dot", 0, 0, 0), Table(pixels=34, size=(400, 300), noise=0)
    ink = table.photograph(dot).max(axis=2) < 50

    def room(picture, now):
        picture[ink] = 20
        return picture

    take = Take(1, room=room)
    take.throw(dot)
    assert take.reports() == ["sure: dot"]


def test_a_die_that_the_first_look_missed_completes_the_throw():
    found = first, missed = reader().inspect(Table().photograph(*THREE[:2])).findings
    tray = Tray([])
    tray.update([first], {first: Arrival.TUMBLED}, lambda outline: False, at=1)
    tray.update(found, {missed: Arrival.LONG_AGO}, lambda outline: False, at=2)
    assert [len(tray.throw(expected)) for expected in (1, 2)] == [1, 2]
