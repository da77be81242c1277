"""Throws, doubts, and setting the camera up. What the camera reports is scripted here."""

from dataclasses import astuple

import pytest

from pi_table.camera import messages as m
from pi_table.settings import Settings
from pi_table.settings.file import load_settings
from tests.drivers.camera import ScriptedCamera
from tests.drivers.kiosk import KioskDriver
from tests.kiosk.guests import seated
from vision.results import Die, Flaw, Region, Throw, Verdict


@pytest.fixture
def camera():
    return ScriptedCamera(m.CameraState.WATCHING)


@pytest.fixture
def it(camera, home):
    with seated(camera=camera, folder=home) as rehearsal:
        yield rehearsal


def throw(it, faces, verdict=Verdict.SURE, jpeg=b""):
    it.kiosk.camera.throw(faces.split(), verdict, jpeg)
    it.wait()
    it.wait(0.6)


def tell(it, report):
    it.kiosk.camera.reports.append(report)
    it.wait()


def test_a_throw_is_scored_at_once_and_the_next_need_not_wait(it, camera):
    for faces, next_dice in ("L L C", 3), ("R dot dot", 3), ("dot dot dot", 1):
        camera.throw(faces.split())
        it.wait()
        assert camera.expected.count == next_dice
    assert (it.match.state.chips, it.match.state.pot) == ((1, 4, 3), 1)


def test_a_late_throw_does_not_hit_the_next_player(it, camera):
    camera.throw(["C", "C", "dot"])
    camera.throw(["C", "C", "dot"])
    it.wait()
    assert (it.match.state.chips, it.match.throws[-1].reason) == ((1, 3, 3), "out of turn")


def test_a_stray_tap_does_not_roll_over_a_throw(it):
    it.tap()
    assert it.match.rolls == ()
    throw(it, "L dot dot")
    assert [(each.player, each.virtual) for each in it.match.rolls] == [("Ann", False)]


@pytest.mark.parametrize("is_locked", [False, True])
def test_no_number_of_taps_rolls_even_after_one_roll_on_screen(it, is_locked):
    it.menu("Fix the score", "Roll another way", "Roll on screen")
    it.configure(child_lock=is_locked)
    for _ in range(20):
        it.wait(2)
        it.tap()
    assert len(it.match.rolls) == 1


def test_no_tap_rolls_for_someone_who_is_just_back(it):
    it.menu("Players", "Ann", "Away: the computer")
    it.wait(6)
    it.menu("Players", "Ann", "Is back")
    it.tap(3)
    assert [each.player for each in it.match.rolls] == ["Ann"]


def test_after_a_restart_no_tap_rolls_while_the_camera_is_starting(it, home):
    throw(it, "L dot dot")
    it.close()
    with KioskDriver(ScriptedCamera(m.CameraState.STARTING), folder=home) as it:
        it.tap(3)
        assert len(it.match.rolls) == 1


@pytest.mark.parametrize(
    ("faces", "verdict", "title"),
    [
        ("L C", Verdict.TOO_FEW, "I see 2 of 3"),
        ("L C R R", Verdict.TOO_MANY, "Too many dice"),
        ("L C R", Verdict.COCKED, "A die is leaning"),
        ("L C R", Verdict.UNCLEAR, "Is this right?"),
        ("L C wild", Verdict.SURE, "Those dice do not fit"),
    ],
)
def test_a_doubt_is_asked_about_until_the_dice_are_thrown_again(it, faces, verdict, title):
    throw(it, faces, verdict)
    assert (it.title, it.match.rolls) == (title, ())
    throw(it, "", Verdict.WITHDRAWN)
    assert it.title == "Ann"
    throw(it, faces, verdict)
    throw(it, "C dot dot")
    assert it.match.state.pot == 1


def test_a_tap_confirms_a_doubtful_throw_and_its_picture_is_kept(it, camera):
    throw(it, "L C dot", Verdict.UNCLEAR, jpeg=b"not even a picture")
    it.tap()
    assert it.match.rolls[0].worth_reporting
    assert m.Dismiss() in camera.orders
    it.menu("Fix the score", "The rolls")
    assert it.shown.kept_picture == b"not even a picture"


def test_the_button_changes_a_doubtful_face(it):
    throw(it, "L C dot", Verdict.COCKED)
    it.menu("Change a die", "Die 1", "Right", "Count it")
    played = it.match.rolls[0]
    assert (played.roll.faces, played.sighting.faces) == (("R", "C", "dot"), ("L", "C", "dot"))


def test_it_never_picks_among_too_many_dice(it):
    throw(it, "L C R R", Verdict.TOO_MANY)
    it.tap()
    it.choose("Change a die")
    assert it.page.scene.faces == ("?", "?", "?")
    it.choose("Back")
    it.tap()
    it.choose("Roll on screen")
    assert it.match.rolls[0].virtual


