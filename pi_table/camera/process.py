"""The camera process: pickled settings and orders on standard input, reports on standard output."""

import contextlib
import os
import pickle
import queue
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

import cv2

from pi_table.camera import messages as m
from pi_table.camera.observer import Observer
from pi_table.settings import Settings
from vision.errors import VisionError
from vision.sources.opener import Opened, open_source

REOPEN_SECONDS = 2.0

Opener = Callable[[Settings], Opened]


def open_camera(settings: Settings) -> Opened:
    return open_source(settings.camera, settings.mains_hz, settings.focus_cm)


def watch(
    settings: Settings,
    orders: Callable[[float], Iterable[m.Order]],
    opener: Opener = open_camera,
) -> Iterator[m.Batch]:
    """Reports, after every frame and every attempt to open the camera, until a film ends.

    `orders(seconds)` gives the orders that have come, and may wait that long for the first.
    """
    observer = Observer(settings)
    while True:
        try:
            name, source = opener(settings)
            with contextlib.closing(source):
                observer.opened(name)
                for frame in source:
                    yield m.Batch([], m.Deadline.WORK)
                    for order in orders(0):
                        yield m.Batch(observer.obey(order), m.Deadline.WORK)
                    yield m.Batch(observer.see(frame), m.Deadline.FRAME)
        except VisionError as error:
            yield m.Batch(observer.closed(m.CameraState.FAILED, str(error)), m.Deadline.OPENING)
            for order in orders(REOPEN_SECONDS):
                yield m.Batch(observer.obey(order), m.Deadline.OPENING)
        else:
            yield m.Batch(observer.closed(m.CameraState.ENDED))
            return


def main(opener: Opener = open_camera) -> None:
    reports = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not get among the reports
    cv2.setNumThreads(2)  # leaves a core for the screen
    incoming = os.fdopen(os.dup(0), "rb")
    settings = pickle.load(incoming)
    inbox: queue.SimpleQueue[m.Order] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, inbox), daemon=True).start()

    def orders(seconds: float) -> Iterator[m.Order]:
        try:
            yield inbox.get(timeout=seconds)
            while True:
                yield inbox.get_nowait()
        except queue.Empty:
            return

    try:
        for batch in watch(settings, orders, opener):
            pickle.dump(batch, reports)
            reports.flush()
    except BrokenPipeError:
        pass
    except Exception:
        sys.excepthook(*sys.exc_info())
        os._exit(1)
    os._exit(0)  # an orderly exit would wait for the camera's threads, which may hang


def _listen(incoming: BinaryIO, inbox: queue.SimpleQueue[m.Order]) -> None:
    try:
        while True:
            inbox.put(pickle.load(incoming))
    finally:
        os._exit(0)  # the kiosk is gone; let go of the camera, even if its driver hangs
