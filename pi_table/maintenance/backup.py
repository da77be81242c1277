"""The backup file: one zip of the games, guests, settings and taught dice."""

import re
import shutil
import tempfile
import time
import zipfile
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath
from typing import Annotated

import msgspec

from pi_table import __version__, dice_sets
from pi_table.errors import PiTableError
from pi_table.files import make_folder, replacing, sync
from pi_table.i18n import translatable
from pi_table.paths import bundled
from pi_table.settings.file import is_newer_settings_file
from pi_table.storage import database, recovery
from pi_table.storage.database import DamageError, NewerFormatError
from pi_table.ui.inputs import BackupSummary

FORMAT = 1
MANIFEST = "pi-table-backup.json"
SETTINGS = "config.toml"
MOST_BYTES = 250_000_000  # 20,000 games come to a tenth of this
MOST_UNPACKED_BYTES = 1_000_000_000
MOST_FILES = 5000
_MOST_SMALL_FILE_BYTES = 20_000_000  # for any but the journal
_YEAR_9999 = 253_370_764_800
# `guests.json` is an earlier release's, which the kiosk may not have imported yet.
_COPIED = "guests.json", "dice/*.json", "learnt/*.json", "languages/*.[pP][oO]"
_NAME = re.compile(
    r"games\.db|config\.toml|guests\.json|(dice|learnt)/[\w-]{1,64}\.json"
    r"|languages/[\w-]{1,64}\.[pP][oO]",
    re.ASCII,
)
_ZIP_ERRORS = zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, KeyError, ValueError


class _Version(msgspec.Struct):
    format: int


class _Manifest(_Version):
    release: str
    made: Annotated[int, msgspec.Meta(ge=0, le=_YEAR_9999)]  # Unix time
    files: list[str]


def write_backup(target: Path, folder: Path, settings: Path) -> None:
    """Works beside a running kiosk. Raises PiTableError."""
    try:
        if target.exists() and target.stat().st_size and not is_backup(target):
            raise PiTableError(f"{target} is there already, and is no backup. Choose another name.")
        with tempfile.TemporaryDirectory() as scratch, replacing(target) as draft:
            files = _files_to_copy(folder, settings, Path(scratch))
            manifest = _Manifest(FORMAT, __version__, int(time.time()), list(files))
            with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as file:
                file.writestr(zipfile.ZipInfo(MANIFEST), msgspec.json.encode(manifest))
                for name, path in files.items():
                    file.write(path, name)
    except DamageError:
        raise PiTableError(
            translatable("The saved games are damaged. Let the kiosk rescue them, and try again.")
        ) from None
    except OSError as error:
        reason = error.strerror or error
        raise PiTableError(
            translatable("The backup cannot be written: {reason}.", reason=reason)
        ) from None


def _files_to_copy(folder: Path, settings: Path, scratch: Path) -> dict[str, Path]:
    files = {SETTINGS: settings if settings.exists() else bundled("assets", SETTINGS)}
    journal = folder / database.FILE_NAME
    if recovery.unfinished(journal):
        raise DamageError
    if database.exists(journal):
        database.check_headers(journal)
        database.copy(journal, copy := scratch / database.FILE_NAME)
        _count_games(copy)  # so that no backup is made that a restore would refuse
        files[database.FILE_NAME] = copy
    for path in sorted(each for pattern in _COPIED for each in folder.glob(pattern)):
        if _NAME.fullmatch(name := path.relative_to(folder).as_posix()):
            files[name] = path
    return files


def is_backup(path: Path) -> bool:
    """By a quick look. It may still be damaged."""
    with suppress(PiTableError), _opened(path) as file:
        return _top_folder(file) is not None
    return False


