"""What the first release's commands printed. Never record these samples again."""

import json
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SAMPLES = Path(__file__).with_name("release-1")
RUNS = [json.loads(line) for line in (SAMPLES / "runs.jsonl").read_text().splitlines()]
(SCORE,) = (run for run in RUNS if run["command"].startswith("score"))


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
        assert (type(new), new) == (type(old), pytest.approx(old, abs=0.5 if key == "at" else 1e-6))
