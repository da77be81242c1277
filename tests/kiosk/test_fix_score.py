"""The host tells the kiosk how the table really stands."""

import random

import pytest

from pi_table.camera.messages import CameraState
from pi_table.game.players import SOLO
from pi_table.game.state import Roll
from pi_table.table.commands import ScoreRoll
from pi_table.ui.inputs import Choose
from tests.drivers.camera import ScriptedCamera
from tests.drivers.kiosk import KioskDriver
from tests.kiosk.guests import (
    EIGHT,
    at_a_tray,
    balances,
    count_presses,
    rematch,
    spell,
    throw,
)
from tests.kiosk.reference_ledger import reference_ledger


def plates(it):
    scene = it.page.scene
    return [(scene.seats[seat].name, scene.seats[seat].count) for seat in scene.ring]


def test_the_turn_is_given_to_someone_else_and_that_is_undone():
    with at_a_tray() as it:
        it.menu("Fix the score", "Whose turn", "Cy")
        throw(it, "L . .")
        assert (it.match.rolls[0].player, it.title) == ("Cy", "Dee")
        for _ in range(2):
            it.menu("Fix the score", "Undo")
        assert (it.match.steps, it.title) == ((), "Ann")


def test_the_pot_takes_up_any_change_to_the_chips():
    with at_a_tray() as it:
        it.menu("Fix the score", "Chip counts", "Bo", "5", "Ann", "0", "That is right")
        assert (it.match.state.chips, it.match.state.pot, it.title) == ((0, 5, 3, 3), 1, "Bo")
        assert "Everyone should now have" in it.page.scene.announcement


def test_a_new_total_needs_confirming_and_leaves_the_buy_in_alone():
    with at_a_tray(options={"stake": 100}) as it:
        it.menu("Fix the score", "Chip counts", "The pot", "4", "That is right")
        assert it.page.headline.detail == "That makes 16 in all, but there were 12."
        it.choose("Yes")
        it.menu("Fix the score", "Who won", "Dee", "Yes")
        assert balances(it) == {"Ann": -300, "Bo": -300, "Cy": -300, "Dee": 900}


def test_a_wrong_win_is_taken_back_by_counting_the_chips():
    with at_a_tray(["Ann", "Bo"]) as it:
        throw(it, "C C C")
        it.menu("Fix the score", "Chip counts", "Ann", "1", "That is right")
        assert (it.match.in_play, it.title, it.match.state.pot) == (True, "Bo", 2)


def test_two_guests_swap_chairs_and_the_game_and_the_next_go_on_so():
    with at_a_tray() as it:
        it.menu("Fix the score", "Seats and", "Bo", "Dee")
        throw(it, "L R R")
        assert plates(it) == [("Ann", 0), ("Dee", 4), ("Cy", 3), ("Bo", 5)]
        assert it.title == "Dee"
        it.menu("Fix the score", "Who won", "Bo", "Yes")
        rematch(it)
        assert (it.match.setup.names, it.title) == (("Ann", "Dee", "Cy", "Bo"), "Dee")


def test_play_goes_anticlockwise_and_l_still_passes_to_the_left():
    with at_a_tray() as it:
        throw(it, ". . .")
        it.menu("Fix the score", "Seats and", "Turns go")
        throw(it, "L . .")
        assert (it.match.rolls[1].player, it.match.state.chips) == ("Dee", (4, 3, 3, 2))
        assert it.title == "Cy"


def test_it_asks_who_starts_with_its_suggestion_lit():
    with at_a_tray() as it:
        it.menu("Fix the score", "Who won", "Bo", "Yes")
        it.menu("Game and", "Turns go", "Start the game")
        assert (it.title, it.labels()[it.shown.cursor]) == ("Who starts?", "Bo")
        it.choose("Cy")
        throw(it, ". . .")
        assert (it.match.rolls[0].player, it.title) == ("Cy", "Bo")


