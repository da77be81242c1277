"""Reads the games out of a damaged journal, and puts a sound journal in its place.

The new journal begins with the latest games, so that play need not wait. Earlier games follow from
the `damaged-N` folder, which is marked as unfinished until they have. After a power cut at any
point, the next start goes on from there.
"""

import re
import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count, takewhile
from pathlib import Path
from typing import BinaryIO

from pi_table.files import make_folder, move, numbered, remove
from pi_table.storage import database
from pi_table.storage.database import (
    DamageError,
    NewerFormatError,
    build,
    log_of,
    translated_errors,
)
from pi_table.storage.records import NO_GAME, STEPS_A_GAME, Record, decode, is_sound, renumbered

_START = re.compile(rb' \{"game":(\d{1,9}),')  # after a line's checksum
_CHECKSUM_BYTES = 8
_CHUNK, _OVERLAP = 2**20, 32
_LONGEST_LINE = 2**16  # the largest page; a longer record is in pieces


class DamagedJournal:
    """Raises NewerFormatError or OSError."""

    def __init__(self, path: Path, stack: ExitStack) -> None:
        self._path = path
        self._has_header = database.check_headers(path)
        parts = filter(Path.exists, (path, database.log_of(path)))
        files = [stack.enter_context(part.open("rb")) for part in parts]
        self._places = {file: _places_of_games(file) for file in files}
        self.games = {game for places in self._places.values() for game in places}
        self._db: sqlite3.Connection | None = None
        with suppress(DamageError, OSError), translated_errors():
            self._db = stack.enter_context(closing(database.open_to_read(path)))

    def game(self, number: int) -> list[Record]:
        """As far as its first missing step."""
        steps: dict[int, Record] = {}
        for line in dict.fromkeys(self._lines(number)):
            if (record := decode(line)) and record.game == number:
                steps.setdefault(record.step, record)
            elif not record and not self._has_header and is_sound(line):
                raise NewerFormatError(self._path)  # whole, but of a kind that we do not know
        if number == NO_GAME:
            return renumbered(steps[step] for step in sorted(steps))
        return [steps[step] for step in takewhile(steps.__contains__, count())]

    def _lines(self, number: int) -> Iterator[bytes]:
        # SQLite is asked first, since only it can join up a record that is longer than a page.
        if self._db:
            query = "SELECT CAST(record AS BLOB) FROM entries WHERE id >= ? AND id < ?"
            first = number * STEPS_A_GAME
            with suppress(DamageError, OSError), translated_errors():
                for (line,) in self._db.execute(query, (first, first + STEPS_A_GAME)):
                    yield line or b""
        for file, places in self._places.items():
            for place in places.get(number, ()):
                file.seek(place)
                yield file.readline(_LONGEST_LINE)


@contextmanager
def recover_games(paths: Sequence[Path]) -> Iterator["RecoveredGames"]:
    with ExitStack() as stack:
        yield RecoveredGames([DamagedJournal(path, stack) for path in paths])


class RecoveredGames:
    """The games of several damaged journals. Each comes from the first that has it."""

    def __init__(self, damaged: Sequence[DamagedJournal]) -> None:
        self._journals = damaged

    def games(
        self, after: int = 0, before: float = float("inf"), newest_first: bool = False
    ) -> Iterator[list[Record]]:
        numbers = {
            game for journal in self._journals for game in journal.games if after < game < before
        }
        for number in sorted(numbers, reverse=newest_first):
            if game := self.game(number):
                yield game

    def game(self, number: int) -> list[Record]:
        return next(filter(None, (journal.game(number) for journal in self._journals)), [])


def _places_of_games(file: BinaryIO) -> dict[int, Sequence[int]]:
    """Where the lines of each game seem to begin."""
    places: dict[int, array[int]] = defaultdict(lambda: array("q"))
    for start in count(0, _CHUNK):
        file.seek(start)
        if not (chunk := file.read(_CHUNK + _OVERLAP)):
            break
        for found in _START.finditer(chunk):
            places[int(found[1])].append(max(0, start + found.start() - _CHECKSUM_BYTES))
    return dict(places)


_UNFINISHED = "rescue-unfinished"
_REPLACEMENT = "replacement.db"


def replace_damaged(path: Path, records: Sequence[Record]) -> Path:
    """Gives the folder that now holds the damaged files."""
    fresh = build(path, records)
    aside = numbered(path.parent, "damaged-{}")
    make_folder(aside)
    (aside / _UNFINISHED).touch()
    move(fresh, aside / _REPLACEMENT)  # from here on, the swap is bound to be completed
    complete_swap(path)
    return aside


def complete_swap(path: Path) -> None:
    """The damaged files are moved, not copied, so this needs no room on the disk."""
    for replacement in path.parent.glob(f"damaged-*/{_REPLACEMENT}"):
        for part in filter(Path.exists, (log_of(path), path)):
            move(part, replacement.with_name(part.name))
        Path(f"{path}-shm").unlink(missing_ok=True)
        move(replacement, path)


def unfinished(path: Path) -> list[Path]:
    """The damaged journals that may hold games which this one lacks, the latest first."""
    marks = path.parent.glob(f"damaged-*/{_UNFINISHED}")
    damaged = [mark.with_name(path.name) for mark in marks]
    return sorted(damaged, key=lambda journal: (len(str(journal)), journal), reverse=True)


def mark_finished(damaged: Sequence[Path]) -> None:
    for journal in damaged:
        remove(journal.with_name(_UNFINISHED))
