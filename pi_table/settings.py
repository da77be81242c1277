"""The host's settings: what `config.toml` may hold, and how it is loaded and saved."""

import difflib
import os
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

from pi_table import settings_text
from pi_table.errors import PiTableError
from pi_table.files import replace_file
from pi_table.paths import bundled, settings_file
from vision.results import Region

FORMAT = 1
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
    camera: str = "auto"
    dice: str = "lcr"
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

    def region_for(self, camera: str) -> Region:
        """A region chosen for one camera's picture means nothing in another's."""
        return self.region if self.region_camera.lower() in ("", camera.lower()) else Region()


def load_settings(path: Path | None = None) -> tuple[Settings, tuple[str, ...]]:
    """The settings, and one message for each fault. Whatever is at fault keeps its default."""
    path = path or settings_file()
    try:
        _, table = _open(path)
    except PiTableError as error:
        return Settings(), (str(error),)
    settings, problems = _check(table)
    return settings, tuple(f"{path.name}: {problem}" for problem in problems)


def save_settings(changes: Mapping[str, Any], path: Path | None = None) -> None:
    """Changes these fields in the file, and nothing else. A broken file is refused, untouched."""
    path = path or settings_file()
    values = {key: _RULES[key].write(value) for key, value in changes.items()}
    for key, value in values.items():
        _read_value(key, value)
    text, _ = _open(path)
    try:
        replace_file(path, settings_text.with_values(text, values).encode())
    except OSError as error:
        raise PiTableError(f"Settings cannot be saved in {path}: {error.strerror}.") from None


def _open(path: Path) -> tuple[str, dict[str, Any]]:
    text, table = settings_text.read(
        path if os.path.lexists(path) else bundled("assets", "config.toml")
    )
    for key in [key for key in table if settings_text.plain_key(key) == "format"]:
        if (version := table.pop(key)) not in (FORMAT, str(FORMAT)):
            raise PiTableError(
                f"{path.name} has format = {_shown(version)}, but this pi-table reads format "
                f"{FORMAT}. Upgrade pi-table."
            )
    return text, table


def _check(table: Mapping[str, Any]) -> tuple[Settings, list[str]]:
    values: dict[str, Any] = {}
    problems = []
    for typed, value in table.items():
        key = settings_text.plain_key(typed)
        try:
            if key not in _RULES:
                raise PiTableError(_unknown_key(typed))
            if key in values:
                raise PiTableError(f"{key} is set twice. Remove one.")
            values[key] = _read_value(key, value)
        except PiTableError as error:
            problems.append(str(error))
    users = {values.get("button_pin", Settings.button_pin): "button_pin"}
    for key in ("undo_pin", "lamp_pin"):
        pin = values.get(key)
        if pin is not None and users.setdefault(pin, key) != key:
            problems.append(f"{key} = {values.pop(key)} is also {users[pin]}. Choose a free pin.")
    return Settings(**values), problems


def _unknown_key(key: str) -> str:
    close = difflib.get_close_matches(key[:40].lower(), _RULES, n=1)
    hint = f"Did you mean {close[0]}?" if close else f"The settings are {', '.join(_RULES)}."
    return f"there is no setting {_shown(key)}. {hint}"


def _read_value(key: str, value: Any) -> Any:
    try:
        return _RULES[key].read(value)
    except (ValueError, RecursionError):
        raise PiTableError(
            f"{key} = {_shown(value)} is not allowed. Use {_RULES[key].allowed}."
        ) from None


def _shown(value: Any) -> str:
    try:
        text = str(value).lower() if isinstance(value, bool) else repr(value)
    except (ValueError, RecursionError):  # thousands of digits, or of brackets
        text = "..."
    return text if len(text) <= 40 else f"{text[:37]}..."


@dataclass(frozen=True)
class _Rule:
    allowed: str
    read: Callable[[Any], Any]  # from TOML; raises ValueError
    write: Callable[[Any], Any] = lambda value: value  # to TOML


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError


def _number(value: Any, low: float, high: float) -> float:
    _require(type(value) in (int, float, str))
    number = float(str(value))
    _require(low <= number <= high)
    return number


