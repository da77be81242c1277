"""What one release saved opens in every later one. Never make a sample again."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from pi_table.cli.exports import status
from pi_table.cli.main import cli
from pi_table.events import GuestNamed, PassedOver
from pi_table.game import rules
from pi_table.game.state import Player
from pi_table.game.steps import CameraReading
from pi_table.table.commands import PassOver
from pi_table.table.evening import Payment
from pi_table.table.loader import saved_matches
from pi_table.table.table import Table
from tests.table.tables import roll_virtual


@pytest.fixture
def folder(home):
    shutil.copy(Path(__file__).with_name("format-1") / "games.db", home)
    return home


def test_format_1_lists_its_games(folder):
    assert [
        (match.setup.game, match.started.evening, status(match), match.state.winner)
        for match in saved_matches(folder, pytest.fail)
    ] == [
        ("drinks", 1, "won", 0),
        ("commitment", 2, "won", 1),
        ("commitment", 2, "void", None),
        ("wild", 2, "playing", None),
    ]


def test_format_1_resumes(folder):
    with Table(folder) as table:
        view = table.state
        assert roll_virtual(table).roll.faces == ("C", "C")
    match = view.match
    assert match.setup.players == (
        Player("Ann", False, "ann", 0),
        Player("Zoë", False, "zoë", 1),
        Player("Lefty", True, "lefty", 2),
    )
    assert (match.state.chips, match.state.pot, match.state.turn) == ((1, 5, 2), 1, 2)
    assert match.away == {0}
    assert match.rolls[0].sighting == CameraReading(("1", "1", "2"), False, "pips")
    assert match.rolls[0].picture == "000004-000001.jpg"
    assert view.evening.debts == (Payment("ann", "bo", 50, "$"),)
    assert ([each.name for each in view.roster.guests], view.warning) == (
        ["Ann", "Zoë", "Bo"],
        None,
    )


def version(folder):
    with closing(sqlite3.connect(folder / "games.db")) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


def test_format_1_moves_on_and_keeps_every_game(folder):
    before = [match.rolls for match in saved_matches(folder, pytest.fail)]
    assert version(folder) == 1
    with Table(folder) as table:
        table.execute(PassOver("too dark", 0.0))
        table.execute(table.state.unpaid[0].settled())
    assert version(folder) == 4
    assert [match.rolls for match in saved_matches(folder, pytest.fail)] == before


def all_time():
    lines = CliRunner().invoke(cli, ["history", "--guests", "--json"]).stdout.splitlines()
    return {g["name"]: (g["games"], g["wins"], g["cents"]) for g in map(json.loads, lines)}


def test_in_format_1_one_name_is_one_guest_who_can_then_be_renamed(folder):
    assert all_time() == {"Ann": (2, 1, -50), "Bo": (2, 1, 50)}
    with Table(folder) as table:
        table.execute(GuestNamed("bo", "Al"))
    assert all_time() == {"Ann": (2, 1, -50), "Al": (2, 1, 50)}


@pytest.mark.parametrize("sync", range(4))
def test_a_power_cut_cannot_spoil_the_migration_of_format_1(folder, sync):
    games = list(saved_matches(folder, pytest.fail))
    dying = f"""if True:
        import itertools, os, pathlib
        from pi_table.table.table import Table
        from tools.power_cuts.syncs import watch_syncs
        syncs = itertools.count()
        watch_syncs(lambda: next(syncs) == {sync} and os._exit(9), lambda path: None)
        Table(pathlib.Path({str(folder)!r})).close()"""
    root = Path(__file__).parents[2]
    assert subprocess.run([sys.executable, "-c", dying], cwd=root).returncode == 9
    assert list(saved_matches(folder, pytest.fail)) == games
    with Table(folder) as table:
        assert [each.name for each in table.state.roster.guests] == ["Ann", "Zoë", "Bo"]
    assert all_time() == {"Ann": (2, 1, -50), "Bo": (2, 1, 50)}


def test_format_2_resumes(home):
    shutil.copy(Path(__file__).with_name("format-2") / "games.db", home)
    with Table(home) as table:
        struck, first, lost = table.state.match.throws
    assert (struck.reason, struck.faces) == ("struck out", ("C", "C", "C"))
    assert (first.player, first.faces) == ("Ann", ("L", "dot", "dot"))
    assert lost == PassedOver(
        "too few", ("R",), CameraReading(("R",), True, "lcr"), "000001-000003.jpg"
    )


def test_format_3_and_the_first_list_of_guests_open(home):
    shutil.copytree(Path(__file__).with_name("format-3"), home, dirs_exist_ok=True)
    listed = [(match.number, status(match)) for match in saved_matches(home, pytest.fail)]
    assert listed == [(1, "won"), (2, "void"), (5, "won")]
    assert all_time() == {"Ann": (2, 0, -200), "Al": (2, 1, 100), "Cy": (2, 1, 100)}
    with Table(home) as table:
        assert table.state.evening.debts == (Payment("ann", "cy", 100, "$"),)
        assert [each.name for each in table.state.resolver.regulars()] == ["Ann", "Al"]


def test_older_games_keep_the_currency_that_was_set_when_they_were_taken_over(folder):
    def owed():
        lines = CliRunner().invoke(cli, ["history", "--owed", "--json"]).stdout.splitlines()
        return [tuple(json.loads(line).values()) for line in lines]

    (folder / "config.toml").write_text('currency = "€"', encoding="utf-8")
    before = owed()
    Table(folder, currency="EUR").close()
    (folder / "config.toml").write_text('currency = "JPY"')
    assert before == owed() == [("Ann", "Bo", 50, "EUR", 2)]
    with Table(folder, currency="JPY") as table:
        assert table.state.unpaid[0].currency == "EUR"


def test_without_the_first_list_of_guests_a_new_guest_gets_nobody_elses_games(home):
    shutil.copy(Path(__file__).with_name("format-3") / "games.db", home)
    with closing(sqlite3.connect(home / "games.db")) as db, db:  # Bo is called Al in game 4
        db.execute("DELETE FROM entries WHERE id >= 5000000")
    with Table(home) as table:
        assert table.state.roster.find("bo").name == "Al"
        table.start(rules.new_setup(["Bo", "Rose"]))
        assert {"bo", "rose"}.isdisjoint(each.guest for each in table.state.match.setup.players)
