"""The host's settings: what `config.toml` may hold, and how it is loaded and saved."""

import difflib
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pi_table import settings_text
from pi_table.errors import PiTableError
from pi_table.files import replace_file
from pi_table.game.players import clean_name
from pi_table.paths import bundled, settings_file
from pi_table.settings_rules import RULES, read_value, shown
from pi_table.settings_text import Statement
from vision.results import Region

FORMAT = 1
MOST_PROBLEMS = 20  # a file with more is no settings file, and nobody would read them all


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
    flat: bool = False
    language: str = "en"
    caller: str = "turns"
    voice: str = "auto"
    phones: bool = False
    phones_port: int = 8080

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
    first = problems[:MOST_PROBLEMS]
    return settings, tuple(f"{path.name}, line {line}: {problem}" for line, problem in first)


def save_settings(changes: Mapping[str, Any]) -> None:
    """Changes these fields in the file, and nothing else. One that cannot be read is left alone."""
    path = settings_file()
    values = {key: RULES[key].write(value) for key, value in changes.items()}
    for key, value in values.items():
        read_value(key, value)
    text = settings_text.with_values(_open(path), values)
    try:
        replace_file(path, text.encode())
    except OSError as error:
        raise PiTableError(f"Settings cannot be saved in {path}: {error.strerror}.") from None


def shared_pins(settings: Settings) -> dict[str, str]:
    """Each setting whose pin is taken, with the setting that has it."""
    pins = {key: getattr(settings, key) for key in ("button_pin", "undo_pin", "lamp_pin")}
    users: dict[int, str] = {}
    return {
        key: users[pin]
        for key, pin in pins.items()
        if pin is not None and users.setdefault(pin, key) != key
    }


def _open(path: Path) -> list[Statement]:
    statements = settings_text.read(
        path if os.path.lexists(path) else bundled("assets", "config.toml")
    )
    for each in statements:
        if each.name == "format" and each.value not in (FORMAT, str(FORMAT), None):
            raise PiTableError(
                f"{path.name} has format = {shown(each.value)}, but this pi-table reads format "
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
            values[key], lines[key] = read_value(key, value), each.line
        except PiTableError as error:
            problems.append((each.first_line, str(error)))
    for key, user in shared_pins(Settings(**values)).items():
        clash = f"{key} = {values.pop(key)} is also {user}. Choose a free pin."
        problems.append((lines[key], clash))
    return Settings(**values), problems


def _require_new_setting(statement: Statement, lines: Mapping[str, int]) -> None:
    key = statement.name
    if not key or (key == "format" and statement.value is None):
        raise PiTableError("this cannot be understood. Write key = value, or # before a comment.")
    if key not in RULES:
        raise PiTableError(_unknown_key(str(statement.key)))
    if key in lines:
        raise PiTableError(f"{key} is set twice. Line {lines[key]} counts; remove one.")
    if statement.value is None:
        raise PiTableError(f"the value of {key} cannot be understood. Use {RULES[key].allowed}.")


def _usable_names(typed: list[Any]) -> tuple[list[str], list[str]]:
    names, refusals = [], []
    for name in typed:
        try:
            names.append(clean_name(name if isinstance(name, str) else shown(name)))
        except PiTableError as error:
            refusals.append(str(error))
    return names, refusals


def _unknown_key(key: str) -> str:
    close = difflib.get_close_matches(key[:40].lower(), RULES, n=1)
    hint = f"Did you mean {close[0]}?" if close else f"The settings are {', '.join(RULES)}."
    return f"there is no setting {shown(key)}. {hint}"
