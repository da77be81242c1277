"""Notices that a new evening may have begun.

A Pi with no clock battery wakes at the time when it was switched off, so a new boot counts too.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pi_table.storage.entries import Started

LONG_BREAK = 8 * 3600  # seconds
BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


class Breaks:
    def __init__(self, wall_clock: Callable[[], float], last_game: Started | None) -> None:
        self.boot = ""
        with suppress(OSError):
            self.boot = BOOT_ID.read_text().strip()
        self._wall_clock = wall_clock
        self._looked_at = wall_clock()
        self._played_at = last_game.clock if last_game else self._looked_at
        self._is_new_boot = bool(last_game and last_game.boot != self.boot)
        self._has_told = False

    def note_play(self) -> None:
        self._played_at, self._is_new_boot = self._wall_clock(), False

    def one_has_passed(self) -> bool:
        """True once for each break."""
        before, self._looked_at = self._looked_at, self._wall_clock()
        if self._has_told and self._looked_at - before > LONG_BREAK:
            self.note_play()  # the clock has been set, which shows only the same break again
        if not self._is_new_boot and self._looked_at - self._played_at <= LONG_BREAK:
            return False
        self.note_play()
        self._has_told = True
        return True
