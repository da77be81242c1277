"""Opening a journal that is newer, in use or long."""

import os
import sqlite3
import threading
import zlib
from contextlib import closing
from dataclasses import replace

import pytest

from pi_table.errors import PiTableError
from pi_table.storage import database, records
from pi_table.storage.folder import kiosk_is_running
from pi_table.table.loader import saved_matches
from pi_table.table.table import Table
from tests.game.play import setup
from tests.storage.faults import (
    PAGE,
    contents,
    damage_header,
    play_games,
)
from tests.storage.saved import read_saved_games
from tests.table.tables import roll


def test_a_newer_database_is_left_untouched(home):
    play_games(home, 1)
    with closing(sqlite3.connect(home / "games.db")) as db:
        db.executescript("PRAGMA user_version = 99; ALTER TABLE entries RENAME TO moves")
    before = contents(home)
    with Table(home) as table:
        table.start(setup())
        roll(table, "L L C", jpeg=b"picture")
        assert "newer pi-table" in table.state.warning
    with pytest.raises(PiTableError, match="newer pi-table"):
        read_saved_games(home)
    assert contents(home) == before
    assert not (home / "pictures").exists()


@pytest.mark.parametrize("header_survives", [True, False])
def test_a_damaged_journal_from_a_newer_release_is_left_untouched(home, header_survives):
    play_games(home, 3)
    body = b'{"game":9,"step":0,"entry":{"type":"invented later"}}'
    line = f"{zlib.crc32(body):08x} {body.decode()}\n"
    with closing(sqlite3.connect(path := home / "games.db")) as db, db:
        db.execute("INSERT INTO entries VALUES (9000000, ?)", [line])
        db.execute("PRAGMA user_version = 99")
    os.truncate(path, path.stat().st_size - 2 * PAGE) if header_survives else damage_header(home)
    before = contents(home)
    with Table(home) as table:
        table.start(setup())
        assert "newer pi-table" in table.state.warning
    with pytest.raises(PiTableError, match="newer pi-table"):
        read_saved_games(home)
    assert contents(home) == before


def test_a_game_from_a_later_release_is_kept_but_not_played(home):
    started = play_games(home, 1).started
    unknown = records.Record(3, 0, type(started)(replace(started.setup, game="poker"), "0", 0))
    with closing(database.open_to_write(home / "games.db")) as db:
        database.write(db, [unknown])
    with Table(home) as table:
        assert "no game 'poker'" in table.state.warning
        table.start(setup())
    warnings = []
    assert [match.number for match in saved_matches(home, warnings.append)] == [1, 2, 4]
    assert "Game 3 is left out" in warnings[0]


def test_a_second_kiosk_is_refused_while_history_works(home):
    with Table(home) as table:
        table.start(setup())
        roll(table, "L L C")
        with pytest.raises(PiTableError, match="Another kiosk is using"):
            Table(home)
        assert kiosk_is_running(home)
        assert list(saved_matches(home, pytest.fail)) == [table.state.match]
    assert not kiosk_is_running(home)


def test_start_up_reads_one_game_however_long_the_history(home, monkeypatch):
    play_games(home, 1)
    first = [record for record in database.read(home / "games.db") if record.game == 1]
    with closing(database.open_to_write(home / "games.db")) as db:
        copies = (records.Record(n, r.step, r.entry) for n in range(3, 1001) for r in first)
        database.write(db, copies)
    readers = []

    def decode(line):
        readers.append(threading.current_thread())
        return records.decode(line)

    monkeypatch.setattr(database, "decode", decode)
    with Table(home) as table:
        assert table.state.match.number == 1000
    at_start = readers.count(threading.current_thread())
    assert at_start == len(first) + len(database.read_general(home / "games.db"))
