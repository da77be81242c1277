"""Reads the games out of a damaged journal, one at a time, without relying on SQLite."""

import re
import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count, takewhile
from pathlib import Path
from typing import BinaryIO

from pi_table.storage import database
from pi_table.storage.database import DamageError, NewerFormatError, sorting_errors
from pi_table.storage.records import STEPS_A_GAME, Record, decode, is_sound

_START = re.compile(rb' \{"game":(\d{1,9}),')  # after a line's checksum
_CHECKSUM_BYTES = 8
_CHUNK, _OVERLAP = 2**20, 32
_LONGEST_LINE = 2**16  # the largest page; a longer record is in pieces


class Wreck:
    """Raises NewerFormatError or OSError."""

    def __init__(self, path: Path, stack: ExitStack) -> None:
        self._path = path
        self._has_header = database.check_headers(path)
        parts = filter(Path.exists, (path, database.log_of(path)))
        files = [stack.enter_context(part.open("rb")) for part in parts]
        self._places = {file: _places_of_games(file) for file in files}
        self.games = {game for places in self._places.values() for game in places}
        self._db: sqlite3.Connection | None = None
        with suppress(DamageError, OSError), sorting_errors():
            self._db = stack.enter_context(closing(database.open_to_read(path)))

    def game(self, number: int) -> list[Record]:
        """As far as its first missing step."""
        steps: dict[int, Record] = {}
        for line in dict.fromkeys(self._lines(number)):
            if (record := decode(line)) and record.game == number:
                steps.setdefault(record.step, record)
            elif not record and not self._has_header and is_sound(line):
                raise NewerFormatError(self._path)  # whole, but of a kind that we do not know
        return [steps[step] for step in takewhile(steps.__contains__, count())]

    def _lines(self, number: int) -> Iterator[bytes]:
        # SQLite's word comes first. It alone can join up a record that is longer than a page.
        if self._db:
            query = "SELECT CAST(record AS BLOB) FROM entries WHERE id >= ? AND id < ?"
            first = number * STEPS_A_GAME
            with suppress(DamageError, OSError), sorting_errors():
                for (line,) in self._db.execute(query, (first, first + STEPS_A_GAME)):
                    yield line or b""
        for file, places in self._places.items():
            for place in places.get(number, ()):
                file.seek(place)
                yield file.readline(_LONGEST_LINE)


@contextmanager
def salvage(paths: Sequence[Path]) -> Iterator["Salvage"]:
    with ExitStack() as stack:
        yield Salvage([Wreck(path, stack) for path in paths])


class Salvage:
    """The games of several wrecks. Each comes from the first that has it."""

    def __init__(self, wrecks: Sequence[Wreck]) -> None:
        self._wrecks = wrecks

    def games(
        self, after: int = 0, before: float = float("inf"), newest_first: bool = False
    ) -> Iterator[list[Record]]:
        numbers = {game for wreck in self._wrecks for game in wreck.games if after < game < before}
        for number in sorted(numbers, reverse=newest_first):
            if game := next(filter(None, (wreck.game(number) for wreck in self._wrecks)), None):
                yield game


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
