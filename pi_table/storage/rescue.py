"""Saves what can be saved from a damaged journal."""

import shutil
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from pi_table.files import replace_file
from pi_table.storage.database import (
    DamageError,
    build,
    contents,
    log_of,
    open_to_read,
    sorting_errors,
)
from pi_table.storage.records import Record, pick_out


def salvage(path: Path, known: Iterable[Record] = ()) -> list[Record]:
    """Every record that can still be had from a damaged file, with those that are `known`."""
    found: list[Record] = []
    # SQLite alone can join up a record that is longer than a page.
    with suppress(DamageError, OSError), sorting_errors(), closing(open_to_read(path)) as db:
        for (line,) in db.execute("SELECT CAST(record AS BLOB) FROM entries"):
            found += pick_out(line or b"")
    for part in path, log_of(path):
        found += pick_out(contents(part))
    return _unbroken([*found, *known])


def replace_damaged(path: Path, records: Sequence[Record]) -> Path:
    """Sets the files aside together, and puts these records in their place.

    Gives the folder that now holds the damaged files.
    """
    fresh = build(path, records)
    names = (path.with_name(f"damaged-{number}") for number in count(1))
    aside = next(name for name in names if not name.exists())
    aside.mkdir()
    try:
        # Copied, not moved, so that a power cut just now still leaves something to rescue.
        for part in filter(Path.exists, (path, log_of(path))):
            replace_file(aside / part.name, part.read_bytes())
    except OSError:
        shutil.rmtree(aside)
        raise
    log_of(path).unlink(missing_ok=True)
    Path(f"{path}-shm").unlink(missing_ok=True)
    fresh.replace(path)
    return aside


def _unbroken(records: Iterable[Record]) -> list[Record]:
    """In order, and each game only as far as its first missing step."""
    kept: dict[int, Record] = {}
    for record in sorted(records, key=lambda record: record.row_id):
        if record.step == 0 or record.row_id - 1 in kept:
            kept[record.row_id] = record
    return list(kept.values())
