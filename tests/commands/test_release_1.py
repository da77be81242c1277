"""Programs written against the first release keep working."""

import json
import shutil
import time

import pytest
from click.testing import CliRunner

from pi_table.cli.main import cli
from tests.commands.first_release import ROOT, RUNS, SAMPLES, SCORE, assert_holds


@pytest.fixture
def in_utc(monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


def test_every_command_has_its_flags():
    commands = {"": cli, **cli.commands}
    for name, flags in json.loads((SAMPLES / "flags.json").read_text()).items():
        assert set(flags) <= {flag for each in commands[name].params for flag in each.opts}, name


# `score` is slow, so test_camera.py runs it once for both purposes.
@pytest.mark.parametrize(
    "run", [run for run in RUNS if run is not SCORE], ids=lambda run: run["command"][:40]
)
def test_a_command_prints_what_it_did(run, home, monkeypatch, in_utc):
    monkeypatch.chdir(ROOT)
    shutil.copy(ROOT / "tests" / "storage" / "format-1" / "games.db", home)
    result = CliRunner().invoke(cli, run["command"].split(), run["input"], catch_exceptions=False)
    lines = result.stdout.splitlines()
    if "--csv" in run["command"]:  # columns may be added at the end
        columns = run["output"][0].count(",") + 1
        lines = [",".join(line.split(",")[:columns]) for line in lines]
    assert_holds(
        list(map(json.loads, lines)) if "--json" in run["command"] else lines, run["output"]
    )
    assert result.exit_code == 0