def test_a_throw_counts_over_an_open_menu_the_idle_screen_or_a_correction(it, camera):
    it.hold()
    throw(it, "dot dot dot")
    assert it.title == "Menu"
    it.wait(30)
    it.wait(300)
    assert it.title == "How to play Classic"
    throw(it, "dot dot dot")
    assert it.title == "Cy"
    it.menu("Fix the score", "Change a die")
    throw(it, "dot dot dot")
    assert (it.title, len(it.match.rolls)) == ("Which die is wrong?", 3)


def test_with_real_dice_a_tap_changes_the_commitment(camera):
    with seated(game="commitment", camera=camera) as it:
        it.tap()
        throw(it, "C C")
        assert it.match.state.chips == (5, 3, 3)


def test_the_button_takes_over_while_the_camera_is_dead(it):
    throw(it, "dot dot dot")
    tell(it, m.CameraStatus(m.CameraState.FAILED, "The camera does not answer."))
    assert it.shown.warning == "The camera does not answer."
    it.tap()
    tell(it, m.CameraStatus(m.CameraState.WATCHING, name="scripted"))
    throw(it, "dot dot dot")
    assert [each.virtual for each in it.match.rolls] == [False, True, False]
    assert it.shown.warning == ""


def test_the_real_dice_can_be_put_away(it, camera):
    it.menu("More", "Dice and", "Play with", "Back", "Back", "Back")
    it.tap()
    assert (len(it.match.rolls), camera.expected.count) == (1, 0)


def test_a_game_with_a_wild_face_reads_the_dice_that_have_one(camera):
    with seated(game="wild", camera=camera):
        assert camera.expected.dice_set == "wild"


def test_a_new_camera_is_set_up_once(camera):
    def die_at(x, y):
        dice = (Die("L", x, y, 40, 0, 1, 1),)
        return m.ThrowSeen(Throw(dice, 0, Verdict.SURE), b"", (640, 480), 0)

    with KioskDriver(camera) as it:
        camera.report(advice=(Flaw.DARK,))
        it.wait()
        assert (it.title, it.page.scene.caption) == (
            "Aim the camera",
            "Too dark. Put a lamp near the tray.",
        )
        it.tap()
        tell(it, die_at(112, 96))
        assert it.page.tap.label == "Use the whole picture"
        tell(it, die_at(528, 440))
        it.tap(2)
        region = load_settings()[0].region
        assert astuple(region) == pytest.approx((0.1, 0.1, 0.9, 1.0))
        assert astuple(camera.expected.settings.region) == pytest.approx(astuple(region))
        throw(it, "L dot")
        assert (it.title, it.page.scene.faces) == ("I read 2 dice", ("L", "dot"))
        it.tap()
        assert it.page.tap.label == "Take a seat"
    with KioskDriver(ScriptedCamera(m.CameraState.WATCHING), load_settings()[0]) as it:
        assert it.page.tap.label == "Take a seat"


def test_a_set_up_that_is_given_up_leaves_the_old_region(camera):
    region = Region(0.2, 0.2, 0.8, 0.8)
    with KioskDriver(camera, Settings(region=region, region_camera="scripted")) as it:
        it.menu("More", "Dice and", "Set up")
        it.tap()
        assert camera.expected.whole_picture
        it.wait(200)
    assert (camera.expected.whole_picture, camera.expected.settings.region) == (False, region)


@pytest.mark.parametrize(
    ("rows", "title"),
    [
        (["More", "How to play"], "1"),
        (["Tonight", "Standings"], "1"),
        (["Players", "Everyone"], "1"),
        (["More", "Warnings"], "1"),
        (["More", "Settings"], "Settings"),
        (["End this game"], "End this game?"),
    ],
)
def test_a_throw_counts_while_someone_is_reading(camera, rows, title):
    with seated(map(str, range(13)), camera=camera, problems=("A bad setting.",)) as it:
        it.menu(*rows)
        assert camera.expected.count == 3
        throw(it, "C dot dot")
        assert (it.match.state.pot, it.title) == (1, title)


def test_the_face_in_doubt_is_lit_among_those_that_were_read(it):
    throw(it, "L C dot", Verdict.UNCLEAR)
    assert it.page.scene.lit == 0


def test_a_newcomer_can_be_seated_while_the_others_play_on(it):
    it.menu("Players", "Someone arrives")
    throw(it, "C dot dot")
    it.choose("Left of Bo")
    throw(it, "C dot dot")
    it.choose("A B C", "D", "Use D")
    assert (it.match.state.pot, it.kiosk.state.draft.names) == (2, ("Ann", "Bo", "D", "Cy"))
