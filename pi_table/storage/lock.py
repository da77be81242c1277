"""One kiosk to a folder. The lock is on the folder itself, so it works on a read-only disk."""

import fcntl
import os
from pathlib import Path

from pi_table.errors import PiTableError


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
