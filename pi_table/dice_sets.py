"""Finds dice sets by name: the built-in ones and those that the host has taught."""

import re
from pathlib import Path

from pi_table.errors import PiTableError
from pi_table.paths import bundled, data_folder

BUILT_IN = ("lcr", "words", "wild", "pips")
_SUFFIX = ".json"
_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")


def dice_set_names() -> list[str]:
    taught = sorted(path.stem for path in _taught_folder().glob(f"*{_SUFFIX}"))
    return [*BUILT_IN, *filter(_NAME.fullmatch, taught)]


def find_dice_set(name: str) -> Path:
    """The file of an existing set. Letter case does not matter."""
    known = dice_set_names()
    match = next((each for each in known if each.lower() == name.strip().lower()), None)
    if match is None:
        raise PiTableError(f"There is no dice set {name!r}. Choose from {', '.join(known)}.")
    folder = bundled("assets", "dice") if match in BUILT_IN else _taught_folder()
    return folder / f"{match}{_SUFFIX}"


def path_for_taught_set(name: str) -> Path:
    """Where a set of this name is saved. Teaching a name again replaces that set."""
    if not _NAME.fullmatch(name):
        raise PiTableError(
            f"{name!r} cannot name a dice set. Use up to 64 letters, digits, '-' and '_'."
        )
    if name.lower() in BUILT_IN:
        raise PiTableError(f"{name!r} is a built-in dice set. Choose another name.")
    same = next((each for each in dice_set_names() if each.lower() == name.lower()), name)
    return _taught_folder() / f"{same}{_SUFFIX}"


def _taught_folder() -> Path:
    return data_folder() / "dice"
