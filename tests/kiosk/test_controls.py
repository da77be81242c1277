"""A button that is mashed, leant on or stuck; the undo button, the lamp, keys and touch."""

import pygame
import pytest

from pi_table.game.state import Player, Roll
from pi_table.settings import Settings
from pi_table.table.commands import ScoreRoll
from pi_table.ui.inputs import Choose
from tests.drivers.kiosk import KioskDriver
from tests.kiosk.guests import click, key, post, seated

LONG = {"chips": 10}


def test_mashing_rolls_once():
    with seated(options=LONG) as it:
        it.wait(1)
        for _ in range(30):
            it.press(0.06, pause=0.12)
        it.wait(5, step=0.5)
        assert len(it.match.rolls) == 1


def test_presses_made_while_the_kiosk_was_held_up_are_not_all_rolled():
    with seated(options=LONG) as it:
        for _ in range(5):
            for down in True, False:
                it.now += 0.4
                it.set_button(down)
        it.wait(0.1)
        assert len(it.match.rolls) == 1


def test_a_bouncing_button_seats_one_guest():
    with KioskDriver() as it:
        for gap in 0.002, 0.001, 0.003, 0.002, 0.09, 0.004, 0.002, 0.05:
            it.set_button(bool(it.pins.pin(17).state))
            it.wait(gap)
        assert len(it.page.scene.seats) == 1


def test_leaning_on_the_button_again_and_again_changes_nothing():
    with seated(options=LONG) as it:
        it.tap(2)
        revision = it.kiosk.table.state.revision
        for _ in range(9):
            it.press(3)
        it.wait(31)
        assert (it.kiosk.table.state.revision, it.title) == (revision, "Cy")


def test_a_stuck_button_is_reported_and_the_keyboard_still_plays():
    with seated() as it:
        it.set_button(True)
        it.wait(40, step=1)
        assert "stuck" in it.shown.warning
        key(it, pygame.K_SPACE)
        assert len(it.match.rolls) == 1
        it.set_button(False)
        it.wait(1)
        assert (it.shown.warning, len(it.match.rolls)) == ("", 1)


def test_a_press_begun_in_one_turn_does_not_roll_for_the_next():
    with seated([Player("Bot", computer=True), Player("Ann")], options=LONG) as it:
        it.set_button(True)
        it.wait(0.05)
        post(it, pygame.KEYDOWN, key=pygame.K_RETURN, mod=0)
        it.set_button(False)
        it.wait(0.1)
        assert [played.player for played in it.match.rolls] == ["Bot"]


def test_the_second_button_undoes_once_however_it_bounces_and_leaves_menus():
    with seated(options=LONG, settings=Settings(undo_pin=27)) as it:
        it.tap(3)
        it.press(0.004, pin=27)
        it.press(0.1, pause=0.0, pin=27)
        assert len(it.match.rolls) == 2
        it.hold()
        it.press(0.1, pin=27)
        assert (len(it.match.rolls), it.title) == (2, "Cy")


def test_the_lamp_is_lit_only_when_a_press_is_wanted():
    players = [Player("Ann"), Player("Bot", computer=True)]
    with seated(players, options=LONG, settings=Settings(lamp_pin=22)) as it:
        lit = [it.pins.pin(22).state]
        it.tap()
        lit.append(it.pins.pin(22).state)
        it.wait(3)
        lit.append(it.pins.pin(22).state)  # while the computer's roll is being seen
        it.wait(2)
        assert [*lit, it.pins.pin(22).state] == [1, 0, 0, 1]


def test_after_a_win_the_lamp_lights_once_a_tap_would_start_the_rematch():
    with seated(["Ann", "Bo"], settings=Settings(lamp_pin=22)) as it:
        it.do(ScoreRoll(Roll(("C", "C", "C"))))
        early = it.pins.pin(22).state
        it.wait(3)
        assert (early, it.pins.pin(22).state) == (0, 1)


