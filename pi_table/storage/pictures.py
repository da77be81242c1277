"""The pictures from which rolls were read. Losing one must never cost a roll."""

import logging
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

_log = logging.getLogger(__name__)

MOST_BYTES = 100_000_000
_MOST_BYTES_IN_MEMORY = 20_000_000
_NAME = re.compile(r"\d{6,}-\d{6}\.jpg")


def picture_name(game: int, step: int) -> str:
    return f"{game:06}-{step:06}.jpg"


class Pictures:
    """Past the cap, the oldest go. With no folder they are kept in memory."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder and folder / "pictures"
        self._most_bytes = MOST_BYTES if folder else _MOST_BYTES_IN_MEMORY
        self._in_memory: dict[str, bytes] = {}

    def save(self, name: str, jpeg: bytes) -> None:
        if len(jpeg) > self._most_bytes:
            return
        try:
            while sum(self._sizes.values()) + len(jpeg) > self._most_bytes:
                self.discard(next(iter(self._sizes)))
            self._sizes[name] = len(jpeg)
            if self._folder:
                self._folder.mkdir(exist_ok=True)
                (self._folder / name).write_bytes(jpeg)
            else:
                self._in_memory[name] = jpeg
        except OSError as error:
            _log.warning("The picture %s was not saved: %s", name, error)
            self.discard(name)

    def load(self, name: str) -> bytes | None:
        if self._folder and _NAME.fullmatch(name):
            with suppress(OSError):
                return (self._folder / name).read_bytes() or None
        return self._in_memory.get(name)

    def discard(self, name: str) -> None:
        self._sizes.pop(name, None)
        self._in_memory.pop(name, None)
        if self._folder:
            with suppress(OSError):
                (self._folder / name).unlink()

    def thin_out(self, game: int, keep: set[str | None]) -> None:
        """Discards one game's pictures, except those named."""
        for name in [name for name in self._sizes if name.startswith(f"{game:06}-")]:
            if name not in keep:
                self.discard(name)

    @cached_property
    def _sizes(self) -> dict[str, int]:
        """Oldest first. Listed on first use, to keep it out of start-up."""
        sizes = {}
        with suppress(OSError):
            for path in sorted(self._folder.iterdir()) if self._folder else ():
                if _NAME.fullmatch(path.name):
                    sizes[path.name] = path.stat().st_size
        return sizes
