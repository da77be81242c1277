"""`games.last` says how far the journal had got, so that a shorter one is noticed.

SQLite cannot tell an older copy of its file, or a log that has lost its end, from a whole one.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from pi_table.i18n import translatable
from pi_table.storage import database
from pi_table.storage.pictures import last_pictured
from pi_table.storage.records import Record

FORMAT = 1
FILE_NAME = "games.last"
_BYTES = 128  # always the same, and within one sector, so that it can be overwritten in place
_MADE_AFTER_THE_JOURNAL = "guests.json", "phones.json"


class LastEntry(msgspec.Struct, frozen=True):
    version: int
    game: int
    step: int
    general: int = 0  # the number of records that belong to no game


def save(folder: Path, latest_game: Sequence[Record], general: int) -> None:
    """Call it once they are on the disk. The caller syncs the file when it has time."""
    game, step = (latest_game[-1].game, latest_game[-1].step) if latest_game else (0, 0)
    descriptor = os.open(folder / FILE_NAME, os.O_WRONLY | os.O_CREAT, 0o666)
    with os.fdopen(descriptor, "wb") as file:
        file.write(msgspec.json.encode(LastEntry(FORMAT, game, step, general)).ljust(_BYTES))


def load(folder: Path) -> LastEntry | None:
    """None if nothing shows that there were games. Raises OSError."""
    with (
        suppress(FileNotFoundError, NotADirectoryError, ValueError, msgspec.DecodeError),
        (folder / FILE_NAME).open("rb") as file,
    ):
        return msgspec.json.decode(file.read(_BYTES), type=LastEntry)
    if place := last_pictured(folder):
        return LastEntry(FORMAT, *place)
    was_used = any((folder / name).exists() for name in _MADE_AFTER_THE_JOURNAL)
    is_missing = was_used and not database.exists(folder / database.FILE_NAME)
    return LastEntry(FORMAT, 1, 0) if is_missing else None


def describe_loss(
    expected: LastEntry | None, latest_game: Sequence[Record], general: int | None = None
) -> str | None:
    """A warning, if a journal that ends with this game is shorter than it was."""
    last = latest_game[-1] if latest_game else None
    if expected is None:
        return None
    if ((last.game, last.step) if last else (0, 0)) >= (expected.game, expected.step):
        if general is not None and general < expected.general:
            return translatable(
                "The latest changes to guests are gone from the saved games. Check the names."
            )
        return None
    if last is None:
        return translatable("The saved games are gone: games.db is missing or empty.")
    if last.game == expected.game:
        return translatable("The last rolls are gone from the saved games. Check the chips.")
    return translatable(
        "Saved games are gone: there were {expected}, and now they end at game {found}.",
        expected=expected.game,
        found=last.game,
    )
