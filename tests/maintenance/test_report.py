"""A report holds what a developer needs, and no guest's name."""

import itertools
import json
import logging
import random
import shutil
import subprocess
import zipfile
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pi_table import __version__, logs
from pi_table.camera.clip_store import Clip, ClipStore
from pi_table.camera.labels import Label
from pi_table.camera.recorded import RecordedCamera
from pi_table.controller.demo import FILM
from pi_table.errors import PiTableError
from pi_table.events import Corrected, GuestNamed, GuestPronounced
from pi_table.game import rules
from pi_table.game.state import Player, Roll
from pi_table.maintenance import report
from pi_table.maintenance.redaction import Redactor
from pi_table.settings import Settings
from pi_table.settings.file import load_settings
from pi_table.table.commands import StartGame
from pi_table.table.table import Table
from pi_table.ui.inputs import MaintenanceStatus
from pi_table.worker import OWN_COMMAND, Worker, WorkerStoppedError
from tests.drivers.evening.whole import AWKWARD
from tests.drivers.kiosk import KioskDriver
from tests.maintenance.stored import furnish, run
from tools import replay_report
from vision.capture.film import Film
from vision.results import Region

MISSED = Label(3, (), None, ("L", "C", "dot"), "lcr")

pytestmark = pytest.mark.usefixtures("quick_doctor")


def files_in(path):
    with zipfile.ZipFile(path) as file:
        return {name: file.read(name) for name in file.namelist()}


def test_a_corrected_throw_outlasts_its_game_and_is_replayed_from_the_report(home, tmp_path):
    tray = Settings(region=Region(0.02, 0.02, 0.98, 0.98), region_camera="film")
    with Film(FILM) as film:
        camera = RecordedCamera(itertools.takewhile(lambda frame: frame.at < 7, film), tray)
        with KioskDriver(camera, tray, folder=home) as it:
            it.kiosk.post(MaintenanceStatus())
            it.do(StartGame(setup := rules.new_setup(["Ann", "Bo", "Cy"])))
            it.wait(6.5, step=0.1)
            really = it.match.rolls[1].faces
            it.do(Corrected(1, Roll(("L", "L", "L"))), StartGame(setup))
            it.wait(1, step=0.1)
    run("report", file := tmp_path / "report.zip")
    with replay_report.opened(file) as (manifest, folder):
        (clip,) = manifest.clips
        now = replay_report.replay(clip, folder)
    assert manifest.release == __version__
    assert (clip.label.read, clip.label.thrown) == (really, ("L", "L", "L"))
    assert (sorted(now.read), now.verdict) == (sorted(really), "sure")


def test_no_name_from_any_source_is_in_a_report(home, tmp_path, monkeypatch):
    furnish(home, "Quilla", "Xaver")
    with Table(home, random.Random(1)) as table:
        table.execute(GuestNamed("xaver", "Wojtek"))
        table.execute(GuestNamed("xaver", "Yusra"))
        table.execute(GuestPronounced("xaver", "Yoosrah"))
        table.start(rules.new_setup([Player("Yusra"), Player("Zebulon", computer=True)]))
    (home / "phones.json").write_text('{"phones": {"a": {"name": "Vikram"}}}')
    (home / "config.toml").write_text('names = ["Ulrike"]\nchips = "Tiberius"\n')
    names = "Quilla Xaver Wojtek Yusra Yoosrah Zebulon Vikram Ulrike"
    with logs.logging_to(home):
        logging.warning("The fault: %s at http://10.1.2.3:8080/s3cret/ in /home/ines/x", names)
        logging.warning("%s", *load_settings()[1])
    monkeypatch.setattr(report, "doctors_output", lambda: f"Camera ok {names.upper()} 10.1.2.3")
    label = replace(MISSED, dice_set="Quilla", camera="film Xaver.mp4")
    ClipStore(home).add(Clip("1.mp4", label, False), b"film")
    ClipStore(home).save_check([label])

    run("report", file := tmp_path / "report.zip")
    files = files_in(file)
    taught = files.pop("dice/taught-1.json")
    assert taught == (home / "dice" / "Quilla.json").read_bytes()
    assert set(files) == {report.MANIFEST, "doctor.txt", "log.txt", "clips/1.mp4"}
    assert b"The fault" in files["log.txt"]
    assert b"Camera ok" in files["doctor.txt"]
    private = *names.lower().split(), "tiberius", "s3cret", "10.1.2.3", "/ines"
    assert [each for each in private if each in str(files).lower()] == []


