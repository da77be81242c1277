"""The real child process. These tests wait for its reports, and never for the clock."""

import os
import queue
import signal
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from pi_table.camera import messages as m
from pi_table.camera.supervisor import COMMAND, CameraProcess, SupervisedCamera
from pi_table.paths import bundled
from pi_table.settings import Settings

# A camera that chatters on standard output, gives three seconds of film at once, and then hangs.
HANGING_CAMERA = """
import itertools, threading
from pi_table.camera import process
from vision.sources.film import Film

def frames(path):
    print("libcamera says hello", flush=True)
    yield from itertools.takewhile(lambda frame: frame.at < 3, Film(path))
    threading.Event().wait()

process.main(lambda settings: ("hanging", frames(settings.camera)))
"""
FILM = Settings(camera=str(bundled("assets", "demo", "game.mp4")))


class Rig:
    def __init__(self, settings, command):
        self.processes = []
        self.camera = SupervisedCamera(settings, lambda: self.start(command))
        self.camera.send(m.Expect(3, revision=4))

    def start(self, command):
        process = CameraProcess(command)
        self.processes.append(
            SimpleNamespace(
                send=process.send,
                kill=process.kill,
                child=process._process,
                arrivals=process.batches,
                batches=queue.SimpleQueue(),  # handed on one by one, so that we can wait for each
            )
        )
        return self.processes[-1]

    @property
    def child(self):
        return self.processes[-1].child

    def wait_for(self, wanted, now):
        """Polls after each batch from the child, on a clock that stands still."""
        batches = self.camera.poll(now)
        while not (found := [report for report in batches if wanted(report)]):
            process = self.processes[-1]
            process.batches.put(process.arrivals.get(timeout=120))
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
    assert any(map(is_failure, rig.camera.poll(999)))
    assert hung.wait(timeout=120) == -signal.SIGKILL

    assert rig.wait_for(is_throw, now=2000).revision == 4
    rig.child.kill()
    assert rig.wait_for(is_failure, now=2000).why == "The camera stopped."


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


def test_a_missing_system_library_is_named_on_screen(rig, tmp_path, monkeypatch, capfd):
    (tmp_path / "cv2.py").write_text("raise ImportError('libGL.so.1: cannot open shared object')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    rig = rig(FILM, COMMAND)
    assert rig.wait_for(is_failure, now=0).why.endswith("sudo apt install libgl1")
    rig.child.wait(timeout=120)
    assert rig.camera.poll(0) == []
    assert "Traceback" not in capfd.readouterr().err
