"""Saves a small file safely."""

import os
from pathlib import Path


def replace_file(path: Path, content: bytes) -> None:
    """After a power cut the file is the old one or the new one, never a mixture."""
    path = path.resolve()  # a link stays a link
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
