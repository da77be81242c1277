"""Which throws the camera is told to keep, in a game and in the camera check."""

import math
from dataclasses import replace

import pytest

from pi_table.camera import messages as m
from pi_table.camera.clip_store import ClipStore
from pi_table.events import Corrected, Redone, Undone
from pi_table.game import rules
from pi_table.game.state import Roll
from pi_table.settings import Settings
from pi_table.table.commands import ScoreRoll, StartGame
from pi_table.table.corrections import ThrowEdit, reassign_throws
from pi_table.ui.inputs import MaintenanceStatus
from tests.drivers.camera import ScriptedCamera
from tests.drivers.kiosk import KioskDriver
from vision.results import Flaw, Verdict

DOTS, LCR = ("dot",) * 3, ("L", "C", "R")


class Host(KioskDriver):
    def __init__(self, home):
        self.camera = ScriptedCamera(m.CameraState.WATCHING)
        super().__init__(self.camera, Settings(region_camera="scripted"), folder=home)
        self.kiosk.post(MaintenanceStatus())
        self.wait()

    def throw(self, faces, verdict=Verdict.SURE, at=0.0):
        """The dice move for two seconds, up to `at`."""
        self.camera.report(busy=True, at=at - 2)
        self.camera.throw(faces, verdict, b"picture", y=round(100 * at))
        seen = self.camera.reports.pop()
        self.camera.reports.append(replace(seen, throw=replace(seen.throw, at=at)))
        self.camera.report(at=at)
        self.wait()
        self.wait(3)

    def clips(self):
        """Each as the last order for it has left it."""
        orders = {e.file: e for e in self.camera.orders if isinstance(e, m.KeepClip)}.values()
        return [(e.label.outcome, e.label.thrown, e.since, e.until) for e in orders if e.label]


@pytest.fixture
def host(home):
    with Host(home) as it:
        yield it


@pytest.fixture
def game(host):
    host.do(StartGame(rules.new_setup(["Ann", "Bo", "Cy"], options={"chips": 20})))
    host.throw(DOTS, at=10)
    return host


def test_good_throws_and_dice_that_are_passed_on_or_come_one_by_one_are_not_kept(game):
    game.throw(LCR, Verdict.UNSEEN, at=15)
    game.throw(LCR[:2], Verdict.TOO_FEW, at=20)
    game.throw(LCR, at=20)
    game.do(ScoreRoll(Roll(DOTS), virtual=True))
    assert len(game.match.rolls) == 3
    assert not any(isinstance(order, m.KeepClip) for order in game.camera.orders)


def test_a_doubt_is_kept_at_once_and_gets_its_answer_later(game):
    game.throw(LCR, Verdict.UNCLEAR, at=20)
    assert game.clips() == [("asked", None, 10, 20.3)]
    game.tap()
    assert game.clips() == [("asked", LCR, 10, 20.3)]


def test_a_throw_that_is_passed_over_is_kept_without_an_answer(game):
    game.throw(LCR[:2], Verdict.TOO_FEW, at=20)
    game.throw(DOTS, at=30)
    assert game.clips() == [("asked", None, 10, 20.3)]


def test_a_clip_follows_each_correction(game):
    game.throw(LCR, at=20)
    game.throw(DOTS, at=30)
    game.do(Corrected(1, Roll(DOTS)))
    assert game.clips() == [("wrong", DOTS, 10, 20.3)]
    game.do(Corrected(1, Roll(LCR)))
    assert game.clips() == []
    game.do(Undone(1))
    assert game.clips() == [("undone", None, 20, 30.3)]
    game.do(Redone())
    game.do(reassign_throws(game.match, ThrowEdit(2)))
    assert game.clips() == [("wrong", (), 20, 30.3)]


def test_a_missed_throw_is_the_time_between_its_neighbours(game):
    game.throw(DOTS, at=30)
    game.do(reassign_throws(game.match, ThrowEdit(1, Roll(LCR), is_new=True)))
    game.do(ScoreRoll(Roll(LCR[::-1])))
    assert game.clips() == [("missed", LCR, 10, 27.7), ("missed", LCR[::-1], 30, math.inf)]


def test_a_whole_check_gives_the_score_and_advice_and_leaves_the_game_alone(game, home):
    game.menu("More", "Dice and camera", "Check the camera")
    assert game.camera.expected.count == 3

    game.throw(LCR, at=20)
    game.throw(LCR, Verdict.UNSEEN, at=21)  # as they are picked up
    game.hold()
    game.choose("Die 1")
    game.throw(DOTS, at=22)
    game.choose("R", "That is right")

    game.wait(1)
    game.tap()
    game.choose("Die 1", "L", "Die 2", "C", "Die 3", "R", "That is right")

    game.throw(DOTS, Verdict.UNSEEN, at=30)
    game.hold()
    game.choose("That was no throw")
    assert game.page.headline.aside == "3 of 20"

    for at, verdict in enumerate([Verdict.COCKED] * 2 + [Verdict.SURE] * 16, 40):
        game.throw(DOTS, verdict, at)
        game.tap()
    game.tap()  # a double tap does not close the result
    assert game.title == "16 of 20 read at once"
    assert game.page.headline.detail == "Asked about: 2. Misread: 1. Missed: 1."
    assert game.page.scene.lines[0].startswith("Dice lean less")
    assert [clip[:2] for clip in game.clips()] == [
        ("wrong", ("R", "C", "R")),
        ("missed", LCR),
        *[("asked", DOTS)] * 2,
    ]
    assert tuple(ClipStore(home).check()) == game.kiosk.state.camera_check
    assert len(game.match.throws) == 1


def test_a_check_needs_no_game_counts_a_false_roll_and_can_be_stopped(host):
    host.menu("More", "Dice and camera", "Check the camera")
    host.throw(DOTS)
    host.camera.report(advice=(Flaw.DARK,))
    host.hold()
    host.choose("That was no throw")
    host.hold()
    assert host.title == "0 of 1 read at once"
    assert "dark" in host.page.scene.lines[0]
    assert host.page.scene.lines[1].startswith("Keep other things out")
