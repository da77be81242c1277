"""Reads the saved games back one at a time. Changes nothing, and works beside a running kiosk."""

from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path

from pi_table.errors import PiTableError
from pi_table.storage import database, rescue, wal
from pi_table.storage.database import DamageError
from pi_table.storage.entries import Entry
from pi_table.storage.lock import kiosk_is_running
from pi_table.storage.records import Record
from pi_table.storage.wreck import salvage


def saved_games(folder: Path, warn: Callable[[str], None]) -> Iterator[tuple[int, list[Entry]]]:
    """Each game's number and entries, oldest first. Raises PiTableError."""
    path = folder / database.FILE_NAME
    try:
        for records in _games(path, warn):
            yield records[0].game, [record.entry for record in records]
    except OSError as error:
        raise PiTableError(f"Cannot read {path}: {error.strerror or error}.") from None


def _games(path: Path, warn: Callable[[str], None]) -> Iterator[list[Record]]:
    last, wrecks = 0, rescue.unfinished(path)
    # A running kiosk may be in the middle of a write.
    is_cut = wal.is_cut(path) and not kiosk_is_running(path.parent)
    if not wrecks and not is_cut:
        try:
            for number, records in groupby(database.read(path), lambda record: record.game):
                yield list(records)
                last = number
        except DamageError:
            pass
        else:
            return
    with salvage([path, *wrecks]) as saved:
        warn(
            f"{path} is damaged, so games or rolls may be missing. "
            "The kiosk rescues what it can when it runs."
        )
        yield from saved.games(after=last)
