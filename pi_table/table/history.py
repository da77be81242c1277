"""Reads the saved games back."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from pi_table.errors import PiTableError
from pi_table.storage.database import FILE_NAME
from pi_table.storage.journal import read_saved_games
from pi_table.table.match import Match, restore


def saved_matches(folder: Path, warn: Callable[[str], None]) -> Iterator[Match]:
    """Oldest first. A game that was given up before its first roll is left out."""
    saved = read_saved_games(folder)
    if saved.damaged:
        warn(
            f"{folder / FILE_NAME} is damaged, so games may be missing. "
            "The kiosk will set it aside and rescue what it can when it next runs."
        )
    latest = max(saved.games, default=0)
    for number, entries in saved.games.items():
        try:
            match = restore(number, entries)
        except PiTableError as error:
            warn(f"Game {number} is left out. {error}")
            continue
        if number != latest and match.in_play:
            match = replace(match, abandoned=True)
        if match.rolls or match.in_play:
            yield match
