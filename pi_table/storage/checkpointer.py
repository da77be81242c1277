"""Copies each roll from SQLite's log into `games.db`, once the roll has been shown.

Owners stop a kiosk by pulling the plug, and then copy `games.db` alone, or copy another over it.
Either would go wrong while the log held games.
"""

import threading
from collections.abc import Callable

_RETRY_SECONDS = 0.25


class Checkpointer:
    """Calls `checkpoint` on a thread of its own after each request, until it gives True."""

    def __init__(self, checkpoint: Callable[[], bool]) -> None:
        self._checkpoint = checkpoint
        self._requested = threading.Event()
        self._is_stopped = False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def request(self) -> None:
        self._requested.set()

    def stop(self) -> None:
        self._is_stopped = True
        self._requested.set()
        self._thread.join()

    def _run(self) -> None:
        is_done = True
        while not self._is_stopped:
            self._requested.wait(None if is_done else _RETRY_SECONDS)
            self._requested.clear()
            is_done = self._checkpoint()
