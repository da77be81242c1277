"""Folders of saved games, and the things that befall them."""

import random
import resource
import shutil
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import Mock

import pytest

from pi_table.table.table import Table
from tests.game.play import setup
from tests.table.tables import finish, rematch, roll_virtual

PAGE = 4096


def play_games(folder, count):
    with Table(folder, random.Random(count)) as table:
        for _ in range(count):
            table.start(setup(players=4))
            finish(table)
        rematch(table)
        roll_virtual(table)
    return table.state.match


def pull_the_plug(running, copy):
    """Copies a running kiosk's folder as a power cut would leave it."""
    shutil.copytree(running, copy, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*-shm"))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def overwrite(path, offset, data):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)


def damage_header(home):
    overwrite(home / "games.db", 0, bytes(100))


@contextmanager
def no_room():
    """The system refuses to write any file, as it does when the disk is full."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@contextmanager
def no_reading():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "open", Mock(side_effect=OSError(5, "Input/output error")))
        yield
