"""The endgame, the win, its story and the podium say only what is true, and hold nobody up."""

import random
from dataclasses import replace

import numpy as np
import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pi_table.camera.messages import CameraState
from pi_table.display.animation import roll_animation
from pi_table.game import rules
from pi_table.game.catalogue import GAMES
from pi_table.game.players import SOLO
from pi_table.game.state import DRUNK, POT, Roll, State
from pi_table.i18n.rolls import could_end
from pi_table.settings import Settings
from pi_table.table.commands import CountAwards, LoadHistory, ScoreRoll, StartGame, VoidGame
from pi_table.table.drama import chance_to_end
from pi_table.ui.scenes import ChartScene
from tests.drivers.camera import ScriptedCamera
from tests.drivers.evening.whole import OddsAtOnce
from tests.drivers.kiosk import KioskDriver
from tests.kiosk.guests import DOLLAR, THREE, lose, seated


def roll(it, *throws, virtual=False):
    for faces in throws:
        it.do(ScoreRoll(Roll(tuple(faces.replace(".", "dot").split())), virtual))


def window():
    return pygame.surfarray.array3d(pygame.display.get_surface())


def moments(it):
    return [each.words for each in roll_animation(it.page.scene.last, False).moments]


@pytest.mark.parametrize(
    ("chips", "words"),
    [
        ((1, 1), "1 in 2"),  # anything but a dot
        ((1, 1, 0), "1 in 3"),  # C, or L to the other holder
        ((1, 0, 1, 0), "1 in 6"),  # C alone
        ((3, 5), "1 in 8"),
        ((2, 0, 1, 0), "1 in 36"),
    ],
)
def test_the_chance_to_end_is_as_worked_out_by_hand(chips, words):
    state = State(rules.new_setup(list("ABCD")[: len(chips)]), chips, 5, 0)
    assert could_end(chance_to_end(state)) == f"This roll could end it: {words}"
    assert chance_to_end(replace(state, chips=(4, *chips[1:]))) == 0


@settings(max_examples=12)
@given(st.sampled_from(GAMES), st.integers(1, 3), st.integers(1, 3))
def test_the_chance_to_end_matches_thrown_dice_in_any_game(game, own, other):
    state = State(rules.new_setup(THREE, game.name, adults=True), (own, other, 0), 2, 0)
    dice, count = random.Random(0), rules.dice_wanted(state)
    throws = (Roll(tuple(dice.choices(game.die, k=count))) for _ in range(1500))
    ended = [rules.play(state, rules.with_defaults(state, each))[0].over for each in throws]
    assert chance_to_end(state) == pytest.approx(np.mean(ended), abs=0.04)


def test_the_endgame_looks_different_and_says_what_is_at_stake():
    with seated(options={"chips": 1, "stake": 2500}, size=(800, 480)) as it:
        green = window().mean(axis=(0, 1))
        lose(it, 1)
        it.wait(5)
        assert it.page.headline.detail == "This roll could end it: 1 in 3"
        assert (it.page.scene.endgame.title, it.page.scene.endgame.prize) == ("Final two", "+$50")
        red = window().mean(axis=(0, 1))
        assert (green[1] > green[0], red[0] > red[1]) == (True, True)


def test_a_deciding_virtual_roll_is_saved_at_once_and_shown_slowly_unless_skipped():
    def first_second(face):
        with seated(options=DOLLAR, size=(400, 240)) as it:
            lose(it, 1)
            it.wait(9)
            roll(it, face, virtual=True)
            it.wait(1)
            seen = window()
            assert (len(it.match.rolls), it.kiosk.state.last_change.landed_at > it.now) == (2, True)
            it.press(0.05)
            assert (len(it.match.rolls), it.kiosk.state.last_change.landed_at <= it.now) == (
                2,
                True,
            )
            return seen

    assert np.array_equal(first_second("C"), first_second("."))  # nothing gives it away


def test_a_real_throw_is_never_kept_waiting():
    camera = ScriptedCamera(CameraState.WATCHING)
    with seated(options=DOLLAR, camera=camera, skips_set_up=True) as it:
        lose(it, 1)
        roll(it, ".", virtual=True)
        camera.throw(["C"])
        it.wait()
        assert (it.match.state.over, it.kiosk.state.last_change.tumble) == (True, 0)


def test_with_reduced_motion_the_whole_show_stands_still():
    with seated(
        options=DOLLAR, settings=Settings(reduced_motion=True, show_odds=True), size=(400, 240)
    ) as it:

        def is_still():
            first = window()
            it.wait(1.1, step=0.55)
            return np.array_equal(first, window())

        lose(it, 1)
        roll(it, "C", virtual=True)
        assert it.page.scene.victory
        assert is_still()
        it.wait(9)
        assert isinstance(it.page.scene, ChartScene)
        assert is_still()
        for rows in ("Tonight", "The podium"), ("More", "How to play"):
            it.menu(*rows)
            assert is_still()
            it.wait(200)


def test_streaks_hauls_and_swings_get_their_moment():
    with seated(
        ["Ann", "Bo"], options={"chips": 5}, odds=OddsAtOnce(), settings=Settings(show_odds=True)
    ) as it:
        roll(it, *[". . ."] * 5)
        assert moments(it) == ["Ann: 3 safe turns running"]
        roll(it, "L L R")
        assert moments(it) == ["3 chips for Ann!"]
        it.wait(1)
        old = it.kiosk.state.odds.now.win[1]
        roll(it, "L L L")
        it.wait(1)
        new = it.kiosk.state.odds.now.win[1]
        assert moments(it)[-1] == f"Bo: from {old:.0%} to {new:.0%}"


