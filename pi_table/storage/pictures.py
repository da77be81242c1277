"""The pictures from which rolls were read. Losing one must never cost a roll."""

import io
import logging
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from pi_table.files import make_folder, move, remove, replace_file, sync
from vision.results import Region

_log = logging.getLogger(__name__)

FORMAT = 2  # version 1 had no version file, and its pictures show the camera's whole frame
MOST_BYTES = 100_000_000
_MOST_BYTES_IN_MEMORY = 20_000_000
_FOLDER, _UNCROPPED_FOLDER, _VERSION_FILE = "pictures", "pictures-uncropped", ".version"
_NAME = re.compile(r"(\d{6,})-(\d{6})\.jpg")
_JPEG_QUALITY = 90


def picture_name(game: int, step: int) -> str:
    return f"{game:06}-{step:06}.jpg"


def last_pictured(home: Path) -> tuple[int, int] | None:
    """The game and step of the latest picture."""
    names = (_NAME.fullmatch(path.name) for path in _listed(home / _FOLDER))
    return max(((int(name[1]), int(name[2])) for name in names if name), default=None)


def load_picture(home: Path, name: str, tray: Region) -> bytes | None:
    """One that still shows the whole frame is cropped to `tray`. It changes nothing on disk."""
    if not _NAME.fullmatch(name):
        return None
    for folder in home / _UNCROPPED_FOLDER, home / _FOLDER:  # in the order in which they move
        with suppress(OSError):
            jpeg = (folder / name).read_bytes()
            return (jpeg if (folder / _VERSION_FILE).exists() else _crop(jpeg, tray)) or None
    return None


class PictureStore:
    """Past the cap, the oldest go. With no folder they are kept in memory."""

    def __init__(self, home: Path | None, tray: Region) -> None:
        self._home, self._tray = home, tray
        self._most_bytes = MOST_BYTES if home else _MOST_BYTES_IN_MEMORY
        self._in_memory: dict[str, bytes] = {}
        self._background = ThreadPoolExecutor(1)
        if home:
            with suppress(OSError):  # `load_picture` crops them meanwhile
                self._upgrade(home)

    def save(self, name: str, jpeg: bytes) -> None:
        if len(jpeg) > self._most_bytes:
            return
        try:
            while sum(self._sizes.values()) + len(jpeg) > self._most_bytes:
                self._discard(next(iter(self._sizes)))
            self._sizes[name] = len(jpeg)
            if self._home:
                path = self._open_folder(self._home) / name
                path.write_bytes(jpeg)
                self._background.submit(sync, path, path.parent)
            else:
                self._in_memory[name] = jpeg
        except OSError as error:
            _log.warning("The picture %s was not saved: %s", name, error)
            self._discard(name)

    def load(self, name: str) -> bytes | None:
        if self._home:
            return load_picture(self._home, name, self._tray)
        return self._in_memory.get(name)

    def thin_out(self, game: int, keep: set[str | None]) -> None:
        """Discards one game's pictures, except those named."""
        for name in [name for name in self._sizes if name.startswith(f"{game:06}-")]:
            if name not in keep:
                self._discard(name)

    def close(self) -> None:
        self._background.shutdown()

    def _upgrade(self, home: Path) -> None:
        """Whole frames wait in a folder of their own, so that none is ever cropped twice."""
        folder, uncropped = home / _FOLDER, home / _UNCROPPED_FOLDER
        if folder.is_dir() and not (folder / _VERSION_FILE).exists() and any(folder.iterdir()):
            move(folder, uncropped)
        if uncropped.exists():
            self._background.submit(self._crop_all, uncropped, self._open_folder(home))

    def _crop_all(self, uncropped: Path, folder: Path) -> None:
        try:
            for path in sorted(uncropped.iterdir(), reverse=True):
                if not _NAME.fullmatch(path.name):
                    move(path, folder / path.name)
                    continue
                if jpeg := _crop(path.read_bytes(), self._tray):
                    replace_file(folder / path.name, jpeg)
                remove(path)
            uncropped.rmdir()
        except OSError as error:
            _log.warning("The pictures in %s are still to be cropped: %s", uncropped, error)

    def _open_folder(self, home: Path) -> Path:
        folder = home / _FOLDER
        if not (folder / _VERSION_FILE).exists():
            if _listed(folder):  # the disk was read-only at start-up
                self._upgrade(home)
            make_folder(folder)
            (folder / _VERSION_FILE).write_text(f"{FORMAT}\n")
            sync(folder / _VERSION_FILE, folder)
        return folder

    def _discard(self, name: str) -> None:
        self._sizes.pop(name, None)
        self._in_memory.pop(name, None)
        if self._home:
            with suppress(OSError):
                (self._home / _FOLDER / name).unlink()

    @cached_property
    def _sizes(self) -> dict[str, int]:
        """Oldest first. Listed on first use, to keep it out of start-up."""
        sizes = {}
        with suppress(OSError):
            for path in _listed(self._home / _FOLDER) if self._home else ():
                sizes[path.name] = path.stat().st_size
        return sizes


def _listed(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.jpg") if _NAME.fullmatch(path.name))


def _crop(jpeg: bytes, tray: Region) -> bytes:
    """Empty if the picture is damaged."""
    if tray == Region():
        return jpeg
    from PIL import Image

    try:
        with Image.open(io.BytesIO(jpeg)) as frame:
            edges = tray.left, tray.top, tray.right, tray.bottom
            left, top, right, bottom = (e * n for e, n in zip(edges, frame.size * 2, strict=True))
            frame.crop((left, top, right, bottom)).save(
                cropped := io.BytesIO(), "JPEG", quality=_JPEG_QUALITY
            )
    except (OSError, ValueError):
        return b""
    return cropped.getvalue()
