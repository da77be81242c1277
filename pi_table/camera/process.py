"""The camera's process: orders come down one pipe, and reports go up another."""

from __future__ import annotations

import contextlib
import os
import queue
import signal
import sys
import threading
from collections.abc import Iterator
from multiprocessing.connection import Connection

from pi_table.camera import messages as m
from pi_table.camera.loop import Opener, watch
from pi_table.i18n import languages
from pi_table.settings import Settings
from pi_table.system_libraries import remedy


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
