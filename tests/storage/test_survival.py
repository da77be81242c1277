"""Pulled plugs, damaged files and bad disks, with real SQLite and real processes."""

import os
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import threading
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from pi_table.errors import PiTableError
from pi_table.storage import database, records
from pi_table.storage.journal import read_saved_games
from pi_table.storage.lock import kiosk_is_running
from pi_table.table.history import saved_matches
from pi_table.table.table import Table
from tests.game.play import setup
from tests.storage.victim import Seeds, act
from tests.table.tables import finish, rematch, roll, roll_virtual

PAGE = 4096
NOBODY = 65534


def play_games(folder, count):
    with Table(folder, random.Random(count)) as table:
        for _ in range(count):
            table.start(setup(players=4))
            finish(table)
        rematch(table)
        roll_virtual(table)
    return table.view.match


def pull_the_plug(running, copy):
    """Copies a running kiosk's folder as a power cut would leave it."""
    shutil.copytree(running, copy, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*-shm"))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_kill_9_at_200_random_moments_loses_and_doubles_nothing(home):
    command = [sys.executable, "-m", "tests.storage.victim", str(home), "200"]
    root = Path(__file__).parents[2]
    lives = subprocess.run(command, cwd=root, capture_output=True, text=True, check=True).stdout
    twin, history = Table(rng=Seeds()), {}

    def fingerprint_at(step):
        """What an undisturbed table shows after as many actions."""
        while len(history) <= step:
            history[len(history)] = act(twin, len(history))
        return history[step]

    shown = -1
    for life in lives.splitlines():
        status, *seen = life.split()
        assert int(status) == -signal.SIGKILL
        for index, (step, fingerprint) in enumerate(each.split(":") for each in seen):
            # A life begins where the last was shown, or on an action saved but not yet shown.
            assert int(step) - shown in ((0, 1) if index == 0 else (1,))
            shown = int(step)
            assert shown < 0 or fingerprint == fingerprint_at(shown)
    assert len(lives.splitlines()) == 200
    assert shown > 200
    assert not read_saved_games(home).damaged
    assert not list(home.glob("damaged-*"))


def test_every_commit_is_synced(home):
    with closing(database.open_to_write(home / "games.db")) as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        assert db.execute("PRAGMA synchronous").fetchone() == (2,)


def overwrite(path, offset, data):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)


@pytest.mark.parametrize("offset", [0, 100, PAGE], ids=["header", "schema", "root page"])
def test_a_file_that_sqlite_cannot_read_is_set_aside_and_every_game_rescued(home, offset):
    match = play_games(home, 5)
    games = read_saved_games(home).games
    overwrite(home / "games.db", offset, b"\xee" * 100)
    wreck = (home / "games.db").read_bytes()
    with Table(home) as table:
        assert table.view.match == match
        assert table.view.warning == "The saved games were damaged. Games rescued: 6."
        assert read_saved_games(home).games == games
        while table.view.revision < 20:
            rematch(table)
        assert table.view.warning is None
    assert (home / "damaged-1" / "games.db").read_bytes() == wreck


def test_damage_to_an_old_game_is_found_on_the_side(home):
    match = play_games(home, 5)
    path = home / "games.db"
    path.write_bytes(path.read_bytes().replace(b'"game":2,"step":3,', b'"game":2,"step":4,'))
    warnings = []
    assert len(list(saved_matches(home, warnings.append))) == 6
    assert "damaged" in warnings[0]
    with Table(home) as table:
        assert table.view.match == match
    saved = read_saved_games(home)
    assert (saved.damaged, len(saved.games), len(saved.games[2])) == (False, 6, 3)
    assert (home / "damaged-1" / "games.db").exists()


def test_the_log_is_set_aside_with_its_database(home, tmp_path):
    with Table(tmp_path) as table:
        table.start(setup())
        roll(table, "L L C")
        shutil.copy(tmp_path / "games.db-wal", home)
    (home / "games.db").touch()
    with Table(home) as resumed:
        assert resumed.view.match == table.view.match
    assert set(contents(home / "damaged-1")) == {"games.db", "games.db-wal"}


@pytest.mark.parametrize("offset", [0, 2 * PAGE], ids=["header", "second commit"])
def test_rolls_behind_a_bad_page_of_the_log_are_rescued(home, tmp_path, offset):
    with Table(tmp_path) as table:
        table.start(setup())
        roll(table, "L L C", "R . .", ". . .")
        pull_the_plug(tmp_path, home)
    overwrite(home / "games.db-wal", offset, b"\xee" * 8)
    with Table(home) as resumed:
        assert resumed.view.match == table.view.match
        assert "damaged" in resumed.view.warning


