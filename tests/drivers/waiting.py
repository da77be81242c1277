"""Waiting for another process or thread."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

PATIENCE = 60  # seconds; reached only when something is broken
T = TypeVar("T")


def wait_for(result: Callable[[], T | None]) -> T:
    end = time.monotonic() + PATIENCE
    while not (found := result()):
        assert time.monotonic() < end
        time.sleep(0.002)
    return found


def process_state(pid: int) -> str:
    """The letter that `ps` would show, or "" once the process has ended."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0].strip("Z")
    except (FileNotFoundError, ProcessLookupError):
        return ""
