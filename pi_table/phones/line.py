"""The kiosk's end of the pipe to the server's process. Nothing here makes the caller wait."""

import logging
import multiprocessing
import os
import pickle
import queue
import socket
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path

from pi_table.phones.messages import Bulletin, Call, Reply

RESTART_SECONDS = 1.0

_log = logging.getLogger(__name__)


class Line:
    """Starts the process again whenever it dies. The port stays open meanwhile."""

    def __init__(self, listener: socket.socket, folder: Path | None) -> None:
        self.port: int = listener.getsockname()[1]
        self.process: BaseProcess | None = None
        self._calls: queue.SimpleQueue[Call] = queue.SimpleQueue()
        self._changed = threading.Condition()
        self._replies: list[Reply] = []
        self._bulletin: Bulletin | None = None  # only the latest matters
        self._closed = threading.Event()
        self._keeper = threading.Thread(target=self._keep, args=(listener, folder), daemon=True)
        self._keeper.start()

    def calls(self) -> list[Call]:
        return [self._calls.get() for _ in range(self._calls.qsize())]

    def send(self, message: Reply | Bulletin) -> None:
        with self._changed:
            if isinstance(message, Bulletin):
                self._bulletin = message
            else:
                self._replies.append(message)
            self._changed.notify_all()

    def close(self, wait: bool = False) -> None:
        self._closed.set()
        if self.process:
            self.process.kill()
        if wait:
            self._keeper.join(5)

    def _keep(self, listener: socket.socket, folder: Path | None) -> None:
        context = multiprocessing.get_context("spawn")  # a fork would inherit SDL and the GPIO
        with listener:
            while not self._closed.is_set():
                ours, theirs = context.Pipe()
                process = context.Process(target=_serve, args=(listener, theirs, folder))
                process.daemon = True
                with ours, suppress(EOFError, OSError):
                    with theirs:
                        process.start()
                    self.process = process
                    self._converse(ours, process)
                if not self._closed.wait(RESTART_SECONDS):
                    _log.warning("The phones' server stopped, and is being started again.")

    def _converse(self, pipe: Connection, process: BaseProcess) -> None:
        over = threading.Event()
        writer = threading.Thread(target=self._write, args=(pipe, over), daemon=True)
        writer.start()
        try:
            while not self._closed.is_set():
                self._calls.put(pipe.recv())
        finally:
            process.kill()
            process.join()
            with self._changed:
                over.set()
                self._changed.notify_all()
            writer.join()

    def _write(self, pipe: Connection, over: threading.Event) -> None:
        sent: Bulletin | None = None
        with suppress(OSError):
            while True:
                with self._changed:
                    while not (over.is_set() or self._replies or self._bulletin is not sent):
                        self._changed.wait()
                    if over.is_set():
                        return
                    due: list[Reply | Bulletin | None] = [*self._replies]
                    due += [self._bulletin] * (self._bulletin is not sent)
                    self._replies, sent = [], self._bulletin
                pipe.send_bytes(pickle.dumps(due))


def _serve(listener: socket.socket, pipe: Connection, folder: Path | None) -> None:
    # aiohttp would load every root certificate, which costs megabytes, for a client that we lack.
    os.environ["SSL_CERT_FILE"] = os.environ["SSL_CERT_DIR"] = os.devnull
    from pi_table.phones.server.process import main  # only that process needs aiohttp

    main(listener, pipe, folder)
