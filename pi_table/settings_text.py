"""Reads and edits the settings file as text: TOML, as people really type and save it."""

import contextlib
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pi_table.errors import PiTableError
from pi_table.files import decode_text

MAX_BYTES = 64 * 1024
MAX_DOTS = 500  # in one line; tomllib needs gigabytes for a key with many thousands

# What TOML would refuse, but has one plain meaning. Comments and proper strings match first, so
# that what is inside them stays as it is.
_SLIP = re.compile(
    r"""(?P<proper>\#.*|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')
    | [“”„"](?P<curly>[^“”"\n]{0,1000})[“”"] | ‘(?P<single>[^’"\n]{0,1000})’
    | =[ \t\xa0]*(?!(?:true|false)\b)(?P<word>[A-Za-z/][\w/.:-]*)
    | \xa0""",
    re.VERBOSE,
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
    text = re.sub(r"\r+\n?", "\n", decode_text(data))
    for number, line in enumerate(text.split("\n"), 1):
        if line.count(".") > MAX_DOTS and not line.lstrip().startswith("#"):
            raise PiTableError(f"{path.name} has over {MAX_DOTS} dots in line {number}.")
    try:
        try:
            return text, tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            text = _SLIP.sub(_mended, text)
            return text, tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise PiTableError(f"{path.name} cannot be understood: {error}.") from None


def _mended(slip: re.Match[str]) -> str:
    match slip.lastgroup:
        case "proper":
            return slip[0]
        case "word":
            return f'= "{slip["word"]}"'
        case None:
            return " "
        case quotes:
            return f'"{slip[quotes]}"'


def with_values(text: str, values: Mapping[str, Any]) -> str:
    """The same text, comments and spellings included, but for these values."""
    import tomlkit  # slow to load, and most starts save nothing

    table = tomllib.loads(text)
    typed = {plain_key(key): key for key in reversed(table)}
    changes = {typed.get(key, key): value for key, value in values.items()}
    with contextlib.suppress(Exception):  # tomlkit has its own ideas about a few odd files
        document = tomlkit.parse(text)
        document.update(changes)
        changed = tomlkit.dumps(document)
        if _comparable(tomllib.loads(changed)) == _comparable(table | changes):
            return changed
    raise PiTableError("The settings file cannot be changed safely. Run: pi-table doctor")


def _comparable(table: Mapping[str, Any]) -> dict[str, str]:
    return {key: repr(value) for key, value in table.items()}  # as text, because nan != nan
