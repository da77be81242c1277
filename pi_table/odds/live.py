"""Odds for the kiosk, worked out in another process.

A thread would not do: the work is thousands of small NumPy calls, and each would take the
interpreter's lock from the thread that draws.
"""

import logging
import multiprocessing
import os
import signal
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from pi_table.game.state import State
from pi_table.odds.chances import QUICK, Odds, has_odds, odds

_log = logging.getLogger(__name__)


class LiveOdds:
    """Starts its process when first asked, and again for the next position if it dies."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._wanted: State | None = None
        self._answered: State | None = None
        self._answer: Odds | None = None
        self._closed = False
        self._process: BaseProcess | None = None
        self._messenger = threading.Thread(target=self._relay, name="odds", daemon=True)
        self._messenger.start()

    def get(self, state: State, wait: float = 0.0) -> Odds | None:
        """The odds if they are ready within `wait` seconds. None too for a game without odds."""
        if not has_odds(state):
            return None
        with self._changed:
            if state != self._wanted:
                self._wanted = state
                self._changed.notify_all()
            ready = self._changed.wait_for(lambda: self._answered == state, wait)
            return self._answer if ready else None

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        if process := self._process:
            process.kill()
        self._messenger.join()

    def _relay(self) -> None:
        pipe = None
        while state := self._next_question():
            try:
                pipe = pipe or self._start_process()
                pipe.send(state)
                answer = pipe.recv()
            except (EOFError, OSError) as error:
                if not self._closed:
                    _log.warning("The odds could not be worked out: %r", error)
                self._stop_process(pipe)
                pipe = answer = None
            with self._changed:
                self._answered, self._answer = state, answer
                self._changed.notify_all()
        self._stop_process(pipe)

    def _next_question(self) -> State | None:
        with self._changed:
            self._changed.wait_for(lambda: self._closed or self._wanted != self._answered)
            return None if self._closed else self._wanted

    def _start_process(self) -> Connection:
        context = multiprocessing.get_context("spawn")  # a fork would inherit SDL and the GPIO
        ours, theirs = context.Pipe()
        with theirs:
            process = context.Process(target=_serve, args=(theirs,), name="odds", daemon=True)
            process.start()
        self._process = process
        return ours

    def _stop_process(self, pipe: Connection | None) -> None:
        if pipe:
            pipe.close()
        if process := self._process:
            process.kill()
            process.join()
        self._process = None


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the kiosk's to handle
    if hasattr(os, "nice"):
        os.nice(10)
    with suppress(EOFError, OSError):  # the kiosk has gone
        while True:
            pipe.send(odds(pipe.recv(), QUICK))
