"""The folder of clips with their labels, and the latest camera check. It loads no OpenCV."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec

from pi_table.camera.labels import Label
from pi_table.files import remove, replace_file

FORMAT = 1
FOLDER, CHECK_FILE = "clips", "camera-check.json"
MOST_CLIPS = 20
MOST_BYTES = 20_000_000  # so that a report can be sent by e-mail
_INDEX = "index.json"

Item = TypeVar("Item")

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Clip:
    file: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{1,32}\.mp4\Z")]
    label: Label
    is_whole_view: bool  # no tray had been marked in the camera's picture


class _Stored(msgspec.Struct):
    version: int
    throws: msgspec.Raw = msgspec.Raw(b"[]")


class _NewerFormatError(Exception):
    pass


class ClipStore:
    """Past either limit, the oldest go. Trouble is only logged, since play matters more."""

    def __init__(self, home: Path) -> None:
        self.folder, self._check_file = home / FOLDER, home / CHECK_FILE

    def clips(self) -> list[Clip]:
        """The oldest first."""
        with _logged("The clips cannot be read"):
            return self._listed()
        return []

    def add(self, clip: Clip, film: bytes) -> None:
        with _logged("A clip was not kept"):
            clips = [*self._listed(), clip][-MOST_CLIPS:]
            replace_file(self.folder / clip.file, film)
            while sum((self.folder / each.file).stat().st_size for each in clips) > MOST_BYTES:
                del clips[0]
            self._keep_only(clips)

    def relabel(self, file: str, label: Label | None) -> bool:
        """With no label, the clip is deleted. False if there is no such clip."""
        clips = self.clips()
        if all(each.file != file for each in clips):
            return False
        with _logged("A clip's label was not saved"):
            if label:
                self._keep_only([replace(e, label=label) if e.file == file else e for e in clips])
            else:
                self._keep_only([each for each in clips if each.file != file])
        return True

    def delete_clips(self) -> None:
        """Raises OSError."""
        if self.folder.exists():
            shutil.rmtree(self.folder)

    def check(self) -> list[Label]:
        with _logged("The camera check cannot be read"):
            return _load(self._check_file, list[Label])
        return []

    def save_check(self, throws: Sequence[Label]) -> None:
        with _logged("The camera check was not saved"):
            _load(self._check_file, list[Label])  # so that a newer release's file stays
            _save(self._check_file, throws)

    def _listed(self) -> list[Clip]:
        listed = _load(self.folder / _INDEX, list[Clip])
        return [each for each in listed if (self.folder / each.file).is_file()]

    def _keep_only(self, clips: Sequence[Clip]) -> None:
        """This also removes whatever a power cut has left half written."""
        _save(self.folder / _INDEX, clips)
        kept = {_INDEX, *(each.file for each in clips)}
        for path in self.folder.iterdir():
            if path.name not in kept and path.name.endswith((".mp4", ".mp4.new")):
                remove(path)


def _load(path: Path, kind: type[list[Item]]) -> list[Item]:
    try:
        stored = msgspec.json.decode(path.read_bytes(), type=_Stored)
        if stored.version > FORMAT:
            raise _NewerFormatError(f"{path} is from a newer pi-table.")
        return msgspec.json.decode(stored.throws, type=kind)
    except FileNotFoundError:
        return []
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        _log.warning("%s is damaged, and is ignored: %s", path, error)
        return []


def _save(path: Path, throws: Sequence[object]) -> None:
    replace_file(path, msgspec.json.encode({"version": FORMAT, "throws": throws}))


@contextmanager
def _logged(failure: str) -> Iterator[None]:
    try:
        yield
    except (OSError, _NewerFormatError) as error:
        _log.warning("%s: %s", failure, error)
