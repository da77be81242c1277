"""Changes to files that survive a power cut, and reading text however it was saved."""

import codecs
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path


def replace_file(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a draft to write. After a power cut the file is the old one or the new, never both."""
    path = path.resolve()  # a link stays a link
    make_folder(path.parent)
    draft = path.with_name(f".{path.name}.new")
    try:
        yield draft
        sync(draft)
        move(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def move(source: Path, target: Path) -> None:
    """Renames a file or folder, in place of any target."""
    source.replace(target)
    sync(*{source.parent, target.parent})


def remove(path: Path) -> None:
    """Deletes a file, if it is there."""
    if path.exists():
        path.unlink()
        sync(path.parent)


def make_folder(folder: Path) -> None:
    """Makes a folder and its parents, unless they are there."""
    new = [each for each in (folder, *folder.parents) if not each.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    sync(*(each.parent for each in new))


def sync(*paths: Path) -> None:
    """Waits until these are on the disk. A file's name is part of its folder, not of the file."""
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def numbered(folder: Path, pattern: str) -> Path:
    """The first unused name of a pattern such as "damaged-{}"."""
    names = (folder / pattern.format(number) for number in count(1))
    return next(name for name in names if not name.exists())


def decode_text(data: bytes) -> str:
    """UTF-8, UTF-16 with or without a byte-order mark, or else Notepad's "ANSI".

    Written out because charset_normalizer garbles UTF-16 that has no mark, which we must accept.
    """
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    if b"\0" in data[:2]:
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