def test_the_win_is_followed_by_its_story_even_after_a_restart(home):
    with seated(folder=home, odds=OddsAtOnce(), settings=Settings(show_odds=True)) as it:
        roll(it, ". . .", "C C C", "R . .", "C C C", "L . .")
    with KioskDriver(folder=home, odds=OddsAtOnce(), settings=Settings(show_odds=True)) as it:
        roll(it, "C", "C")
        assert (it.title, bool(it.page.scene.victory)) == ("Cy", True)
        it.wait(9, step=0.5)
        winner, *others = it.page.scene.curves
        true = [OddsAtOnce.get(each.before).win[2] for each in it.match.rolls]
        assert (winner.name, winner.values, len(others)) == ("Cy", (*true, 1), 2)
        assert it.page.scene.marked == np.argmax(np.diff(true)) + 1
        it.tap()  # skips the rest
        assert it.match.number == 2


def test_a_game_without_odds_charts_the_chips_and_says_so():
    with seated(
        game="wild", options=DOLLAR, odds=OddsAtOnce(), settings=Settings(show_odds=True)
    ) as it:
        lose(it, 2)
        it.wait(9)
        assert it.page.scene.measure == "Share of what was held"
        assert it.page.scene.curves[0].values == pytest.approx((1 / 3, 1 / 2, 1))


def test_losing_to_a_computer_is_not_celebrated():
    with seated(SOLO, options=DOLLAR, size=(800, 480)) as it:
        assert [each.face for each in it.page.scene.seats] == ["", "lefty", "righty"]
        lose(it, 2)
        scene = it.page.scene
        assert (it.title, it.page.headline.call) == ("Righty", "wins this one")
        assert [name for _, name in roll_animation(scene.last, False).sounds(scene)][-1] == "lose"
        it.wait(3)
        it.wait(0.1)
        assert not it.app.display.painted  # no confetti


def test_in_drinks_whoever_must_drink_gets_the_headline():
    with seated(["Ann", "Bo", "Cy", "Dee"], "drinks") as it:
        roll(it, "R L R")
        calls = [(each.title, each.call) for each in (it.page.headline, *it.page.headline.also)]
        assert calls == [("Bo", "drink!"), ("Dee", "drink 2!")]
        assert it.page.headline.detail == "Next to roll: Bo."
        roll(it, "C C .", ". . .")
        assert (it.title, it.page.headline.call) == ("Cy", "down the glass!")


@pytest.mark.parametrize(
    ("game", "moves"),
    [
        ("classic", {"L": (0, 1), "C": (0, POT), "R": (0, 2), "dot": None}),
        ("wild", {"L": (0, 1), "C": (0, POT), "R": (0, 2), "wild": (1, 0), "dot": None}),
        ("commitment", {"L": (0, 1), "C": (POT, 0), "R": (0, 2), "dot": None}),
        ("drinks", {"L": (1, DRUNK), "C": (0, POT), "R": (2, DRUNK), "dot": (POT, DRUNK)}),
    ],
)
def test_how_to_play_shows_each_games_own_arrows(game, moves):
    with seated(game=game) as it:
        it.menu(*["Menu"] * (game == "commitment"), "More", "How to play")
        scene = it.page.scene
        shown = {e.faces[0]: e.move and (e.move.source, e.move.target) for e in scene.examples}
        assert shown == moves


def awards(it):
    it.menu("Tonight", "The podium")
    return {each.title: (each.name, each.why) for each in it.page.scene.awards}


def test_the_awards_are_counted_from_all_of_tonights_games_that_count(home):
    with seated(folder=home) as it:
        roll(it, "L L L", "C C C", "C C C")  # Ann gives all to Bo, who wins
        it.do(StartGame(rules.new_setup(THREE, options={"chips": 1})))
        roll(it, "C", ".", ".", ".", "L", ".", "C")  # Ann is back after four rolls, and wins
    with KioskDriver(folder=home) as it:
        assert awards(it) == {
            "Luckiest": ("Bo", "2 of 6 dice cost nothing"),
            "Most generous": ("Ann", "passed on 3 chips"),
            "Greatest comeback": ("Ann", "won after 4 rolls with no chips"),
        }
        assert [(each.name, each.rank) for each in it.page.scene.places] == [("Ann", 1), ("Bo", 1)]
        it.do(LoadHistory())
        while not it.kiosk.state.table.history:
            it.wait()
        it.do(VoidGame(1))
        assert awards(it)["Most generous"] == ("Cy", "passed on 1 chip")


def test_the_first_game_of_a_long_evening_counts_for_the_awards(home):
    with seated(folder=home) as it:
        roll(it, "L L L", "C C C", "C C C")
        for _ in range(45):
            it.kiosk.table.start(rules.new_setup(THREE, options={"chips": 1}))
            for _ in range(2):
                it.kiosk.table.execute(ScoreRoll(Roll(("C",))))
    with KioskDriver(folder=home) as it:
        assert awards(it)["Most generous"] == ("Ann", "passed on 3 chips")


def test_an_evening_without_a_finished_game_has_no_awards():
    with seated() as it:
        roll(it, "L L L")
        it.do(CountAwards())
        assert it.kiosk.state.table.awards == ()


def test_by_default_there_are_no_percentages_and_no_chart():
    with seated(options=DOLLAR, odds=OddsAtOnce()) as it:
        assert [seat.note for seat in it.page.scene.seats] == [""] * 3
        lose(it, 2)
        it.wait(9)
        assert it.page.scene.winner == 2
        it.menu("Tonight", "The story")
        assert isinstance(it.page.scene, ChartScene)
