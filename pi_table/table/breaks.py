"""Notices that a new evening may have begun."""

from pi_table.clock import Clock
from pi_table.events import Started

LONG_BREAK = 8 * 3600  # seconds


class BreakDetector:
    def __init__(self, clock: Clock, last_game: Started | None) -> None:
        self._clock = clock
        self._played_at = last_game.timestamp if last_game else clock()

    def note_play(self) -> None:
        self._played_at = self._clock()

    def one_has_passed(self) -> bool:
        """True once for each break. A boot is one, since a Pi cannot tell how long it was off."""
        now = self._clock()
        if now.boot == self._played_at.boot and now.seconds_since(self._played_at) <= LONG_BREAK:
            return False
        self._played_at = now
        return True