def test_a_commit_torn_by_a_power_cut_is_no_damage(home, tmp_path):
    with Table(tmp_path) as table:
        table.start(setup())
        roll(table, "L L C", "R . .")
        pull_the_plug(tmp_path, home)
    log = home / "games.db-wal"
    overwrite(log, log.stat().st_size - PAGE, b"\xee" * 512)
    with Table(home) as resumed:
        assert (len(resumed.view.match.rolls), resumed.view.warning) == (1, None)


def test_no_damage_stops_play_invents_a_roll_or_replaces_an_earlier_wreck(home):
    play_games(home, 3)
    path, rng = home / "games.db", random.Random(2)
    sound, games = path.read_bytes(), read_saved_games(home).games
    for _ in range(60):
        path.write_bytes(sound[: rng.choice([len(sound), rng.randrange(len(sound))])])
        for _ in range(3):
            place = rng.choice([rng.randrange(64, 130), rng.randrange(len(sound))])
            overwrite(path, place, rng.randbytes(rng.choice([1, 40, PAGE])))
        with Table(home) as table:
            table.start(setup())
            roll(table, "L L C")
        *rescued, last = (saved := read_saved_games(home)).games
        assert not saved.damaged
        assert len(saved.games[last]) == 2
        for number in rescued:
            assert saved.games[number] == games[number][: len(saved.games[number])]
    assert len(list(home.glob("damaged-*"))) > 50


@contextmanager
def no_room():
    """The system refuses to write any file, as it does when the disk is full."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_play_goes_on_when_the_disk_fills_and_is_saved_when_there_is_room(home):
    with Table(home) as table:
        table.start(setup())
        with no_room():
            roll(table, "L L C", jpeg=b"picture")
            finish(table)
            rematch(table)
        assert "not being saved" in table.view.warning
        roll_virtual(table)
        assert table.view.warning is None
    first, second = saved_matches(home, pytest.fail)
    assert first.state.over
    assert second == table.view.match


@pytest.fixture(params=["closed", "unplugged"])
def left_behind(request):
    """A folder with a game in play, which any user may enter."""
    with tempfile.TemporaryDirectory() as name:
        running, folder = Path(name, "running"), Path(name, "left")
        Path(name).chmod(0o755)
        with Table(running) as table:
            table.start(setup())
            roll(table, "L L C")
            if request.param == "unplugged":
                pull_the_plug(running, folder)
        if request.param == "closed":
            running.rename(folder)
        yield folder


def test_a_game_resumes_on_a_full_disk(left_behind):
    with no_room(), Table(left_behind) as table:
        roll(table, "R . .")
    assert table.view.match.state.chips == (1, 4, 3)
    assert "not being saved" in table.view.warning
    assert len(read_saved_games(left_behind).games[1]) == 2


@contextmanager
def read_only(folder):
    user = os.geteuid()
    for path in folder.iterdir():
        path.chmod(0o444)
    folder.chmod(0o555)
    os.seteuid(user or NOBODY)  # permissions mean nothing to root
    try:
        yield
    finally:
        os.seteuid(user)
        folder.chmod(0o755)


def test_a_game_resumes_on_a_read_only_disk(left_behind):
    before = contents(left_behind)
    with read_only(left_behind):
        with Table(left_behind) as table:
            roll(table, "R . .", jpeg=b"picture")
        assert len(read_saved_games(left_behind).games[1]) == 2
    assert table.view.match.state.chips == (1, 4, 3)
    assert table.view.warning == "Games are not being saved: the disk is read-only."
    assert contents(left_behind) == before


def test_play_goes_on_without_a_folder(home):
    (home / "file").touch()
    with Table(home / "file" / "games") as table:
        table.start(setup())
        finish(table)
    assert "not being saved" in table.view.warning


def test_a_newer_database_is_left_untouched(home):
    play_games(home, 1)
    with closing(sqlite3.connect(home / "games.db")) as db:
        db.executescript("PRAGMA user_version = 3; ALTER TABLE entries RENAME TO moves")
    before = contents(home)
    with Table(home) as table:
        table.start(setup())
        roll(table, "L L C", jpeg=b"picture")
        assert "newer pi-table" in table.view.warning
    with pytest.raises(PiTableError, match="newer pi-table"):
        read_saved_games(home)
    assert contents(home) == before
    assert not (home / "pictures").exists()


def test_a_game_from_a_later_release_is_kept_but_not_played(home):
    started = play_games(home, 1).started
    unknown = records.Record(3, 0, type(started)(replace(started.setup, game="poker"), "0", 0))
    with closing(database.open_to_write(home / "games.db")) as db:
        database.write(db, [unknown])
    with Table(home) as table:
        assert "no game 'poker'" in table.view.warning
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
        assert list(saved_matches(home, pytest.fail)) == [table.view.match]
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
        assert table.view.match.number == 1000
    assert readers.count(threading.current_thread()) == len(first)
