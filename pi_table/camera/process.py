"""The camera's process: orders come down one pipe, and reports go up another."""

from __future__ import annotations

import contextlib
import os
import queue
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING

from pi_table.camera import messages as m
from pi_table.settings import Settings
from pi_table.system_libraries import remedy
from pi_table.wording import languages, say
from vision.errors import NoCameraError, VisionError

if TYPE_CHECKING:  # OpenCV loads only in the child, which reports it if that fails
    from vision.sources.opener import Opened

REOPEN_SECONDS = 2.0
BLIND_REOPEN_SECONDS = 15.0  # of unusable frames, which a fresh start of the driver may cure

Opener = Callable[[Settings], "Opened"]


def open_camera(settings: Settings) -> Opened:
    from vision.sources.opener import open_source

    return open_source(settings.camera, settings.mains_hz, settings.focus_cm)


def watch(
    settings: Settings, orders: Callable[[float], Iterable[m.Order]], opener: Opener
) -> Iterator[m.Batch]:
    """Reports, after every frame and every attempt to open the camera, until a film ends.

    `orders(seconds)` gives the orders that have come, and may wait that long for the first.
    """
    from pi_table.camera.observer import Observer
    from vision.sources.film import Film

    observer = Observer(settings)
    while True:
        try:
            name, source, optics = opener(settings)
            with contextlib.closing(source):
                observer.opened(name, optics)
                for frame in source:
                    yield m.Batch([], m.Deadline.WORK)
                    for order in orders(0):
                        yield m.Batch(observer.obey(order), m.Deadline.WORK)
                    yield m.Batch(observer.see(frame), m.Deadline.FRAME)
                    too_long = observer.blind_seconds >= BLIND_REOPEN_SECONDS
                    if too_long and not isinstance(source, Film):
                        raise VisionError(observer.status.why)
        except VisionError as error:
            # Guests see this one all evening. The others are for whoever mends the camera.
            why = say("No camera was found.") if isinstance(error, NoCameraError) else str(error)
            yield m.Batch(observer.closed(m.CameraState.FAILED, why), m.Deadline.OPENING)
            for order in orders(REOPEN_SECONDS):
                yield m.Batch(observer.obey(order), m.Deadline.OPENING)
        else:
            yield m.Batch(observer.closed(m.CameraState.ENDED))
            return


def main(settings: Settings, opener: Opener, incoming: Connection, reports: Connection) -> None:
    languages.use(settings.language)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the kiosk's to handle
    inbox: queue.SimpleQueue[m.Order] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, inbox), daemon=True).start()

    def orders(seconds: float) -> Iterator[m.Order]:
        with contextlib.suppress(queue.Empty):
            order = inbox.get(timeout=seconds)
            while True:
                if isinstance(order, m.Watch):
                    languages.use(order.settings.language)
                yield order
                order = inbox.get_nowait()

    try:
        import cv2

        cv2.setNumThreads(2)  # leaves a core for the screen
        for batch in watch(settings, orders, opener):
            reports.send(batch)
    except ImportError as error:
        reports.send(m.Batch([m.CameraStatus(m.CameraState.FAILED, remedy(error))]))
    except BrokenPipeError:
        pass
    except Exception:
        sys.excepthook(*sys.exc_info())
        os._exit(1)
    os._exit(0)  # an orderly exit would wait for the camera's threads, which may hang


def _listen(incoming: Connection, inbox: queue.SimpleQueue[m.Order]) -> None:
    try:
        while True:
            inbox.put(incoming.recv())
    finally:
        os._exit(0)  # the kiosk is gone; let go of the camera, even if its driver hangs
