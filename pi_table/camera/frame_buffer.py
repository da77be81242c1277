"""The latest frames in which something moved, as the camera gave them, in bounded memory."""

import math
import pickle
import threading
from collections import deque
from typing import NamedTuple

from vision.frames import Frame, Image, JpegFrame

# Of movement: the last throw from a camera module, or about the last five from a webcam.
MOST_BYTES, MOST_FRAMES = 180_000_000, 600
# Of the stillness since then, in case it hides a throw that the camera did not notice.
MOST_STILL_BYTES, MOST_STILL_FRAMES = 24_000_000, 90
BYTES_A_SECOND = 45_000_000  # every second frame of a module; raising it shortens what is held

# Seconds.
STILL_GAP = 0.06  # between the frames of a still tray
LEAD_IN = 0.5  # before movement is noticed, since few frames of a still tray are looked at
SHORTEST_THROW = 1.5  # a clip whose beginning has gone must still have this much


class HeldFrame(NamedTuple):
    at: float
    content: bytes | Image
    size: int  # in bytes

    @classmethod
    def of(cls, frame: Frame) -> "HeldFrame":
        """A webcam's frame is pickled, since the frame itself keeps all that is decoded of it."""
        if isinstance(frame, JpegFrame):
            return cls(frame.at, pickled := pickle.dumps(frame), len(pickled))
        return cls(frame.at, frame.image, frame.image.nbytes)

    def decoded(self) -> Image:
        return pickle.loads(self.content).image if isinstance(self.content, bytes) else self.content


class _Queue(deque[HeldFrame]):
    """Past either limit, the oldest go."""

    def __init__(self, most_bytes: int, most_frames: int) -> None:
        super().__init__()
        self._most_bytes, self._most_frames, self._bytes = most_bytes, most_frames, 0
        self.dropped_until = -math.inf

    def add(self, frame: HeldFrame) -> None:
        self.append(frame)
        self._bytes += frame.size
        while self._bytes > self._most_bytes or len(self) > self._most_frames:
            self.dropped_until = self.take().at

    def take(self) -> HeldFrame:
        self._bytes -= self[0].size
        return self.popleft()


class FrameBuffer:
    """One thread may read it while another adds to it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.clear()

    def clear(self) -> None:
        with self._lock:
            self._moving = _Queue(MOST_BYTES, MOST_FRAMES)
            self._still = _Queue(MOST_STILL_BYTES, MOST_STILL_FRAMES)
            self.latest_at = self._due_at = self._moved_at = -math.inf

    def add(self, frame: Frame) -> None:
        """Before anything has decoded it."""
        self.latest_at = frame.at
        if frame.at >= self._due_at:
            held = HeldFrame.of(frame)
            least_gap = STILL_GAP if frame.at > self._moved_at + LEAD_IN else 0
            self._due_at = frame.at + max(least_gap, held.size / BYTES_A_SECOND)
            with self._lock:
                self._still.add(held)

    def note_movement(self, at: float) -> None:
        with self._lock:
            self._moved_at = at
            while self._still:
                if (frame := self._still.take()).at >= at - LEAD_IN:
                    self._moving.add(frame)

    def between(self, since: float, until: float) -> list[HeldFrame]:
        """Nothing if too little of that time is left to show a throw."""
        with self._lock:
            if self._moving.dropped_until > max(since, until - SHORTEST_THROW):
                return []
            return [each for each in (*self._moving, *self._still) if since <= each.at <= until]
