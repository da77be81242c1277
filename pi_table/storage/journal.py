"""The append-only log of events. Trouble with the disk never stops play."""

import logging
import os
import shutil
import sqlite3
import threading
from collections import deque
from contextlib import suppress
from functools import partial
from itertools import chain, groupby, islice
from pathlib import Path

from pi_table.errors import PiTableError
from pi_table.events import Event, GuestEvent, Started
from pi_table.files import make_folder, sync
from pi_table.i18n import joined, translatable
from pi_table.storage import database, last_entry, recovery
from pi_table.storage.background import Checkpointer, IntegrityChecker
from pi_table.storage.database import DamageError, NewerFormatError
from pi_table.storage.folder import lock
from pi_table.storage.records import NO_GAME, Record, renumbered
from pi_table.storage.recovery import recover_games

_log = logging.getLogger(__name__)

_NEARLY_FULL = 100_000  # bytes free
_NOTICE_EVENTS = 20  # for how many events a notice of damage or loss stays on the screen
_RECOVERED_AT_ONCE = 200  # games; any before them follow in the background
_MOST_IN_MEMORY = 5000  # records


class Journal:
    """With no folder it keeps the latest games in memory."""

    def __init__(self, folder: Path | None) -> None:
        self.latest: list[Record] = []  # the latest game
        self.general: list[Record] = []  # all that belong to no game
        self._path = folder and folder / database.FILE_NAME  # None if nothing may be written
        self._lock: int | None = None
        self._db: sqlite3.Connection | None = None
        self._unsaved: list[Record] = []
        self._in_memory: deque[Record] = deque(maxlen=_MOST_IN_MEMORY)
        self._write_failure: str | None = None
        self._loss: str | None = None  # what start-up found to be gone
        self._notice: str | None = None
        self._notice_left = 0
        self._is_read = False  # until then, a write could overwrite an earlier game
        self._is_damaged = False
        self._is_recovered = False  # the latest games of the damaged file are among the unsaved
        self._writing = threading.Lock()
        self._checker: IntegrityChecker | None = None
        self._checkpointer: Checkpointer | None = None
        self._save()

    @property
    def owns_folder(self) -> bool:
        return self._path is not None and self._is_read

    @property
    def warning(self) -> str | None:
        return self._write_failure or (self._notice if self._notice_left > 0 else None)

    @property
    def game(self) -> int:
        """The latest game's number, or NO_GAME."""
        return self.latest[0].game if self.latest else NO_GAME

    def games_before(self, count: int) -> list[tuple[int, list[Event]]]:
        """Up to so many before the latest, or none if they cannot be read just now."""
        with suppress(DamageError, NewerFormatError, OSError):
            path, wanted = self._path, range(max(1, self.game - count), self.game)
            records = database.read(path, last_games=count + 1) if path else self._in_memory
            games = groupby((each for each in records if each.game in wanted), lambda r: r.game)
            return [(number, [each.entry for each in game]) for number, game in games]
        return []

    def starts(self) -> list[Started]:
        """Of every game, or of the latest alone if the others cannot be read just now."""
        records = self.latest[:1]
        with suppress(DamageError, NewerFormatError, OSError):
            records = (database.read_starts(self._path) if self._path else []) + records
        return [each.entry for each in records if isinstance(each.entry, Started)]

    def append(self, *events: Event) -> None:
        """Returns once they are all on the disk. If they cannot be, they wait for the next try."""
        for event in events:
            if isinstance(event, Started):
                self.latest = [record := Record(self.game + 1, 0, event)]
            elif isinstance(event, GuestEvent) or not self.latest:
                self.general.append(record := Record(NO_GAME, len(self.general), event))
            else:
                self.latest.append(record := Record(self.game, len(self.latest), event))
            (self._unsaved if self._path else self._in_memory).append(record)
        self._notice_left -= 1
        self._save()

    def close(self) -> None:
        self._stop_checker()
        if self._unsaved or self._is_damaged:
            self._save()
            self._stop_checker()
        if self._checkpointer:
            self._checkpointer.stop()
        self._disconnect()
        if self._lock is not None:
            os.close(self._lock)
        self._path = self._lock = None

    def _save(self) -> None:
        if not (path := self._path):
            return
        try:
            if not self._is_read:
                self._read(path)
            try:
                self._write(path, self._unsaved)
            except DamageError:
                self._recover(path)
        except NewerFormatError:
            self._path = None
            self._warn(
                translatable("Games are not being saved: the saved ones are from a newer pi-table.")
            )
        except (OSError, DamageError) as error:
            self._warn(_describe_failure(path.parent, error))
            self._disconnect()  # a file that was opened read-only would stay so
        except PiTableError as error:  # another kiosk has the folder
            if not self._unsaved:
                raise
            self._warn(str(error))
        else:
            if self._unsaved:
                with suppress(OSError):  # it then lags behind, which raises no false alarm
                    last_entry.save(path.parent, self.latest, len(self.general))
            self._unsaved, self._write_failure = [], None
            self._checkpointer = self._checkpointer or Checkpointer(partial(self._checkpoint, path))
            self._checkpointer.request()
            if not self._checker or self._checker.worth_another_try:
                self._checker = IntegrityChecker(path, partial(self._write, path))

    def _read(self, path: Path) -> None:
        """Locks the folder and loads it. Whatever happened while that failed goes after it."""
        make_folder(path.parent)
        self._lock = lock(path.parent) if self._lock is None else self._lock
        recovery.complete_swap(path)
        latest, general = self._load(path)
        games = [record for record in self._unsaved if record.game != NO_GAME]
        if latest:
            games = [record.moved_on(latest[0].game) for record in games]
        self.latest = games[-len(self.latest) :] if self.latest else latest
        self.general = renumbered([*general, *self.general])
        self._unsaved, self._is_read = [*self.general[len(general) :], *games], True

    def _load(self, path: Path) -> tuple[list[Record], list[Record]]:
        """The latest game, and the records of no game."""
        saved = expected = None
        with suppress(DamageError):
            saved = list(database.read(path, last_games=1)), database.read_general(path)
        with suppress(OSError):
            expected = last_entry.load(path.parent)
            if saved and not last_entry.describe_loss(expected, saved[0], len(saved[1])):
                return saved
        with recover_games([path, *recovery.unfinished(path)]) as recovered:
            latest, general = next(recovered.games(newest_first=True), []), recovered.game(NO_GAME)
        if loss := last_entry.describe_loss(expected, latest, len(general)):
            self._announce(loss)
        self._loss, self._is_damaged = loss, (latest, general) != saved
        return latest, general

    def _write(self, path: Path, records: list[Record]) -> None:
        with self._writing:
            if self._is_damaged or (self._checker and self._checker.found_damage):
                raise DamageError
            self._db = self._db or database.open_to_write(path)
            database.write(self._db, records)

    def _checkpoint(self, path: Path) -> bool:
        """False if it is worth another try."""
        with suppress(OSError):
            sync(path.with_name(last_entry.FILE_NAME), path.parent)
        try:
            with self._writing:
                return self._db is None or self._is_damaged or database.checkpoint(self._db)
        except DamageError:
            self._is_damaged = True
        except OSError:
            return False
        return True

    def _recover(self, path: Path) -> None:
        self._is_damaged = True
        self._stop_checker()
        recovery.complete_swap(path)  # of a try that failed half-way
        if not self._is_recovered:  # once, for it is slow, and a full disk retries at every roll
            with recover_games([path, *recovery.unfinished(path)]) as recovered:
                games = islice(recovered.games(newest_first=True), _RECOVERED_AT_ONCE)
                in_memory = *self._unsaved, *self.latest, *self.general
                self._unsaved = [*chain.from_iterable(games), *in_memory]
            self._is_recovered = True
        set_aside = recovery.replace_damaged(path, self._unsaved)
        self._disconnect()  # only now: sooner, SQLite would copy its log into the damaged file
        self._is_damaged = self._is_recovered = False
        kept = len({record.game for record in self._unsaved} - {NO_GAME})
        if kept < _RECOVERED_AT_ONCE:
            recovery.mark_finished(recovery.unfinished(path))
            notice = translatable(
                "The saved games were damaged. Games rescued: {count}.", count=kept
            )
            if lost := self.game - kept:
                notice = joined(notice, translatable("Games lost: {count}.", count=lost))
        else:
            notice = translatable("The saved games were damaged, and are being rescued.")
        self._announce(joined(notice, self._loss))
        _log.warning("The damaged file is in %s.", set_aside)

    def _stop_checker(self) -> None:
        if self._checker:
            self._checker.stop()
            self._is_damaged |= self._checker.found_damage
        self._checker = None

    def _disconnect(self) -> None:
        with self._writing:
            if self._db:
                self._db.close()
            self._db = None

    def _announce(self, notice: str) -> None:
        _log.warning("%s", notice)
        self._notice, self._notice_left = notice, _NOTICE_EVENTS

    def _warn(self, failure: str) -> None:
        if failure != self._write_failure:
            _log.warning("%s", failure)
        self._write_failure = failure


def _describe_failure(folder: Path, error: Exception) -> str:
    """SQLite often says no more than "disk I/O error", so look at the disk itself."""
    reason = getattr(error, "strerror", None) or str(error) or translatable("the file is damaged")
    with suppress(OSError):
        if folder.exists() and not os.access(folder, os.W_OK, effective_ids=True):
            return translatable("Games are not being saved: the disk is read-only.")
        if shutil.disk_usage(folder).free < _NEARLY_FULL:
            return translatable("Games are not being saved: the disk is full.")
    return translatable("Games are not being saved: {reason}.", reason=reason)
