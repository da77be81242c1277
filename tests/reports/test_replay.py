"""Each zip in this folder is a test, made by `python -m tools.replay_report FILE --add-test`."""

import json
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from pi_table.maintenance.report import MANIFEST
from tools import replay_report
from tools.replay_report import opened, passes, replay

FOLDER = Path(__file__).parent
# Format 1, with a throw of the demo's film that is labelled as if it had been missed.
SAMPLE = FOLDER / "staged-miss-in-the-demo.zip"


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.zip")), ids=lambda path: path.stem)
def test_reported_throws_are_read_right(path):
    with opened(path) as (manifest, home):
        replayed = [(clip, replay(clip, home)) for clip in manifest.clips]
    assert replayed
    assert [(clip.file, now) for clip, now in replayed if not passes(clip.label, now)] == []


def command(*words):
    return CliRunner().invoke(replay_report.main, list(map(str, words)), catch_exceptions=False)


def changed(target, edit=lambda manifest: None, top="", leave_out="", **extra):
    with zipfile.ZipFile(SAMPLE) as sample:
        files = {name: sample.read(name) for name in sample.namelist()}
    edit(manifest := json.loads(files[MANIFEST]))
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in (files | {MANIFEST: json.dumps(manifest)} | extra).items():
            if not (leave_out and name.endswith(leave_out)):
                file.writestr(top + name, content)
    return target


def test_a_misread_fails_and_becomes_a_test_without_the_owners_log(tmp_path, monkeypatch):
    def misread(manifest):
        manifest["clips"][0]["label"] |= {"thrown": ["L", "L", "L"], "camera": "serial 123"}

    monkeypatch.setattr(replay_report, "TESTS", tmp_path)
    file = changed(tmp_path / "zipped again.zip", misread, "report/", **{"log.txt": "A fault"})
    result = command(file, "--clip", 1, "--add-test", "misread")
    assert result.exit_code == 1
    assert " 1 FAIL" in result.output
    with opened(tmp_path / "misread.zip") as (manifest, _):
        assert [(e.label.thrown, e.label.camera) for e in manifest.clips] == [(("L",) * 3, "")]
    with zipfile.ZipFile(tmp_path / "misread.zip") as kept:
        assert "log.txt" not in kept.namelist()


def test_a_bad_report_is_refused_with_its_cause(tmp_path, monkeypatch):
    def leaves_the_folder(manifest):
        manifest["clips"][0]["file"] = "../1.mp4"

    monkeypatch.setattr(replay_report, "MOST_BYTES", 1_000_000)
    (cut := tmp_path / "cut.zip").write_bytes(SAMPLE.read_bytes()[:-100])
    refusals = {
        tmp_path / "absent.zip": "No such file",
        tmp_path: "not a pi-table report",
        Path(__file__): "not a pi-table report",
        changed(tmp_path / "other.zip", leave_out=MANIFEST): "not a pi-table report",
        cut: "damaged",
        changed(tmp_path / "no clip.zip", leave_out=".mp4"): "damaged",
        changed(tmp_path / "outside.zip", leaves_the_folder): "damaged",
        changed(tmp_path / "large.zip", padding=bytes(1_000_000)): "too large",
        changed(tmp_path / "newer.zip", lambda each: each.update(format=2, clips=0)): "newer",
    }
    for file, cause in refusals.items():
        result = command(file)
        assert (result.exit_code, cause in result.output) == (1, True), result.output
    assert "no clip 2" in command(SAMPLE, "--clip", 2).output
