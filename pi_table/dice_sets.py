"""The dice sets on disk, by name: built in or taught, each with what it has learnt in play."""

from __future__ import annotations

import json
import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pi_table.errors import PiTableError
from pi_table.files import move, numbered, remove, replace_file
from pi_table.paths import bundled, data_folder
from vision.errors import VisionError
from vision.results import Region

if TYPE_CHECKING:  # the functions import what they need, since the first screen loads no OpenCV
    from vision.frames import Image
    from vision.reading.dice_set import DiceSet
    from vision.reading.learning import Example

BUILT_IN = ("lcr", "words", "wild", "pips")
NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class KnownSet:
    name: str
    is_taught: bool
    has_learnt: bool  # in play


def known_sets() -> tuple[KnownSet, ...]:
    learnt = {path.stem for path in _examples_file("lcr").parent.glob("*.json")}
    return tuple(KnownSet(name, name not in BUILT_IN, name in learnt) for name in dice_set_names())


def dice_set_names() -> list[str]:
    taught = sorted(path.stem for path in (data_folder() / "dice").glob("*.json"))
    return [*BUILT_IN, *filter(NAME.fullmatch, taught)]


def find_dice_set(name: str) -> Path:
    """The file of an existing set. Letter case does not matter."""
    known = dice_set_names()
    match = next((each for each in known if each.lower() == name.strip().lower()), None)
    if match is None:
        raise PiTableError(f"There is no dice set {name!r}. Choose from {', '.join(known)}.")
    folder = bundled("assets", "dice") if match in BUILT_IN else data_folder() / "dice"
    return folder / f"{match}.json"


def path_for_taught_set(name: str) -> Path:
    """Where a set of this name is saved, whether or not there is one already."""
    if not NAME.fullmatch(name):
        raise PiTableError(
            f"{name!r} cannot name a dice set. Use up to 64 letters, digits, '-' and '_'."
        )
    if name.lower() in BUILT_IN:
        raise PiTableError(f"{name!r} is a built-in dice set. Choose another name.")
    same = next((each for each in dice_set_names() if each.lower() == name.lower()), name)
    return data_folder() / "dice" / f"{same}.json"


def load_dice(name: str) -> DiceSet:
    """The set's own templates, and those that it has learnt in play."""
    from vision.reading.dice_set import load_dice_set
    from vision.reading.learning import trusted, with_templates

    path = find_dice_set(name)
    dice_set = load_dice_set(path)
    try:
        examples = _load_examples(path.stem)
    except PiTableError as error:  # the set is still as good as when it was new
        log.warning("%s", error)
        return dice_set
    return with_templates(dice_set, trusted(dice_set, examples))


def learn_dice_set(
    path: Path, pictures: Mapping[str, Image], empty: Image | None, region: Region | None = None
) -> Path | None:
    """A set that had this name is kept under another, whose file is returned."""
    from vision.reading.dice_set import encode_dice_set, load_dice_set
    from vision.reading.teaching import teach

    known = [load_dice_set(find_dice_set(name)) for name in BUILT_IN]
    taught, kept = encode_dice_set(teach(pictures, empty, region, known)), None
    with _changing(path.stem):
        if path.exists():
            kept = numbered(path.parent, f"{path.stem[:54]}-old-{{}}.json")
            replace_file(kept, path.read_bytes())  # a copy, so that the name is never without a set
            if _examples_file(path.stem).exists():
                move(_examples_file(path.stem), _examples_file(kept.stem))
        remove(_examples_file(path.stem))
        replace_file(path, taught)
    return kept


def learn_from_throw(name: str, throw: str, confirmed: Iterable[tuple[str, bytes]]) -> None:
    """Keeps the faces and inks that people have confirmed."""
    from vision.reading.learning import encode_examples, with_throw

    name = find_dice_set(name).stem
    before = _load_examples(name)
    if (examples := with_throw(before, throw, confirmed)) != before:
        with _changing(name):
            replace_file(_examples_file(name), encode_examples(examples))


def forget_examples(name: str) -> None:
    with _changing(name):
        remove(_examples_file(find_dice_set(name).stem))


def rename_dice_set(name: str, new_name: str) -> None:
    path, taken = _find_taught(name), path_for_taught_set(new_name)
    if taken != path and taken.exists():
        raise PiTableError(f"There is already a dice set {taken.stem!r}. Choose another name.")
    with _changing(name):
        move(path, path.with_stem(new_name))
        if _examples_file(path.stem).exists():
            move(_examples_file(path.stem), _examples_file(new_name))


def delete_dice_set(name: str) -> None:
    path = _find_taught(name)
    forget_examples(name)
    with _changing(name):
        remove(path)


def stored_files(name: str) -> list[Path]:
    """Those in the data folder that `load_dice` reads."""
    path = find_dice_set(name)
    files = [_examples_file(path.stem)] + [path] * (path.stem not in BUILT_IN)
    return [each for each in files if each.exists()]


def has_newer_sets(folder: Path) -> bool:
    """Whether a later release has taught or learnt any of the dice in a data folder."""
    from vision.reading import dice_set, learning

    for name, readable in ("dice", dice_set.FORMAT_VERSION), ("learnt", learning.FORMAT_VERSION):
        for path in folder.glob(f"{name}/*.json"):
            with suppress(ValueError, LookupError, TypeError, RecursionError):
                if json.loads(path.read_bytes())["version"] > readable:
                    return True
    return False


def _find_taught(name: str) -> Path:
    if (path := find_dice_set(name)).stem in BUILT_IN:
        raise PiTableError(f"{name!r} is built in. Only taught dice can be renamed or deleted.")
    return path


def _examples_file(name: str) -> Path:
    return data_folder() / "learnt" / f"{name}.json"


def _load_examples(name: str) -> tuple[Example, ...]:
    from vision.reading.learning import decode_examples

    path = _examples_file(name)
    try:
        return decode_examples(path.read_bytes()) if path.exists() else ()
    except (OSError, VisionError) as error:
        raise PiTableError(
            f"{path} cannot be used: {error}. To start afresh, run: pi-table dice forget {name}"
        ) from None


@contextmanager
def _changing(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PiTableError(f"The dice set {name!r} cannot be changed: {error.strerror}.") from None
