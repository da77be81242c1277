"""Rolls survive pulled plugs and damaged files, with real SQLite and real processes."""

import os
import random
import shutil
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path
from unittest.mock import Mock

import pytest

from pi_table.events import Rolled
from pi_table.game import rules
from pi_table.storage import database, journal, recovery
from pi_table.table.loader import saved_matches
from pi_table.table.table import Table
from tests.game.play import setup
from tests.storage.faults import (
    PAGE,
    contents,
    damage_header,
    no_reading,
    no_room,
    overwrite,
    play_games,
    pull_the_plug,
)
from tests.storage.saved import read_saved_games
from tests.table.tables import rematch, roll, roll_virtual

pytestmark = pytest.mark.usefixtures("no_checkpoints")


@pytest.mark.system
def test_kills_and_power_cuts_at_200_random_moments_lose_and_double_nothing():
    command = [sys.executable, "-m", "tools.power_cuts", "--kills", "200"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "unsynced writes torn" in done.stdout


def test_every_commit_is_synced(home):
    with closing(database.open_to_write(home / "games.db")) as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        assert db.execute("PRAGMA synchronous").fetchone() == (2,)


@pytest.mark.parametrize("offset", [0, 100, PAGE], ids=["header", "schema", "root page"])
def test_a_file_that_sqlite_cannot_read_is_set_aside_and_every_game_rescued(home, offset):
    match = play_games(home, 5)
    games = read_saved_games(home).games
    overwrite(home / "games.db", offset, b"\xee" * 100)
    wreck = (home / "games.db").read_bytes()
    with Table(home) as table:
        assert table.state.match == match
        assert table.state.warning == "The saved games were damaged. Games rescued: 6."
        assert read_saved_games(home).games == games
        while table.state.revision < 20:
            rematch(table)
        assert table.state.warning is None
    assert (home / "damaged-1" / "games.db").read_bytes() == wreck


def test_damage_to_an_old_game_is_found_on_the_side(home):
    match = play_games(home, 5)
    path = home / "games.db"
    path.write_bytes(path.read_bytes().replace(b'"game":2,"step":3,', b'"game":2,"step":4,'))
    warnings = []
    assert len(list(saved_matches(home, warnings.append))) == 6
    assert "damaged" in warnings[0]
    with Table(home) as table:
        assert table.state.match == match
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
        assert resumed.state.match == table.state.match
    assert set(contents(home / "damaged-1")) == {"games.db", "games.db-wal"}


@pytest.mark.parametrize("offset", [0, 2 * PAGE], ids=["header", "second commit"])
def test_rolls_behind_a_bad_page_of_the_log_are_rescued(home, tmp_path, offset):
    with Table(tmp_path) as table:
        table.start(setup())
        roll(table, "L L C", "R . .", ". . .")
        pull_the_plug(tmp_path, home)
    overwrite(home / "games.db-wal", offset, b"\xee" * 8)
    with Table(home) as resumed:
        assert resumed.state.match == table.state.match
        assert "damaged" in resumed.state.warning


@pytest.mark.parametrize("offset", [0, 100, 2 * PAGE], ids=["header", "first", "second commit"])
def test_reading_a_damaged_log_leaves_it_as_it_is(home, tmp_path, offset):
    with Table(tmp_path) as table:
        table.start(setup())
        roll(table, "L L C", "R . .", ". . .")
        pull_the_plug(tmp_path, home)
    overwrite(home / "games.db-wal", offset, b"\xee" * 8)
    before = contents(home)
    assert list(saved_matches(home, [].append)) == [table.state.match]
    assert contents(home).items() >= before.items()


def test_a_record_longer_than_a_page_is_rescued_from_the_log(home, tmp_path):
    with Table(tmp_path) as table:
        table.start(rules.new_setup(f"{seat:064}" for seat in range(64)))
        roll(table, "L L C", "R . .")
        pull_the_plug(tmp_path, home)
    cut_log(home)
    with Table(home) as resumed:
        assert resumed.state.match.setup == table.state.match.setup


def test_a_commit_torn_by_a_power_cut_is_no_damage(home, tmp_path):
    with Table(tmp_path) as table:
        table.start(setup())
        roll(table, "L L C")
        last_entry = (tmp_path / "games.last").read_bytes()
        roll(table, "R . .")
        pull_the_plug(tmp_path, home)
    (home / "games.last").write_bytes(last_entry)  # it is written only after the commit
    log = home / "games.db-wal"
    overwrite(log, log.stat().st_size - PAGE, b"\xee" * 512)
    with Table(home) as resumed:
        assert (len(resumed.state.match.rolls), resumed.state.warning) == (1, None)


def test_no_damage_stops_play_invents_a_roll_or_replaces_an_earlier_damaged_file(home):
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


def cut_log(home):
    os.truncate(log := home / "games.db-wal", log.stat().st_size - 1000)


def damage_last_game(home):
    log = home / "games.db-wal"
    log.write_bytes(log.read_bytes().replace(b'"game":3,"step":1,', b'"game":3,"step":7,'))


def damage_first_game(home):
    log = home / "games.db-wal"
    log.write_bytes(log.read_bytes().replace(b'"game":1,"step":1,', b'"game":1,"step":7,'))


def lose_folder(home):
    shutil.rmtree(home)


@contextmanager
def no_folders():
    """A full disk has no room for a new folder either."""
    with no_room(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "mkdir", Mock(side_effect=OSError(28, "No space left on device")))
        yield


@pytest.mark.parametrize("trouble", [no_room, no_folders, no_reading])
@pytest.mark.parametrize(
    "damage", [damage_header, cut_log, damage_last_game, damage_first_game, lose_folder]
)
def test_no_pair_of_faults_loses_a_roll(home, tmp_path, damage, trouble):
    with Table(tmp_path) as table:
        for _ in range(3):
            table.start(setup())
            roll(table, "L L C", "R . .")
        pull_the_plug(tmp_path, home)
    damage(home)
    with trouble():
        table = Table(home)
        table.start(setup())
        roll(table, "L L C", "R . .")
        assert "not being saved" in table.state.warning
    with table:
        roll(table, ". . .")
        roll_virtual(table)
        assert "not being saved" not in (table.state.warning or "")
        pull_the_plug(home, tmp_path / "after")
    *earlier, last = saved_matches(tmp_path / "after", [].append)
    assert last.rolls == table.state.match.rolls
    assert len(last.rolls) == 4
    assert len(earlier) >= (0 if damage is lose_folder else 2)


def test_a_damaged_game_goes_on_through_a_full_disk(home):
    play_games(home, 2)
    damage_header(home)
    with no_room():
        table = Table(home)
        roll_virtual(table), roll_virtual(table)
    with table:
        roll_virtual(table), roll_virtual(table)
        assert table.state.warning == "The saved games were damaged. Games rescued: 3."
        assert list(saved_matches(home, pytest.fail))[-1] == table.state.match
    assert len(table.state.match.rolls) == 5


@pytest.mark.parametrize("cut", [1, 100, PAGE - 1, PAGE + 10, PAGE + 24, 2 * PAGE + 500])
def test_a_cut_log_is_never_passed_in_silence(home, tmp_path, cut):
    with Table(tmp_path) as table:
        table.start(setup())
        roll(table, "L L C", "R . .", ". . .")
        pull_the_plug(tmp_path, home)
    os.truncate(log := home / "games.db-wal", log.stat().st_size - cut)
    assert read_saved_games(home).damaged
    with Table(home) as resumed:
        rolls = resumed.state.match.rolls
        assert rolls == table.state.match.rolls[: len(rolls)]
        assert "saved games" in resumed.state.warning


def long_history(home, games=300):
    play_games(home, 1)
    first = [record for record in database.read(home / "games.db") if record.game == 1][:3]
    with closing(database.open_to_write(home / "games.db")) as db:
        database.write(db, [each.moved_on(more) for more in range(2, games) for each in first])
    return read_saved_games(home).games


def await_rescue(home):
    while recovery.unfinished(home / "games.db"):
        time.sleep(0.01)


def test_a_long_history_is_rescued_behind_the_game_even_if_damaged_again(home, monkeypatch):
    games = long_history(home)
    for _ in range(2):
        damage_header(home)
        with monkeypatch.context() as patch:
            patch.setattr(
                journal, "IntegrityChecker", Mock(return_value=None)
            )  # cut short each time
            with Table(home) as table:
                assert "being rescued" in table.state.warning
                games[300].append(Rolled(roll_virtual(table).roll, virtual=True))
        assert read_saved_games(home).games == games
    with Table(home):
        await_rescue(home)
    assert vars(read_saved_games(home)) == {"games": games, "damaged": False}


@pytest.mark.parametrize("moves", range(4))
def test_a_power_cut_in_the_middle_of_a_rescue_loses_nothing(home, tmp_path, monkeypatch, moves):
    with Table(tmp_path) as table:
        table.start(setup())
        roll(table, "L L C", "R . .", ". . .")
        pull_the_plug(tmp_path, home)
    overwrite(home / "games.db-wal", 0, b"\xee" * 8)
    done, move = [], Path.replace

    def move_or_die(path, target):
        if len(done) == moves:
            raise KeyboardInterrupt
        done.append(move(path, target))

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(Path, "replace", move_or_die)
        patch.setattr(journal, "lock", Mock())
        Table(home)
    assert list(saved_matches(home, [].append)) == [table.state.match]
    with Table(home) as resumed:
        assert resumed.state.match == table.state.match