def unpack_backup(source: Path, target: Path) -> BackupSummary:
    """Checks every file on its way into a new folder. Raises PiTableError."""
    with _opened(source) as file:
        if (top := _top_folder(file)) is None:
            raise _foreign_error()
        manifest = _read_manifest(file, top)
        entries = {name: file.getinfo(top + name) for name in manifest.files}
        _check_sizes(entries)
        make_folder(target)
        for name, entry in entries.items():
            make_folder((path := target / name).parent)
            with file.open(entry) as packed, path.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
            sync(path, path.parent)
        if is_newer_settings_file(target / SETTINGS) or dice_sets.has_newer_sets(target):
            raise _newer_error()
        games = _count_games(target / database.FILE_NAME)
    return BackupSummary(manifest.made, games)


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    """Turns whatever goes wrong into a PiTableError with its cause."""
    try:
        if path.stat().st_size > MOST_BYTES:
            raise too_large_error()
        if not path.is_file():
            raise _foreign_error()
        with path.open("rb") as start:
            if start.read(2) != b"PK":
                raise _foreign_error()
        with zipfile.ZipFile(path) as file:
            yield file
    except NewerFormatError:
        raise _newer_error() from None
    except (*_ZIP_ERRORS, msgspec.DecodeError, RecursionError, DamageError):
        raise PiTableError(translatable("That backup is damaged or incomplete.")) from None
    except OSError as error:
        reason = error.strerror or error
        raise PiTableError(
            translatable("The backup cannot be opened: {reason}.", reason=reason)
        ) from None


def _top_folder(file: zipfile.ZipFile) -> str | None:
    """Safari unpacks a download, and zipping it again puts all its files into one folder."""
    entries = file.infolist()
    if len(entries) > MOST_FILES:
        raise too_large_error()
    if any(_leaves_the_folder(each.filename) for each in entries):
        raise PiTableError(translatable("That zip names files outside the kiosk’s folder."))
    if any(each.flag_bits & 1 for each in entries):
        raise PiTableError(translatable("That zip has a password, so it is no pi-table backup."))
    names = (each.filename for each in entries)
    tops = [name.removesuffix(MANIFEST) for name in names if name.split("/")[-1] == MANIFEST]
    return tops[0] if len(tops) == 1 else None


def _leaves_the_folder(name: str) -> bool:
    path = PureWindowsPath(name)  # which takes both kinds of slash
    return bool(path.anchor) or ".." in path.parts


def _read_manifest(file: zipfile.ZipFile, top: str) -> _Manifest:
    _check_sizes({MANIFEST: (entry := file.getinfo(top + MANIFEST))})
    with file.open(entry) as packed:
        content = packed.read(entry.file_size)
    if msgspec.json.decode(content, type=_Version).format > FORMAT:
        raise _newer_error()
    manifest = msgspec.json.decode(content, type=_Manifest)
    if SETTINGS not in manifest.files or not all(map(_NAME.fullmatch, manifest.files)):
        raise _foreign_error()
    return manifest


def _check_sizes(entries: dict[str, zipfile.ZipInfo]) -> None:
    """zipfile unpacks no more than an entry's stated size, so that can be trusted."""
    sizes = {name: entry.file_size for name, entry in entries.items()}
    largest_other = max((n for name, n in sizes.items() if name != database.FILE_NAME), default=0)
    if sum(sizes.values()) > MOST_UNPACKED_BYTES or largest_other > _MOST_SMALL_FILE_BYTES:
        raise too_large_error()
    usual = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED  # the others unpack without that limit
    if any(entry.compress_type not in usual for entry in entries.values()):
        raise _foreign_error()


def _count_games(journal: Path) -> int:
    """Checks every record on the way."""
    if not journal.exists():
        return 0
    database.check_tables(journal)
    database.read_general(journal)
    last = deque(database.read(journal), maxlen=1)
    return last[0].game if last else 0


def _foreign_error() -> PiTableError:
    return PiTableError(translatable("That file is not a pi-table backup."))


def _newer_error() -> PiTableError:
    return PiTableError(translatable("That backup is from a newer pi-table. Upgrade first."))


def too_large_error() -> PiTableError:
    return PiTableError(translatable("That file is too large to be a pi-table backup."))
