"""Keeps a camera process running: a driver can hang for good, but a process can be killed."""

import contextlib
import math
import multiprocessing
import os
import queue
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection

from pi_table.camera import messages as m
from pi_table.camera import process
from pi_table.camera.loop import Opener, open_camera
from pi_table.i18n import _
from pi_table.settings import Settings

# The pause before a new process doubles while they keep failing, since each costs seconds of CPU.
FIRST_PAUSE_SECONDS = 1.0
LONGEST_PAUSE_SECONDS = 30.0
HEALTHY_SECONDS = 300.0  # a process that lasted this long is not one of a row of failures


class CameraProcess:
    """One child process. Nothing here ever waits for it."""

    def __init__(self, settings: Settings, opener: Opener = open_camera) -> None:
        context = multiprocessing.get_context("spawn")  # a fork would inherit SDL and the GPIO
        (incoming, self._orders), (reports, outgoing) = context.Pipe(False), context.Pipe(False)
        with incoming, outgoing:
            arguments = (settings, opener, incoming, outgoing)
            self._process = context.Process(target=process.main, args=arguments, daemon=True)
            self._process.start()
        os.set_blocking(self._orders.fileno(), False)
        self.batches: queue.SimpleQueue[m.Batch | None] = queue.SimpleQueue()  # None: gone
        threading.Thread(target=self._listen, args=(reports,), daemon=True).start()

    def send(self, order: m.Order) -> None:
        try:
            self._orders.send(order)
        except OSError:  # it is dead, or has left a whole pipe of orders unread
            self._process.kill()

    def kill(self) -> None:
        self._process.kill()
        self._orders.close()

    def _listen(self, reports: Connection) -> None:
        with reports, contextlib.suppress(EOFError, OSError):
            while True:
                self.batches.put(reports.recv())
        self.batches.put(None)


class SupervisedCamera:
    """The camera that `settings.camera` names. Its process starts on the first poll."""

    def __init__(
        self, settings: Settings, start: Callable[[Settings], CameraProcess] = CameraProcess
    ) -> None:
        self._settings = settings
        self._start = start
        self._process: CameraProcess | None = None
        self._watch: m.Watch | None = None  # what a new process must be told
        self._unanswered = 0  # Capture and Teach orders
        self._restart_at = -math.inf
        self._hung_at = self._started_at = 0.0
        self._pause = FIRST_PAUSE_SECONDS
        off = settings.camera == "none"
        self._status = m.CameraStatus(m.CameraState.OFF if off else m.CameraState.STARTING)
        self._reports: list[m.Report] = [self._status]

    def send(self, order: m.Order) -> None:
        if isinstance(order, m.Watch):
            self._watch = order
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
        return reports

    def close(self) -> None:
        self._kill()
        self._status = m.CameraStatus(m.CameraState.OFF)

    def _begin(self, now: float) -> None:
        self._started_at, self._hung_at = now, now + m.Deadline.OPENING
        try:
            self._process = self._start(self._settings)
        except OSError as error:
            self._fail(now, _("The camera cannot be started: {why}.", why=error.strerror))
            return
        if self._watch:
            self._process.send(self._watch)

    def _listen(self, running: CameraProcess, now: float) -> None:
        while not running.batches.empty():
            batch = running.batches.get()
            if batch is None:
                self._fail(now, self._status.why or _("The camera stopped."))
                return
            self._hung_at = now + batch.deadline
            for report in batch.reports:
                self._take(report)
            if self._status.state is m.CameraState.ENDED:
                self._kill()
                return
        if now > self._hung_at:
            self._fail(now, _("The camera does not answer."))

    def _take(self, report: m.Report) -> None:
        self._reports.append(report)
        if isinstance(report, m.CameraStatus):
            self._status = report
        elif isinstance(report, m.Captured | m.Taught | m.TeachingFailed):
            self._unanswered -= 1

    def _fail(self, now: float, why: str) -> None:
        self._kill()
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
            self._take(m.TeachingFailed(_("The camera is not running.")))
