"""Finds dice sets by name: the built-in ones and those that the host has taught."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from pi_table.errors import PiTableError
from pi_table.paths import bundled, data_folder
from vision.results import Region

if TYPE_CHECKING:
    from vision.frames import Image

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


def learn_dice_set(
    path: Path, pictures: Mapping[str, Image], empty: Image | None, region: Region | None = None
) -> None:
    from vision.dice_set import load_dice_set, save_dice_set
    from vision.teaching import teach

    known = [load_dice_set(find_dice_set(name)) for name in BUILT_IN]
    save_dice_set(teach(pictures, empty, region, known), path)


def _taught_folder() -> Path:
    return data_folder() / "dice"
