"""`backup`, `restore` and `reset`, on real folders."""

import json
import os
import random
import shutil
import sqlite3
import sys
import zipfile
from contextlib import closing
from importlib.metadata import version
from itertools import count
from pathlib import Path

import pytest

from pi_table.errors import PiTableError
from pi_table.game import rules
from pi_table.maintenance import backup, replacement
from pi_table.settings import Settings
from pi_table.settings.file import load_settings
from pi_table.storage import database
from pi_table.table.table import Table
from tests.maintenance.stored import everything_in, furnish, play, run, state
from tools.power_cuts.player import act

RELEASED = Path(__file__).parents[1] / "storage"


def test_the_version_is_the_packages():
    assert run("--version") == f"pi-table {version('pi-table')}\n"


@pytest.mark.parametrize("is_used", [False, True])
def test_a_backup_taken_during_play_comes_back_whole(home, tmp_path, monkeypatch, is_used):
    monkeypatch.setattr(database, "checkpoint", lambda db: True)  # the rolls stay in the log
    furnish(home, "Ann", "Bo")
    with Table(home, random.Random(2)) as table:
        play(table, "Ann", "Cy")
        table.start(rules.new_setup(["Ann", "Cy", "Dee"]))
        act(table, 1)
        assert database.log_of(home / "games.db").stat().st_size
        run("backup", file := tmp_path / "backup.zip")
        backed_up = state(home)
    monkeypatch.setenv("PI_TABLE_HOME", str(other := tmp_path / "other"))
    if is_used:
        furnish(other, "Zoe", "Yan", games=5)
        replaced = state(other)

    assert "Games: 3." in run("restore", file)

    assert state(other) == backed_up
    with Table(other) as table:
        assert table.state.match.in_play
        assert not table.state.warning
    kept = replacement.replaced_folders()
    assert len(kept) == is_used
    if is_used:
        monkeypatch.setenv("PI_TABLE_HOME", str(kept[0]))
        assert state(kept[0]) == replaced


@pytest.mark.parametrize("release", ["format-1", "format-2", "format-3"])
def test_what_an_earlier_release_stored_can_be_backed_up(home, tmp_path, monkeypatch, release):
    shutil.copytree(RELEASED / release, home, dirs_exist_ok=True)
    printed, _ = state(home)
    run("backup", file := tmp_path / "backup.zip")
    monkeypatch.setenv("PI_TABLE_HOME", str(other := tmp_path / "other"))
    run("restore", file)
    assert state(other)[0] == printed
    assert printed[0]


def test_a_backup_holds_no_secret_and_no_picture(zoes):
    with zipfile.ZipFile(zoes[0]) as file:
        assert sorted(file.namelist()) == [
            *("config.toml", "dice/Zoe.json", "games.db", "pi-table-backup.json")
        ]
        assert not any(b"secret" in file.read(name) for name in file.namelist())


def test_a_new_kiosks_backup_restores_a_new_kiosk(home, tmp_path):
    run("backup", file := tmp_path / "backup.zip")
    furnish(home, "Ann", "Bo")
    run("restore", file)
    assert state(home)[0] == ["", "", ""]
    assert load_settings() == (Settings(), ())


def test_a_backup_replaces_only_an_earlier_backup(home, tmp_path):
    furnish(home, "Ann", "Bo")
    for _ in range(2):
        run("backup", tmp_path / "backup.zip")
    os.mkfifo(tmp_path / "pipe")
    before = everything_in(home)
    for target, cause in [
        (home / "games.db", "is no backup"),
        (home, "is a folder"),
        (tmp_path / "pipe", "or a device"),
        (home / "nowhere" / "backup.zip", "no folder"),
    ]:
        with pytest.raises(PiTableError, match=cause):
            run("backup", target)
    assert everything_in(home) == before


def test_damaged_games_are_not_backed_up_in_silence(home, tmp_path):
    furnish(home, "Ann", "Bo")
    journal = home / "games.db"
    journal.write_bytes(journal.read_bytes().replace(b'"faces"', b'"facez"', 1))
    with pytest.raises(PiTableError, match="damaged"):
        run("backup", tmp_path / "backup.zip")
    assert not list(tmp_path.iterdir())


