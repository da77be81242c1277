"""No throw is lost in silence, and one that was not scored is easy to put back."""

import pytest

from pi_table.camera import messages as m
from pi_table.controller.snapshot import SoundCue
from pi_table.events import PassedOver, PassReason
from pi_table.game.players import SOLO
from pi_table.i18n.rolls import flaw_advice, why_passed_over
from pi_table.settings.file import load_settings
from tests.drivers.camera import ScriptedCamera
from tests.drivers.kiosk import KioskDriver
from tests.kiosk.guests import pick_up, seated, throw
from vision.results import Flaw, Verdict


@pytest.fixture
def camera():
    return ScriptedCamera(m.CameraState.WATCHING)


@pytest.fixture
def it(camera, home):
    with seated(camera=camera, folder=home) as rehearsal:
        yield rehearsal


def listed(it):
    return [
        each.reason if isinstance(each, PassedOver) else each.player for each in it.match.throws
    ]


def test_an_ignored_question_is_put_back_and_the_later_throws_find_their_players(it, home):
    throw(it, "C C .", Verdict.UNCLEAR)  # Ann's, and nobody answers
    pick_up(it)
    for line in "L . .", "R . .", "C":  # Bo's, Cy's, and Ann's again
        throw(it, line)
    assert (listed(it), it.title) == (["unclear", "Ann", "Bo"], "I see 1 of 3")

    it.menu("Fix the score", "The rolls")
    assert [row.label for row in it.page.menu] == [
        "Back",
        "2. Bo",
        "1. Ann",
        "Not counted",
    ]
    it.tap(2)
    assert (it.shown.kept_picture, it.shown.scene.caption) == (b"C C .", "A face was unclear.")
    it.hold()
    it.choose("Count it", "That is right")
    rolls, chips = it.page.scene.columns
    assert [row.label for row in rolls.rows] == ["Ann", "Bo", "Cy"]
    assert [(row.label, row.value, row.note) for row in chips.rows] == [("Ann", "1", "-2")]
    assert len(it.match.rolls) == 2
    it.choose("Yes")
    it.wait(1)
    it.tap()  # the throw that was in question now fits
    assert (it.match.state.chips, it.match.state.pot, it.title) == ((0, 3, 3), 3, "Bo")
    assert it.kiosk.table.picture(it.match.rolls[0].picture) == b"C C ."


def test_a_false_roll_is_struck_out_while_the_guests_play_on(it):
    throw(it, "C C C")
    throw(it, "L . .")
    it.menu("Fix the score", "The rolls", "1.", "Don’t count")
    throw(it, "C . .")
    assert [row.label for row in it.page.scene.columns[0].rows] == ["Ann", "Bo"]
    it.choose("Yes")
    assert (listed(it), it.match.state.chips) == (["struck out", "Ann", "Bo"], (2, 3, 3))


def test_a_missed_roll_is_entered_anywhere_with_its_choice(camera):
    with seated(game="wild", camera=camera) as it:
        throw(it, "L . .")
        throw(it, "C . .")
        it.menu("Fix the score", "The rolls", "2.", "One is missing")
        assert it.title == "What did Bo throw?"
        it.choose("Die 1", "Wild", "Die 2", "Dot", "Die 3", "Dot", "That is right", "Ann", "Yes")
        assert (listed(it), it.match.state.chips) == (["Ann", "Bo", "Cy"], (1, 5, 2))


def test_a_preview_that_is_refused_changes_nothing(it):
    throw(it, "C C C")
    before = it.match
    it.menu("Fix the score", "The rolls", "1.", "Don’t count", "No")
    it.wait(200)
    assert it.match == before


def test_a_throw_that_is_completed_or_answered_is_not_passed_over(it):
    throw(it, "L")
    throw(it, "L C")
    throw(it, "L C .")
    throw(it, "R . .", Verdict.COCKED)
    it.tap()
    assert listed(it) == ["Ann", "Bo"]


def test_dice_that_are_picked_up_one_by_one_are_kept_whole(it):
    throw(it, "L C R", Verdict.COCKED)
    throw(it, "L C")
    pick_up(it)
    assert [(each.reason, each.faces) for each in it.match.throws] == [("cocked", ("L", "C", "R"))]


def test_a_question_that_the_next_throw_replaces_is_kept_in_its_place(it):
    throw(it, "L C R", Verdict.UNCLEAR)
    throw(it, "L . .", y=350)
    assert listed(it) == ["unclear", "Ann"]
    assert [each.name for each in it.page.scene.history] == ["Ann", "Not counted"]


def test_a_throw_on_the_computers_turn_is_kept_and_the_screen_says_so(camera):
    with seated(SOLO, camera=camera) as it:
        throw(it, ". . .")
        throw(it, "C C")
        assert listed(it) == ["You", "out of turn"]
        assert "out of turn" in it.shown.warning