def _whole(value: Any, low: int, high: int) -> int:
    number = _number(value, low, high)
    _require(number.is_integer())
    return int(number)


def _text(value: Any, shortest: int, longest: int) -> str:
    _require(isinstance(value, str))
    text = unicodedata.normalize("NFC", value.strip().replace("\xa0", " "))
    _require(shortest <= len(text) <= longest)
    _require(all(unicodedata.category(letter) not in ("Cc", "Cs") for letter in text))
    return text


def _items(value: Any, fewest: int, most: int) -> list[Any]:
    _require(isinstance(value, list) and fewest <= len(value) <= most)
    return list(value)


def _switch(value: Any) -> bool:
    word = str(value).strip().lower()
    _require(word in ("true", "yes", "on", "1", "false", "no", "off", "0"))
    return word in ("true", "yes", "on", "1")


def _names(value: Any) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_text(name, 1, 40) for name in _items(value, 0, 200)))


def _pips(value: Any) -> tuple[int, ...]:
    pips = tuple(_whole(pip, 1, 6) for pip in _items(value, 3, 3))
    _require(len(set(pips)) == 3)
    return pips


def _camera(value: Any) -> str:
    text = _text(value, 1, 1000)
    if text.lower() in CAMERA_KINDS:
        return text.lower()
    _require(text.startswith("/"))
    return text


def _region(value: Any) -> Region:
    region = Region(*(_number(edge, 0, 1) for edge in _items(value, 4, 4)))
    _require(region.left < region.right and region.top < region.bottom)
    return region


def _between(low: int, high: int) -> _Rule:
    return _Rule(f"a whole number from {low} to {high}", lambda value: _whole(value, low, high))


def _one_of(*choices: int) -> _Rule:
    def read(value: Any) -> int:
        number = _whole(value, min(choices), max(choices))
        _require(number in choices)
        return number

    return _Rule(f"{', '.join(map(str, choices[:-1]))} or {choices[-1]}", read)


def _or_word(rule: _Rule, word: str) -> _Rule:
    """TOML has no null, so a word stands for None."""
    return _Rule(
        f'{rule.allowed}, or "{word}"',
        lambda value: None if str(value).strip().lower() == word else rule.read(value),
        lambda value: word if value is None else value,
    )


_SWITCH = _Rule("true or false", _switch)
_PIN = _or_word(_between(2, 27), "none")
_RULES = {
    "names": _Rule('up to 200 names of up to 40 letters, such as ["Ann", "Bo"]', _names, list),
    "chips": _between(1, 20),
    "stake_cents": _between(0, 100_000),
    "currency": _Rule('up to 4 characters, such as "$"', lambda value: _text(value, 0, 4)),
    "pips": _Rule("three different numbers from 1 to 6, such as [4, 5, 6]", _pips, list),
    "adult_games": _SWITCH,
    "swigs": _between(1, 50),
    "show_odds": _SWITCH,
    "camera": _Rule('"auto", "module", "usb", "none", or a path that starts with /', _camera),
    "dice": _Rule('the name of a dice set, such as "lcr"', lambda v: _text(v, 1, 64).lower()),
    "mains_hz": _one_of(50, 60),
    "focus_cm": _or_word(_between(10, 200), "auto"),
    "region": _Rule(
        "left, top, right and bottom from 0 to 1, such as [0.1, 0.1, 0.9, 0.9]",
        _region,
        lambda region: [round(edge, 4) for edge in astuple(region)],
    ),
    "region_camera": _Rule('a camera\'s name, or ""', lambda value: _text(value, 0, 1000)),
    "button_pin": _PIN,
    "undo_pin": _PIN,
    "lamp_pin": _PIN,
    "gpio_chip": _or_word(_between(0, 255), "auto"),
    "hold_seconds": _Rule("a number from 0.3 to 5", lambda value: _number(value, 0.3, 5)),
    "rotation": _one_of(0, 90, 180, 270),
    "reduced_motion": _SWITCH,
    "volume": _between(0, 100),
    "mute": _SWITCH,
}
