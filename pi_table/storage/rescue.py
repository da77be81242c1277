"""Sets a damaged journal aside, and puts a sound one in its place.

The new journal begins with the latest games, so that play need not wait. Earlier games follow from
the `damaged-N` folder, which is marked as unfinished until they have. A power cut at any point
loses nothing: the next start goes on from there.
"""

from collections.abc import Sequence
from pathlib import Path

from pi_table.files import make_folder, move, numbered, remove
from pi_table.storage.database import build, log_of
from pi_table.storage.records import Record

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
    wrecks = [mark.with_name(path.name) for mark in marks]
    return sorted(wrecks, key=lambda wreck: (len(str(wreck)), wreck), reverse=True)


def mark_finished(wrecks: Sequence[Path]) -> None:
    for wreck in wrecks:
        remove(wreck.with_name(_UNFINISHED))