_NAMES = st.sampled_from(AWKWARD) | st.text("QqZzXxÄäßİ'\"\\ .*(美🦊", min_size=1, max_size=8)


@settings(max_examples=60)
@given(st.lists(_NAMES.filter(lambda name: any(map(str.isalpha, name))), min_size=1, max_size=4))
def test_no_letter_of_a_name_is_left_however_it_was_printed(names):
    redact = Redactor(names)
    for name in names:
        for printed in name, name.casefold(), repr(name), ascii(name), json.dumps(name):
            assert not any(map(str.isalpha, redact(f"0 {printed}: 1")))


def test_a_short_name_spoils_no_longer_word():
    assert Redactor(["Al", "7"])("Al always, 7 of 17, '\\nAl'") == "*** always, *** of 17, '\\n***'"


def test_the_log_is_left_out_if_the_names_cannot_be_read(home, tmp_path):
    (home / "games.db").mkdir()
    (home / "kiosk.log").write_text("Quilla")
    run("report", file := tmp_path / "report.zip")
    assert files_in(file)["log.txt"].startswith(b"Left out")


def test_a_report_replaces_nothing_but_an_earlier_one(tmp_path):
    run("backup", backup := tmp_path / "backup.zip")
    (notes := tmp_path / "notes.txt").write_text("mine")
    refusals = {backup: "no report", notes: "no report", tmp_path: "a folder"}
    for target, cause in (refusals | {tmp_path / "a" / "b.zip": "no folder"}).items():
        with pytest.raises(PiTableError, match=cause):
            run("report", target)
    assert notes.read_text() == "mine"
    for _ in range(2):
        assert "log.txt" in run("report", tmp_path / "report.zip")


def test_erasing_removes_the_clips_the_check_and_the_log(home):
    ClipStore(home).add(Clip("1.mp4", MISSED, False), b"film")
    ClipStore(home).save_check([MISSED])
    for name in logs.FILES:
        (home / name).write_text("Quilla")
    run("reset", "--yes")
    assert [path.name for path in home.iterdir()] == ["config.toml"]


def test_the_log_is_bounded_and_has_the_crash(home, monkeypatch):
    def warn_and_crash():
        for number in range(200):
            logging.warning("Warning %s", number)
        raise KeyError

    monkeypatch.setattr(logs, "MOST_BYTES", 3000)
    with pytest.raises(KeyError), logs.logging_to(home):
        warn_and_crash()
    log = logs.read_log(home)
    assert 3000 < len(log) < 6600
    assert log.index("Warning 199") < log.index("KeyError")


@pytest.mark.system
def test_the_command_has_the_real_doctors_output_and_a_workers_crash(home, tmp_path):
    with logs.logging_to(home):
        worker = Worker.calling(shutil.copy)  # which lacks an argument
    with pytest.raises(WorkerStoppedError):
        list(worker.receive(60))
    (home / "config.toml").write_text('camera = "none"')
    assert subprocess.run([*OWN_COMMAND, "report", tmp_path]).returncode == 1
    subprocess.run([*OWN_COMMAND, "report", file := tmp_path / "report.zip"], check=True)
    assert b"dice takes" in files_in(file)["doctor.txt"]
    assert b"TypeError" in files_in(file)["log.txt"]
