"""The host's settings: what `config.toml` may hold, and how it is loaded and saved."""

import difflib
import os
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from pi_table import settings_text
from pi_table.errors import PiTableError
from pi_table.files import replace_file
from pi_table.game.players import LONGEST_NAME, clean_name
from pi_table.paths import bundled, settings_file
from pi_table.settings_text import Statement
from vision.results import Region

FORMAT = 1
MOST_PROBLEMS = 20  # a file with more is no settings file, and nobody would read them all
CAMERA_KINDS = ("auto", "module", "usb", "none")


@dataclass(frozen=True)
class Settings:
    """One field for each key. `assets/config.toml` explains them."""

    names: tuple[str, ...] = ()
    chips: int = 3
    stake_cents: int = 0
    currency: str = "$"
    pips: tuple[int, int, int] = (4, 5, 6)
    adult_games: bool = False
    swigs: int = 10
    show_odds: bool = True
    child_lock: bool = False
    camera: str = "auto"
    dice: str = "lcr"
    cup: bool = False
    mains_hz: int = 50
    focus_cm: int | None = None
    region: Region = Region()  # noqa: RUF009 (it is frozen)
    region_camera: str = ""
    button_pin: int | None = 17
    undo_pin: int | None = None
    lamp_pin: int | None = None
    gpio_chip: int | None = None
    hold_seconds: float = 0.8
    rotation: int = 0
    reduced_motion: bool = False
    volume: int = 70
    mute: bool = False
    speaker: str = "auto"

    def region_for(self, camera: str) -> Region:
        """A region chosen for one camera's picture means nothing in another's."""
        return self.region if self.region_camera.lower() in ("", camera.lower()) else Region()


def load_settings() -> tuple[Settings, tuple[str, ...]]:
    """The settings, and one message for each fault. Whatever is at fault keeps its default."""
    path = settings_file()
    try:
        settings, problems = _check(_open(path))
    except PiTableError as error:
        return Settings(), (str(error),)
    shown = problems[:MOST_PROBLEMS]
    return settings, tuple(f"{path.name}, line {line}: {problem}" for line, problem in shown)


def save_settings(changes: Mapping[str, Any]) -> None:
    """Changes these fields in the file, and nothing else. One that cannot be read is left alone."""
    path = settings_file()
    values = {key: _RULES[key].write(value) for key, value in changes.items()}
    for key, value in values.items():
        _read_value(key, value)
    text = settings_text.with_values(_open(path), values)
    try:
        replace_file(path, text.encode())
    except OSError as error:
        raise PiTableError(f"Settings cannot be saved in {path}: {error.strerror}.") from None


def _open(path: Path) -> list[Statement]:
    statements = settings_text.read(
        path if os.path.lexists(path) else bundled("assets", "config.toml")
    )
    for each in statements:
        if each.name == "format" and each.value not in (FORMAT, str(FORMAT), None):
            raise PiTableError(
                f"{path.name} has format = {_shown(each.value)}, but this pi-table reads format "
                f"{FORMAT}. Upgrade pi-table."
            )
    return statements


def _check(statements: list[Statement]) -> tuple[Settings, list[tuple[int, str]]]:
    """The settings, and each fault with its line."""
    values: dict[str, Any] = {}
    lines: dict[str, int] = {}
    problems: list[tuple[int, str]] = []
    for each in statements:
        key, value = each.name, each.value
        if each.is_comment or (key == "format" and value is not None):
            continue
        try:
            _require_new_setting(each, lines)
            if key == "names" and isinstance(value, list):
                value, refusals = _usable_names(value)
                problems += [(each.line, refusal) for refusal in refusals]
            values[key], lines[key] = _read_value(key, value), each.line
        except PiTableError as error:
            problems.append((each.first_line, str(error)))
    users = {values.get("button_pin", Settings.button_pin): "button_pin"}
    for key in ("undo_pin", "lamp_pin"):
        pin = values.get(key)
        if pin is not None and users.setdefault(pin, key) != key:
            clash = f"{key} = {values.pop(key)} is also {users[pin]}. Choose a free pin."
            problems.append((lines[key], clash))
    return Settings(**values), problems


def _require_new_setting(statement: Statement, lines: Mapping[str, int]) -> None:
    key = statement.name
    if not key or (key == "format" and statement.value is None):
        raise PiTableError("this cannot be understood. Write key = value, or # before a comment.")
    if key not in _RULES:
        raise PiTableError(_unknown_key(str(statement.key)))
    if key in lines:
        raise PiTableError(f"{key} is set twice. Line {lines[key]} counts; remove one.")
    if statement.value is None:
        raise PiTableError(f"the value of {key} cannot be understood. Use {_RULES[key].allowed}.")


def _usable_names(typed: list[Any]) -> tuple[list[str], list[str]]:
    names, refusals = [], []
    for name in typed:
        try:
            names.append(clean_name(name if isinstance(name, str) else _shown(name)))
        except PiTableError as error:
            refusals.append(str(error))
    return names, refusals


def _unknown_key(key: str) -> str:
    close = difflib.get_close_matches(key[:40].lower(), _RULES, n=1)
    hint = f"Did you mean {close[0]}?" if close else f"The settings are {', '.join(_RULES)}."
    return f"there is no setting {_shown(key)}. {hint}"


def _read_value(key: str, value: Any) -> Any:
    try:
        checked = _RULES[key].read(value)
    except (msgspec.ValidationError, ValueError, TypeError, RecursionError):
        raise PiTableError(
            f"{key} = {_shown(value)} is not allowed. Use {_RULES[key].allowed}."
        ) from None
    if key == "names":
        return tuple(dict.fromkeys(checked))
    return Region(*checked) if key == "region" else checked


def _shown(value: Any) -> str:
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
_RULES = {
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
    "mains_hz": _Rule("50 or 60", int, _number, lambda hz: hz in (50, 60)),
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
}
