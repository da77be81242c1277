"""Odds for the kiosk, worked out in another process.

A thread would not do: the work is thousands of small NumPy calls, and each would take the
interpreter's lock from the thread that draws.
"""

import logging
import multiprocessing
import os
import signal
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from pi_table.game.state import State
from pi_table.odds.chances import QUICK, Odds, has_odds, odds

_log = logging.getLogger(__name__)


class LiveOdds:
    """Starts its process when first asked, and again for the next position if it dies."""

    def __init__(self) -> None:
        self._worker: tuple[BaseProcess, Connection] | None = None
        self._asked: State | None = None
        self._answer: Odds | None = None

    def get(self, state: State) -> Odds | None:
        """Never waits: None until the odds are ready, and for a game that has none."""
        try:
            if self._is_free() and state != self._asked and has_odds(state):
                self._asked, self._answer = state, None
                self._worker = self._worker or _start()
                self._worker[1].send(state)
        except (EOFError, OSError) as error:
            _log.warning("The odds could not be worked out: %r", error)
            self.close()
        return self._answer if state == self._asked else None

    def close(self) -> None:
        if self._worker:
            (process, pipe), self._worker = self._worker, None
            pipe.close()
            process.kill()
            process.join()

    def _is_free(self) -> bool:
        """One question at a time, so that none queues up behind a position that has passed."""
        if self._worker and self._worker[1].poll():
            self._answer = self._worker[1].recv()
        return self._worker is None or self._answer is not None


def _start() -> tuple[BaseProcess, Connection]:
    context = multiprocessing.get_context("spawn")  # a fork would inherit SDL and the GPIO
    ours, theirs = context.Pipe()
    with theirs:
        process = context.Process(target=_serve, args=(theirs,), name="odds", daemon=True)
        process.start()
    return process, ours


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the kiosk's to handle
    os.nice(10)
    with suppress(EOFError, OSError):  # the kiosk has gone
        while True:
            pipe.send(odds(pipe.recv(), QUICK))
