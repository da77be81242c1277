"""The evening of a table that has only the one button."""

import time

import pytest

from pi_table.camera.messages import CameraState
from pi_table.controller.controller import Controller
from pi_table.errors import PiTableError
from pi_table.game import rules
from pi_table.game.state import Player, Roll
from pi_table.i18n.games import game_words, option_words
from pi_table.settings import Settings
from pi_table.settings.file import load_settings
from pi_table.table.commands import ScoreRoll, StartGame
from pi_table.table.loader import saved_matches
from pi_table.table.table import Table
from pi_table.ui.page import ALL, Action
from tests.drivers.camera import ScriptedCamera
from tests.drivers.clock import DAY, HOUR, FakeClock
from tests.drivers.evening.whole import OddsAtOnce
from tests.drivers.kiosk import KioskDriver
from tests.kiosk.guests import THREE, agree, seated
from tests.kiosk.reference_ledger import reference_ledger


def play_out(it):
    for _ in range(3000):
        if not it.match.in_play:
            return
        it.hold() if it.page.menu else it.tap()
    raise AssertionError("The game does not end.")


def test_a_whole_game_by_button_is_scored_and_saved(home):
    with seated(folder=home) as it:
        play_out(it)
        state = it.match.state
        assert (state.chips, state.pot) == reference_ledger(it.match)
        assert state.holders == (state.winner,)
        assert (it.title, it.page.headline.call) == (THREE[state.winner], "wins!")
        assert it.page.scene.seats[state.winner].count == 9
    assert [match.state for match in saved_matches(home, pytest.fail)] == [state]


def test_an_evening_from_sitting_down_to_going_home(home):
    shut_downs = []
    with KioskDriver(folder=home, shut_down=lambda: shut_downs.append(1)) as it:
        began = it.now
        it.tap(8)
        it.hold()
        assert it.page.menu[it.shown.cursor].label == "Start the game"
        assert it.now - began < 10
        it.choose("Names and", "Seat 2", "Name", "A B C", "B", "o p q", "o", "Use Bo", "Back")
        it.choose("Game and", "Stake", "$1", "Start the", "Settle later", "Seat 1")
        assert it.match.setup.names[:3] == ("Seat 1", "Bo", "Seat 3")

        it.tap(3)
        third = it.match.rolls[-1].roll
        it.menu("Fix the score", "Undo")
        assert (len(it.match.rolls), it.title) == (2, "Seat 3")
        it.tap()
        assert it.match.rolls[-1].roll == third

        it.menu(
            "Fix the score",
            "Roll another way",
            "Enter a throw",
            "Die 1",
            "Left",
            "Die 2",
            "Dot",
            "Die 3",
            "Dot",
            "Count it",
        )
        pot = it.match.state.pot
        it.menu("Fix the score", "Change a die", "Die 1", "Center")
        assert (it.match.rolls[-1].roll.faces, it.match.state.pot) == (("C", "dot", "dot"), pot + 1)

        play_out(it)
        assert (it.match.state.chips, it.match.state.pot) == reference_ledger(it.match)
        winners = [it.title]
        it.menu("Fix the score", "Undo")
        assert it.match.in_play
        it.wait(2)
        it.tap()
        for _ in range(2):  # the next player's, too late: they must not start a game
            it.press(0.08)
        assert (it.match.number, it.title) == (1, winners[0])

        it.wait(3)
        it.tap()
        assert (it.match.number, it.title) == (2, "Bo")
        play_out(it)
        winners.append(it.title)

        it.menu("Tonight", "Standings")
        standings, payments = it.page.scene.columns
        for row in standings.rows:
            assert row.note == {0: "-$6", 1: "+$18", 2: "+$42"}[winners.count(row.label)]
        assert {row.label.split(" pays ")[1] for row in payments.rows} == set(winners)
        it.tap()
        it.choose("End the evening", "Yes")
        assert it.kiosk.state.table.evening.standings == ()
        assert {each.name for each in it.page.scene.places} == set(winners)
        it.tap()
        it.menu("More", "Shut down")
        assert not shut_downs
        it.choose("Yes")
        assert (shut_downs, it.title) == ([1], "Good night")
    assert [match.state.over for match in saved_matches(home, pytest.fail)] == [True, True]


