"""Play goes on when the disk is full, read-only or missing."""

import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from pi_table.table.loader import saved_matches
from pi_table.table.table import Table
from tests.game.play import setup
from tests.storage.faults import (
    contents,
    no_room,
    pull_the_plug,
)
from tests.storage.saved import read_saved_games
from tests.table.tables import finish, rematch, roll, roll_virtual

NOBODY = 65534


def test_play_goes_on_when_the_disk_fills_and_is_saved_when_there_is_room(home):
    with Table(home) as table:
        table.start(setup())
        with no_room():
            roll(table, "L L C", jpeg=b"picture")
            finish(table)
            rematch(table)
        assert "not being saved" in table.state.warning
        roll_virtual(table)
        assert table.state.warning is None
    first, second = saved_matches(home, pytest.fail)
    assert first.state.over
    assert second == table.state.match


@pytest.fixture(params=["closed", "unplugged"])
def left_behind(request, no_checkpoints):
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
    assert table.state.match.state.chips == (1, 4, 3)
    assert "not being saved" in table.state.warning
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
    assert table.state.match.state.chips == (1, 4, 3)
    assert table.state.warning == "Games are not being saved: the disk is read-only."
    assert contents(left_behind) == before


def test_play_goes_on_without_a_folder(home):
    (home / "file").touch()
    with Table(home / "file" / "games") as table:
        table.start(setup())
        finish(table)
    assert "not being saved" in table.state.warning
