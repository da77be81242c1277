"""Child processes, for work that may hang, crash or hold up a frame.

Messages are pickled in both directions. A worker ends when the process that started it does.
"""

import logging
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any, Self

from pi_table.logs import log_as_the_parent_does

OWN_COMMAND = sys.executable, "-P", "-c", "from pi_table.cli.main import main; main()"
_MOST_UNSENT = 1000  # messages; a worker that leaves so many unread has hung
_END = object()


def child_environment() -> dict[str, str]:
    """In which another Python finds the modules that this one does."""
    return {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}


class WorkerStoppedError(Exception):
    """The worker's process has ended, and all that it sent has been received."""


class Worker:
    """The parent's side. It never waits for the child, except in `receive` when asked to."""

    def __init__(
        self,
        command: Sequence[str],
        *,
        env: Mapping[str, str],
        niceness: int = 0,
        keep_open: Sequence[int] = (),
    ) -> None:
        """The command gets its end of the connection as a last argument. Raises OSError."""
        self._connection, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [*command, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                env={**os.environ, **env},
                pass_fds=(theirs.fileno(), *keep_open),
                start_new_session=True,  # Ctrl+C is the parent's to handle
            )
        self.pid = self._process.pid
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, self.pid, os.nice(0) + niceness)
        self._unsent: queue.SimpleQueue[object] = queue.SimpleQueue()
        self._received: queue.SimpleQueue[object] = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    @classmethod
    def calling(
        cls,
        function: Callable[..., None],
        *arguments: object,
        niceness: int = 0,
        keep_open: Sequence[int] = (),
    ) -> Self:
        """Runs `function(parent, *arguments)`, where `parent` is a `Parent`."""
        command = sys.executable, "-P", "-c", f"from {__name__} import _main; _main()"
        worker = cls(command, env=child_environment(), niceness=niceness, keep_open=keep_open)
        worker.send((function, arguments))
        return worker

    def send(self, message: object) -> None:
        self._unsent.put(message)
        if self._unsent.qsize() > _MOST_UNSENT:
            self.close()

    def receive(self, timeout: float = 0.0) -> Iterator[Any]:
        """The messages that have come. It waits up to `timeout` seconds for the first.

        Raises WorkerStoppedError.
        """
        for message in _drain(self._received, timeout):
            if message is _END:
                self._received.put(_END)
                raise WorkerStoppedError(f"Its exit status was {self._process.poll()}.")
            yield message

    def close(self) -> None:
        self._process.kill()

    def _read(self) -> None:
        writer = threading.Thread(target=self._write, daemon=True)
        writer.start()
        with suppress(EOFError, OSError):
            while True:
                self._received.put(self._connection.recv())
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)  # for its own exit status
        self.close()
        self._received.put(_END)
        self._unsent.put(_END)
        writer.join()
        self._connection.close()
        self._process.wait()

    def _write(self) -> None:
        with suppress(OSError):
            while (message := self._unsent.get()) is not _END:
                self._connection.send(message)


class Parent:
    """The child's side."""

    def __init__(self, connection: Connection) -> None:
        self.send = connection.send
        self._received: queue.SimpleQueue[object] = queue.SimpleQueue()
        threading.Thread(target=self._read, args=(connection,), daemon=True).start()

    def receive(self, timeout: float | None = None) -> Iterator[Any]:
        """The messages that have come. It waits for the first, for ever or `timeout` seconds."""
        return _drain(self._received, timeout)

    def _read(self, connection: Connection) -> None:
        try:
            while True:
                self._received.put(connection.recv())
        except (EOFError, OSError):
            os._exit(0)  # even if the main thread hangs in a driver
        except Exception:
            _crash()


def _drain(messages: queue.SimpleQueue[object], timeout: float | None) -> Iterator[object]:
    with suppress(queue.Empty):
        yield messages.get(timeout=timeout)
        while True:
            yield messages.get_nowait()


def _main() -> None:
    log_as_the_parent_does()
    connection = Connection(int(sys.argv[-1]))
    try:
        function, arguments = connection.recv()
        function(Parent(connection), *arguments)
    except (EOFError, BrokenPipeError):
        pass
    except Exception:
        _crash()
    os._exit(0)  # an orderly exit would wait for threads, which may hang


def _crash() -> None:
    logging.getLogger(__name__).exception("A worker crashed.")
    os._exit(1)
