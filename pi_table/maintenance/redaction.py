"""Takes names and addresses out of a text that is to leave the house."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

import msgspec
from anyascii import anyascii

from pi_table.game.players import name_key
from pi_table.settings import Settings
from pi_table.storage.saved_games import general_events, saved_games

MARK = "***"
_NAME_FIELDS = "name", "names", "earlier_names", "say_as"
_SHORTEST_INSIDE_A_WORD = 4  # letters; "Al" must not take the middle out of "always"
_ALWAYS_PRIVATE = (
    r"https?://\S+",  # the phones' link holds a secret
    r"\b\d{1,3}(\.\d{1,3}){3}\b",
    r"(?<=/home/)[^/\s]+",
    r"(?<=/Users/)[^/\s]+",
)
# A faulty line of the settings is quoted, and may hold names that are known nowhere else.
_QUOTED_SETTING = re.compile(r"""(toml, line \d+: [^'"\n]*)['"].*""", re.IGNORECASE)


def stored_names(folder: Path, settings: Settings) -> set[str]:
    """All that anyone has ever been called here. Raises PiTableError."""
    games = (events for _, events in saved_games(folder, lambda warning: None))
    names = set(settings.names)
    for events in chain([general_events(folder)], games):
        names.update(_names_in(msgspec.to_builtins(events)))
    for path in *folder.glob("guests*.json"), *folder.glob("phones*.json"):
        with suppress(OSError, ValueError, RecursionError):
            names.update(_names_in(json.loads(path.read_bytes())))
    return names


def _names_in(value: object, is_name: bool = False) -> Iterator[str]:
    if isinstance(value, str) and is_name:
        yield value
    elif isinstance(value, dict):
        for key, each in value.items():
            yield from _names_in(each, key in _NAME_FIELDS)
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _names_in(each, is_name)


class Redactor:
    """A name is found in any letter case, word by word, and as Python or JSON would escape it."""

    def __init__(self, names: Iterable[str]) -> None:
        spellings = {_normal(each) for name in names for each in _spellings(name)} - {""}
        longest_first = sorted(spellings, key=len, reverse=True)
        patterns = *_ALWAYS_PRIVATE, *map(_pattern, longest_first)
        self._private = re.compile("|".join(patterns), re.IGNORECASE)

    def __call__(self, text: str) -> str:
        return self._private.sub(MARK, _QUOTED_SETTING.sub(rf"\1{MARK}", _normal(text)))


def _spellings(name: str) -> Iterator[str]:
    for form in name, name_key(name), anyascii(name):
        for part in form, *re.findall(r"[^\W\d_]+", form):
            yield from (part, repr(part)[1:-1], ascii(part)[1:-1], json.dumps(part)[1:-1])


def _pattern(spelling: str) -> str:
    escaped = re.escape(spelling)
    if len(spelling) >= _SHORTEST_INSIDE_A_WORD or not spelling.isascii():
        return escaped
    like = r"\d" if spelling.isdigit() else "[a-z]"
    return rf"(?:(?<!{like})|(?<=\\[nrt])){escaped}(?!{like})"


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text)
