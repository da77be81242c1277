"""Times that can be stored and compared, on a machine whose date may jump.

A Pi has no clock battery. It wakes at the time when it was switched off, and steps to the true time
when a network arrives, so the date says little about how long ago something was.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


class Timestamp(NamedTuple):
    unix: int
    boot: str  # Linux's id for this run of the machine
    uptime: int | None  # seconds since that boot; earlier releases did not store it

    def seconds_since(self, earlier: "Timestamp") -> int:
        """Across two boots, the date is all that there is to go by."""
        if self.boot == earlier.boot and self.uptime is not None and earlier.uptime is not None:
            return self.uptime - earlier.uptime
        return self.unix - earlier.unix


Clock = Callable[[], Timestamp]


def now() -> Timestamp:
    return Timestamp(int(time.time()), _boot_id(), int(time.clock_gettime(time.CLOCK_BOOTTIME)))


@cache
def _boot_id() -> str:
    with suppress(OSError):
        return _BOOT_ID.read_text().strip()
    return ""
