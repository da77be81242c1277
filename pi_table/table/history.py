"""Reads the saved games back."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice, tee, zip_longest
from pathlib import Path

from pi_table.errors import PiTableError
from pi_table.storage.saved_games import saved_games
from pi_table.table.match import Match, restore


def saved_matches(folder: Path, warn: Callable[[str], None]) -> Iterator[Match]:
    """Oldest first. A game that was given up before its first roll is left out."""
    games, followers = tee(saved_games(folder, warn))
    for (number, entries), follower in zip_longest(games, islice(followers, 1, None)):
        try:
            match = restore(number, entries)
        except PiTableError as error:
            warn(f"Game {number} is left out. {error}")
            continue
        if follower and match.in_play:
            match = replace(match, abandoned=True)
        if match.rolls or match.in_play:
            yield match
