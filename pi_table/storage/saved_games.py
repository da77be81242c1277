"""Reads the saved games back one at a time. Changes nothing, and works beside a running kiosk."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from pi_table.errors import PiTableError
from pi_table.events import Event
from pi_table.storage import database, last_entry, recovery
from pi_table.storage.database import DamageError
from pi_table.storage.records import NO_GAME, Record
from pi_table.storage.recovery import recover_games


def saved_games(folder: Path, warn: Callable[[str], None]) -> Iterator[tuple[int, list[Event]]]:
    """Each game's number and entries, oldest first. Raises PiTableError."""
    path = folder / database.FILE_NAME
    try:
        for records in _games(path, warn):
            yield records[0].game, [record.entry for record in records]
    except OSError as error:
        raise PiTableError(f"Cannot read {path}: {error.strerror or error}.") from None


def _games(path: Path, warn: Callable[[str], None]) -> Iterator[list[Record]]:
    expected = None
    with suppress(OSError):
        expected = last_entry.load(path.parent)  # first, since a running kiosk may add to both
    given, damaged = 0, recovery.unfinished(path)
    latest: list[Record] | None = None  # None if SQLite cannot read the file
    try:
        latest = None if damaged else list(database.read(path, last_games=1))
        if latest is not None and not last_entry.describe_loss(expected, latest):
            for number, records in groupby(database.read(path), lambda record: record.game):
                yield list(records)
                given = number
            return
    except DamageError:
        latest = None
    with recover_games([path, *damaged]) as saved:
        found = next(saved.games(newest_first=True), [])
        if found != latest:
            warn(
                f"{path} is damaged, so games or rolls may be missing. "
                "The kiosk rescues what it can when it runs."
            )
        if loss := last_entry.describe_loss(expected, found):
            warn(loss)
        yield from saved.games(after=given)


def general_events(folder: Path) -> list[Event]:
    """Those that belong to no game. Raises PiTableError."""
    path = folder / database.FILE_NAME
    try:
        try:
            records = database.read_general(path)
        except DamageError:
            with recover_games([path, *recovery.unfinished(path)]) as recovered:
                records = recovered.game(NO_GAME)
    except OSError as error:
        raise PiTableError(f"Cannot read {path}: {error.strerror or error}.") from None
    return [record.entry for record in records]