def test_after_a_pulled_plug_it_is_the_same_turn_and_later_the_same_table(home):
    with seated(folder=home) as it:
        it.tap(2)
        state = it.match.state
    with KioskDriver(folder=home) as it:
        assert (it.match.state, it.title) == (state, THREE[state.turn])
        it.menu("End this game", "Yes")
    with KioskDriver(folder=home) as it:
        assert it.title == "Same table again?"
        it.tap()
        agree(it)
        assert it.match.in_play
        assert it.match.setup.names == tuple(THREE)


@pytest.mark.parametrize(("answer", "players_tonight"), [("Carry on", 2), ("Start afresh", 0)])
def test_after_a_long_break_it_asks_about_the_evening(home, answer, players_tonight):
    with Table(home, clock=FakeClock(0)) as table:
        table.start(rules.new_setup(["Ann", "Bo"]))
        table.execute(ScoreRoll(Roll(("C", "C", "C"))))
    with KioskDriver(folder=home) as it:
        it.choose(answer)
        assert len(it.kiosk.state.table.evening.standings) == players_tonight


def finished_game(home, clock):
    with Table(home, clock=clock) as table:
        table.start(rules.new_setup(["Ann", "Bo"], options={"stake": 25}))
        table.execute(ScoreRoll(Roll(("C", "C", "C"))))


def test_after_a_boot_it_asks_although_no_time_seems_to_have_passed(home):
    finished_game(home, FakeClock(int(time.time()), boot="another"))
    with KioskDriver(folder=home) as it:
        assert it.title == "A new evening?"


def test_it_asks_after_a_night_left_on_but_not_when_the_date_is_set(home):
    clock = FakeClock()
    finished_game(home, clock)
    clock.unix += 7 * DAY
    with Table(home, clock=clock) as table:
        kiosk = Controller(table, ScriptedCamera(), Settings())

        def asks():
            kiosk.tick()
            title = kiosk.page.headline.title
            kiosk.act(Action(close=ALL))
            return title == "A new evening?"

        assert not asks()
        clock.unix += 7 * DAY
        assert not asks()
        clock.wait(5 * HOUR)
        assert not asks()
        clock.wait(5 * HOUR)
        assert (asks(), asks()) == (True, False)


def test_a_newcomer_joins_the_next_game_and_the_computer_rolls_for_a_leaver():
    with seated() as it:
        it.menu("Players", "Someone arrives", "Left of Bo", "Use Seat")
        it.choose("Ann", "Away: the computer")
        assert it.match.setup.names == tuple(THREE)
        it.wait(6)
        assert [played.player for played in it.match.rolls] == ["Ann"]
        play_out(it)
        it.wait(3)
        it.tap()
        assert it.match.setup.names == ("Bo", "Seat 1", "Cy")


def test_solo_the_computers_roll_by_themselves_and_undo_goes_back_to_you():
    with KioskDriver() as it:
        it.tap()
        it.hold()
        it.tap(2)
        it.wait(5, step=0.5)
        assert [played.player for played in it.match.rolls] == ["You", "Lefty", "Righty"]
        it.menu("Fix the score", "Undo", "Yes")
        it.wait(200)
        assert (it.match.rolls, it.title) == ((), "You")


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("Classic", ["Dots to win", "Sips"]),
        ("Commitment", ["Elimination", "One die"]),
        ("Wild", ["Three wilds win"]),
        ("Drinks", []),
    ],
)
def test_every_game_can_be_chosen_and_played(game, options):
    with KioskDriver(settings=Settings(swigs=3)) as it:
        it.tap(3)
        it.menu("Back to")
        it.menu(
            "More",
            "Settings",
            "Adult games",
            "Back",
            "Back",
            "Game and",
            "Game",
            game,
            *options,
            "Start the",
        )
        if game == "Drinks" or "Sips" in options:
            assert it.kiosk.state.table.match is None
            it.choose("Yes, all adults")
        agree(it)
        rules_in_use = rules.game_of(it.match.setup)
        switched = [
            option_words()[o.key].title
            for o in rules_in_use.options
            if o.is_switch and it.match.setup.options[o.key]
        ]
        assert (game_words()[rules_in_use.name].title, switched) == (game, options)
        play_out(it)
        assert it.page.tap.label == "Rematch"