def test_a_question_behind_an_open_list_is_announced_and_waits(it):
    throw(it, ". . .")
    it.menu("Fix the score", "The rolls")
    throw(it, "L C R", Verdict.UNCLEAR)
    assert (it.title, "waiting for an answer" in it.shown.warning) == ("The rolls so far", True)
    it.choose("Back", "Back")
    assert it.title == "Is this right?"


def test_what_was_passed_over_survives_a_pulled_plug(camera, home):
    with seated(camera=camera, folder=home) as it:
        throw(it, "L C")
        pick_up(it)
    with KioskDriver(folder=home) as it:
        it.menu("Fix the score", "The rolls")
        assert it.shown.kept_picture == b"L C"
        it.choose("Not counted", "Count it", "Die 3", "Dot", "That is right", "Yes")
        assert it.match.rolls[0].faces == ("L", "C", "dot")


def test_dice_that_were_not_seen_to_tumble_are_offered_and_dropped_quietly(it):
    news = []
    it.kiosk.subscribers.append(lambda shown: news.extend(shown.notifications))
    throw(it, "L C R", Verdict.UNSEEN)
    assert (it.title, it.page.headline.faces) == ("Was that a throw?", ("L", "C", "R"))
    pick_up(it)
    assert (it.title, it.shown.warning, it.page.scene.history) == ("Ann", "", ())
    assert (listed(it), SoundCue.ASKED in news) == (["not seen to tumble"], False)


def test_dice_that_are_passed_on_close_no_menu(it):
    it.hold()
    throw(it, "L C R", Verdict.UNSEEN)
    assert it.title == "Menu"


def tap_to_score(it):
    throw(it, ". . .", Verdict.UNSEEN)
    it.tap()
    it.wait(2)


def test_two_such_taps_running_bring_the_offer_of_the_cup(it, camera):
    tap_to_score(it)
    assert m.Dismiss() in camera.orders
    throw(it, ". . .")
    tap_to_score(it)
    assert it.title == "Ann"
    tap_to_score(it)
    assert (it.title, len(it.match.rolls)) == ("Do you use a dice cup?", 4)
    it.tap()
    assert (camera.expected.settings.cup, load_settings()[0].cup, it.title) == (True, True, "Bo")


def test_a_cup_that_is_declined_is_not_offered_again(it):
    titles = []
    for _ in range(5):
        tap_to_score(it)
        titles.append(it.title)
        if "cup" in it.title:
            it.hold()
    assert titles == ["Bo", "Do you use a dice cup?", "Ann", "Bo", "Cy"]


@pytest.mark.parametrize("flaw", Flaw)
def test_when_it_cannot_see_it_says_why_and_a_missed_roll_can_be_entered_there(it, camera, flaw):
    for _ in range(2):
        camera.report()
        camera.report(flaw=flaw)
    it.wait()
    assert it.page.headline.detail == it.shown.warning == flaw_advice(flaw)
    throw(it, "L")
    assert it.title.lower() == flaw
    camera.report()
    pick_up(it)
    throw(it, "C . .")
    assert (listed(it), it.shown.warning) == ([flaw, "too few", "Ann"], "")
    it.menu("Fix the score", "The rolls", "Could not see", "Enter a missed")
    it.choose("Die 1", "Dot", "Die 2", "Dot", "Die 3", "Dot", "That is right", "Yes")
    assert listed(it) == ["Ann", "too few", "Bo"]


def test_the_journal_names_the_cameras_reasons_as_the_camera_does():
    assert set(Verdict) - {Verdict.SURE, Verdict.WITHDRAWN} < set(PassReason)
    assert all(why_passed_over(reason) != reason for reason in (*PassReason, *Flaw))


@pytest.mark.parametrize(
    "edit", [("Don’t count", "Yes"), ("Change a die", "Die 1", "Center")], ids=str
)
def test_a_throw_that_awaits_its_choice_is_kept_when_an_earlier_one_is_corrected(camera, edit):
    with seated(game="wild", camera=camera) as it:
        throw(it, ". . .")
        it.menu("Fix the score", "The rolls", "1.")
        throw(it, "wild . .")
        it.choose(*edit)
        assert (listed(it)[1:], it.match.throws[-1].faces[0]) == (["no longer fits"], "wild")
        it.menu("Fix the score", "The rolls")
        it.hold()
        it.choose("Count it", "Cy", "Yes")
        assert it.match.rolls[-1].faces == ("wild", "dot", "dot")


@pytest.mark.parametrize("line", ["L C", "L C R ."])
def test_a_hidden_throw_that_does_not_add_up_can_be_entered(it, line):
    throw(it, line, Verdict.UNSEEN)
    assert it.title == "Was that a throw?"
    it.tap()
    it.choose("Die 1", "Dot", "Die 2", "Dot", "Die 3", "Left", "Count it")
    assert [each.faces for each in it.match.rolls] == [("dot", "dot", "L")]
