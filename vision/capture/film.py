"""A film file as a source of frames."""

import math
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn, Self

import cv2

from vision.capture.pictures import is_picture, require_content
from vision.errors import VisionError
from vision.frames import Frame

MAX_FRAME_PIXELS = 9_000_000  # 4K
_USUAL_RATE = 30.0  # frames a second, for a film that does not say
_LATE = 0.1  # seconds
_ROUNDING = 1.0  # seconds by which a film's stated length may be out
_TEXT = cv2.VideoWriter.fourcc(*"ansi")  # FFmpeg plays a text file as a film of a terminal


class Film:
    """Frames carry the film's own time. With `paced`, they also arrive at that time."""

    def __init__(self, path: Path | str, paced: bool = False) -> None:
        self._path = Path(path)
        self._paced = paced
        require_content(self._path)
        self._capture = _open_quietly(self._path)
        pixels = self._get(cv2.CAP_PROP_FRAME_WIDTH) * self._get(cv2.CAP_PROP_FRAME_HEIGHT)
        if not self._capture.isOpened() or self._get(cv2.CAP_PROP_FOURCC) == _TEXT:
            self._refuse("is damaged, or is not a film")
        if pixels > MAX_FRAME_PIXELS:
            self._refuse("has frames larger than the limit, which is 4K")
        rate = self._get(cv2.CAP_PROP_FPS)
        self._interval = 1 / (rate if 0 < rate < 1000 else _USUAL_RATE)
        self.frame_count = max(0, round(self._get(cv2.CAP_PROP_FRAME_COUNT)))

    def __iter__(self) -> Iterator[Frame]:
        started = time.monotonic()
        at, count, yielded_at = -self._interval, 0, -math.inf
        while self._capture.grab():
            stamp = self._get(cv2.CAP_PROP_POS_MSEC) / 1000
            at, count = stamp if stamp > at else at + self._interval, count + 1
            if self._paced:
                early = started + at - time.monotonic()
                if early < -_LATE and at - yielded_at < _LATE:
                    continue  # as a camera would, when its reader falls behind
                time.sleep(max(0.0, early))
            found, image = self._capture.retrieve()
            if found:
                yielded_at = at
                yield Frame(image, at)
        if count == 0 or not self._is_whole(max(at, count * self._interval)):
            self._refuse(f"is damaged: it breaks off at {max(at, 0):.1f} s")
        if count == 1:
            self._refuse("holds a single picture, and is not a film")

    def close(self) -> None:
        self._capture.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _is_whole(self, played: float) -> bool:
        if played > self.frame_count * self._interval - _ROUNDING:
            return True
        from vision.capture.container import was_played_whole  # slow to load, and seldom needed

        return was_played_whole(self._path, played, _ROUNDING)

    def _refuse(self, complaint: str) -> NoReturn:
        self.close()
        complaint = "is a picture, not a film" if is_picture(self._path) else complaint
        raise VisionError(f"{self._path} {complaint}.")

    def _get(self, setting: int) -> float:
        return self._capture.get(setting)


def _open_quietly(path: Path) -> cv2.VideoCapture:
    """FFmpeg and OpenCV would each print their own complaints before our one message."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    logging = getattr(cv2.utils, "logging", cv2)  # where the switch lives depends on the version
    logging.setLogLevel(0)
    # An absolute path, so that FFmpeg cannot take a file's name for an address.
    return cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG)
