"""Reads the saved games back as matches."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import islice, tee, zip_longest
from pathlib import Path

from pi_table.errors import PiTableError
from pi_table.events import Event, Started, Voided
from pi_table.settings import Settings
from pi_table.storage.journal import Journal
from pi_table.storage.saved_games import general_events, saved_games
from pi_table.table.awards import PlayerStats, stats_of
from pi_table.table.guests import Roster
from pi_table.table.history import History
from pi_table.table.match import Match, restore
from pi_table.table.migration import GUEST_FILE, guests_in_file, imported_currency, upgraded


def every_match(folder: Path, warn: Callable[[str], None], currency: str) -> Iterator[Match]:
    """Oldest first. It reads the games twice, as a later one may strike an earlier one out.

    An earlier release's games are in `currency`, unless the kiosk has taken them over already.
    """
    imported = imported_currency(general_events(folder))
    currency = currency if imported is None else imported
    voids = latest_voids(entries for _, entries in saved_games(folder, lambda warning: None))
    games, followers = tee(saved_games(folder, warn))
    for (number, entries), follower in zip_longest(games, islice(followers, 1, None)):
        if follower and follower[0] > number + 1:
            warn(f"The games between {number} and {follower[0]} have been lost.")
        try:
            match = restore(number, upgraded(entries, currency))
        except PiTableError as error:
            warn(f"Game {number} is left out. {error}")
            continue
        if voided := voids.get(number):
            match = replace(match, struck=voided.void, reopened=voided.reopened)
        yield replace(match, abandoned=True) if follower and match.in_play else match


def saved_matches(
    folder: Path, warn: Callable[[str], None], currency: str = Settings.currency
) -> Iterator[Match]:
    return (match for match in every_match(folder, warn, currency) if match.is_listed)


def latest_voids(games: Iterable[list[Event]]) -> dict[int, Voided]:
    """For each game that was ever struck out, the entry that counts."""
    entries = (entry for game in games for entry in game)
    return {entry.outcome.game: entry for entry in entries if isinstance(entry, Voided)}


_log = logging.getLogger(__name__)


class HistoryLoader:
    """Sums up the earlier games on a thread, once someone asks. A long history takes a while."""

    def __init__(self, folder: Path | None, currency: str) -> None:
        self._folder, self._currency = folder, currency
        self._counted = None if folder else History()
        self._uncounted: list[Match] = []  # those that have ended since the count began
        self._thread: threading.Thread | None = None
        self._stopping = False

    @property
    def history(self) -> History | None:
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
        history = History()
        try:
            for match in every_match(folder, _log.warning, self._currency):
                if self._stopping or match.number >= latest_game:
                    break
                history = history.after(match)
        except PiTableError as error:  # the journal has its own warning on the screen
            _log.warning("%s", error)
        self._counted = history


class EveningStats:
    """What the awards are counted from. Only games from before a restart are played again."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._by_game: dict[int, tuple[PlayerStats, ...]] = {}

    def add(self, match: Match) -> None:
        """A game that is no longer the latest."""
        self._by_game[match.number] = stats_of(match)
        if match.ended_evening:
            self._by_game.clear()

    def up_to(self, latest: Match) -> Iterator[PlayerStats]:
        """Of the games of its evening that were not struck out."""

        def is_tonights(events: list[Event]) -> bool:
            return isinstance(events[0], Started) and events[0].evening == latest.started.evening

        games, count = [(latest.number, [each.entry for each in self._journal.latest])], 1
        while count < latest.number and is_tonights(games[0][1]):
            count *= 4
            games = [*self._journal.games_before(count), games[-1]]
        voids = latest_voids(events for _, events in games)
        self._by_game[latest.number] = stats_of(latest)
        for number, events in games:
            if is_tonights(events) and not (number in voids and voids[number].void):
                with suppress(PiTableError):
                    if number not in self._by_game:
                        self._by_game[number] = stats_of(restore(number, upgraded(events, "")))
                    yield from self._by_game[number]


def saved_roster(folder: Path, warn: Callable[[str], None]) -> Roster:
    """For commands that only read. The kiosk may not yet have imported `guests.json`."""
    events, path = general_events(folder), folder / GUEST_FILE
    if imported_currency(events) is None and path.exists():
        try:
            events = [*guests_in_file(path), *events]
        except (OSError, ValueError) as error:
            warn(f"{path} cannot be read: {error}")
    return Roster().after(events)