def test_a_seat_is_named_during_a_game(home):
    with KioskDriver(folder=home) as it:
        it.tap(3)
        it.menu("Start", "Seat 1")
        it.tap()
        it.menu("Players", "Seat 1", "Name")
        spell(it, "Al")
        it.choose("Use Al")
    with KioskDriver(folder=home) as it:
        assert it.match.setup.names == ("Al", "Seat 2", "Seat 3")
        assert it.page.scene.history[0].name == "Al"


def test_a_guest_who_is_away_gets_their_stand_ins_throw():
    with at_a_tray() as it:
        it.menu("Players", "Ann")
        it.tap()
        it.hold()
        it.wait(20, step=1)
        assert it.page.headline.detail == "Ann is away. Someone roll for them."
        throw(it, "C . .")
        assert [(each.player, each.virtual) for each in it.match.rolls] == [("Ann", False)]


def test_a_preview_does_not_show_a_roll_that_the_computer_has_yet_to_make():
    with at_a_tray(SOLO) as it:
        it.do(ScoreRoll(Roll(("dot",) * 3)))
        it.menu("Fix the score", "The rolls", "1.", "One is missing")
        it.choose("Die 1", "Dot", "Die 2", "Dot", "Die 3", "Dot", "That is right")
        (rolls,) = it.page.scene.columns
        assert [row.label for row in rolls.rows] == ["You"]
        assert it.page.headline.detail == "Then a roll on screen follows."


@pytest.mark.parametrize(
    ("rows", "most"),
    [
        (["Whose turn", "Cy"], 4),
        (["Whose turn", "Ann"], 5),
        (["Whose turn", "Dee"], 6),
        (["Change a die", "Die 3", "Right"], 8),
        (["Seats and", "Ann", "Hana"], 14),
        (["Seats and", "Gus", "Hana"], 14),
    ],
)
def test_few_presses_put_a_table_of_eight_right(rows, most):
    with at_a_tray(EIGHT) as it:
        throw(it, ". . .")
        before, presses = it.match.state, count_presses(it)
        it.tap()
        it.choose(*rows)
        assert (it.match.state != before, len(presses)) == (True, most)


def test_the_menu_is_short():
    with at_a_tray() as it:
        it.hold()
        assert len(it.page.menu) == 7


@pytest.mark.parametrize("game", ["classic", "wild", "commitment"])
def test_any_mix_of_corrections_keeps_the_chips_and_survives_a_restart(home, game):
    chance, kinds = random.Random(game), set()
    it = at_a_tray(EIGHT[:5], game=game, folder=home)
    start = sum(it.match.state.chips) + it.match.state.pot
    for _ in range(120):
        it.do()
        if it.match.in_play and chance.random() < 0.4:
            throw(it, " ".join(chance.choices("LCR..", k=it.kiosk.camera.expected.count or 1)))
        it.hold()
        if "Fix the score" in it.labels():
            it.choose("Fix the score")
        for _ in range(9):
            rows = [
                n for n, label in enumerate(it.labels()) if not label.startswith(("Back", "Put"))
            ]
            if rows:
                it.kiosk.post(Choose(chance.choice(rows)))
                it.wait(0.1)
        match = it.match
        changes = [step for step in match.steps if hasattr(step, "change")]
        kinds |= {
            k for step in changes for k, v in vars(step.change).items() if v not in (None, False)
        }
        confirmed = [s.after for s in changes if s.change.changes_total]
        total = sum(confirmed[-1].chips) + confirmed[-1].pot if confirmed else start
        assert sum(match.state.chips) + match.state.pot == total
        assert (match.state.chips, match.state.pot) == reference_ledger(match)
        if chance.random() < 0.1:
            it.close()
            it = KioskDriver(
                ScriptedCamera(CameraState.WATCHING), it.kiosk.state.settings, folder=home
            )
            assert (it.match.steps, it.match.unedited[-1:] != ()) == (
                match.steps,
                bool(match.unedited),
            )
    it.close()
    assert kinds >= {"turn", "chips", "order", "winner"}
