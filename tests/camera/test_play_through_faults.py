"""The real kiosk and supervisor: a game goes on while the camera comes and goes."""

from dataclasses import replace

import pytest

from pi_table.camera import messages as m
from pi_table.camera.supervisor import SupervisedCamera
from pi_table.game import rules
from pi_table.settings import Settings
from pi_table.table.commands import StartGame
from tests.camera.fakes import FakeProcess
from tests.drivers.camera import ScriptedCamera
from tests.drivers.kiosk import KioskDriver

WATCHING = m.CameraStatus(m.CameraState.WATCHING, name="webcam")
UNPLUGGED = m.Batch([m.CameraStatus(m.CameraState.FAILED, "Unplugged.")], m.Deadline.OPENING)


@pytest.mark.parametrize("last_words", [[], [None], [UNPLUGGED]], ids=["hang", "crash", "unplug"])
def test_the_button_plays_while_the_camera_is_away_and_the_camera_rejoins(last_words):
    processes = []

    def start(settings):
        processes.append(FakeProcess())
        return processes[-1]

    with KioskDriver(SupervisedCamera(Settings(), start), skips_set_up=True) as it:
        it.do(StartGame(rules.new_setup(["Ann", "Bo", "Cy"], options={"chips": 9})))
        for batch in [
            m.Batch([replace(WATCHING, busy=True)]),
            *last_words,
        ]:  # in the middle of a throw
            processes[0].batches.append(batch)
        it.wait(12, step=1)
        assert not it.kiosk.state.has_camera
        it.tap()
        assert [played.virtual for played in it.match.rolls] == [True]

        it.wait(5, step=1)
        dice = ScriptedCamera()
        for order in processes[-1].told:
            dice.send(order)
        dice.reports = [WATCHING]
        dice.throw(["L", "C", "R"])
        processes[-1].say(*dice.reports)
        it.wait()
        assert [played.virtual for played in it.match.rolls] == [True, False]
