"""Reads the saved games back as matches."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import reduce
from itertools import islice, tee, zip_longest
from pathlib import Path

from pi_table.errors import PiTableError
from pi_table.events import Event, Voided
from pi_table.storage.saved_games import saved_games
from pi_table.table.history import History
from pi_table.table.match import Match, restore


def every_match(folder: Path, warn: Callable[[str], None]) -> Iterator[Match]:
    """Oldest first. It reads the games twice, as a later one may strike an earlier one out."""
    voids = latest_voids(entries for _, entries in saved_games(folder, lambda warning: None))
    games, followers = tee(saved_games(folder, warn))
    for (number, entries), follower in zip_longest(games, islice(followers, 1, None)):
        if follower and follower[0] > number + 1:
            warn(f"The games between {number} and {follower[0]} have been lost.")
        try:
            match = restore(number, entries)
        except PiTableError as error:
            warn(f"Game {number} is left out. {error}")
            continue
        if voided := voids.get(number):
            match = replace(match, struck=voided.void, reopened=voided.reopened)
        yield replace(match, abandoned=True) if follower and match.in_play else match


def latest_voids(games: Iterable[list[Event]]) -> dict[int, Voided]:
    """For each game that was ever struck out, the entry that counts."""
    entries = (entry for game in games for entry in game)
    return {entry.outcome.game: entry for entry in entries if isinstance(entry, Voided)}


def saved_matches(folder: Path, warn: Callable[[str], None]) -> Iterator[Match]:
    return (match for match in every_match(folder, warn) if match.is_listed)


_log = logging.getLogger(__name__)


class HistoryLoader:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._counted = None if folder else History()
        self._uncounted: list[Match] = []  # those that have ended since the count began
        self._thread: threading.Thread | None = None
        self._stopping = False

    @property
    def archive(self) -> History | None:
        """Of the games before the latest. None until they have been counted."""
        if self._counted and self._uncounted:
            self._counted = reduce(History.after, self._uncounted, self._counted)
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
        archive = History()
        try:
            for match in every_match(folder, _log.warning):
                if self._stopping or match.number >= latest_game:
                    break
                archive = archive.after(match)
        except PiTableError as error:  # the journal has its own warning on the screen
            _log.warning("%s", error)
        self._counted = archive
