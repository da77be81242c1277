"""The journal's background threads. Their work must never hold up the screen."""

import logging
import threading
from collections.abc import Callable
from itertools import chain, islice
from pathlib import Path

from pi_table.storage import database, recovery
from pi_table.storage.database import DamageError, NewerFormatError
from pi_table.storage.records import Record
from pi_table.storage.recovery import recover_games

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


_log = logging.getLogger(__name__)

_GAMES_A_WRITE = 20  # a roll may have to wait for one such write
_PAUSE_BETWEEN_WRITES = 0.002  # seconds between two writes, in which a waiting roll gets its turn
_CHECK_AFTER = 10.0  # seconds; sooner, the check would compete with the first screen
_CHECKED_IN_ANY_CASE = 10_000  # entries, even if the kiosk is closing


class IntegrityChecker:
    """Finishes a rescue if one is under way, and otherwise looks for damage."""

    def __init__(self, path: Path, write: Callable[[list[Record]], None]) -> None:
        self.found_damage = False
        self.worth_another_try = False
        self._path, self._write = path, write
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _work(self) -> None:
        try:
            if damaged := recovery.unfinished(self._path):
                self._recover_earlier_games(damaged)
            else:
                self._check()
        except DamageError:
            self.found_damage = True
        except (OSError, NewerFormatError) as error:
            self.worth_another_try = isinstance(error, OSError)
            _log.warning("The earlier games in %s could not be seen to: %s", self._path, error)

    def _check(self) -> None:
        self._stopping.wait(_CHECK_AFTER)
        for checked, _ in enumerate(database.read(self._path)):
            if checked > _CHECKED_IN_ANY_CASE and self._stopping.is_set():
                return

    def _recover_earlier_games(self, damaged: list[Path]) -> None:
        """Newest first, so that the journal's first game always tells how far this has got."""
        with recover_games(damaged) as recovered:
            games = recovered.games(before=database.first_game(self._path), newest_first=True)
            while records := list(chain.from_iterable(islice(games, _GAMES_A_WRITE))):
                self._write(records)
                if self._stopping.wait(_PAUSE_BETWEEN_WRITES):
                    return
        recovery.mark_finished(damaged)
