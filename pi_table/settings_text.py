"""Reads and writes the settings file as text: TOML, as people really type and save it."""

import codecs
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pi_table.errors import PiTableError

MAX_BYTES = 64 * 1024

_TYPOGRAPHY = str.maketrans({"“": '"', "”": '"', "„": '"', "\N{NO-BREAK SPACE}": " "})
_UNQUOTED_WORD = re.compile(
    r"^([ \t]*[\w-]+[ \t]*=[ \t]*)(?!(?:true|false)\b)([A-Za-z/][\w/.:-]*)(?=[ \t]*(?:#|$))",
    re.MULTILINE,
)


def plain_key(key: str) -> str:
    return key.strip().lower().replace("-", "_")


def read(path: Path) -> tuple[str, dict[str, Any]]:
    """The file as valid TOML text, and its values."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise PiTableError(f"{path} cannot be read: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise PiTableError(f"{path.name} is larger than {MAX_BYTES // 1024} KB.")
    text = re.sub(r"\r+\n?", "\n", _decode(data))
    try:
        try:
            return text, tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            text = _UNQUOTED_WORD.sub(r'\1"\2"', text.translate(_TYPOGRAPHY))
            return text, tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise PiTableError(f"{path.name} cannot be understood: {error}.") from None


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")  # Notepad's "ANSI"


def with_values(text: str, values: Mapping[str, Any]) -> str:
    """The same text, comments and spellings included, but for these values."""
    import tomlkit  # slow to load, and most starts save nothing

    document = tomlkit.parse(text)
    typed = {plain_key(key): key for key in reversed(list(document))}
    for key, value in values.items():
        document[typed.get(key, key)] = value
    return tomlkit.dumps(document)


def write(path: Path, text: str) -> None:
    """After a power cut the file is the old one or the new one, never a mixture."""
    path = path.resolve()  # a link stays a link
    draft = path.with_name(f".{path.name}.new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise PiTableError(f"Settings cannot be saved in {path}: {error.strerror}.") from None
