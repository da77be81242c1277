"""Makes clips of the tray from the frame buffer, on a thread that gives way to all others."""

import io
import logging
import math
import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction
from itertools import chain

import av
import numpy as np

from pi_table.camera import messages as m
from pi_table.camera.clip_store import Clip, ClipStore
from pi_table.camera.frame_buffer import FrameBuffer, HeldFrame
from pi_table.paths import data_folder
from vision.frames import Image, crop
from vision.results import Region

MOST_FRAMES = 300  # the last ones; raising it makes a Pi encode for longer
# A still tray is shown as one picture, repeated so that a replay sees the dice rest.
PAUSE_GAP, LONGEST_PAUSE = 0.1, 0.8  # seconds
_NICENESS = 19  # on Linux it applies to one thread
_TICK = Fraction(1, 1000)  # seconds
_H264 = {"preset": "superfast", "crf": "20", "maxrate": "4M", "bufsize": "4M", "threads": "1"}

_log = logging.getLogger(__name__)


class ClipRecorder:
    def __init__(self) -> None:
        self.frames = FrameBuffer()
        self._background = ThreadPoolExecutor(1, initializer=os.nice, initargs=(_NICENESS,))

    def keep(self, order: m.KeepClip, tray: Region) -> None:
        """An order that waits holds no frames, so at most one clip's are held twice."""
        if order.until == math.inf:  # by its turn, the next throw may have come
            order = replace(order, until=self.frames.latest_at)
        self._background.submit(self._keep, order, tray, ClipStore(data_folder()))

    def wait(self) -> None:
        """Until every clip that was ordered is on the disk."""
        self._background.submit(lambda: None).result()

    def _keep(self, order: m.KeepClip, tray: Region, store: ClipStore) -> None:
        if store.relabel(order.file, order.label) or order.label is None:
            return
        frames = deque(self.frames.between(order.since, order.until), MOST_FRAMES)
        if not frames:
            _log.warning("A clip was not kept: its frames were no longer in memory.")
            return
        try:
            film = _encode(_pictures(frames, tray))
        except Exception:  # the thread would otherwise fail in silence
            _log.exception("A clip could not be encoded.")
        else:
            store.add(Clip(order.file, order.label, tray == Region()), film)


def _pictures(frames: deque[HeldFrame], tray: Region) -> Iterator[tuple[float, Image]]:
    """Each with its second in the clip. It lets go of the frames as it goes."""
    at = 0.0
    while frames:
        frame = frames.popleft()
        picture = crop(frame.decoded(), tray)[2]
        height, width = (side - side % 2 for side in picture.shape[:2])  # as H.264 requires
        picture = np.ascontiguousarray(picture[:height, :width])
        shown_for = min(frames[0].at - frame.at, LONGEST_PAUSE) if frames else LONGEST_PAUSE
        for repeat in range(max(1, int(shown_for / PAUSE_GAP))):
            yield at + repeat * PAUSE_GAP, picture
        at += max(shown_for, float(2 * _TICK))


def _encode(pictures: Iterator[tuple[float, Image]]) -> bytes:
    first, file = next(pictures), io.BytesIO()
    with av.open(file, "w", format="mp4") as film:
        stream = film.add_stream("libx264", rate=30, options=_H264)
        stream.height, stream.width = first[1].shape[:2]
        stream.pix_fmt, stream.codec_context.time_base = "yuv420p", _TICK
        for at, picture in chain([first], pictures):
            frame = av.VideoFrame.from_ndarray(picture, format="bgr24")
            frame.pts, frame.time_base = round(at / _TICK), _TICK
            film.mux(stream.encode(frame))
        film.mux(stream.encode())
    return file.getvalue()
