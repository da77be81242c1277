"""A film file as a source of frames."""

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import NoReturn, Self

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from vision.capture.pictures import is_picture, require_content
from vision.errors import VisionError
from vision.frames import Frame, Image

MAX_FRAME_PIXELS = 9_000_000  # 4K
_USUAL_RATE = 30.0  # frames a second, for a film that does not say
_LATE = 0.1  # seconds
_ROUNDING = 1.0  # seconds by which a film's stated length may be out


class Film:
    """Frames carry the film's own time. With `paced`, they also arrive at that time."""

    def __init__(self, path: Path | str, paced: bool = False) -> None:
        self._path, self._paced = Path(path), paced
        require_content(self._path)
        try:
            # An absolute path, so that FFmpeg cannot take a file's name for an address.
            self._file = av.open(str(self._path.absolute()), metadata_errors="ignore")
        except (av.FFmpegError, ValueError):
            self._complain("is damaged, or is not a film")
        video = next(iter(self._file.streams.video), None)
        # FFmpeg plays a text file as a film of a terminal.
        if video is None or video.codec_context is None or video.codec_context.name == "ansi":
            self._refuse("is damaged, or is not a film")
        if video.codec_context.width * video.codec_context.height > MAX_FRAME_PIXELS:
            self._refuse("has frames larger than the limit, which is 4K")
        self._video, video.thread_type = video, "AUTO"
        rate = float(video.average_rate or 0)
        self._interval = 1 / (rate if 0 < rate < 1000 else _USUAL_RATE)
        self._duration = (self._file.duration or 0) / av.time_base
        self.frame_count = video.frames or round(self._duration / self._interval)
        self._file_end = self._video_end = Fraction()  # of the packets so far, in seconds

    def __iter__(self) -> Iterator[Frame]:
        started, converter, tick = time.monotonic(), VideoReformatter(), self._video.time_base or 0
        start = max(float((self._video.start_time or 0) * tick), 0)
        at, count, yielded_at = -self._interval, 0, -math.inf
        for count, picture in enumerate(self._pictures(), 1):  # noqa: B007 (it is used below)
            stamp = (picture.time or 0) - start
            at = stamp if stamp > at else at + self._interval
            if self._paced:
                early = started + at - time.monotonic()
                if early < -_LATE and at - yielded_at < _LATE:
                    continue  # as a camera would, when its reader falls behind
                time.sleep(max(0.0, early))
            yielded_at = at
            yield _FilmFrame(picture, converter, at)
        # FFmpeg shortens a cut AVI's duration to fit, but not its length in ticks.
        promised = max(self._duration, float(self._video.frames * tick))
        is_cut = self._file_end < promised - _ROUNDING
        if count == 0 or is_cut or start + at < self._video_end - _ROUNDING:
            self._refuse(f"is damaged: it breaks off at {max(at, 0):.1f} s")
        if count == 1:
            self._refuse("holds a single picture, and is not a film")

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _pictures(self) -> Iterator[av.VideoFrame]:
        """Damage is skipped here. What matters is whether the film reaches its end."""
        with suppress(av.FFmpegError, LookupError):
            for packet in self._file.demux():
                if (stamp := packet.pts or packet.dts) and packet.time_base:
                    self._file_end = max(
                        self._file_end, (stamp + (packet.duration or 0)) * packet.time_base
                    )
                    if packet.stream is self._video:
                        self._video_end = max(self._video_end, stamp * packet.time_base)
                if packet.stream is self._video:
                    with suppress(av.FFmpegError):
                        yield from self._video.decode(packet)

    def _refuse(self, complaint: str) -> NoReturn:
        self.close()
        self._complain(complaint)

    def _complain(self, complaint: str) -> NoReturn:
        complaint = "is a picture, not a film" if is_picture(self._path) else complaint
        raise VisionError(f"{self._path} {complaint}.")


class _FilmFrame(Frame):
    """Its colours are converted only if it is looked at."""

    def __init__(self, picture: av.VideoFrame, converter: VideoReformatter, at: float) -> None:
        self.at, self.exposure, self._decoded = at, None, {}
        self._picture, self._converter = picture, converter
        self._turns = getattr(picture, "rotation", 0) // 90  # Debian's PyAV does not say

    @property
    def size(self) -> tuple[int, ...]:
        return (self._picture.width, self._picture.height)[:: -1 if self._turns % 2 else 1]

    def _reduced(self, most: float) -> Image:
        if not self._decoded:
            image = self._converter.reformat(self._picture, format="bgr24").to_ndarray()
            self._decoded[1] = np.ascontiguousarray(np.rot90(image, self._turns))
        return self._decoded[1]
