"""Reads the saved games back."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice, tee, zip_longest
from pathlib import Path

from pi_table.errors import PiTableError
from pi_table.storage.entries import Entry, Voided
from pi_table.storage.saved_games import saved_games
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


def latest_voids(games: Iterable[list[Entry]]) -> dict[int, Voided]:
    """For each game that was ever struck out, the entry that counts."""
    entries = (entry for game in games for entry in game)
    return {entry.outcome.game: entry for entry in entries if isinstance(entry, Voided)}


def saved_matches(folder: Path, warn: Callable[[str], None]) -> Iterator[Match]:
    return (match for match in every_match(folder, warn) if match.is_listed)
