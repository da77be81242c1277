"""What ends up in the window's pixels."""

import re

import numpy as np
import pygame
import pytest

from pi_table.display import canvas
from pi_table.game import rules
from pi_table.game.state import Roll
from pi_table.settings import Settings
from pi_table.table.commands import ScoreRoll, StartGame
from tests.drivers.evening import whole
from tests.drivers.kiosk import KioskDriver

THREE = rules.new_setup(["Ann", "Bo", "Cy"])


def window():
    return pygame.surfarray.array3d(pygame.display.get_surface())


def roll(it, faces):
    it.do(ScoreRoll(Roll(tuple(faces.split())), virtual=True))


@pytest.fixture
def words(monkeypatch):
    """Call it for the words that a fresh frame of a kiosk shows."""
    shown, line = [], canvas.fonts.line
    monkeypatch.setattr(canvas.fonts, "line", lambda text, *a: shown.append(text) or line(text, *a))

    def of(it):
        shown.clear()
        it.app.display.repaint()
        it.wait()
        return list(shown)

    return of


def test_a_still_screen_is_not_painted_and_a_press_shows_on_the_next_frame():
    with KioskDriver(size=(800, 480)) as it:
        it.do(StartGame(THREE))
        it.tap()
        it.wait(10)
        it.wait(1)
        assert not it.app.display.painted
        it.set_button(True)
        it.wait()
        assert it.app.display.painted


def test_painting_only_the_changes_gives_the_same_picture():
    with KioskDriver(size=(800, 480)) as it:
        it.do(StartGame(THREE))
        for faces in "L C R", "C C dot", "R R C":
            roll(it, faces)
            for _ in range(8):
                it.wait(0.21)
                patched = window()
                it.app.display.repaint()
                it.wait()
                assert np.array_equal(patched, window())


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_a_turned_screen_shows_the_same_table(rotation):
    def played(size, rotation):
        with KioskDriver(settings=Settings(rotation=rotation), size=size) as it:
            it.do(StartGame(THREE))
            roll(it, "L C R")
            it.wait(1, step=0.2)
            return window()

    upright = played((800, 480), 0)
    turned = played((480, 800) if rotation % 180 else (800, 480), rotation)
    assert np.array_equal(turned, np.rot90(upright, rotation // 90))


def test_a_whole_game_never_flashes_the_tray():
    with KioskDriver(size=(400, 240)) as it:
        it.do(StartGame(rules.new_setup(["Ann", "Bo"])))
        light = []
        while it.match.in_play:
            it.tap()
            for _ in range(12 if it.match.in_play else 70):
                light.append(window().mean())
                it.wait(0.1)
    assert np.abs(np.diff(light)).max() < 0.04 * 255


def test_reduced_motion_moves_nothing():
    with KioskDriver(settings=Settings(reduced_motion=True), size=(800, 480)) as it:
        it.do(StartGame(THREE))
        roll(it, "L C dot")
        first = window()
        it.wait(0.7)
        assert np.array_equal(first, window())


def test_the_table_says_whose_turn_what_moved_and_what_the_button_does(words):
    with KioskDriver(size=(800, 480)) as it:
        it.do(StartGame(THREE))
        roll(it, "L C dot")
        it.wait(5)
        wanted = {
            "Bo",
            "roll 3 dice",
            "Next: Cy",
            "1 to Bo, 1 to the pot",
            "Pot 1",
            "Roll 3 dice",
            "Menu",
        }
        assert wanted <= set(words(it))


@pytest.mark.parametrize(("players", "legend"), [(3, "% to win"), (8, "% to win, estimated")])
def test_the_odds_say_what_they_are_and_whether_they_are_estimates(words, players, legend):
    with KioskDriver(settings=whole.WITH_ODDS, odds=whole.OddsAtOnce(), size=(800, 480)) as it:
        it.do(StartGame(rules.new_setup(whole.GUESTS[:players])))
        assert legend in words(it)
        assert all(re.fullmatch(r"\d+%", seat.note) for seat in it.page.scene.seats)


def test_skips_comebacks_and_the_last_two_each_get_their_moment(words):
    with KioskDriver(size=(800, 480)) as it:
        it.do(StartGame(THREE))
        said = set()
        for faces in "C C C", "dot dot dot", "dot dot dot", "R dot dot":
            roll(it, faces)
            for _ in range(6):
                it.wait(0.8)
                said.update(words(it))
    moments = {"No chips, but still in: Ann", "The last two: Bo and Cy", "Skipping Ann"}
    assert moments | {"Back in the game: Ann"} <= said


def test_the_winner_is_named_only_once_the_last_chip_has_landed(words):
    with KioskDriver(size=(800, 480)) as it:
        it.do(StartGame(rules.new_setup(["Ann", "Bo"])))
        roll(it, "C C C")
        for _ in range(4):
            assert not {"wins!", "Winner: Bo"} & set(words(it))
            it.wait(1)
        it.wait(1)
        assert "wins!" in words(it)


@pytest.mark.parametrize(("mute", "heard"), [(False, ["tumble", "chip", "chip"]), (True, [])])
def test_each_chip_is_heard_once_unless_muted(mute, heard, monkeypatch):
    played = []

    class Sound:
        def __init__(self, file):
            self.play = lambda: played.append(file.replace("\\", "/").split("/")[-1][:-4])

        def set_volume(self, volume):
            pass

    monkeypatch.setattr(pygame.mixer, "Sound", Sound)
    with KioskDriver(settings=Settings(mute=mute), size=(800, 480)) as it:
        it.app.open_sound()
        it.do(StartGame(THREE))
        roll(it, "L C dot")
        it.wait(3, step=0.1)
    assert played == heard


def test_without_an_audio_device_it_plays_on_in_silence(monkeypatch, capfd):
    monkeypatch.setenv("SDL_AUDIODRIVER", "nonesuch")
    with KioskDriver(size=(800, 480)) as it:
        it.app.open_sound()
        it.do(StartGame(THREE))
        it.tap()
        it.wait(3, step=0.5)
        assert len(it.match.rolls) == 1
        assert pygame.mixer.get_init() is None
    assert capfd.readouterr().err == ""
