"""The kinds of value that a setting can have, and the loose ways in which people write them."""

import unicodedata
from collections.abc import Callable
from dataclasses import astuple, dataclass, is_dataclass
from typing import Annotated, Any

import msgspec
from msgspec import Meta


@dataclass(frozen=True)
class Rule:
    allowed: str  # for error messages and the docs
    shape: Any  # a type for msgspec
    normalise: Callable[[Any], Any]  # a value, or each item of a list
    is_valid: Callable[[Any], bool] = lambda value: True  # for what no type can say
    none: str | None = None  # TOML has no null, so a word stands for None
    build: Callable[[Any], Any] = lambda value: value

    def from_toml(self, value: Any) -> Any:
        """Raises ValueError."""
        try:
            if str(value).strip().lower() == self.none:
                return None
            is_list = isinstance(value, list)
            value = list(map(self.normalise, value)) if is_list else self.normalise(value)
            value = msgspec.convert(value, self.shape, strict=False)
        except (msgspec.ValidationError, TypeError, RecursionError) as error:
            raise ValueError from error
        if not self.is_valid(value):
            raise ValueError
        return self.build(value)

    def to_toml(self, value: Any) -> Any:
        if is_dataclass(value) and not isinstance(value, type):
            return [round(float(each), 4) for each in astuple(value)]
        return self.none if value is None else list(value) if isinstance(value, tuple) else value


def as_number(value: Any) -> float:
    return float(str(value))


def as_text(value: Any) -> str:
    return unicodedata.normalize("NFC", str.strip(value).replace("\xa0", " "))


def as_word(value: Any) -> str:
    return as_text(value).lower()


def _as_boolean(value: Any) -> str:
    word = str(value).strip().lower()
    return {"yes": "true", "on": "true", "no": "false", "off": "false"}.get(word, word)


def text_type(shortest: int, longest: int) -> Any:
    printable = r"^[^\0-\x1f\x7f-\x9f\ud800-\udfff]*$"
    return Annotated[str, Meta(min_length=shortest, max_length=longest, pattern=printable)]


def number_type(kind: type, low: float, high: float) -> Any:
    return Annotated[kind, Meta(ge=low, le=high)]


def list_type(item: Any, fewest: int, most: int) -> Any:
    return Annotated[tuple[item, ...], Meta(min_length=fewest, max_length=most)]


def text(allowed: str, shortest: int, longest: int) -> Rule:
    return Rule(allowed, text_type(shortest, longest), as_text)


def between(low: int, high: int, none: str | None = None) -> Rule:
    allowed = f"a whole number from {low} to {high}" + (f', or "{none}"' if none else "")
    return Rule(allowed, number_type(int, low, high), as_number, none=none)


def one_of(*values: int | str, none: str | None = None) -> Rule:
    *others, last = (msgspec.json.encode(each).decode() for each in (*values, *[none] * bool(none)))
    kind = type(values[0])
    normalise = as_word if kind is str else as_number
    return Rule(f"{', '.join(others)} or {last}", kind, normalise, values.__contains__, none)


SWITCH = Rule("true or false", bool, _as_boolean)
