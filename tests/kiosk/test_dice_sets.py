"""Teaching, learning in play, and looking after dice sets: on screen and by command."""

import shutil
from functools import cache
from itertools import count

import numpy as np
import pygame
import pytest
from click.testing import CliRunner

from pi_table.camera import messages as m
from pi_table.camera.recorded import RecordedCamera
from pi_table.cli.main import cli
from pi_table.controller.demo import Demo
from pi_table.dice_sets import dice_set_names, known_sets, learn_from_throw, load_dice
from pi_table.errors import PiTableError
from pi_table.settings import Settings
from pi_table.settings.file import load_settings
from tests.drivers.camera import ScriptedCamera
from tests.drivers.kiosk import KioskDriver
from tests.kiosk.guests import post, seated
from tests.settings.saving import save
from tests.vision.readers import SAMPLES
from tests.vision.scenes import Cube, Table
from tools.simulator.films import DoubledFrame, FilmCamera
from tools.simulator.habits import gathering, throwing
from tools.simulator.play import Play
from vision.frames import Frame
from vision.results import Verdict


class Tray:
    """Drawn dice in front of the real camera code. No frame has the noise of the one before."""

    def __init__(self):
        self.table, self.things = Table(pixels=44, size=(400, 300)), ()
        picture = cache(lambda things, _: self.table.photograph(*things))
        frames = (Frame(picture(self.things, n % 3), n / 15) for n in count())
        self.camera = RecordedCamera(frames, Settings())

    def lay(self, it, *cubes, seconds=0.4):
        self.things = cubes
        it.wait(seconds, step=1 / 15)


def three(face):
    return [Cube(face, x, y, turn) for x, y, turn in ((-2.5, -1, 10), (0, 1, 50), (2.5, -1, 200))]


@pytest.fixture
def ours(home):
    """A set that the first release taught, in use, with an example learnt in play."""
    (home / "dice").mkdir()
    shutil.copy(SAMPLES / "symbols-version-1.json", home / "dice" / "ours-1.json")
    save(dice="ours-1")
    learn_from_throw("ours-1", "a", [("L", load_dice("lcr").templates["L"][0].tobytes())])
    return load_settings()[0]


def dice(*words):
    return CliRunner().invoke(cli, ["dice", *words], catch_exceptions=False).output


def taught():
    return [(each.name, each.has_learnt) for each in known_sets() if each.is_taught]


def test_a_lesson_takes_no_picture_twice_and_can_go_back_a_step():
    tray = Tray()
    with KioskDriver(tray.camera, skips_set_up=True) as it:

        def show(*cubes):
            tray.lay(it, *cubes)
            it.tap()
            it.wait()
            return it.title

        it.menu("More", "Dice and", "Teach", "L, C, R and dot")
        assert [show(), show()] == ["Show me Left"] * 2
        assert "seen this already" in it.page.scene.caption
        assert [show(*three("K")), show(*three("K"))] == ["Show me Center"] * 2
        it.hold()
        assert it.title == "Show me Left"
        assert [show(*three(text)) for text in ("#7", "&", "K")][-1] == "Show me Dot"
        show(*three("dot"))
        it.wait()
        assert (it.title, load_settings()[0].dice) == ("Throw some dice", "ours-1")
    assert set(load_dice("ours-1").faces) == {"L", "C", "R", "dot"}


def test_a_lesson_that_fails_says_why_and_starts_again():
    camera = ScriptedCamera(m.CameraState.WATCHING)
    with seated(camera=camera) as it:
        it.menu("More", "Dice and", "Teach", "1 to 6")
        it.tap(2)  # the camera is slow to answer
        camera.reports += [m.Captured(0), m.Captured(0)]
        it.wait()
        assert it.title == "Show me 1"
        camera.reports.append(m.TeachingFailed("No picture."))
        it.wait()
        assert it.page.scene.caption == "No picture."
        it.tap()
        assert it.title == "Empty the tray"


def test_confirmed_faces_are_soon_read_without_asking_until_they_are_forgotten():
    table = Table(pixels=22, size=(264, 208)).for_films(["&"] * 6)
    play, titles = Play(table, np.random.default_rng(0)), []
    camera = FilmCamera(play)

    def frames():
        while True:
            play.wait(0.1)
            yield from (DoubledFrame(camera, shot) for shot in camera.frames())

    with seated(
        ["Ann", "Bo"], options={"chips": 20}, camera=RecordedCamera(frames(), Settings())
    ) as it:

        def throw():
            began = play.now
            gathering.pick_up(play, 3)
            play.wait(0.5)
            throwing.toss(play, play.dice)
            play.finish()
            it.wait(play.now - began + 1.5, step=1 / 15)
            titles.append(it.title)
            if it.title == "Is this right?":
                it.menu("Change a die")
                for number in 1, 2, 3:
                    it.choose(f"Die {number}", "Center")
                it.choose("Count it")

        for _ in range(3):
            throw()
        assert [sorted(each.roll.faces) for each in it.match.rolls] == [["C", "C", "C"]] * 3
        it.menu("More", "Dice and", "Taught and", "Letters", "Forget", "Yes")
        it.do()
        throw()
    assert titles == ["Is this right?", "Is this right?", "Bo", "Is this right?"]


