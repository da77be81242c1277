"""Guests are in the journal. The `guests.json` of an earlier release is imported once."""

import pytest

from pi_table.events import GuestHidden, GuestMerged, GuestNamed, GuestPronounced
from pi_table.game import rules
from pi_table.table.loader import saved_roster
from pi_table.table.table import Table
from tests.storage.faults import damage_header, no_reading, no_room
from tests.table.tables import roll_virtual

SAVED = '{"version": 1, "guests": [{"id": "zoë", "name": "Zoë"}]}'


@pytest.fixture(autouse=True)
def journal(home):
    Table(home).close()


def names(table):
    return [each.name for each in table.state.roster.guests]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_it_opens_however_an_editor_has_saved_it(home, encoding):
    (home / "guests.json").write_text(SAVED, encoding)
    with Table(home) as table:
        assert (names(table), table.state.warning) == (["Zoë"], None)


@pytest.mark.parametrize(
    "text",
    [
        "",
        SAVED[:30],
        "[" * 5000,
        SAVED.replace('"Zoë"', '" "'),
        '{"version": 1}',
        '{"version": 2, "people": {}}',
    ],
)
def test_a_damaged_one_is_set_aside(home, text):
    (home / "guests.json").write_text(text)
    with Table(home) as table:
        assert "damaged" in table.state.warning
        table.start(rules.new_setup(["Ann", "Bo"]))
    assert (home / "guests-damaged-1.json").read_text() == text
    with Table(home) as table:
        assert (names(table), table.state.warning) == (["Ann", "Bo"], None)


@pytest.mark.parametrize("trouble", [no_room, no_reading])
def test_old_and_new_names_are_saved_once_the_disk_is_well(home, trouble):
    (home / "guests.json").write_text(SAVED, "utf-8")
    with trouble():
        table = Table(home)
        table.start(rules.new_setup(["Ann", "Bo"]))
    with table:
        roll_virtual(table)
        assert table.state.warning is None
        assert [each.name for each in saved_roster(home, pytest.fail).guests] == names(table)
    with Table(home) as table:
        assert names(table) == ["Ann", "Bo", "Zoë"]


@pytest.mark.parametrize(
    "fault", [lambda home: (home / "guests.json").unlink(), damage_header, str]
)
def test_every_change_to_a_guest_is_in_the_journal(home, fault):
    (home / "guests.json").write_text(SAVED, "utf-8")
    with Table(home) as table:
        table.start(rules.new_setup(["Ann", "Zoë"]))
        for event in (
            GuestNamed("zoë", "Zo"),
            GuestPronounced("zoë", "Zoh"),
            GuestHidden("ann"),
            GuestMerged("Seat 1.0", "ann"),
        ):
            table.execute(event)
    fault(home)
    with Table(home) as resumed:
        assert resumed.state.roster == table.state.roster
        assert names(resumed) == ["Ann", "Zo"]
        resumed.start(rules.new_setup(["Zo", "Zoë"]))
        assert [each.guest for each in resumed.state.match.setup.players] == ["zoë", "zoë No. 2"]
