"""Sees to the earlier games on the side, so that a long history never holds up the screen."""

import logging
import threading
from collections.abc import Callable
from itertools import chain, islice
from pathlib import Path

from pi_table.storage import database, rescue
from pi_table.storage.database import DamageError, NewerFormatError
from pi_table.storage.records import Record
from pi_table.storage.wreck import salvage

_log = logging.getLogger(__name__)

_GAMES_A_WRITE = 20  # a roll may have to wait for one such write
_BREATH = 0.002  # seconds between two writes, in which a waiting roll gets its turn
_CHECK_AFTER = 10.0  # seconds; sooner, the check would compete with the first screen
_CHECKED_IN_ANY_CASE = 10_000  # entries, even if the kiosk is closing


class Chores:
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
            if wrecks := rescue.unfinished(self._path):
                self._bring_back(wrecks)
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

    def _bring_back(self, wrecks: list[Path]) -> None:
        """Newest first, so that the journal's first game always tells how far this has got."""
        with salvage(wrecks) as wreckage:
            games = wreckage.games(before=database.first_game(self._path), newest_first=True)
            while records := list(chain.from_iterable(islice(games, _GAMES_A_WRITE))):
                self._write(records)
                if self._stopping.wait(_BREATH):
                    return
        rescue.mark_finished(wrecks)