def repacked(source, target, change=lambda files: None, **options):
    with zipfile.ZipFile(source) as file:
        files = {name: file.read(name) for name in file.namelist()}
    change(files)
    with zipfile.ZipFile(target, "w", **options) as file:
        for name, content in files.items():
            file.writestr(name, content)
    return target


def test_a_backup_that_a_mac_has_unpacked_and_zipped_again_is_the_same(home, zoes, tmp_path):
    def as_a_mac_does(files):
        for name in list(files):
            files[f"my backup/{name}"] = files.pop(name)
            files[f"__MACOSX/my backup/._{name}"] = b"\0"
        files["my backup/.DS_Store"] = b"\0"

    run("restore", repacked(zoes[0], tmp_path / "my backup.ZIP", as_a_mac_does))
    assert state(home) == zoes[1]


def with_file(name, content, is_listed=False):
    def change(files):
        files[name] = content
        if is_listed:
            manifest = json.loads(files[backup.MANIFEST])
            files[backup.MANIFEST] = json.dumps(manifest | {"files": [*manifest["files"], name]})

    return change


def with_sql(statement):
    def change(files):
        with closing(sqlite3.connect(":memory:")) as db:
            db.deserialize(files["games.db"][:18] + b"\1\1" + files["games.db"][20:])  # no log
            db.executescript(statement)
            files["games.db"] = db.serialize()

    return change


BAD = {
    "no manifest": (lambda files: files.pop(backup.MANIFEST), "not a pi-table backup"),
    "a file is missing": (lambda files: files.pop("games.db"), "damaged or incomplete"),
    "an empty journal": (with_file("games.db", b""), "damaged"),
    "no journal at all": (with_file("games.db", b"words" * 999), "damaged"),
    "a changed roll": (
        with_sql("UPDATE entries SET record = replace(record, 'dot', 'L')"),
        "damaged",
    ),
    "a view": (with_sql("CREATE VIEW more AS SELECT 1"), "damaged"),
    "a broken manifest": (with_file(backup.MANIFEST, b"{"), "damaged"),
    "a newer backup": (with_file(backup.MANIFEST, b'{"format": 2}'), "newer"),
    "a newer journal": (with_sql("PRAGMA user_version = 99"), "newer"),
    "newer settings": (with_file("config.toml", b"format = 99"), "newer"),
    "newer dice": (with_file("dice/Zoe.json", b'{"version": 99}'), "newer"),
    "a way up": (with_file("../escaped", b"!"), "outside"),
    "a way up, on Windows": (with_file("dice\\..\\..\\escaped", b"!"), "outside"),
    "an absolute path": (with_file("/escaped", b"!"), "outside"),
    "a program": (with_file("piper/bin/python", b"!", is_listed=True), "not a pi-table backup"),
    "a huge file": (with_file("config.toml", bytes(20_000_001)), "too large"),
    "countless files": (
        lambda files: files.update({str(n): b"" for n in range(5000)}),
        "too large",
    ),
}


