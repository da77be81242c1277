"""What one release saved opens in every later one. Never make a sample again."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from pi_table.cli.exports import status
from pi_table.game.state import Player
from pi_table.storage.entries import PassedOver, Sighting
from pi_table.table.commands import PassOver
from pi_table.table.evening import Payment
from pi_table.table.history import saved_matches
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
        view = table.view
        assert roll_virtual(table).roll.faces == ("C", "C")
    match = view.match
    assert match.setup.players == (
        Player("Ann", False, "ann", 0),
        Player("Zoë", False, "zoë", 1),
        Player("Lefty", True, "lefty", 2),
    )
    assert (match.state.chips, match.state.pot, match.state.turn) == ((1, 5, 2), 1, 2)
    assert match.away == {0}
    assert match.rolls[0].sighting == Sighting(("1", "1", "2"), False, "pips")
    assert match.rolls[0].picture == "000004-000001.jpg"
    assert view.evening.payments == (Payment("ann", "bo", 50),)
    assert ([each.name for each in view.roster.guests], view.warning) == (
        ["Ann", "Zoë", "Bo"],
        None,
    )


def version(folder):
    with closing(sqlite3.connect(folder / "games.db")) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


def test_format_1_becomes_2_only_when_it_must_and_keeps_every_game(folder):
    with Table(folder) as table:
        roll_virtual(table)
    before = [match.rolls for match in saved_matches(folder, pytest.fail)]
    assert version(folder) == 1
    with Table(folder) as table:
        table.apply(PassOver("too dark", 0.0))
    assert version(folder) == 2
    assert [match.rolls for match in saved_matches(folder, pytest.fail)] == before


def test_format_2_resumes(home):
    shutil.copy(Path(__file__).with_name("format-2") / "games.db", home)
    with Table(home) as table:
        struck, first, lost = table.view.match.throws
    assert (struck.reason, struck.faces) == ("struck out", ("C", "C", "C"))
    assert (first.player, first.faces) == ("Ann", ("L", "dot", "dot"))
    assert lost == PassedOver("too few", ("R",), Sighting(("R",), True, "lcr"), "000001-000003.jpg")
