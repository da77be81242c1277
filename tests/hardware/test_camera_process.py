"""The real child process. These tests wait for its reports, and never for the clock."""

import os
import signal
import sys
from pathlib import Path

import pytest

from pi_table.hardware.camera import messages as m
from pi_table.hardware.camera.worker import COMMAND, CameraProcess, CameraWorker
from pi_table.paths import bundled
from pi_table.settings import Settings

# A camera that chatters on standard output, gives three seconds of film at once, and then hangs.
HANGING_CAMERA = """
import itertools, threading
from pi_table.hardware.camera import child
from vision.sources.film import Film

def frames(path):
    print("libcamera says hello", flush=True)
    yield from itertools.takewhile(lambda frame: frame.at < 3, Film(path))
    threading.Event().wait()

child.main(lambda settings: ("hanging", frames(settings.camera)))
"""
FILM = Settings(camera=str(bundled("assets", "demo", "game.mp4")))


class Rig:
    def __init__(self, settings, command):
        self.processes = []
        self.camera = CameraWorker(settings, lambda: self.start(command))
        self.camera.send(m.Expect(3, revision=4))

    def start(self, command):
        self.processes.append(CameraProcess(command))
        return self.processes[-1]

    @property
    def child(self):
        return self.processes[-1]._process

    def wait_for(self, wanted, now):
        """Polls after each batch from the child, on a clock that stands still."""
        batches = self.camera.poll(now)
        while not (found := [report for report in batches if wanted(report)]):
            waiting = self.processes[-1].batches
            waiting.put(waiting.get(timeout=120))
            batches = self.camera.poll(now)
        return found[0]


@pytest.fixture
def rig(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]), prepend=os.pathsep)
    rigs = []

    def make(settings, command=(sys.executable, "-c", HANGING_CAMERA)):
        rigs.append(Rig(settings, command))
        return rigs[-1]

    yield make
    for each in rigs:
        each.camera.close()


def is_throw(report):
    return isinstance(report, m.ThrowSeen)


def is_failure(report):
    return isinstance(report, m.CameraStatus) and report.state is m.CameraState.FAILED


def test_a_hung_camera_is_killed_and_a_killed_one_comes_back(rig):
    rig = rig(FILM)
    assert rig.wait_for(is_throw, now=0).throw.faces == ("dot", "dot", "dot")
    hung = rig.child
    now = 0
    while not any(map(is_failure, rig.camera.poll(now := now + 999))):
        pass
    assert hung.wait(timeout=120) == -signal.SIGKILL

    assert rig.wait_for(is_throw, now + 999).revision == 4
    rig.child.kill()
    assert rig.wait_for(is_failure, now + 999).why == "The camera stopped."


def test_a_hung_camera_does_not_outlive_the_kiosk(rig):
    rig = rig(FILM)
    rig.wait_for(is_throw, now=0)
    rig.child.stdin.close()  # as the kiosk's death would
    assert rig.child.wait(timeout=120) == 0


def test_orders_to_a_frozen_process_never_block_the_kiosk(rig):
    rig = rig(FILM, [sys.executable, "-c", "import signal; signal.pause()"])
    rig.camera.poll(0)
    for revision in range(5000):
        rig.camera.send(m.Expect(3, revision))
    assert rig.wait_for(is_failure, now=0).why == "The camera stopped."


def test_the_real_command_reports_a_missing_film(rig, tmp_path):
    rig = rig(Settings(camera=str(tmp_path / "absent.mp4")), COMMAND)
    assert "absent.mp4" in rig.wait_for(is_failure, now=0).why
