"""Reads and edits the settings file as text: TOML, as people really type and save it.

Each setting is parsed by itself, so that a slip in one cannot cost the others.
"""

import contextlib
import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pi_table.errors import PiTableError
from pi_table.files import decode_text

MAX_BYTES = 64 * 1024
MAX_DOTS = 500  # in one line; tomllib needs gigabytes for a key with many thousands

_KEY = r"""[^\S\n]*+["']?+(?P<key>[\w.-]++)["']?+[^\S\n]*+="""
_LOOSE_STRING = re.compile(
    r"""\#.*
    | [“”„"](?P<double>[^“”"\n]*+)[“”"]
    | ['‘](?P<single>[^'’\n]*+)['’]
    | (?P<bare>[^\s,\#"“”„'‘\[\]{}][^\n,\#"“”\[\]{}]*+)""",
    re.VERBOSE,
)
_CONTENT = re.compile(r"(?m)^(?=[^\S\n]*[^\s#])")  # starts a line that is not blank or a comment


@dataclass(frozen=True)
class Statement:
    """A key and its value, with the comments that follow."""

    line: int
    text: str
    key: str | None = None  # as typed
    value: Any = None  # None if it cannot be understood

    @property
    def name(self) -> str:
        return (self.key or "").strip().lower().replace("-", "_")

    @property
    def is_comment(self) -> bool:
        return not _CONTENT.search(self.text)

    def as_comment(self) -> "Statement":
        return Statement(self.line, _CONTENT.sub("# ", self.text))

    @property
    def first_line(self) -> int:
        """The first that is no comment."""
        found = _CONTENT.search(self.text)
        return self.line + self.text.count("\n", 0, found.start() if found else 0)


def read(path: Path) -> list[Statement]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise PiTableError(f"{path} cannot be read: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise PiTableError(f"{path.name} is larger than {MAX_BYTES // 1024} KB.")
    if "\0" in (text := decode_text(data)):
        raise PiTableError(f"{path.name} is damaged, or is not a text file.")
    return parse(text)


def parse(text: str) -> list[Statement]:
    return list(_statements(re.sub(r"\r+\n?", "\n", text)))


def with_values(statements: list[Statement], values: Mapping[str, Any]) -> str:
    """The same text, comments, spellings and faults included, but for these values."""
    import tomlkit  # slow to load, and most starts save nothing

    unsaved, texts = dict(values), []
    for each in statements:
        if each.name not in unsaved:
            texts.append(each.text)
            continue
        change = {str(each.key): unsaved.pop(each.name)}
        # Failing that, what was typed stays as a comment.
        text = tomlkit.dumps(change) + each.as_comment().text
        with contextlib.suppress(tomlkit.exceptions.TOMLKitError, RecursionError):
            document = tomlkit.parse(each.text)
            document.update(change)
            if _as_toml(edited := tomlkit.dumps(document)) == change:
                text = edited
        texts.append(text)
    text = "".join(texts)
    text += "\n" * bool(text and not text.endswith("\n"))
    for key, value in unsaved.items():  # each beneath the comment that shows its default
        comment = re.search(rf"(?m)^# {key} = .*\n", text)
        place = comment.end() if comment else len(text)
        text = text[:place] + tomlkit.dumps({key: value}) + text[place:]
    return text


def _statements(text: str) -> Iterator[Statement]:
    line = 1
    for passage in re.split(rf"(?m)^(?={_KEY})", text)[::2]:
        whole = _statement(line, passage)
        first, end, rest = passage.partition("\n")
        if whole.value is None and (alone := _statement(line, first + end)).value is not None:
            yield from (alone, Statement(line + 1, rest))
        else:
            yield whole
        line += passage.count("\n")


def _statement(line: int, text: str) -> Statement:
    if len(table := _as_toml(text)) == 1:
        return Statement(line, text, *table.popitem())
    if found := re.match(_KEY, text):
        items = _as_toml(f"items = [{_normalised(text[found.end() :])}]").get("items") or [None]
        return Statement(line, text, found["key"], items[0] if len(items) == 1 else items)
    return Statement(line, text)


def _as_toml(text: str) -> dict[str, Any]:
    if all(line.count(".") <= MAX_DOTS for line in text.split("\n") if line.lstrip()[:1] != "#"):
        with contextlib.suppress(ValueError, RecursionError):
            return tomllib.loads(text)
    return {}


def _normalised(value: str) -> str:
    """As the items of a TOML array: with a decimal point, and every word in straight quotes."""

    def quoted(found: re.Match[str]) -> str:
        return (
            json.dumps(found[found.lastgroup].strip(), ensure_ascii=False)
            if found.lastgroup
            else ""
        )

    value = re.sub(r"\A\s*(\d+),(\d\d?)(?=\s*(#|\Z))", r"\1.\2", value.replace("\xa0", " "))
    return _LOOSE_STRING.sub(quoted, value)
