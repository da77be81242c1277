"""The kiosk's folder: whether another kiosk is using it, and whether it outlasts a restart."""

import fcntl
import os
import re
import subprocess
from pathlib import Path

from pi_table.errors import PiTableError
from pi_table.i18n import translatable


def lock(folder: Path) -> int:
    """Gives a descriptor that holds the lock until it is closed or the process dies."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        os.close(descriptor)
        if not isinstance(error, BlockingIOError):
            raise
        raise PiTableError(
            f"Another kiosk is using {folder}. Stop it, or set PI_TABLE_HOME to another folder."
        ) from None
    return descriptor


def kiosk_is_running(folder: Path) -> bool:
    try:
        os.close(lock(folder))
    except PiTableError:
        return True
    except OSError:
        return False
    return False


_IN_MEMORY = ("tmpfs", "ramfs")


def volatile_storage_warning(folder: Path) -> str | None:
    """None if what is saved in the folder outlasts a restart of the machine."""
    kind, options = _mount_of(next(each for each in (folder, *folder.parents) if each.exists()))
    if kind == "overlay" and (upper := re.search(r"\bupperdir=([^,]+)", options)):
        if _mount_of(Path(upper[1]))[0] in _IN_MEMORY:
            return translatable(
                "Games and settings will be lost at the next start. "
                "Turn off the overlay file system in raspi-config."
            )
    elif kind in _IN_MEMORY:
        return translatable(
            "Games and settings will be lost at the next start: their folder is in memory."
        )
    return None


def _mount_of(path: Path) -> tuple[str, str]:
    """Its type and options, or nothing if they cannot be told."""
    command = ["findmnt", "--noheadings", "--raw", "--output=FSTYPE,OPTIONS", "--target", str(path)]
    try:
        lines = subprocess.run(command, capture_output=True, text=True, timeout=5).stdout
    except (OSError, subprocess.TimeoutExpired):
        return "", ""
    kind, __, options = lines.strip().rpartition("\n")[2].partition(" ")  # the last is on top
    return kind, options
