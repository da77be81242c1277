"""Trouble with the list of guests never stops play, and never costs the file."""

import pytest

from pi_table.game import rules
from pi_table.table.table import Table
from tests.storage.faults import no_reading, no_room
from tests.table.tables import roll_virtual

SAVED = '{"version": 1, "guests": [{"id": "zoë", "name": "Zoë"}]}'


@pytest.fixture(autouse=True)
def journal(home):
    Table(home).close()


def names(table):
    return [each.name for each in table.view.roster.guests]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_it_opens_however_an_editor_has_saved_it(home, encoding):
    (home / "guests.json").write_text(SAVED, encoding)
    with Table(home) as table:
        assert (names(table), table.view.warning) == (["Zoë"], None)


@pytest.mark.parametrize(
    "text", ["", SAVED[:30], "[" * 5000, SAVED.replace('"Zoë"', '" "'), '{"version": 1}']
)
def test_a_damaged_one_is_set_aside(home, text):
    (home / "guests.json").write_text(text)
    with Table(home) as table:
        assert "damaged" in table.view.warning
        table.start(rules.new_setup(["Ann", "Bo"]))
    assert (home / "guests-damaged-1.json").read_text() == text
    with Table(home) as table:
        assert (names(table), table.view.warning) == (["Ann", "Bo"], None)


def test_a_newer_one_is_left_untouched(home):
    (home / "guests.json").write_text(newer := '{"version": 2, "people": {}}')
    with Table(home) as table:
        table.start(rules.new_setup(["Ann", "Bo"]))
        assert "newer pi-table" in table.view.warning
    assert (home / "guests.json").read_text() == newer


@pytest.mark.parametrize("trouble", [no_room, no_reading])
def test_old_and_new_names_are_saved_once_the_disk_is_well(home, trouble):
    (home / "guests.json").write_text(SAVED, "utf-8")
    with trouble():
        table = Table(home)
        table.start(rules.new_setup(["Ann", "Bo"]))
    with table:
        roll_virtual(table)
        assert table.view.warning is None
        assert '"Ann"' in (home / "guests.json").read_text("utf-8")
    with Table(home) as table:
        assert names(table) == ["Ann", "Bo", "Zoë"]
