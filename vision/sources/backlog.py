"""Keeps a camera's frames while the watcher is busy, so that reading one throw hides no other."""

import threading
from collections import deque
from collections.abc import Iterator

from vision.frames import Frame, Source

KEPT_SECONDS = 1.5  # longer than a Pi 4's slowest reading; raising it costs memory
KEPT_GAP = 0.06  # seconds between frames that wait; lowering it makes catching up slower


class Backlog(deque[Frame]):
    def add(self, frame: Frame) -> None:
        if len(self) > 1 and self[-1].at - self[-2].at < KEPT_GAP:
            self.pop()
        self.append(frame)
        while frame.at - self[0].at > KEPT_SECONDS:
            self.popleft()


class ReadAhead:
    """Reads a camera on a thread. Left alone, its driver would drop frames, or give them late."""

    def __init__(self, camera: Source) -> None:
        self._camera, self._backlog = camera, Backlog()
        self._fault: Exception | None = None
        self._closing = False
        self._arrived = threading.Condition()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __iter__(self) -> Iterator[Frame]:
        while True:
            with self._arrived:
                self._arrived.wait_for(lambda: self._backlog or self._fault)
                if self._fault and not self._backlog:
                    raise self._fault
                frame = self._backlog.popleft()
            yield frame

    def close(self) -> None:
        self._closing = True
        self._reader.join()
        self._camera.close()

    def _read(self) -> None:
        try:
            for frame in self._camera:
                with self._arrived:
                    self._backlog.add(frame)
                    self._arrived.notify()
                if self._closing:
                    return
        except Exception as fault:  # raised again where the frames are wanted
            with self._arrived:
                self._fault = fault
                self._arrived.notify()
