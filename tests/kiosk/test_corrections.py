"""Undo, redo and what they announce; bets; a wild's passes; and the child lock."""

import random

import pytest

from pi_table.camera.messages import CameraState
from pi_table.game.state import EffectKind, Roll
from pi_table.settings import Settings
from pi_table.settings.file import load_settings
from pi_table.table.commands import ScoreRoll
from pi_table.table.loader import saved_matches
from tests.drivers.camera import ScriptedCamera
from tests.drivers.kiosk import KioskDriver
from tests.kiosk.guests import DOLLAR, balances, lose, rematch, seated

LONG = {"chips": 20}
LOCKED = Settings(child_lock=True, undo_pin=27)


def throw(it, *lines):
    for line in lines:
        it.do(ScoreRoll(Roll(tuple(line.replace(".", "dot").split()))))


def test_undo_redo_and_a_correction_each_show_what_everyone_should_have():
    with seated() as it:
        throw(it, "L . .")
        said = []
        for path in (
            ["Undo"],
            ["Redo"],
            ["Change a die", "Die 2", "Left"],
            ["Change a die", "Die 1", "Center"],
            ["Undo"],
        ):
            it.menu("Fix the score", *path)
            title, _, rest = it.page.scene.announcement.partition(". ")
            assert rest == "Everyone should now have the chips shown."
            said.append((title, [seat.count for seat in it.page.scene.seats]))
        it.tap()
        assert it.page.scene.announcement == ""
        assert said == [
            ("Undone", [3, 3, 3]),
            ("Redone", [2, 4, 3]),
            ("Corrected", [1, 5, 3]),
            ("Corrected", [1, 4, 3]),
            ("Undone", [1, 5, 3]),
        ]


def test_an_undone_win_gives_the_pot_back():
    with seated(["Ann", "Bo"]) as it:
        throw(it, "C . .", "C . .", "C C")
        it.menu("Fix the score", "Undo")
        assert ([seat.count for seat in it.page.scene.seats], it.page.scene.pot) == ([2, 2], 2)


def test_a_crowd_gets_a_list_of_what_everyone_should_have():
    with seated([f"Guest {number}" for number in range(14)]) as it:
        throw(it, "C L .", "C . .")
        it.menu("Fix the score", "Undo")
        rows = [row.value for column in it.page.scene.columns for row in column.rows]
        assert (it.title, rows) == ("Everyone should now have…", ["1", "4", *"3" * 12, "1"])


def test_several_undos_are_redone_in_order(home):
    with seated(["Ann", "Bo", "Cy", "Dee", "Eli"], folder=home) as it:
        throw(it, "C . .", "C C .", "C C C", "C . .")
        whole = it.match.rolls
        it.menu("Fix the score", "Undo")
        it.menu("Fix the score", "The rolls", "1.", "Undo back", "Yes")
        assert it.match.rolls == ()
    with KioskDriver(folder=home) as it:
        it.menu("Fix the score", "Redo")
        assert it.match.rolls == whole[:3]
        it.menu("Fix the score", "Redo")
        assert it.match.rolls == whole


def test_a_new_roll_ends_the_chance_to_redo():
    with seated() as it:
        throw(it, "L . .")
        it.menu("Fix the score", "Undo")
        throw(it, "R . .")
        it.menu("Fix the score")
        assert "Redo" not in [row.label for row in it.page.menu]


@pytest.mark.parametrize("restart", [False, True])
def test_a_mistaken_win_is_undone_after_the_rematch_has_begun(home, restart):
    it = seated(options=DOLLAR, folder=home)
    lose(it, 2)
    rematch(it)
    throw(it, ".")
    if restart:
        it.close()
        it = KioskDriver(folder=home)
    with it:
        it.menu("Fix the score", "Undo the last win", "Yes")
        assert it.page.scene.announcement.startswith("Undone")
        assert (it.match.state.chips, it.title, balances(it)) == ((0, 1, 1), "Bo", {})
        throw(it, ".", "C")
        assert balances(it) == {"Ann": -100, "Bo": 200, "Cy": -100}
    listed = [(len(match.rolls), match.state.winner) for match in saved_matches(home, pytest.fail)]
    assert listed == [(1, None), (3, 1)]


