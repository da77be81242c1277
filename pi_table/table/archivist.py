"""Counts the earlier games on a thread, once someone asks, since a long history takes a while."""

import logging
import threading
from functools import reduce
from pathlib import Path

from pi_table.errors import PiTableError
from pi_table.table.archive import Archive
from pi_table.table.history import every_match
from pi_table.table.match import Match

_log = logging.getLogger(__name__)


class Archivist:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._counted = None if folder else Archive()
        self._uncounted: list[Match] = []  # those that have ended since the count began
        self._thread: threading.Thread | None = None
        self._stopping = False

    @property
    def archive(self) -> Archive | None:
        """Of the games before the latest. None until they have been counted."""
        if self._counted and self._uncounted:
            self._counted = reduce(Archive.after, self._uncounted, self._counted)
            self._uncounted = []
        return self._counted

    def begin(self, latest_game: int) -> None:
        if self._folder and not self._thread:
            work = self._folder, latest_game
            self._thread = threading.Thread(target=self._count, args=work, daemon=True)
            self._thread.start()

    def add(self, match: Match) -> None:
        """A game that is no longer the latest."""
        if self._thread or self._counted:
            self._uncounted.append(match)

    def close(self) -> None:
        self._stopping = True
        if self._thread:
            self._thread.join()

    def _count(self, folder: Path, latest_game: int) -> None:
        archive = Archive()
        try:
            for match in every_match(folder, _log.warning):
                if self._stopping or match.number >= latest_game:
                    break
                archive = archive.after(match)
        except PiTableError as error:  # the journal has its own warning on the screen
            _log.warning("%s", error)
        self._counted = archive
