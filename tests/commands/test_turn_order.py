"""`score`, told who starts and which way the turn passes."""

import json

import pytest
from click.testing import CliRunner

from pi_table.cli.main import cli
from pi_table.paths import bundled


def test_a_throw_that_fits_the_next_player_is_listed_as_out_of_turn(five_throws):
    film = str(bundled("assets", "demo", "game.mp4"))
    order = "--first", "bo", "--turns", "right"
    printed = CliRunner().invoke(cli, ["score", film, "--players", "Ann,Bo,Cy", *order, "--json"])
    result = json.loads(printed.stdout.splitlines()[-1])

    assert [roll["player"] for roll in result["rolls"]] == ["Bo", "Ann", "Cy", "Bo"]
    assert result["chips"] == {"Ann": 1, "Bo": 2, "Cy": 4}  # L still passes to the left
    at = pytest.approx(14.0, abs=0.5)  # three dice, though Ann has one chip
    assert result["out_of_turn"] == [{"at": at, "expected": "Ann", "seen": "Cy"}]