def test_a_bad_backup_is_refused_with_its_cause_and_nothing_changes(home, zoes, tmp_path):
    whole = zoes[0].read_bytes()
    files = {
        repacked(zoes[0], tmp_path / name, change): cause for name, (change, cause) in BAD.items()
    }
    files[repacked(zoes[0], tmp_path / "bzip2", compression=zipfile.ZIP_BZIP2)] = "not a pi-table"
    for name, content, cause in [
        ("empty", b"", "not a pi-table backup"),
        ("text", b"Dear Ann", "not a pi-table backup"),
        ("cut short", whole[: len(whole) // 2], "damaged or incomplete"),
        ("flipped", whole[:3000] + bytes([whole[3000] ^ 1]) + whole[3001:], "damaged"),
        ("huge", b"PK", "too large"),
    ]:
        (tmp_path / name).write_bytes(content)
        files[tmp_path / name] = cause
    os.truncate(tmp_path / "huge", backup.MOST_BYTES + 1)
    files |= {tmp_path / "missing": "No such file", tmp_path: "not a pi-table backup"}
    furnish(home, "Ann", "Bo")
    before = everything_in(home)
    for file, cause in files.items():
        with pytest.raises(PiTableError, match=cause):
            run("restore", file)
        assert everything_in(home) == before, file.name


def test_no_damaged_byte_gives_anything_but_a_refusal_or_the_right_data(zoes, tmp_path):
    whole, chance = zoes[0].read_bytes(), random.Random(1)
    backup.unpack_backup(zoes[0], right := tmp_path / "right")
    for number, place in enumerate(chance.sample(range(-320, 160), 60)):  # the zip's own headers
        damaged = bytearray(whole)
        damaged[place] ^= 1 << chance.randrange(8)
        (file := tmp_path / "damaged.zip").write_bytes(damaged)
        try:
            backup.unpack_backup(file, folder := tmp_path / str(number))
        except PiTableError:
            continue
        assert sorted(filter(None, everything_in(folder).values())) == sorted(
            filter(None, everything_in(right).values())
        )


def test_nothing_is_replaced_beneath_a_running_kiosk(home, zoes):
    with Table(home):
        for words in ["restore", zoes[0]], ["reset", "--yes"]:
            with pytest.raises(PiTableError, match="kiosk is running"):
                run(*words)


def is_killed_at(step, *words):
    """Runs the command in a process that dies just before that change to the disk."""
    if not (child := os.fork()):
        steps = count()

        def die(event, details):
            is_write = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
            is_change = is_write or event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir")
            if is_change and next(steps) == step:
                os._exit(9)

        try:
            os.fsync = lambda descriptor: None  # a killed process loses nothing that it wrote
            sys.addaudithook(die)
            run(*words)
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, 9)
    return status == 9


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("command", ["restore", "reset"])
def test_killed_at_any_moment_it_leaves_the_old_state_or_the_new(
    home, zoes, tmp_path, monkeypatch, command
):
    furnish(home, "Ann", "Bo")
    old, found = state(home), []
    for step in count():
        monkeypatch.setenv(
            "PI_TABLE_HOME", str(copy := shutil.copytree(home, tmp_path / str(step)))
        )
        was_killed = is_killed_at(step, command, zoes[0] if command == "restore" else "--yes")
        found.append(state(copy))
        if command == "restore" and found[-1] != old:
            (kept,) = replacement.replaced_folders()
            assert {p.name for p in kept.iterdir()} == {p.name for p in home.iterdir()}
            assert (kept / "config.toml").read_bytes() == (home / "config.toml").read_bytes()
        if not was_killed:
            break
    new, unchanged = found[-1], found.count(old)
    assert new == zoes[1] if command == "restore" else new[0] == ["", "", ""]
    assert 0 < unchanged < len(found) - 5
    assert found == [old] * unchanged + [new] * (len(found) - unchanged)


def test_erasing_leaves_no_name_and_keeps_what_is_not_the_kiosks(home, zoes):
    furnish(home, "Anneliese", "Bo")
    run("restore", zoes[0])
    furnish(home, "Anneliese", "Bo")
    (home / "games.db").write_bytes((home / "games.db").read_bytes().replace(b"SQLite", b"Squirt"))
    Table(home).close()
    assert list(home.glob("damaged-*"))
    replacement.unpack(zoes[0])
    (home / "guests-damaged-1.json").write_text("Anneliese")
    (home / "shopping.txt").write_text("crisps")
    before = everything_in(home)
    with pytest.raises(PiTableError, match="--yes"):
        run("reset")
    assert everything_in(home) == before

    run("reset", "--yes")

    assert sorted(path.name for path in home.iterdir()) == ["config.toml", "shopping.txt"]
    assert "Anneliese" not in (home / "config.toml").read_text()
    assert load_settings() == (Settings(button_pin=4), ())
    with Table(home) as table:
        assert not table.state.warning


def test_settings_in_a_folder_of_their_own_are_restored_there(zoes, tmp_path, monkeypatch):
    monkeypatch.delenv("PI_TABLE_HOME")
    for kind in "DATA", "CONFIG":
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / kind))
    run("restore", zoes[0])
    assert load_settings()[0].names == ("Zoe",)
    assert not (tmp_path / "DATA/pi-table/config.toml").exists()
