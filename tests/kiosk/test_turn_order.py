"""The table does not wait for the kiosk, which notices and asks."""

import random

import pytest

from pi_table.events import EveningEnded
from tests.kiosk.guests import at_a_tray, pick_up, throw
from tools.benchmark import missed_turns
from vision.results import Verdict


def rollers(it):
    return [each.player for each in it.match.rolls]


@pytest.fixture
def it():
    """Ann holds three chips, Bo one, Cy three and Dee two. It is Ann's turn."""
    with at_a_tray() as it:
        for line in ". . .", "C C .", ". . .", "C . .":
            throw(it, line)
        yield it


@pytest.mark.parametrize(("line", "name"), [("L", "Bo"), ("L .", "Dee")])
def test_a_throw_that_fits_a_neighbour_is_counted_for_them_with_one_press(it, line, name):
    throw(it, line)
    assert (it.title, it.page.headline.is_question) == (f"Was that {name}’s throw?", True)
    it.tap()
    assert (rollers(it)[4:], it.match.rolls[-1].faces[0]) == ([name], "L")
    assert len(it.match.throws) == len(it.match.steps), "it is not also listed as lost"


def test_only_a_no_blames_the_dice(it):
    throw(it, "L")
    it.hold()
    assert it.title == "I see 1 of 3"
    throw(it, "L C .")
    assert (rollers(it)[4:], it.title) == (["Ann"], "Bo")


def test_a_neighbours_doubtful_die_is_still_asked_about(it):
    throw(it, "L", Verdict.COCKED)
    it.tap()
    assert (it.title, len(it.match.rolls), it.match.state.turn) == ("A die is leaning", 4, 1)


def test_the_throw_after_an_unanswered_question_is_not_given_away_in_silence():
    with at_a_tray() as it:
        throw(it, "L C")
        pick_up(it)
        throw(it, "R . .")
        assert it.page.headline.detail == "I took that as Ann throwing again."
        it.tap()
        it.choose("Die 3", "Dot", "That is right", "Yes")
        assert (rollers(it), it.match.state.chips) == (["Ann", "Bo"], (2, 3, 3, 3))


def test_after_a_win_a_throw_starts_the_rematch_and_one_press_changes_whose_it_was():
    with at_a_tray(["Ann", "Bo", "Cy"]) as it:
        for line in "C C C", "C C C", "L C .":
            throw(it, line)
        assert (it.match.number, rollers(it)) == (2, ["Bo"])
        assert it.page.headline.detail == "A new game. That throw was Bo’s."
        it.tap()
        assert (rollers(it), it.match.state.chips, it.title) == (["Cy"], (4, 3, 1), "Ann")


@pytest.mark.parametrize(("line", "verdict"), [("L C", None), ("L C .", Verdict.UNSEEN)])
def test_dice_that_are_only_fiddled_with_start_nothing(line, verdict):
    with at_a_tray(["Ann", "Bo"]) as it:
        throw(it, "C C C")
        throw(it, line, verdict)
        assert (it.match.number, it.shown.warning) == (
            1,
            "" if verdict else "Throw 3 dice to start.",
        )


def test_no_throw_starts_a_new_evening_at_the_last_one_s_stake():
    with at_a_tray(["Ann", "Bo"], options={"stake": 500}) as it:
        throw(it, "C C C")
        it.do(EveningEnded())
        throw(it, "L C .")
        assert (it.match.number, "does not count" in it.shown.warning) == (1, True)


def throw_from(it, *seats):
    for seat in seats:
        throw(it, ". . .", direction=(200 - 90 * seat) % 360)


def test_a_missed_turn_is_asked_about_and_put_right_with_one_press():
    with at_a_tray() as it:
        throw_from(it, 0, 1, 2, 3, 0, 1, 2, 3, 0, 2, 3)
        assert it.title == "Did Bo miss a turn?"
        assert rollers(it)[-2:] == ["Bo", "Cy"], "it only asks"
        it.tap()
        assert (rollers(it)[-3:], it.title) == (["Ann", "Cy", "Dee"], "Ann")
        it.menu("Fix the score", "Undo")
        assert rollers(it)[-2:] == ["Bo", "Cy"]


def test_a_no_is_not_asked_again_at_the_next_throw():
    with at_a_tray() as it:
        throw_from(it, 0, 1, 2, 3, 0, 1, 2, 3, 0, 2, 3)
        it.hold()
        throw_from(it, 3)
        assert it.title == "Ann"


def test_one_throw_from_an_odd_side_raises_no_question():
    with at_a_tray() as it:
        for seat in *[0, 1, 2, 3] * 3, 1, 1, 2, 3:
            throw_from(it, seat)
            assert it.page.turn_query is None


def test_most_skips_are_noticed_and_a_tray_that_is_passed_round_raises_no_question():
    chance = random.Random(0)
    assert sum(missed_turns.is_noticed(6, chance) for _ in range(15)) >= 12
    assert sum(missed_turns.needless(5, chance, spread=0) for _ in range(5)) == 0


def test_a_sure_throw_of_the_wrong_size_is_asked_about():
    with at_a_tray() as it:
        throw(it, "L C", Verdict.SURE)
        assert (it.title, len(it.match.rolls)) == ("I see 2 of 3", 0)
