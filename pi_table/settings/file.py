"""Loads and saves `config.toml`, which holds only what the host has chosen."""

import difflib
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pi_table.errors import PiTableError
from pi_table.files import replace_file
from pi_table.game.players import visible_name
from pi_table.paths import bundled, settings_file
from pi_table.settings import toml_text
from pi_table.settings.schema import SETTINGS, Settings
from pi_table.settings.toml_text import Statement

FORMAT = 2
# A file of format 1 began as a copy of these defaults, so they are not the host's choices.
_FORMAT_1_DEFAULTS = {
    "names": [], "chips": 3, "stake_cents": 0, "currency": "$", "pips": [4, 5, 6],
    "adult_games": False, "swigs": 10, "show_odds": True, "child_lock": False, "camera": "auto",
    "dice": "lcr", "cup": False, "mains_hz": 50, "focus_cm": "auto", "region": [0, 0, 1, 1],
    "region_camera": "", "button_pin": 17, "undo_pin": "none", "lamp_pin": "none",
    "gpio_chip": "auto", "hold_seconds": 0.8, "rotation": 0, "reduced_motion": False, "volume": 70,
    "mute": False, "speaker": "auto", "flat": False, "language": "en", "caller": "turns",
    "voice": "auto", "phones": False, "phones_port": 8080,
}  # fmt: skip
MOST_PROBLEMS = 20  # a file with more is no settings file, and nobody would read them all


def load_settings() -> tuple[Settings, tuple[str, ...]]:
    """The settings, and one message for each fault. Whatever is at fault keeps its default."""
    path = settings_file()
    try:
        settings, problems = _check(_open(path))
    except PiTableError as error:
        return Settings(), (str(error),)
    first = problems[:MOST_PROBLEMS]
    return settings, tuple(f"{path.name}, line {line}: {problem}" for line, problem in first)


def save_settings(before: Settings, after: Settings) -> None:
    """Writes what differs, and nothing else. A file that cannot be read is left alone."""
    _save(_open(settings_file()), before, after)


def reset_settings() -> None:
    """Keeps only what describes the hardware, without which the kiosk could not be used."""
    old, _ = load_settings()
    kept = Settings(
        rotation=old.rotation,
        speaker=old.speaker,
        camera=old.camera,
        focus_cm=old.focus_cm,
        button_pin=old.button_pin,
        undo_pin=old.undo_pin,
        lamp_pin=old.lamp_pin,
        gpio_chip=old.gpio_chip,
    )
    _save(toml_text.read(bundled("assets", "config.toml")), Settings(), kept)


def is_newer_settings_file(path: Path) -> bool:
    with suppress(PiTableError, ValueError):
        return int(_format_of(toml_text.read(path))) > FORMAT
    return False


def _save(statements: list[Statement], before: Settings, after: Settings) -> None:
    path = settings_file()
    changed = (each for each in SETTINGS.values() if each.get(before) != each.get(after))
    values = {each.key: each.rule.to_toml(each.get(after)) for each in changed}
    for key, value in values.items():
        _read_value(key, value)
    text = toml_text.with_values(statements, values)
    try:
        replace_file(path, text.encode())
    except OSError as error:
        raise PiTableError(f"Settings cannot be saved in {path}: {error.strerror}.") from None


def upgrade_settings() -> None:
    """Rewrites a file of format 1, so that whatever the host types into it from now on counts."""
    with suppress(PiTableError):  # loading reports it
        if _format_of(toml_text.read(settings_file())) == "1":
            save_settings(Settings(), Settings())


def _read_value(key: str, value: Any) -> Any:
    try:
        return SETTINGS[key].rule.from_toml(value)
    except ValueError:
        allowed = SETTINGS[key].rule.allowed
        raise PiTableError(f"{key} = {_quote(value)} is not allowed. Use {allowed}.") from None


def _quote(value: Any) -> str:
    try:
        text = str(value).lower() if isinstance(value, bool) else repr(value)
    except (ValueError, RecursionError):  # thousands of digits, or of brackets
        text = "..."
    return text if len(text) <= 40 else f"{text[:37]}..."


def _open(path: Path) -> list[Statement]:
    statements = toml_text.read(path if os.path.lexists(path) else bundled("assets", "config.toml"))
    if (version := _format_of(statements)) == "1":
        return toml_text.parse(
            toml_text.with_values(list(map(_without_default, statements)), {"format": FORMAT})
        )
    if version != str(FORMAT):
        raise PiTableError(
            f"{path.name} has format = {version}, but this pi-table reads formats up to {FORMAT}. "
            "Upgrade pi-table."
        )
    return statements


def _format_of(statements: list[Statement]) -> str:
    stated = (each.value for each in statements if each.name == "format")
    return next((_quote(each).strip("'") for each in stated if each is not None), str(FORMAT))


def _without_default(statement: Statement) -> Statement:
    key, value = statement.name, statement.value
    is_copy = key in _FORMAT_1_DEFAULTS and value == _FORMAT_1_DEFAULTS[key]
    return statement.as_comment() if is_copy else statement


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
    for key, user in Settings(**values).shared_pins().items():
        clash = f"{key} = {values.pop(key)} is also {user}. Choose a free pin."
        problems.append((lines[key], clash))
    return Settings(**values), problems


def _require_new_setting(statement: Statement, lines: Mapping[str, int]) -> None:
    key = statement.name
    if not key or (key == "format" and statement.value is None):
        raise PiTableError("this cannot be understood. Write key = value, or # before a comment.")
    if key not in SETTINGS:
        raise PiTableError(_unknown_key(str(statement.key)))
    if key in lines:
        raise PiTableError(f"{key} is set twice. Line {lines[key]} counts; remove one.")
    if statement.value is None:
        raise PiTableError(
            f"the value of {key} cannot be understood. Use {SETTINGS[key].rule.allowed}."
        )


def _usable_names(typed: list[Any]) -> tuple[list[str], list[str]]:
    names, refusals = [], []
    for name in typed:
        try:
            names.append(visible_name(name if isinstance(name, str) else _quote(name)))
        except PiTableError as error:
            refusals.append(str(error))
    return names, refusals


def _unknown_key(key: str) -> str:
    close = difflib.get_close_matches(key[:40].lower(), SETTINGS, n=1)
    hint = f"Did you mean {close[0]}?" if close else f"The settings are {', '.join(SETTINGS)}."
    return f"there is no setting {_quote(key)}. {hint}"