def test_a_newcomer_waits_again_when_the_last_game_goes_on():
    with seated(options=DOLLAR) as it:
        lose(it, 2)
        it.menu("Players", "Add a player", "Left of Cy", "Use Seat", "Back", "Back")
        rematch(it)
        it.menu("Fix the score", "Undo the last win", "Yes")
        assert [seat.count for seat in it.page.scene.seats] == [0, 1, 1]
        assert [seat.name for seat in it.page.scene.queue] == ["Seat 1"]


def test_a_bet_stands_once_its_virtual_dice_have_been_seen(home):
    with seated(game="commitment", options=LONG, folder=home) as it:
        for bet in "Commit 2", "Commit 0":
            it.menu(bet)
            it.tap()
        first = it.match.rolls
        it.menu("Menu", "Fix the score", "The rolls", "1.", "Undo back", "Yes")
    with KioskDriver(folder=home) as it:
        assert (it.page.tap.label, it.page.hold.label) == ("Commit 2 and roll", "Menu")
        it.menu(
            "Players", "Bo", "Away: the computer"
        )  # nor does the computer bet afresh for a leaver
        it.tap(2)
        assert it.match.rolls == first
        assert it.page.hold.label == "Commit how many chips?"


def test_a_bet_says_what_it_can_win_and_is_shown_in_the_lists():
    with seated(game="commitment") as it:
        assert it.shown.headline.detail == "This bet can win 2 from the pot."
        it.hold()
        assert [row.value for row in it.page.menu[:4]] == [
            "",
            "can win 2",
            "can win 4",
            "can win 4",
        ]
        it.choose("Commit 2")
        it.tap()
        assert it.page.scene.history[0].note == "bet 2"
        it.menu("Menu", "Fix the score", "The rolls")
        assert it.page.menu[1].value == "bet 2"


def test_a_wild_s_passes_are_played_out_before_the_choice_and_only_once():
    camera = ScriptedCamera(CameraState.WATCHING)

    def flying():
        return [
            (e.source, e.target) for e in it.page.scene.last.effects if e.kind is EffectKind.MOVE
        ]

    with seated(game="wild", camera=camera) as it:
        camera.throw(["L", "R", "wild"])
        it.wait()
        assert [seat.count for seat in it.page.scene.seats] == [1, 4, 4]
        assert ([row.value for row in it.page.menu[:2]], flying()) == (
            ["has 4"] * 2,
            [(0, 1), (0, 2)],
        )
        it.choose("Cy")
        assert (it.match.state.chips, flying()) == ((2, 4, 3), [(2, 0)])


def test_dropping_a_roll_that_waits_for_a_choice_takes_its_passes_back():
    camera = ScriptedCamera(CameraState.WATCHING)
    with seated(game="wild", camera=camera) as it:
        camera.throw(["L", "dot", "wild"])
        it.wait()
        it.choose("Menu", "Fix the score", "Undo")
        assert it.page.scene.announcement.startswith("Undone")
        assert [seat.count for seat in it.page.scene.seats] == [3, 3, 3]


@pytest.mark.parametrize(("settings", "turns"), [(Settings(), 4), (LOCKED, 1)])
def test_twelve_taps_half_a_second_apart_play_no_turn_unseen(settings, turns):
    with seated(options=LONG, settings=settings) as it:
        it.wait(2)
        for _ in range(12):
            it.press(0.08, pause=0.394)
        assert len(it.match.rolls) == turns


def test_the_child_lock_outlasts_a_restart_and_opens_to_someone_who_can_read():
    with seated() as it:
        it.menu("More", "Settings", "Child lock")
    with seated(settings=load_settings()[0]) as it:
        it.hold()
        while it.title == "Child lock":
            it.tap({"three": 3, "four": 4, "five": 5}[it.page.scene.lines[0].split()[1]])
            it.hold()
        it.hold()
        assert (it.title, load_settings()[0].child_lock) == ("Menu", False)


@pytest.mark.parametrize("game", ["classic", "commitment", "wild"])
def test_a_child_can_only_roll(game):
    chance = random.Random(game)
    with seated(game=game, options={"chips": 9}, settings=LOCKED, size=(320, 240)) as it:
        for _ in range(1000):
            rolls = it.match.rolls
            seconds, pin = chance.choice([(0.08, None)] * 4 + [(1.5, None), (0.08, 27)])
            it.press(seconds, pause=chance.uniform(0.1, 2), pin=pin)
            assert it.match.rolls[: len(rolls)] == rolls
        assert (it.match.number, it.kiosk.state.settings) == (1, LOCKED)
        assert len(it.match.rolls) > 10
