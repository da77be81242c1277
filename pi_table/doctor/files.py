"""Checks the settings and the saved games, and changes neither."""

import shutil
import tempfile
from collections.abc import Iterator

from pi_table.doctor.diagnosis import Diagnosis, bad, good, unchecked
from pi_table.errors import PiTableError
from pi_table.paths import data_folder, settings_file
from pi_table.settings.file import load_settings
from pi_table.storage.folder import volatile_storage_warning
from pi_table.storage.saved_games import saved_games

LEAST_FREE_MB = 100


def check_settings() -> Iterator[Diagnosis]:
    path = settings_file()
    _, problems = load_settings()
    yield from map(bad, problems)
    if problems:
        yield unchecked(f"The file to edit is {path}.")
    else:
        yield good(f"{path} is valid." if path.exists() else f"Defaults; there is no {path}.")


def check_storage() -> Iterator[Diagnosis]:
    folder = data_folder()
    try:
        nearest = next(each for each in (folder, *folder.parents) if each.exists())
        free_mb = shutil.disk_usage(nearest).free // 2**20
        with tempfile.TemporaryFile(dir=nearest, buffering=0) as probe:
            probe.write(b"probe")
    except OSError as error:
        yield bad(
            f"Games cannot be saved in {folder}: {error.strerror}. "
            "Check the folder's owner and the free space. A card that turns read-only is worn out."
        )
        return
    if free_mb < LEAST_FREE_MB:
        yield bad(f"Only {free_mb} MB are free. Make room, for example with: sudo apt clean")
    if volatile := volatile_storage_warning(folder):
        yield bad(volatile)
    damage: list[str] = []
    try:
        count = sum(1 for _ in saved_games(folder, damage.append))
    except PiTableError as error:
        yield bad(str(error))
        return
    yield from map(bad, damage)
    if not damage:
        yield good(f"Saved games in {folder}: {count}. {free_mb:,} MB are free.")
