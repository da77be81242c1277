"""Odds for the kiosk, worked out in a worker process.

A thread would not do: the work is thousands of small NumPy calls, and each would take the
interpreter's lock from the thread that draws.
"""

import logging

from pi_table.game.state import State
from pi_table.odds.chances import QUICK, Odds, has_odds, odds
from pi_table.worker import Parent, Worker, WorkerStoppedError

_log = logging.getLogger(__name__)


class LiveOdds:
    """Starts its worker when first asked, and again for the next position if it dies."""

    def __init__(self) -> None:
        self.worker: Worker | None = None
        self._asked: State | None = None
        self._answer: Odds | None = None

    def get(self, state: State) -> Odds | None:
        """Never waits: None until the odds are ready, and for a game that has none."""
        try:
            if self.worker:
                self._answer = next(self.worker.receive(), self._answer)
            # One question at a time, so that none queues up behind a position that has passed.
            is_free = self.worker is None or self._answer is not None
            if is_free and state != self._asked and has_odds(state):
                self._asked, self._answer = state, None
                self.worker = self.worker or Worker.calling(_serve, niceness=10)
                self.worker.send(state)
        except (WorkerStoppedError, OSError) as error:
            _log.warning("The odds could not be worked out. %s", error)
            self.worker = None
        return self._answer if state == self._asked else None

    def close(self) -> None:
        if self.worker:
            self.worker.close()
        self.worker = None


def _serve(parent: Parent) -> None:
    while True:
        for state in parent.receive():
            parent.send(odds(state, QUICK))
