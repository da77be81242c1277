"""The real child process. These tests wait for its reports, and never for the clock."""

import os
import queue
import signal
from types import SimpleNamespace

import pytest

from pi_table.camera import messages as m
from pi_table.camera.loop import open_camera
from pi_table.camera.supervisor import CameraProcess, SupervisedCamera
from pi_table.paths import bundled
from pi_table.settings import Settings
from tests.camera.fakes import expect, frozen_camera, hanging_camera

FILM = Settings(camera=str(bundled("assets", "demo", "game.mp4")))


class Rig:
    def __init__(self, settings, opener):
        self.processes = []
        self.camera = SupervisedCamera(settings, lambda settings: self.start(settings, opener))
        self.camera.send(expect(3, revision=4))

    def start(self, settings, opener):
        process = CameraProcess(settings, opener)
        self.processes.append(
            SimpleNamespace(
                send=process.send,
                kill=process.kill,
                child=process._process,
                orders=process._orders,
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
def rig():
    rigs = []

    def make(settings, opener=hanging_camera):
        rigs.append(Rig(settings, opener))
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
    hung.join(120)
    assert hung.exitcode == -signal.SIGKILL

    assert rig.wait_for(is_throw, now=2000).revision == 4
    rig.child.kill()
    assert rig.wait_for(is_failure, now=2000).why == "The camera stopped."


def test_a_hung_camera_does_not_outlive_the_kiosk(rig):
    rig = rig(FILM)
    rig.wait_for(is_throw, now=0)
    rig.processes[-1].orders.close()  # as the kiosk's death would
    rig.child.join(120)
    assert rig.child.exitcode == 0


def test_orders_to_a_frozen_process_never_block_the_kiosk(rig):
    rig = rig(FILM, frozen_camera)
    rig.camera.poll(0)
    os.waitid(os.P_PID, rig.child.pid, os.WSTOPPED)
    for revision in range(5000):
        rig.camera.send(expect(3, revision))
    assert rig.wait_for(is_failure, now=0).why == "The camera stopped."


def test_the_real_camera_reports_a_missing_film(rig, tmp_path):
    rig = rig(Settings(camera=str(tmp_path / "absent.mp4")), open_camera)
    assert "absent.mp4" in rig.wait_for(is_failure, now=0).why


def test_a_missing_system_library_is_named_on_screen(rig, tmp_path, monkeypatch, capfd):
    (tmp_path / "cv2.py").write_text("raise ImportError('libGL.so.1: cannot open shared object')")
    monkeypatch.syspath_prepend(tmp_path)
    rig = rig(FILM, open_camera)
    assert rig.wait_for(is_failure, now=0).why.endswith("sudo apt install libgl1")
    assert rig.wait_for(is_failure, now=0).why.endswith("libgl1"), "its exit must not hide why"
    assert "Traceback" not in capfd.readouterr().err
