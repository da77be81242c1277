"""Notices a folder that is held in memory, as with raspi-config's overlay file system."""

import re
import subprocess
from pathlib import Path

from pi_table.wording import say

_IN_MEMORY = ("tmpfs", "ramfs")


def volatile_storage_warning(folder: Path) -> str | None:
    """None if what is saved in the folder outlasts a restart of the machine."""
    kind, options = _mount_of(next(each for each in (folder, *folder.parents) if each.exists()))
    if kind == "overlay" and (upper := re.search(r"\bupperdir=([^,]+)", options)):
        if _mount_of(Path(upper[1]))[0] in _IN_MEMORY:
            return say(
                "Games and settings will be lost at the next start. "
                "Turn off the overlay file system in raspi-config."
            )
    elif kind in _IN_MEMORY:
        return say("Games and settings will be lost at the next start: their folder is in memory.")
    return None


def _mount_of(path: Path) -> tuple[str, str]:
    """Its type and options, or nothing if they cannot be told."""
    command = ["findmnt", "--noheadings", "--raw", "--output=FSTYPE,OPTIONS", "--target", str(path)]
    try:
        lines = subprocess.run(command, capture_output=True, text=True, timeout=5).stdout
    except (OSError, subprocess.TimeoutExpired):
        return "", ""
    kind, _, options = lines.strip().rpartition("\n")[2].partition(" ")  # the last is on top
    return kind, options
