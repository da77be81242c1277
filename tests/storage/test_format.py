"""What the first release saved opens in every later one. Never make the sample again."""

import shutil
from pathlib import Path

import pytest

from pi_table.cli.exports import status
from pi_table.game.state import Player
from pi_table.storage.entries import Sighting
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
    assert match.setup.players == (Player("Ann"), Player("Zoë"), Player("Lefty", computer=True))
    assert (match.state.chips, match.state.pot, match.state.turn) == ((1, 5, 2), 1, 2)
    assert match.away == {0}
    assert match.rolls[0].sighting == Sighting(("1", "1", "2"), False, "pips")
    assert match.rolls[0].picture == "000004-000001.jpg"
    assert view.evening.payments == (Payment("Ann", "Bo", 50),)
    assert (view.earlier_names, view.warning) == (("Ann", "Zoë", "Bo"), None)
