"""Keeps a camera process running: a driver can hang for good, but a process can be killed."""

import contextlib
import math
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence

from pi_table.camera import messages as m
from pi_table.settings import Settings

# The pause before a new process doubles while they keep failing, since each costs seconds of CPU.
FIRST_PAUSE_SECONDS = 1.0
LONGEST_PAUSE_SECONDS = 30.0
HEALTHY_SECONDS = 300.0  # a process that lasted this long is not one of a row of failures

# -P keeps the working directory off the module path.
COMMAND = (sys.executable, "-P", "-m", "pi_table.camera")


class CameraProcess:
    """One child process. Nothing here ever waits for it."""

    def __init__(self, command: Sequence[str] = COMMAND) -> None:
        # Its own session, so that Ctrl+C reaches only the kiosk, which then ends it.
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        assert self._process.stdin
        self._orders = self._process.stdin
        os.set_blocking(self._orders.fileno(), False)
        self.batches: queue.SimpleQueue[m.Batch | None] = queue.SimpleQueue()  # None: gone
        threading.Thread(target=self._listen, daemon=True).start()

    def send(self, message: Settings | m.Order) -> None:
        data = pickle.dumps(message)
        with contextlib.suppress(OSError):
            if os.write(self._orders.fileno(), data) == len(data):
                return
        self._process.kill()  # it is dead, or has left a whole pipe of orders unread

    def kill(self) -> None:
        self._process.kill()
        self._orders.close()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as reports, contextlib.suppress(EOFError, pickle.PickleError):
            while True:
                self.batches.put(pickle.load(reports))
        self.batches.put(None)
        self._process.wait()


class SupervisedCamera:
    """The camera that `settings.camera` names. Its process starts on the first poll."""

    def __init__(
        self, settings: Settings, start: Callable[[], CameraProcess] = CameraProcess
    ) -> None:
        self._settings = settings
        self._start = start
        self._process: CameraProcess | None = None
        self._standing: dict[type, m.Order] = {}  # what a new process must be told
        self._unanswered = 0  # Capture and Teach orders
        self._restart_at = -math.inf
        self._hung_at = self._started_at = 0.0
        self._pause = FIRST_PAUSE_SECONDS
        off = settings.camera == "none"
        self._status = m.CameraStatus(m.CameraState.OFF if off else m.CameraState.STARTING)
        self._reports: list[m.Report] = [self._status]

    def send(self, order: m.Order) -> None:
        if isinstance(order, m.Expect | m.SetRegion | m.SetDiceSet):
            self._standing[type(order)] = order
        self._unanswered += isinstance(order, m.Capture | m.Teach)
        if self._process:
            self._process.send(order)
        else:
            self._refuse_teaching()

    def poll(self, now: float) -> list[m.Report]:
        if self._process:
            self._listen(self._process, now)
        elif self._status.state not in (m.CameraState.OFF, m.CameraState.ENDED) and (
            now >= self._restart_at
        ):
            self._begin(now)
        reports, self._reports = self._reports, []
        previews = [report for report in reports if isinstance(report, m.Preview)]
        return [*previews[-1:], *(each for each in reports if not isinstance(each, m.Preview))]

    def close(self) -> None:
        self._kill()
        self._status = m.CameraStatus(m.CameraState.OFF)

    def _begin(self, now: float) -> None:
        self._started_at, self._hung_at = now, now + m.Deadline.OPENING
        try:
            self._process = self._start()
        except OSError as error:
            self._fail(now, f"The camera cannot be started: {error.strerror}.")
            return
        self._process.send(self._settings)
        for order in self._standing.values():
            self._process.send(order)

    def _listen(self, process: CameraProcess, now: float) -> None:
        while not process.batches.empty():
            batch = process.batches.get()
            if batch is None:
                self._fail(now, "The camera stopped.")
                return
            self._hung_at = now + batch.deadline
            for report in batch.reports:
                self._take(report)
            if self._status.state is m.CameraState.ENDED:
                self._kill()
                return
            if batch.deadline is m.Deadline.NONE:
                self._fail(now, self._status.why)
                return
        if now > self._hung_at:
            self._fail(now, "The camera does not answer.")

    def _take(self, report: m.Report) -> None:
        self._reports.append(report)
        if isinstance(report, m.CameraStatus):
            self._status = report
        elif isinstance(report, m.Captured | m.Taught | m.TeachingFailed):
            self._unanswered -= 1

    def _fail(self, now: float, why: str) -> None:
        self._kill()
        self._take(m.TrayBusy(False))
        self._take(m.CameraStatus(m.CameraState.FAILED, why))
        if now - self._started_at > HEALTHY_SECONDS:
            self._pause = FIRST_PAUSE_SECONDS
        self._restart_at = now + self._pause
        self._pause = min(2 * self._pause, LONGEST_PAUSE_SECONDS)

    def _kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process = None
        self._refuse_teaching()

    def _refuse_teaching(self) -> None:
        while self._unanswered:
            self._take(m.TeachingFailed("The camera is not running."))
