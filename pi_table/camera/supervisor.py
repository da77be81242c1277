"""Keeps a camera process running: a driver can hang for good, but a process can be killed."""

import math
from collections.abc import Callable, Iterator

from pi_table.camera import messages as m
from pi_table.camera.loop import Opener, open_camera, watch
from pi_table.errors import explain_missing_library
from pi_table.i18n import languages, translatable
from pi_table.settings import Settings
from pi_table.worker import Parent, Worker, WorkerStoppedError

# The pause before a new process doubles while they keep failing, since each costs seconds of CPU.
FIRST_PAUSE_SECONDS = 1.0
LONGEST_PAUSE_SECONDS = 30.0
HEALTHY_SECONDS = 300.0  # a process that lasted this long is not one of a row of failures


def start_worker(settings: Settings, opener: Opener = open_camera) -> Worker:
    return Worker.calling(_run_camera, settings, opener)


def _run_camera(parent: Parent, settings: Settings, opener: Opener) -> None:
    def orders(seconds: float) -> Iterator[m.Order]:
        for order in parent.receive(seconds):
            if isinstance(order, m.Watch):
                languages.use(order.settings.language)
            yield order

    languages.use(settings.language)
    try:
        import cv2

        cv2.setNumThreads(2)  # leaves a core for the screen
        for batch in watch(settings, orders, opener):
            parent.send(batch)
    except ImportError as error:
        why = explain_missing_library(error)
        parent.send(m.Batch([m.CameraStatus(m.CameraState.FAILED, why)]))


class SupervisedCamera:
    """The camera that `settings.camera` names. Its process starts on the first poll."""

    def __init__(
        self, settings: Settings, start: Callable[[Settings], Worker] = start_worker
    ) -> None:
        self._settings = settings
        self._start = start
        self.worker: Worker | None = None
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
        if self.worker:
            self.worker.send(order)
        else:
            self._refuse_teaching()

    def poll(self, now: float) -> list[m.Report]:
        if self.worker:
            self._listen(self.worker, now)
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
            self.worker = self._start(self._settings)
        except OSError as error:
            self._fail(
                now, translatable("The camera cannot be started: {why}.", why=error.strerror)
            )
            return
        if self._watch:
            self.worker.send(self._watch)

    def _listen(self, worker: Worker, now: float) -> None:
        try:
            for batch in worker.receive():
                self._hung_at = now + batch.deadline
                for report in batch.reports:
                    self._take(report)
                if self._status.state is m.CameraState.ENDED:
                    self._kill()
                    return
        except WorkerStoppedError:
            self._fail(now, self._status.why or translatable("The camera stopped."))
        else:
            if now > self._hung_at:
                self._fail(now, translatable("The camera does not answer."))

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
        if self.worker:
            self.worker.close()
            self.worker = None
        self._refuse_teaching()

    def _refuse_teaching(self) -> None:
        while self._unanswered:
            self._take(m.TeachingFailed(translatable("The camera is not running.")))
