"""The log of everything done at the table. Trouble with the disk never stops play."""

import logging
import os
import shutil
import sqlite3
import threading
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from pi_table.errors import PiTableError
from pi_table.storage import database, rescue
from pi_table.storage.database import DamageError, NewerFormatError
from pi_table.storage.entries import Entry, Started
from pi_table.storage.lock import lock
from pi_table.storage.records import Record
from pi_table.wording import say

_log = logging.getLogger(__name__)

_AS_GOOD_AS_FULL = 100_000  # bytes free
_NOTICE_ENTRIES = 20  # for how many entries the news of a rescue stays on the screen

_INSPECT_AFTER = 10.0  # seconds; sooner, the check would compete with the first screen


class Journal:
    """The kiosk's own journal. With no folder it keeps the latest game in memory only."""

    def __init__(self, folder: Path | None) -> None:
        self.latest: list[Record] = []  # the latest game
        self._path: Path | None = None  # None while nothing may be written
        self._lock: int | None = None
        self._db: sqlite3.Connection | None = None
        self._unsaved: list[Record] = []
        self._trouble: str | None = None
        self._notice: str | None = None
        self._notice_left = 0
        self._damaged = False
        self._inspector: threading.Thread | None = None
        self._closing = threading.Event()
        if folder is not None:
            self._open(folder)

    @property
    def owns_folder(self) -> bool:
        return self._path is not None

    @property
    def warning(self) -> str | None:
        return self._trouble or (self._notice if self._notice_left > 0 else None)

    @property
    def game(self) -> int:
        """The latest game's number, or 0."""
        return self.latest[0].game if self.latest else 0

    def append(self, entry: Entry) -> None:
        """Returns once the entry is on the disk. If it cannot be, it waits for the next try."""
        if isinstance(entry, Started):
            self.latest = [Record(self.game + 1, 0, entry)]
        else:
            self.latest.append(Record(self.game, len(self.latest), entry))
        self._notice_left -= 1
        if self._path:
            self._unsaved.append(self.latest[-1])
            self._save(self._path)

    def close(self) -> None:
        self._closing.set()
        if self._inspector:
            self._inspector.join()
        if self._path and (self._unsaved or self._damaged):
            self._save(self._path)
        self._disconnect()
        if self._lock is not None:
            os.close(self._lock)
        self._path = self._lock = None

    def _open(self, folder: Path) -> None:
        path = folder / database.FILE_NAME
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._lock = lock(folder)
            try:
                self.latest = list(database.read(path, last_game=True))
            except DamageError:
                rescued = rescue.salvage(path)
                self.latest = [record for record in rescued if record.game == rescued[-1].game]
                self._damaged = True
        except NewerFormatError:
            self._warn(say("Games are not being saved: the saved ones are from a newer pi-table."))
        except OSError as error:
            # Without knowing what the file holds, a write could land on an earlier game.
            self._warn(_not_saving(folder, error))
        else:
            self._path = path
            self._save(path)
            # Earlier games are checked on the side, so that a long history does not slow start-up.
            self._inspector = threading.Thread(target=self._inspect, args=(path,), daemon=True)
            self._inspector.start()

    def _inspect(self, path: Path) -> None:
        self._closing.wait(_INSPECT_AFTER)
        try:
            for _ in database.read(path):
                pass
        except DamageError:
            self._damaged = True
        except OSError as error:
            _log.warning("%s could not be checked: %s", path, error)

    def _save(self, path: Path) -> None:
        try:
            try:
                self._write(path)
            except DamageError:
                self._rescue(path)
                self._write(path)
        except (OSError, DamageError) as error:
            self._warn(_not_saving(path.parent, error))
            self._disconnect()  # a file that was opened read-only would stay so
        else:
            self._trouble = None

    def _write(self, path: Path) -> None:
        if self._damaged:
            raise DamageError
        self._db = self._db or database.open_to_write(path)
        database.write(self._db, self._unsaved)
        self._unsaved.clear()

    def _rescue(self, path: Path) -> None:
        if self._inspector:
            self._inspector.join()
        self._path = None  # a rescue is slow, so one that fails is not tried again at every roll
        # Read before closing: that would fold the log into the damaged file.
        records = rescue.salvage(path, [*self._unsaved, *self.latest])
        self._disconnect()
        aside = rescue.replace_damaged(path, records)
        self._path, self._damaged = path, False
        games = len({record.game for record in records})
        self._notice = say("The saved games were damaged. Games rescued: {count}.", count=games)
        self._notice_left = _NOTICE_ENTRIES
        _log.warning("%s The damaged file is in %s.", self._notice, aside)

    def _disconnect(self) -> None:
        if self._db:
            self._db.close()
        self._db = None

    def _warn(self, trouble: str) -> None:
        if trouble != self._trouble:
            _log.warning("%s", trouble)
        self._trouble = trouble


def _not_saving(folder: Path, error: Exception) -> str:
    """SQLite often says no more than "disk I/O error", so look at the disk itself."""
    reason = getattr(error, "strerror", None) or str(error) or say("the file is damaged")
    with suppress(OSError):
        if folder.exists() and not os.access(folder, os.W_OK, effective_ids=True):
            return say("Games are not being saved: the disk is read-only.")
        if shutil.disk_usage(folder).free < _AS_GOOD_AS_FULL:
            return say("Games are not being saved: the disk is full.")
    return say("Games are not being saved: {reason}.", reason=reason)


@dataclass(frozen=True)
class SavedGames:
    games: dict[int, list[Entry]]  # by number, oldest first
    damaged: bool  # then these are the games that could be rescued


def read_saved_games(folder: Path) -> SavedGames:
    """Changes nothing, and works beside a running kiosk. Raises PiTableError."""
    path = folder / database.FILE_NAME
    try:
        try:
            records, damaged = list(database.read(path)), False
        except DamageError:
            records, damaged = rescue.salvage(path), True
    except OSError as error:
        raise PiTableError(f"Cannot read {path}: {error.strerror or error}.") from None
    games = groupby(records, lambda record: record.game)
    return SavedGames({game: [each.entry for each in steps] for game, steps in games}, damaged)