def test_a_corrected_face_is_learnt_and_a_leaning_die_is_not():
    camera = ScriptedCamera(m.CameraState.WATCHING)
    with seated(camera=camera) as it:
        camera.throw(["L", "dot", "dot"], Verdict.COCKED, b"picture")
        it.wait(1, step=0.5)
        it.tap()
        it.menu("Fix the score", "Change a die", "Die 2", "Right")
    confirmed, corrected = (order for order in camera.orders if isinstance(order, m.Learn))
    assert (confirmed.faces, [face for face, _ in corrected.faces]) == ((), ["R"])
    assert confirmed.throw == corrected.throw


def test_the_faces_of_a_throw_that_is_put_back_are_learnt():
    camera = ScriptedCamera(m.CameraState.WATCHING)
    with seated(camera=camera) as it:
        camera.throw(["L", "dot", "dot"], Verdict.UNCLEAR, b"ignored")
        camera.throw(["C", "dot", "dot"], Verdict.SURE, b"the next", y=350)
        it.wait()
        it.menu(
            "Fix the score",
            "The rolls",
            "Not counted",
            "Count it",
            "Die 1",
            "Right",
            "That is right",
            "Yes",
        )
    (learnt,) = (order for order in camera.orders if isinstance(order, m.Learn))
    assert [face for face, _ in learnt.faces] == ["R"]


def test_the_demo_offers_no_way_to_change_the_hosts_dice(ours):
    def demo(clock):
        return Demo(ours, open_camera=lambda _: ScriptedCamera(), clock=clock)

    with KioskDriver(build=demo) as it:
        it.tap()
        it.menu("More", "Dice and")
        assert [row.label for row in it.page.menu] == ["Back", "Pips for L, C, R"]


def test_a_set_is_renamed_by_button_or_keyboard_and_deleted_on_screen(ours):
    with KioskDriver(settings=ours) as it:
        it.menu("More", "Dice and", "Taught and", "ours-1", "Rename", "wooden")
        assert (taught(), load_settings()[0].dice) == ([("wooden", True)], "wooden")
        it.choose("Taught and", "wooden", "Rename")
        post(it, pygame.TEXTINPUT, text="../x")
        assert [row.label for row in it.page.menu] == ["Keep wooden"]
        it.choose("Keep", "Rename")
        post(it, pygame.TEXTINPUT, text="my dice")
        it.choose("my-dice", "Taught and", "my-dice", "Delete", "No")
        assert taught() == [("my-dice", True)]
        it.choose("Delete", "Yes")
        assert (it.title, taught(), load_settings()[0].dice) == ("Dice and camera", [], "lcr")


def test_a_set_is_renamed_reset_and_deleted_by_command(ours, home):
    assert dice().splitlines()[-1].split() == ["ours-1", "taught", "learning"]
    dice("rename", "OURS-1", "Oak")
    assert (taught(), load_settings()[0].dice) == ([("Oak", True)], "oak")
    dice("forget", "oak")
    assert taught() == [("Oak", False)]
    dice("delete", "oak")
    assert (taught(), load_settings()[0].dice) == ([], "lcr")
    assert not list(home.glob("*/*"))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["delete", "lcr"], "built in"),
        (["delete", "../config"], "no dice set"),
        (["forget", "nothing"], "no dice set"),
        (["rename", "ours-1", "pips"], "built-in"),
        (["rename", "ours-1", "../up"], "cannot name"),
        (["rename", "ours-1", "OTHER"], "already a dice set 'other'"),
    ],
)
def test_a_refused_command_changes_nothing(ours, home, words, cause):
    shutil.copy(home / "dice" / "ours-1.json", home / "dice" / "other.json")
    with pytest.raises(PiTableError, match=cause):
        dice(*words)
    assert dice_set_names()[4:] == ["other", "ours-1"]


def test_damaged_examples_are_left_alone_and_the_set_still_reads(ours, home, caplog):
    (file := home / "learnt" / "ours-1.json").write_text('{"version": 7}')
    assert load_dice("ours-1").faces
    assert "pi-table dice forget ours-1" in caplog.text
    with pytest.raises(PiTableError, match="version 7"):
        learn_from_throw("ours-1", "b", [("L", bytes(64 * 64))])
    assert file.read_text() == '{"version": 7}'
