"""The SQLite file: making it, writing to it, and reading it without changing it."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from pi_table.errors import PiTableError
from pi_table.storage.entries import SinceVersion2
from pi_table.storage.records import STEPS_A_GAME, Record, decode, encode, pick_out

FORMAT = 2
FILE_NAME = "games.db"

_LOG_PAGES = 100  # about a game; start-up reads the whole log
_LOCK_WAIT_SECONDS = 0.2  # for another program's lock; the screen stands still meanwhile
# Errors that are the disk's or another program's. Any other means that the file is damaged.
_NOT_DAMAGE = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
}


class DamageError(Exception):
    """The file is not as it was written."""


class NewerFormatError(PiTableError):
    """The file is a later release's, and must be left alone."""


def exists(path: Path) -> bool:
    return path.exists() or log_of(path).exists()


def read(path: Path, *, last_game: bool = False) -> Iterator[Record]:
    """The records in order. Raises NewerFormatError, DamageError or OSError."""
    if not exists(path):
        return
    logged = {record.row_id for record in pick_out(contents(log_of(path)))}
    with sorting_errors(), closing(open_to_read(path)) as db:
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise NewerFormatError(
                f"{path} is from a newer pi-table (format {version}). Upgrade pi-table to use it."
            )
        if last_game:
            (last,) = db.execute("SELECT coalesce(max(id), 0) FROM entries").fetchone()
            first = last - last % STEPS_A_GAME
        elif db.execute("PRAGMA quick_check(1)").fetchone() == ("ok",):
            first = 0
        else:
            raise DamageError
        query = "SELECT id, CAST(record AS BLOB) FROM entries WHERE id >= ? ORDER BY id"
        previous = 0
        for row_id, line in db.execute(query, (first,)):
            record = decode(line or b"")
            if not record or record.row_id != row_id or (record.step and row_id != previous + 1):
                raise DamageError
            previous = row_id
            yield record
    # SQLite silently drops its log from the first bad page on. A power cut can tear one commit.
    if sum(row_id > previous for row_id in logged) > 1:
        raise DamageError


def open_to_write(path: Path) -> sqlite3.Connection:
    if not exists(path):
        build(path, []).replace(path)
    with sorting_errors():
        db = sqlite3.connect(path, timeout=_LOCK_WAIT_SECONDS)
        try:
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA synchronous = FULL")  # anything less loses rolls in a power cut
            db.execute(f"PRAGMA wal_autocheckpoint = {_LOG_PAGES}")
        except BaseException:
            db.close()
            raise
    return db


def write(db: sqlite3.Connection, records: Sequence[Record]) -> None:
    """All or nothing. Writing a record again changes nothing, so a retry doubles no roll."""
    with sorting_errors(), db:
        rows = ((record.row_id, encode(record)) for record in records)
        db.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?)", rows)
        # The first release would take such an entry for damage. Until then it can read the file.
        if any(isinstance(record.entry, SinceVersion2) for record in records):
            db.execute("PRAGMA user_version = 2")


def build(path: Path, records: Sequence[Record]) -> Path:
    """A complete database under another name, so that none is ever seen half made."""
    fresh = Path(f"{path}.new")
    for stale in fresh, Path(f"{fresh}-journal"):
        stale.unlink(missing_ok=True)
    with sorting_errors(), closing(sqlite3.connect(fresh)) as db:
        db.executescript(
            "BEGIN; PRAGMA user_version = 1;"
            "CREATE TABLE entries (id INTEGER PRIMARY KEY, record TEXT NOT NULL);"
        )
        write(db, records)
    return fresh


def open_to_read(path: Path) -> sqlite3.Connection:
    if not path.exists() or not path.stat().st_size:
        raise DamageError  # SQLite would take this for a new database, and delete its log
    address = f"{path.absolute().as_uri()}?mode=ro"
    if not log_of(path).exists() and not Path(f"{path}-journal").exists():
        # Nobody is writing. Said outright, this keeps SQLite from making files beside it.
        return sqlite3.connect(f"{address}&immutable=1", uri=True)
    db = sqlite3.connect(address, uri=True)
    try:
        db.execute("PRAGMA user_version")
    except sqlite3.Error:
        db.close()
        # A full or read-only disk has no room for the log's index, so keep that in memory.
        db = sqlite3.connect(f"{address}&vfs=unix-none", uri=True)
        db.execute("PRAGMA locking_mode = EXCLUSIVE")
    return db


def contents(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""


def log_of(path: Path) -> Path:
    return Path(f"{path}-wal")


@contextmanager
def sorting_errors() -> Iterator[None]:
    """Turns SQLite's errors into OSError or DamageError."""
    try:
        yield
    except (sqlite3.Error, UnicodeDecodeError) as error:  # a message can quote damaged bytes
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _NOT_DAMAGE:
            raise OSError(str(error)) from error
        raise DamageError from error
