"""Owners pull the plug, and copy files about. Nothing may be lost or come back in silence."""

import os
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from pi_table.doctor.files import check_storage
from pi_table.table.loader import saved_matches
from pi_table.table.table import Table
from tests.drivers.command_line import invoke
from tests.game.play import setup
from tests.settings.saving import save
from tests.storage.faults import damage_header, play_games, pull_the_plug
from tests.table.tables import finish, roll

PATIENCE = 10  # seconds; reached only when something is broken


def wait_for_an_empty_log(folder):
    end = time.monotonic() + PATIENCE
    while (folder / "games.db-wal").stat().st_size:
        assert time.monotonic() < end
        time.sleep(0.002)


def complaints():
    return [each.text for each in check_storage() if each.health == "FIX"]


def test_a_moment_after_each_roll_the_file_is_whole_by_itself(home, tmp_path):
    with Table(home) as table:
        table.start(setup())
        for line in "L L C", "R . .", ". . .":
            roll(table, line)
            wait_for_an_empty_log(home)
            shutil.copy(home / "games.db", tmp_path)
            assert list(saved_matches(tmp_path, pytest.fail)) == [table.state.match]


def test_another_programs_query_delays_that_but_no_roll(home):
    with Table(home) as table, closing(sqlite3.connect(home / "games.db")) as other:
        table.start(setup())
        other.execute("BEGIN")
        other.execute("SELECT * FROM entries").fetchone()
        roll(table, "L L C", "R . .")
        assert table.state.warning is None
        other.rollback()
        wait_for_an_empty_log(home)


def test_a_copy_that_is_put_back_after_a_pulled_plug_is_all_there_is(home, tmp_path):
    running, backup = tmp_path / "running", tmp_path / "backup.db"
    play_games(running, 1)
    shutil.copy(running / "games.db", backup)
    saved = list(saved_matches(running, pytest.fail))
    with Table(running) as table:
        for _ in range(3):
            table.start(setup())
            finish(table)
        wait_for_an_empty_log(running)
        pull_the_plug(running, home)
    shutil.copy(backup, home / "games.db")
    warnings = []
    assert list(saved_matches(home, warnings.append)) == saved
    gone = "Saved games are gone: there were 5, and now they end at game 2."
    assert warnings == [gone]
    assert gone in complaints()
    for _ in range(2):  # until someone has played
        with Table(home) as table:
            assert (table.state.match, table.state.warning) == (saved[-1], gone)
    with Table(home) as table:
        table.start(setup())
    with Table(home) as table:
        assert table.state.warning is None


def test_missing_rolls_are_told_from_missing_games(home, tmp_path):
    play_games(home, 1)
    shutil.copy(home / "games.db", tmp_path)
    with Table(home) as table:
        finish(table)
    shutil.copy(tmp_path / "games.db", home)
    with Table(home) as table:
        assert "The last rolls are gone" in table.state.warning


@pytest.mark.parametrize(
    "left", ["games.last", "pictures/000003-000001.jpg", "guests.json", "phones.json"]
)
def test_any_file_that_outlives_the_journal_shows_that_it_is_missing(home, tmp_path, left):
    play_games(tmp_path, 1)
    samples = Path(__file__).parent
    shutil.copy(samples / "format-3/guests.json", tmp_path)
    shutil.copy(samples / "phones-1/phones.json", tmp_path)
    (tmp_path / "pictures").mkdir()
    (tmp_path / "pictures/000003-000001.jpg").touch()
    (home / left).parent.mkdir(exist_ok=True)
    shutil.copy(tmp_path / left, home / left)
    assert "games are gone" in invoke("history").stderr
    with Table(home) as table:
        assert "games are gone" in table.state.warning


def test_a_game_that_cannot_be_rescued_is_named(home):
    play_games(home, 3)
    path = home / "games.db"
    path.write_bytes(path.read_bytes().replace(b'"game":2,"step":0,', b'"game":2,"step":9,'))
    damage_header(home)
    with Table(home) as table:
        assert table.state.warning.endswith("Games rescued: 3. Games lost: 1.")
    assert "between 1 and 3 have been lost" in invoke("history").stderr


def mount(home, monkeypatch, root, upper=""):
    """Answers as `findmnt` would."""
    (home / "bin").mkdir()
    script = f'case "$*" in *root-rw*) echo "{upper}" ;; *) echo "{root}" ;; esac'
    (home / "bin/findmnt").write_text(f"#!/bin/sh\n{script}\n")
    (home / "bin/findmnt").chmod(0o755)
    monkeypatch.setenv("PATH", str(home / "bin"), prepend=os.pathsep)


OVERLAY = "overlay rw,lowerdir=/media/root-ro,upperdir=/media/root-rw/overlay,workdir=/media/w"


@pytest.mark.parametrize(
    ("root", "upper", "cause"),
    [
        (OVERLAY, "tmpfs rw,relatime", "Turn off the overlay file system"),
        ("tmpfs rw", "", "their folder is in memory"),
        (OVERLAY, "ext4 rw", None),
        (OVERLAY, "", None),  # as in a container
        ("ext4 rw,noatime", "", None),
    ],
)
def test_storage_that_will_not_last_is_named(home, monkeypatch, caplog, root, upper, cause):
    mount(home, monkeypatch, root, upper)
    assert [cause in each for each in complaints()] == [True] * bool(cause)
    done = invoke("--camera", "none", "--seconds", "0")
    assert done.exit_code == 0
    assert ("lost at the next start" in caplog.text) == bool(cause)  # it logs what it shows


def test_every_new_name_is_synced_with_its_folder(home, monkeypatch):
    """A folder is safe if it held the same names when it was last synced."""
    synced, fsync = {}, os.fsync

    def names(folder):
        return {each for each in folder.iterdir() if not each.name.endswith(("-shm", "-wal"))}

    def note(descriptor):
        if (path := Path(f"/proc/self/fd/{descriptor}").resolve()).is_dir():
            synced[path] = names(path)
        fsync(descriptor)

    def unsafe():
        folders = [home, *(each for each in home.rglob("*") if each.is_dir())]
        return [each for each in folders if synced.get(each, set()) != names(each)]

    monkeypatch.setattr(os, "fsync", note)
    monkeypatch.setenv("PI_TABLE_HOME", str(folder := home / "new" / "deep"))
    save(volume=5)
    assert unsafe() == []
    with Table(folder) as table:
        table.start(setup())
        roll(table, "L L C", jpeg=b"picture")
    assert unsafe() == []
    damage_header(folder)
    Table(folder).close()
    assert unsafe() == []
