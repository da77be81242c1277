"""What each setting may hold, and the looser ways in which people write it."""

import unicodedata
from collections.abc import Callable
from dataclasses import astuple, dataclass
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from pi_table.errors import PiTableError
from pi_table.game.players import LONGEST_NAME
from pi_table.i18n import languages
from vision.results import Region

CAMERA_KINDS = ("auto", "module", "usb", "none")
CALLER_LEVELS = ("off", "turns", "full")


def read_value(key: str, value: Any) -> Any:
    try:
        checked = RULES[key].read(value)
    except (msgspec.ValidationError, ValueError, TypeError, RecursionError):
        raise PiTableError(
            f"{key} = {shown(value)} is not allowed. Use {RULES[key].allowed}."
        ) from None
    if key == "names":
        return tuple(dict.fromkeys(checked))
    return Region(*checked) if key == "region" else checked


def shown(value: Any) -> str:
    try:
        text = str(value).lower() if isinstance(value, bool) else repr(value)
    except (ValueError, RecursionError):  # thousands of digits, or of brackets
        text = "..."
    return text if len(text) <= 40 else f"{text[:37]}..."


@dataclass(frozen=True)
class _Rule:
    allowed: str
    shape: Any  # a type for msgspec
    tidy: Callable[[Any], Any]  # for the looser ways in which people write a value or an item
    holds: Callable[[Any], bool] = lambda value: True  # what no type can say
    none: str | None = None  # TOML has no null, so a word stands for None

    def read(self, value: Any) -> Any:
        if str(value).strip().lower() == self.none:
            return None
        tidied = list(map(self.tidy, value)) if isinstance(value, list) else self.tidy(value)
        if not self.holds(checked := msgspec.convert(tidied, self.shape, strict=False)):
            raise ValueError
        return checked

    def write(self, value: Any) -> Any:
        if isinstance(value, Region):
            return [round(edge, 4) for edge in astuple(value)]
        return self.none if value is None else list(value) if isinstance(value, tuple) else value


def _number(value: Any) -> float:
    return float(str(value))


def _text(value: Any) -> str:
    return unicodedata.normalize("NFC", str.strip(value).replace("\xa0", " "))


def _camera(value: Any) -> str:
    return text.lower() if (text := _text(value)).lower() in CAMERA_KINDS else text


def _switch(value: Any) -> str:
    word = str(value).strip().lower()
    return {"yes": "true", "on": "true", "no": "false", "off": "false"}.get(word, word)


def _letters(fewest: int, most: int) -> Any:
    return Annotated[
        str,
        Meta(min_length=fewest, max_length=most, pattern=r"^[^\0-\x1f\x7f-\x9f\ud800-\udfff]*$"),
    ]


def _within(kind: type, low: float, high: float) -> Any:
    return Annotated[kind, Meta(ge=low, le=high)]


def _several(item: Any, fewest: int, most: int) -> Any:
    return Annotated[tuple[item, ...], Meta(min_length=fewest, max_length=most)]


def _between(low: int, high: int, none: str | None = None) -> _Rule:
    allowed = f"a whole number from {low} to {high}" + (f', or "{none}"' if none else "")
    return _Rule(allowed, _within(int, low, high), _number, none=none)


_SWITCH = _Rule("true or false", bool, _switch)
_PIN = _between(2, 27, "none")
RULES = {
    "names": _Rule(
        f'up to 200 names of up to {LONGEST_NAME} letters, such as ["Ann", "Bo"]',
        _several(_letters(1, LONGEST_NAME), 0, 200),
        _text,
    ),
    "chips": _between(1, 20),
    "stake_cents": _between(0, 100_000),
    "currency": _Rule('up to 4 characters, such as "$"', _letters(0, 4), _text),
    "pips": _Rule(
        "three different numbers from 1 to 6, such as [4, 5, 6]",
        _several(_within(int, 1, 6), 3, 3),
        _number,
        lambda pips: len(set(pips)) == 3,
    ),
    "adult_games": _SWITCH,
    "swigs": _between(1, 50),
    "show_odds": _SWITCH,
    "child_lock": _SWITCH,
    "camera": _Rule(
        '"auto", "module", "usb", "none", or a path that starts with /',
        _letters(1, 1000),
        _camera,
        lambda text: text in CAMERA_KINDS or text.startswith("/"),
    ),
    "dice": _Rule(
        'the name of a dice set, such as "lcr"', _letters(1, 64), lambda name: _text(name).lower()
    ),
    "cup": _SWITCH,
    "mains_hz": _Rule('50, 60 or "auto"', int, _number, lambda hz: hz in (50, 60), "auto"),
    "focus_cm": _between(10, 200, "auto"),
    "region": _Rule(
        "left, top, right and bottom from 0 to 1, such as [0.1, 0.1, 0.9, 0.9]",
        _several(_within(float, 0, 1), 4, 4),
        _number,
        lambda edges: edges[0] < edges[2] and edges[1] < edges[3],
    ),
    "region_camera": _Rule('a camera\'s name, or ""', _letters(0, 1000), _text),
    "button_pin": _PIN,
    "undo_pin": _PIN,
    "lamp_pin": _PIN,
    "gpio_chip": _between(0, 255, "auto"),
    "hold_seconds": _Rule("a number from 0.3 to 5", _within(float, 0.3, 5), _number),
    "rotation": _Rule("0, 90, 180 or 270", int, _number, lambda turn: turn in (0, 90, 180, 270)),
    "reduced_motion": _SWITCH,
    "volume": _between(0, 100),
    "mute": _SWITCH,
    "speaker": _Rule('"auto", or a sound card, such as "Headphones"', _letters(1, 64), _text),
    "flat": _SWITCH,
    "language": _Rule(
        'a language that there is a file for, such as "en", "es", "fr" or "de"',
        str,
        lambda code: languages.best_of([_text(code)]),
    ),
    "caller": _Rule(
        '"off", "turns" or "full"',
        str,
        lambda level: _text(level).lower(),
        lambda level: level in CALLER_LEVELS,
    ),
    "voice": _Rule('"auto", "espeak", or the name of a Piper voice', _letters(1, 200), _text),
    "phones": _SWITCH,
    "phones_port": _between(1024, 65535),
}
