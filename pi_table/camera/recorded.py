"""A camera that plays frames in the caller's process, on the caller's clock."""

from collections.abc import Iterable

from pi_table.camera import messages as m
from pi_table.camera.observer import Observer
from pi_table.settings import Settings
from vision.errors import VisionError
from vision.frames import Frame


class RecordedCamera:
    """The first poll shows the first frame. The caller closes the source of the frames."""

    def __init__(self, frames: Iterable[Frame], settings: Settings, name: str = "film") -> None:
        self._frames = iter(frames)
        self._next: Frame | None = None
        self._offset: float | None = None  # from the frames' clock to the caller's
        self._reports: list[m.Report] = []
        self._over = False
        self._observer = Observer(settings)
        self._observer.opened(name)

    def send(self, order: m.Order) -> None:
        self._reports += self._observer.obey(order)

    def poll(self, now: float) -> list[m.Report]:
        """Plays up to `now`, but pauses after a throw, so that the caller can say what is next."""
        reports, self._reports = self._reports, []
        try:
            while frame := self._due(now):
                seen = self._observer.see(frame)
                reports += seen
                if any(isinstance(report, m.ThrowSeen) for report in seen):
                    break
        except VisionError as error:
            self._end(m.CameraState.FAILED, str(error))
        return reports

    def close(self) -> None:
        self._over = True

    def _due(self, now: float) -> Frame | None:
        if self._over:
            return None
        frame = self._next = self._next or next(self._frames, None)
        if frame is None:
            self._end(m.CameraState.ENDED)
            return None
        if self._offset is None:
            self._offset = now - frame.at
        elif frame.at + self._offset > now:
            return None
        self._next = None
        return frame

    def _end(self, state: m.CameraState, why: str = "") -> None:
        self._over = True
        self._reports += self._observer.closed(state, why)
