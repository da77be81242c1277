"""Opens the camera, feeds its frames to the pipeline, and opens it again after a fault."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from pi_table.camera import messages as m
from pi_table.i18n import translatable
from pi_table.settings import Settings
from vision.errors import NoCameraError, VisionError

if TYPE_CHECKING:  # only the camera's process loads OpenCV, and it reports a failure to do so
    from vision.capture.source import Opened

REOPEN_SECONDS = 2.0
BLIND_REOPEN_SECONDS = 15.0  # of unusable frames, which a fresh start of the driver may cure

Opener = Callable[[Settings], "Opened"]


def open_camera(settings: Settings) -> Opened:
    from vision.capture.source import open_source

    return open_source(settings.camera, settings.mains_frequency, settings.focus_cm)


def watch(
    settings: Settings, orders: Callable[[float], Iterable[m.Order]], opener: Opener
) -> Iterator[m.Batch]:
    """Reports, after every frame and every attempt to open the camera, until a film ends.

    `orders(seconds)` gives the orders that have come, and may wait that long for the first.
    """
    from pi_table.camera.pipeline import CameraPipeline
    from vision.capture.film import Film

    pipeline = CameraPipeline(settings)
    while True:
        try:
            name, source, controls = opener(settings)
            with contextlib.closing(source):
                pipeline.opened(name, controls)
                for frame in source:
                    if pipeline.skips(frame):
                        continue
                    yield m.Batch([], m.Deadline.WORK)
                    for order in orders(0):
                        yield m.Batch(pipeline.handle(order), m.Deadline.WORK)
                    yield m.Batch(pipeline.process(frame), m.Deadline.FRAME)
                    too_long = pipeline.blind_seconds >= BLIND_REOPEN_SECONDS
                    if too_long and not isinstance(source, Film):
                        raise VisionError(pipeline.status.why)
        except VisionError as error:
            # Guests see this one all evening. The others are for whoever mends the camera.
            why = (
                translatable("No camera was found.")
                if isinstance(error, NoCameraError)
                else str(error)
            )
            yield m.Batch(pipeline.closed(m.CameraState.FAILED, why), m.Deadline.OPENING)
            for order in orders(REOPEN_SECONDS):
                yield m.Batch(pipeline.handle(order), m.Deadline.OPENING)
        else:
            yield m.Batch(pipeline.closed(m.CameraState.ENDED))
            return
