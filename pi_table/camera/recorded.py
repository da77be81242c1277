"""A camera that plays frames in the caller's process, on the caller's clock."""

from collections.abc import Iterable

from pi_table.camera import messages as m
from pi_table.camera.pipeline import CameraPipeline
from pi_table.settings import Settings
from vision.frames import Frame


class RecordedCamera:
    """The first poll shows the first frame. The caller closes the source of the frames."""

    def __init__(self, frames: Iterable[Frame], settings: Settings, previews: bool = True) -> None:
        self._frames = iter(frames)
        self._next = next(self._frames, None)
        self._offset: float | None = None  # from the frames' clock to the caller's
        self._played_to = 0.0
        self._reports: list[m.Report] = []
        self._pipeline = CameraPipeline(settings, previews)
        self._pipeline.opened("film")

    @property
    def has_ended(self) -> bool:
        return self._next is None

    def next_time(self) -> float:
        """A clock by which each poll plays one frame."""
        return self._next.at if self._next else self._played_to

    def send(self, order: m.Order) -> None:
        self._reports += self._pipeline.handle(order)

    def poll(self, now: float) -> list[m.Report]:
        """Plays up to `now`, but pauses after a throw, so that the caller can say what is next."""
        reports, self._reports, self._played_to = self._reports, [], now
        while frame := self._next:
            self._offset = now - frame.at if self._offset is None else self._offset
            if frame.at > now - self._offset + 1e-9:
                break
            reports += (seen := self._pipeline.process(frame))
            self._next = next(self._frames, None)
            if self._next is None:
                reports += self._pipeline.closed(m.CameraState.ENDED)
            if any(isinstance(report, m.ThrowSeen) for report in seen):
                break
        return reports

    def close(self) -> None:
        self._next = None
