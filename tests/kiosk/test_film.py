"""The bundled film, through the real reader, throw detector and kiosk."""

from contextlib import ExitStack
from itertools import count, islice

import pygame

from pi_table.camera.messages import CameraState
from pi_table.camera.recorded import RecordedCamera
from pi_table.controller.demo import FILM, REPLAY_DELAY_SECONDS, Demo
from pi_table.dice_sets import find_dice_set
from pi_table.settings import Settings
from tests.drivers.camera import ScriptedCamera
from tests.drivers.kiosk import KioskDriver
from tests.kiosk.guests import key, seated
from vision.capture.film import Film
from vision.frames import Frame
from vision.reading.dice_set import load_dice_set
from vision.reading.reader import Reader

FILMED = """Ann dot dot dot; Bo C R dot; Cy C R dot; Ann L L dot; Bo C L R; Cy dot dot; Ann R R dot;
    Bo R; Cy L dot dot; Ann C L dot; Bo dot; Cy dot dot dot; Ann R; Bo C"""


def play_to_the_end(it):
    while it.kiosk.state.camera.state is not CameraState.ENDED:
        it.wait(0.2)


def test_a_filmed_game_is_scored_without_a_press(home):
    with Film(FILM) as film, seated(camera=RecordedCamera(film, Settings()), folder=home) as it:
        play_to_the_end(it)
        rolls = [[each.player, *sorted(each.roll.faces)] for each in it.match.rolls]
        assert rolls == [roll.split() for roll in FILMED.split(";")]
        assert (it.match.state.chips, it.match.state.pot, it.title) == ((0, 0, 4), 5, "Cy")
        it.menu("Fix the score", "The rolls")
        assert it.shown.kept_picture.startswith(b"\xff\xd8")


def test_dice_that_lie_in_the_tray_at_a_restart_are_not_scored_again():
    with Film(FILM) as film:
        frames = [frame for frame in islice(film, 120) if 2.5 < frame.at < 3.2]
    with seated(camera=RecordedCamera(frames, Settings())) as it:
        play_to_the_end(it)
        assert it.match.rolls == ()


def test_the_demo_starts_again_until_space_takes_over_and_saves_nothing(home):
    with ExitStack() as films:

        def open_camera(settings):
            if settings.camera == "none":
                return ScriptedCamera()
            return RecordedCamera(islice(films.enter_context(Film(FILM)), 90), settings)

        hosts_own = Settings(dice="pips", chips=7, cup=True)
        with KioskDriver(
            build=lambda clock: Demo(hosts_own, open_camera=open_camera, clock=clock)
        ) as it:
            for _ in range(2):
                assert it.match.rolls == ()
                play_to_the_end(it)
                assert it.match.rolls[0].roll.faces == ("dot", "dot", "dot")
                assert not it.shown.settings.cup
                assert it.shown.camera_label == "Rendered film"
                it.wait(REPLAY_DELAY_SECONDS + 1, step=1)
            key(it, pygame.K_SPACE)
            key(it, pygame.K_SPACE)
            assert [each.virtual for each in it.match.rolls] == [True]
            it.menu("More", "Settings", "Mute")
    assert list(home.iterdir()) == []


class Tray:
    """The film's empty tray, with dice cut out of its later frames and laid wherever one likes."""

    def __init__(self):
        reader, self._cut_outs = Reader(load_dice_set(find_dice_set("lcr"))), {}
        with Film(FILM) as film:
            frames = iter(film)
            self._empty = self._image = next(frames).image
            for seconds in 5.4, 11.6:
                image = next(frame.image for frame in frames if frame.at >= seconds)
                for die in reader.read(image).dice:
                    self._cut_outs[die.face] = image[self._around(round(die.x), round(die.y))]

    def lay(self, *dice):
        self._image = self._empty.copy()
        for face, x, y in dice:
            self._image[self._around(x, y)] = self._cut_outs[face]

    def frames(self):
        return (Frame(self._image, tenth / 10) for tenth in count())

    @staticmethod
    def _around(x, y):
        return slice(y - 30, y + 30), slice(x - 30, x + 30)


def test_the_camera_is_set_up_and_taught_on_screen_and_then_ignores_what_is_outside():
    tray = Tray()
    with KioskDriver(RecordedCamera(tray.frames(), Settings())) as it:

        def lay(*dice):
            tray.lay(*dice)
            it.wait(2, step=0.2)

        it.tap()
        lay()
        lay(("L", 260, 140))
        lay(("L", 260, 140), ("dot", 490, 350))
        assert it.page.tap.label == "That is the tray"
        it.tap()
        lay()
        it.tap()
        lay()
        lay(("R", 300, 200), ("C", 420, 300), ("L", 140, 300))
        assert sorted(it.page.scene.faces) == ["C", "R"]

        it.menu("Teach", "L, C, R and dot")
        for face in None, "R", "C", "L", "dot":  # these dice have their L and R the other way round
            lay(*((face, x, y) for x, y in ((280, 170), (380, 300), (470, 200)) if face))
            it.tap()
        lay()
        lay(("R", 330, 250))
        assert (it.kiosk.state.settings.dice, it.page.scene.faces) == ("ours-1", ("L",))
