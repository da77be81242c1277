"""Small files: saving one safely, and reading text however it was saved."""

import codecs
import os
from pathlib import Path


def replace_file(path: Path, content: bytes) -> None:
    """After a power cut the file is the old one or the new one, never a mixture."""
    path = path.resolve()  # a link stays a link
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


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
