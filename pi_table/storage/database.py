"""The SQLite file: making it, writing to it, and reading it without changing it."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from pi_table.errors import PiTableError
from pi_table.files import move
from pi_table.storage.records import STEPS_A_GAME, Record, decode, encode

FORMAT = 4
FILE_NAME = "games.db"

# From SQLite's file format. A version past 255 is no release's, but a damaged header's.
_HEADER = re.compile(rb"SQLite format 3\0.{44}\0\0\0(?P<version>.)", re.DOTALL)
_HEADER_BYTES = 100
_LARGEST_ID = 2**63 - 1
_ROWS_A_QUERY = 1000  # an open query keeps later rolls from being copied out of the log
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

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is from a newer pi-table. Upgrade pi-table to use it.")


def log_of(path: Path) -> Path:
    """SQLite's write-ahead log."""
    return Path(f"{path}-wal")


def exists(path: Path) -> bool:
    return path.exists() or log_of(path).exists()


def read(path: Path, *, last_games: int = 0) -> Iterator[Record]:
    """All the games, or the last few. Raises NewerFormatError, DamageError or OSError."""
    if not exists(path):
        return
    with _reading(path) as db:
        first = STEPS_A_GAME
        if last_games:
            (last,) = db.execute("SELECT coalesce(max(id), 0) FROM entries").fetchone()
            first = max(first, (last // STEPS_A_GAME + 1 - last_games) * STEPS_A_GAME)
        elif db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise DamageError
        yield from _records(db, first, _LARGEST_ID)


def read_general(path: Path) -> list[Record]:
    """The records that belong to no game. Raises as `read` does."""
    if not exists(path):
        return []
    with _reading(path) as db:
        return list(_records(db, 0, STEPS_A_GAME - 1))


def read_starts(path: Path) -> list[Record]:
    """The first record of every game. Raises as `read` does, but skips those that are damaged."""
    query = "SELECT CAST(record AS BLOB) FROM entries WHERE id >= ?1 AND id % ?1 = 0 ORDER BY id"
    with _reading(path) as db:
        rows = db.execute(query, (STEPS_A_GAME,)).fetchall()
    return [record for (line,) in rows if (record := decode(line or b""))]


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    with translated_errors(), closing(open_to_read(path)) as db:
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise NewerFormatError(path) if version <= 255 else DamageError
        yield db


def _records(db: sqlite3.Connection, first: int, last: int) -> Iterator[Record]:
    query = (
        "SELECT id, CAST(record AS BLOB) FROM entries WHERE id BETWEEN ? AND ? ORDER BY id LIMIT ?"
    )
    previous = first - 1
    while rows := db.execute(query, (previous + 1, last, _ROWS_A_QUERY)).fetchall():
        for row_id, line in rows:
            record = decode(line or b"")
            if not record or record.row_id != row_id or row_id <= previous:
                raise DamageError
            if record.step and row_id != previous + 1:
                raise DamageError
            previous = row_id
            yield record


def check_headers(path: Path) -> bool:
    """Whether a damaged file or its log still states a version. Raises NewerFormatError."""
    starts = []
    with suppress(FileNotFoundError):
        starts.append(log_of(path).read_bytes())
    with suppress(FileNotFoundError), path.open("rb") as file:
        starts.append(file.read(_HEADER_BYTES))
    versions = [ord(version) for start in starts for version in _HEADER.findall(start)]
    if max(versions, default=0) > FORMAT:
        raise NewerFormatError(path)
    return bool(versions)


def check_tables(path: Path) -> None:
    """For a file from elsewhere, in which a view or a trigger could do anything."""
    with _reading(path) as db:
        if db.execute("SELECT type, name FROM sqlite_master").fetchall() != [("table", "entries")]:
            raise DamageError


def copy(path: Path, target: Path) -> None:
    """Whole, with all that is in the log, even while a kiosk writes. Raises as `read` does."""
    with _reading(path) as db, closing(sqlite3.connect(target)) as copied:
        db.backup(copied)


def first_game(path: Path) -> int:
    with translated_errors(), closing(open_to_read(path)) as db:
        query = "SELECT coalesce(min(id), 0) FROM entries WHERE id >= ?"
        (row_id,) = db.execute(query, (STEPS_A_GAME,)).fetchone()
    return int(row_id) // STEPS_A_GAME


def open_to_write(path: Path) -> sqlite3.Connection:
    if not exists(path):
        move(build(path, []), path)
    with translated_errors():
        db = sqlite3.connect(path, timeout=_LOCK_WAIT_SECONDS, check_same_thread=False)
        try:
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA synchronous = FULL")  # anything less loses rolls in a power cut
            # A crash may have left a roll written but not synced, and it is about to be shown.
            db.execute("PRAGMA wal_checkpoint")
        except BaseException:
            db.close()
            raise
    return db


def write(db: sqlite3.Connection, records: Sequence[Record]) -> None:
    """All or nothing. Writing a record again changes nothing, so a retry doubles no roll."""
    with translated_errors(), db:
        rows = ((record.row_id, encode(record)) for record in records)
        db.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?)", rows)
        if db.execute("PRAGMA user_version").fetchone() != (FORMAT,):
            db.execute(f"PRAGMA user_version = {FORMAT}")  # earlier versions need no other change


def checkpoint(db: sqlite3.Connection) -> bool:
    """Copies the log into the file, and empties it. False if a reader is in the way."""
    with translated_errors():
        db.execute("PRAGMA busy_timeout = 0")  # the next roll must not wait for a reader
        try:
            is_busy, _, _ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            db.execute(f"PRAGMA busy_timeout = {round(1000 * _LOCK_WAIT_SECONDS)}")
    return not is_busy


def build(path: Path, records: Sequence[Record]) -> Path:
    """A complete database under another name, so that none is ever seen half made."""
    fresh = Path(f"{path}.new")
    for stale in fresh, Path(f"{fresh}-journal"):
        stale.unlink(missing_ok=True)
    with translated_errors(), closing(sqlite3.connect(fresh)) as db:
        db.executescript(
            "BEGIN; CREATE TABLE entries (id INTEGER PRIMARY KEY, record TEXT NOT NULL);"
        )
        write(db, records)
    return fresh


def open_to_read(path: Path) -> sqlite3.Connection:
    if not log_of(path).exists():
        return _connect_to_read(path, "&immutable=1")  # nobody is writing, so make no file
    db = _connect_to_read(path)
    try:
        db.execute("PRAGMA user_version")
    except sqlite3.OperationalError:  # a full or read-only disk has no room for the log's index
        db.close()
        db = _connect_to_read(path, "&vfs=unix-none")
        db.execute("PRAGMA locking_mode = EXCLUSIVE")  # keeps that index in memory
    return db


def _connect_to_read(path: Path, options: str = "") -> sqlite3.Connection:
    if not path.exists() or not path.stat().st_size:
        raise DamageError  # SQLite would take this for a new database, and delete its log
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro{options}", uri=True)


@contextmanager
def translated_errors() -> Iterator[None]:
    """Turns SQLite's errors into OSError or DamageError."""
    try:
        yield
    except (sqlite3.Error, UnicodeDecodeError) as error:  # a message can quote damaged bytes
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _NOT_DAMAGE:
            raise OSError(str(error)) from error
        raise DamageError from error
