"""The real child process. These tests wait for its reports, and never for the clock."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from pi_table.camera import messages as m
from pi_table.camera.loop import open_camera
from pi_table.camera.supervisor import SupervisedCamera, start_worker
from pi_table.paths import bundled
from pi_table.settings import Settings
from tests.camera.fakes import expect, frozen_camera, hanging_camera
from tests.drivers.waiting import process_state, wait_for

pytestmark = pytest.mark.system

ROOT = Path(__file__).parents[2]
FILM = Settings(camera=str(bundled("assets", "demo", "game.mp4")))


class Rig:
    def __init__(self, settings, opener):
        self.camera = SupervisedCamera(settings, lambda settings: start_worker(settings, opener))
        self.camera.send(expect(3, revision=4))

    def wait_for(self, wanted, now):
        """On a clock that stands still."""
        return wait_for(lambda: next(filter(wanted, self.camera.poll(now)), None))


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
    hung = rig.camera.worker.pid
    assert any(is_failure(each) for now in (999, 1999) for each in rig.camera.poll(now))
    wait_for(lambda: not process_state(hung))

    assert rig.wait_for(is_throw, now=2100).revision == 4
    os.kill(rig.camera.worker.pid, signal.SIGKILL)
    assert rig.wait_for(is_failure, now=2100).why == "The camera stopped."


def test_a_hung_worker_does_not_outlive_the_kiosk():
    kiosk = """if True:
        import os
        from pi_table.worker import Worker
        from tests.camera.fakes import hang
        print(next(Worker.calling(hang).receive(60)), flush=True)
        os._exit(9)"""
    done = subprocess.run(
        [sys.executable, "-c", kiosk], stdout=subprocess.PIPE, cwd=ROOT, timeout=60
    )
    wait_for(lambda: not process_state(int(done.stdout)))


def test_orders_to_a_frozen_process_never_block_the_kiosk(rig):
    rig = rig(FILM, frozen_camera)
    rig.camera.poll(0)
    wait_for(lambda: process_state(rig.camera.worker.pid) == "T")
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
    reports = []
    wait_for(lambda: reports.extend(rig.camera.poll(0)) or rig.camera.worker is None)
    told, ended = filter(is_failure, reports)
    assert "sudo apt install libgl1" in told.why
    assert ended.why == told.why, "its exit must not hide why"
    assert "Traceback" not in capfd.readouterr().err