def test_drinking_is_not_offered_until_the_host_switches_it_on():
    with KioskDriver() as it:
        it.menu("Game and")
        assert "Sips" not in [row.label for row in it.page.menu]
        it.choose("Game")
        assert [row.label for row in it.page.menu] == ["Classic", "Commitment", "Wild"]


def test_a_game_that_does_not_fit_the_players_says_why():
    with seated(
        [Player("Ann"), Player("Bo", computer=True)], settings=Settings(adult_games=True)
    ) as it:
        it.menu("End this game", "Yes")
        it.menu("Game and", "Game", "Drinks", "Back", "Back")
        assert "cannot have computer players" in it.page.headline.detail
        it.tap()
        assert it.title == "Players"


def test_one_chip_is_preselected_and_a_hold_offers_the_other_numbers_and_the_menu():
    with seated(game="commitment") as it:
        it.tap()
        assert it.page.hold.label == "Commit how many chips?"
        it.menu("Commit 3")
        it.tap()
        assert [played.roll.picked("commit") for played in it.match.rolls] == [[1], [3]]
        it.menu("Menu", "Fix the score", "Undo")
        assert len(it.match.rolls) == 1


def test_two_wilds_take_from_the_players_chosen():
    camera = ScriptedCamera(CameraState.WATCHING)
    with seated(game="wild", camera=camera) as it:
        camera.throw(["wild", "wild", "dot"])
        it.wait()
        it.wait(600)
        it.choose("Cy", "Bo")
        assert it.match.state.chips == (5, 2, 2)


def test_the_last_holder_is_told_on_every_turn_what_it_takes_to_win():
    with seated(["Ann", "Bo"], options={"dots_to_win": 1}) as it:
        for faces in ("C", "C", "C"), ("C", "dot", "dot"):
            it.do(ScoreRoll(Roll(faces)))
            assert (it.title, it.page.headline.aside) == ("Bo", "All dots to win")


def test_the_history_undoes_several_rolls():
    with seated(options={"chips": 9}) as it:
        it.tap(5)
        it.menu("Fix the score", "The rolls", "3.", "Undo back")
        assert (len(it.match.rolls), it.title) == (5, "Undo 3 rolls?")
        it.choose("Yes")
        assert (len(it.match.rolls), it.match.state.turn) == (2, 2)


def test_a_correction_that_takes_later_rolls_back_asks_first():
    with seated() as it:
        for faces in ("dot", "dot", "C"), ("dot",) * 3, ("dot",) * 3, ("L", "L"):
            it.do(ScoreRoll(Roll(faces)))
        it.menu("Fix the score", "The rolls", "1.", "Change a die", "Die 1", "Center")
        assert (it.title, len(it.match.rolls)) == ("Correct it?", 4)
        it.choose("Yes")
        assert (it.match.state.chips, it.title) == ((1, 3, 3), "Ann")


def test_when_idle_it_shows_how_to_play_and_the_standings_in_turn():
    with seated(["Ann", "Bo"]) as it:
        it.do(ScoreRoll(Roll(("C", "C", "C"))))
        titles = []
        for seconds in 9, 91, 16, 16:
            it.wait(seconds)
            titles.append(it.title)
        assert titles[1:] == ["How to play Classic", "Tonight", "How to play Classic"]
        it.tap()
        assert (it.match.number, it.title) == (1, "Bo")


def test_settings_chosen_on_screen_are_kept():
    with KioskDriver() as it:
        it.menu("More", "Settings", "Mute", "Volume", "40", "Reduced", "Rotation", "90")
    assert load_settings() == (Settings(mute=True, volume=40, reduced_motion=True, rotation=90), ())


def test_a_refused_shut_down_says_why_and_play_goes_on():
    def refuse():
        raise PiTableError("Not allowed.")

    with seated(shut_down=refuse) as it:
        it.menu("More", "Shut down", "Yes")
        assert it.shown.warning == "Not allowed."
        it.tap(2)
        assert it.kiosk.running
        assert len(it.match.rolls) == 1


def test_a_larger_table_starts_without_the_last_ones_odds():
    with seated(["Ann", "Bo"], odds=OddsAtOnce(), settings=Settings(show_odds=True)) as it:
        it.do(StartGame(rules.new_setup(THREE)))
        assert [seat.note for seat in it.page.scene.seats] == ["31%", "33%", "37%"]
