"""The log of everything done at the table. Trouble with the disk never stops play."""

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
from pi_table.events import Event, Started
from pi_table.files import make_folder, sync
from pi_table.i18n import _
from pi_table.storage import database, last_entry, recovery
from pi_table.storage.background import Checkpointer, IntegrityChecker
from pi_table.storage.database import DamageError, NewerFormatError
from pi_table.storage.folder import lock
from pi_table.storage.records import Record
from pi_table.storage.recovery import recover_games

_log = logging.getLogger(__name__)

_AS_GOOD_AS_FULL = 100_000  # bytes free
_NOTICE_ENTRIES = 20  # for how many entries the news of a rescue stays on the screen
_RESCUED_AT_ONCE = 200  # games; any before them follow in the background

_MOST_IN_MEMORY = 5000  # records


class Journal:
    """The kiosk's own journal. With no folder it keeps the latest games in memory."""

    def __init__(self, folder: Path | None) -> None:
        self.latest: list[Record] = []  # the latest game
        self._path = folder and folder / database.FILE_NAME  # None if nothing may be written
        self._lock: int | None = None
        self._db: sqlite3.Connection | None = None
        self._unsaved: list[Record] = []
        self._in_memory: deque[Record] = deque(maxlen=_MOST_IN_MEMORY)
        self._trouble: str | None = None
        self._notice: str | None = None
        self._notice_left = 0
        self._is_read = False  # until then, a write could land on an earlier game
        self._damaged = False
        self._salvaged = False  # the latest games of the damaged file are among the unsaved
        self._writing = threading.Lock()
        self._chores: IntegrityChecker | None = None
        self._checkpointer: Checkpointer | None = None
        self._loss: str | None = None  # what start-up found to be gone
        self._save()

    @property
    def owns_folder(self) -> bool:
        return self._path is not None and self._is_read

    @property
    def warning(self) -> str | None:
        return self._trouble or (self._notice if self._notice_left > 0 else None)

    @property
    def game(self) -> int:
        """The latest game's number, or 0."""
        return self.latest[0].game if self.latest else 0

    def games_before(self, count: int) -> list[tuple[int, list[Event]]]:
        """Up to so many before the latest, or none if they cannot be read just now."""
        with suppress(DamageError, NewerFormatError, OSError):
            path, wanted = self._path, range(self.game - count, self.game)
            records = database.read(path, last_games=count + 1) if path else self._in_memory
            games = groupby((each for each in records if each.game in wanted), lambda r: r.game)
            return [(number, [each.entry for each in game]) for number, game in games]
        return []

    def append(self, *entries: Event) -> None:
        """Returns once they are all on the disk. If they cannot be, they wait for the next try."""
        for entry in entries:
            if isinstance(entry, Started):
                self.latest = [Record(self.game + 1, 0, entry)]
            else:
                self.latest.append(Record(self.game, len(self.latest), entry))
            if self._path:
                self._unsaved.append(self.latest[-1])
            else:
                self._in_memory.append(self.latest[-1])
        self._notice_left -= 1
        self._save()

    def close(self) -> None:
        self._stop_chores()
        if self._unsaved or self._damaged:
            self._save()
            self._stop_chores()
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
                self._rescue(path)
        except NewerFormatError:
            self._path = None
            self._warn(_("Games are not being saved: the saved ones are from a newer pi-table."))
        except (OSError, DamageError) as error:
            self._warn(_not_saving(path.parent, error))
            self._disconnect()  # a file that was opened read-only would stay so
        except PiTableError as error:  # another kiosk has the folder
            if not self.latest:
                raise
            self._warn(str(error))
        else:
            if self._unsaved:
                with suppress(OSError):  # it then lags behind, which raises no false alarm
                    last_entry.save(path.parent, self.latest[-1])
            self._unsaved, self._trouble = [], None
            if not self._chores or self._chores.worth_another_try:
                self._chores = IntegrityChecker(path, partial(self._write, path))

    def _read(self, path: Path) -> None:
        """Takes the folder, and finds its latest game."""
        make_folder(path.parent)
        self._lock = lock(path.parent) if self._lock is None else self._lock
        recovery.complete_swap(path)
        saved = self._latest_saved(path)
        if self.latest and saved:  # games that were played meanwhile come after it
            self._unsaved = [record.moved_on(saved[0].game) for record in self._unsaved]
            self.latest = self._unsaved[-len(self.latest) :]
        self.latest, self._is_read = self.latest or saved, True

    def _latest_saved(self, path: Path) -> list[Record]:
        saved = expected = None
        with suppress(DamageError):
            saved = list(database.read(path, last_games=1))
        with suppress(OSError):
            expected = last_entry.load(path.parent)
            if saved is not None and not last_entry.describe_loss(expected, saved):
                return saved
        with recover_games([path, *recovery.unfinished(path)]) as wreckage:
            found = next(wreckage.games(newest_first=True), [])
        self._loss = last_entry.describe_loss(expected, found)
        if self._loss:
            self._announce("")
        self._damaged = found != saved
        return found

    def _write(self, path: Path, records: list[Record]) -> None:
        with self._writing:
            if self._damaged or (self._chores and self._chores.found_damage):
                raise DamageError
            self._db = self._db or database.open_to_write(path)
            database.write(self._db, records)
        self._checkpointer = self._checkpointer or Checkpointer(partial(self._checkpoint, path))
        self._checkpointer.request()

    def _checkpoint(self, path: Path) -> bool:
        """False if it is worth another try."""
        with suppress(OSError):
            sync(path.with_name(last_entry.FILE_NAME), path.parent)
        try:
            with self._writing:
                return self._db is None or self._damaged or database.checkpoint(self._db)
        except DamageError:
            self._damaged = True
        except OSError:
            return False
        return True

    def _rescue(self, path: Path) -> None:
        self._damaged = True
        self._stop_chores()
        recovery.complete_swap(path)  # of a try that failed half-way
        if not self._salvaged:  # once, for it is slow, and a full disk makes us try at every roll
            with recover_games([path, *recovery.unfinished(path)]) as wreckage:
                games = islice(wreckage.games(newest_first=True), _RESCUED_AT_ONCE)
                self._unsaved = [*chain.from_iterable(games), *self._unsaved, *self.latest]
            self._salvaged = True
        aside = recovery.replace_damaged(path, self._unsaved)
        self._disconnect()  # only now: sooner, SQLite would fold its log into the damaged file
        self._damaged = self._salvaged = False
        if (kept := len({record.game for record in self._unsaved})) < _RESCUED_AT_ONCE:
            recovery.mark_finished(recovery.unfinished(path))
            notice = _("The saved games were damaged. Games rescued: {count}.", count=kept)
            if lost := self.game - kept:
                notice += " " + _("Games lost: {count}.", count=lost)
            self._announce(notice)
        else:
            self._announce(_("The saved games were damaged, and are being rescued."))
        _log.warning("The damaged file is in %s.", aside)

    def _stop_chores(self) -> None:
        if self._chores:
            self._chores.stop()
            self._damaged |= self._chores.found_damage
        self._chores = None

    def _disconnect(self) -> None:
        with self._writing:
            if self._db:
                self._db.close()
            self._db = None

    def _announce(self, notice: str) -> None:
        notice = f"{notice} {self._loss or ''}".strip()
        _log.warning("%s", notice)
        self._notice, self._notice_left = notice, _NOTICE_ENTRIES

    def _warn(self, trouble: str) -> None:
        if trouble != self._trouble:
            _log.warning("%s", trouble)
        self._trouble = trouble


def _not_saving(folder: Path, error: Exception) -> str:
    """SQLite often says no more than "disk I/O error", so look at the disk itself."""
    reason = getattr(error, "strerror", None) or str(error) or _("the file is damaged")
    with suppress(OSError):
        if folder.exists() and not os.access(folder, os.W_OK, effective_ids=True):
            return _("Games are not being saved: the disk is read-only.")
        if shutil.disk_usage(folder).free < _AS_GOOD_AS_FULL:
            return _("Games are not being saved: the disk is full.")
    return _("Games are not being saved: {reason}.", reason=reason)