def test_the_keyboard_seats_names_rolls_undoes_and_quits():
    with KioskDriver() as it:
        key(it, pygame.K_SPACE)
        key(it, pygame.K_RETURN)
        key(it, pygame.K_SPACE, seconds=1)
        for code in *[pygame.K_DOWN] * 4, pygame.K_RETURN, pygame.K_DOWN, pygame.K_DOWN:
            key(it, code)
        key(it, pygame.K_RETURN)
        key(it, pygame.K_RETURN)
        for letter in "Zoë Mx":
            if letter == " ":
                key(it, pygame.K_SPACE)
            post(it, pygame.TEXTINPUT, text=letter)
        for code in pygame.K_BACKSPACE, pygame.K_RETURN, pygame.K_ESCAPE, pygame.K_ESCAPE:
            key(it, code)
        for code in pygame.K_SPACE, pygame.K_RETURN, pygame.K_SPACE:
            key(it, code)
        assert [played.player for played in it.match.rolls] == ["Zoë M"]
        key(it, pygame.K_z, pygame.KMOD_LCTRL)
        assert it.match.rolls == ()
        key(it, pygame.K_q, pygame.KMOD_LCTRL)
        assert not it.kiosk.running


def test_the_space_bar_stays_the_button_for_someone_who_spells_with_it():
    with seated() as it:
        it.menu("End this game", "Yes")
        it.menu("Players", "Ann", "Name", "A B", "A")
        key(it, pygame.K_SPACE)
        assert (it.kiosk.state.typed, it.shown.cursor) == ("A", 1)


@pytest.mark.parametrize(
    ("rotation", "size", "second_row"),
    [
        (0, (800, 480), (640, 150)),
        (90, (480, 800), (330, 640)),
        (180, (800, 480), (160, 330)),
        (270, (480, 800), (150, 160)),
    ],
)
def test_a_touch_rolls_and_chooses_however_the_screen_is_turned(rotation, size, second_row):
    with seated(settings=Settings(rotation=rotation), size=size) as it:
        middle = (size[0] // 2, size[1] // 2)
        click(it, middle)
        assert len(it.match.rolls) == 1
        post(it, pygame.MOUSEBUTTONDOWN, button=1, pos=middle)
        it.wait(1)
        post(it, pygame.MOUSEBUTTONUP, button=1, pos=middle)
        assert it.page.menu[1].label == "Fix the score"
        for _ in range(2):
            click(it, second_row)
        assert it.match.rolls == ()


def finger(it, kind, x, y, number=0):
    pygame.event.post(pygame.event.Event(kind, finger_id=number, x=x / 800, y=y / 480))
    it.wait()


def test_on_the_console_fingers_come_with_no_mouse_events():
    with seated(options=LONG, size=(800, 480)) as it:
        for seconds in 0.1, 1:
            it.wait(1)
            finger(it, pygame.FINGERDOWN, 400, 240)
            finger(it, pygame.FINGERDOWN, 100, 100, number=1)  # a palm
            finger(it, pygame.FINGERUP, 100, 100, number=1)
            it.wait(seconds)
            finger(it, pygame.FINGERUP, 400, 240)
            it.wait(0.5)
        assert (len(it.match.rolls), it.page.menu[1].label) == (1, "Fix the score")
        finger(it, pygame.FINGERDOWN, 640, 150)
        assert it.title == "Fix the score"


def test_a_desktop_s_mouse_events_for_a_touch_are_ignored():
    with seated(size=(800, 480)) as it:
        it.wait(1)
        for kind in pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP:
            post(it, kind, button=1, pos=(400, 240), touch=True)
            it.wait(0.1)
        assert it.match.rolls == ()


def test_touch_alone_reaches_every_row_of_a_long_menu():
    with seated([f"Guest {number}" for number in range(30)], size=(800, 480)) as it:
        it.menu("Players")
        reached = set()
        for _ in range(8):
            targets = (it.app.display.target_at((640, y)) for y in range(80, 436, 10))
            reached |= {target.index for target in targets if isinstance(target, Choose)}
            click(it, (640, 415))
        assert reached == set(range(len(it.page.menu)))


def test_mashing_the_enter_key_rolls_once():
    with seated(options=LONG) as it:
        it.wait(1)
        for _ in range(30):
            pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_RETURN, mod=0))
            it.wait(0.15)
        assert len(it.match.rolls) == 1


@pytest.mark.parametrize("pause", [0.1, 0.4, 1.0])
@pytest.mark.parametrize("by_key", [False, True])
def test_tapping_on_through_a_win_starts_no_rematch(pause, by_key):
    with seated(["Ann", "Bo"]) as it:
        it.do(ScoreRoll(Roll(("C", "C", "C"))))
        for _ in range(40):
            it.wait(pause)
            key(it, pygame.K_RETURN, seconds=0) if by_key else it.press(0.06, pause=0)
        assert (it.match.number, it.shown.tap_is_ready) == (1, False)
        it.wait(2)
        assert it.shown.tap_is_ready
        it.tap()
        assert it.match.number == 2
