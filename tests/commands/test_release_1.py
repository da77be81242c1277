"""Programs written against the first release keep working. Never record its samples again."""

import json
import shutil
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

from pi_table.cli.main import cli

ROOT = Path(__file__).parents[2]
SAMPLES = Path(__file__).with_name("release-1")
RUNS = [json.loads(line) for line in (SAMPLES / "runs.jsonl").read_text().splitlines()]


def assert_holds(new, old, key=""):
    """Fields may be added. How long a reading takes, and just when it is made, may change."""
    if isinstance(old, dict):
        for name in old:
            assert_holds(new[name], old[name], name)
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_holds(*pair, key)
    elif key == "ms":
        assert isinstance(new, float)
    else:
        assert (type(new), new) == (type(old), pytest.approx(old, abs=0.4 if key == "at" else 1e-6))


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


@pytest.mark.parametrize("run", RUNS, ids=lambda run: run["command"][:40])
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
