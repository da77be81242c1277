"""The kiosk's own log file, for problem reports. Only root may read all of the system's log."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pi_table.errors import PiTableError

FILES = "kiosk.log.1", "kiosk.log"  # the older first
MOST_BYTES = 250_000  # in each
_VARIABLE = "PI_TABLE_LOG_FOLDER"  # tells the workers


class _SharedFileHandler(logging.Handler):
    """Opens the file for each record, since other processes write and rotate it too."""

    def __init__(self, folder: Path) -> None:
        super().__init__(logging.WARNING)
        self.setFormatter(logging.Formatter("%(asctime)s %(name)s: %(message)s"))
        self._older, self._path = (folder / name for name in FILES)

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            with self._path.open("a", encoding="utf-8", errors="backslashreplace") as file:
                print(self.format(record)[-MOST_BYTES // 10 :], file=file)
            if self._path.stat().st_size > MOST_BYTES:
                self._path.replace(self._older)


@contextmanager
def logging_to(folder: Path) -> Iterator[None]:
    """Keeps the warnings of this process and its workers, and any crash."""
    logging.root.addHandler(handler := _SharedFileHandler(folder))
    os.environ[_VARIABLE] = str(folder)
    try:
        yield
    except PiTableError:
        raise
    except Exception:
        crash = {"name": __name__, "msg": "The kiosk crashed.", "exc_info": sys.exc_info()}
        handler.handle(logging.makeLogRecord(crash))  # Python prints it by itself
        raise
    finally:
        del os.environ[_VARIABLE]
        logging.root.removeHandler(handler)


def log_as_the_parent_does() -> None:
    logging.basicConfig(format="%(message)s")
    if folder := os.environ.get(_VARIABLE):
        logging.root.addHandler(_SharedFileHandler(Path(folder)))


def read_log(folder: Path) -> str:
    """Raises OSError."""
    paths = (folder / name for name in FILES)
    return "".join(path.read_text("utf-8", "replace") for path in paths if path.exists())
