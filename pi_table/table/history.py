"""Reads the saved games back."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, tee, zip_longest
from pathlib import Path

from pi_table.errors import PiTableError
from pi_table.storage.entries import Entry, Voided
from pi_table.storage.saved_games import saved_games
from pi_table.table.match import Match, restore


def every_match(folder: Path, warn: Callable[[str], None]) -> Iterator[Match]:
    """Oldest first."""
    return matches_in(partial(saved_games, folder), warn)


def matches_in(
    read: Callable[[Callable[[str], None]], Iterable[tuple[int, list[Entry]]]],
    warn: Callable[[str], None],
) -> Iterator[Match]:
    """It reads the games twice, as a later one may strike an earlier one out."""
    last_word = {
        entry.outcome.game: entry
        for _, entries in read(lambda warning: None)
        for entry in entries
        if isinstance(entry, Voided)
    }
    games, followers = tee(read(warn))
    for (number, entries), follower in zip_longest(games, islice(followers, 1, None)):
        try:
            match = restore(number, entries)
        except PiTableError as error:
            warn(f"Game {number} is left out. {error}")
            continue
        if voided := last_word.get(number):
            match = replace(match, struck=voided.void, reopened=voided.reopened)
        yield replace(match, abandoned=True) if follower and match.in_play else match


def saved_matches(folder: Path, warn: Callable[[str], None]) -> Iterator[Match]:
    return (match for match in every_match(folder, warn) if match.is_listed)
