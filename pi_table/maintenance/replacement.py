"""Puts a backup, or nothing, in place of what is stored.

One rename or one new file commits to the change. `finish` carries it out, and can be cut off and
begun again at any point. Every command calls it first, so that none sees a mixture.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pi_table.errors import PiTableError
from pi_table.files import make_folder, move, numbered, remove, replace_file, sync
from pi_table.i18n import translatable
from pi_table.maintenance.backup import SETTINGS, unpack_backup
from pi_table.paths import data_folder, settings_file
from pi_table.runtime.systemd import is_appliance
from pi_table.settings.file import reset_settings
from pi_table.storage.folder import kiosk_is_running, lock
from pi_table.ui.inputs import BackupSummary

UPLOADED = "restore-upload.zip"
_UNPACKED = "restore-unpacked"  # checked, but not yet agreed to
_WAITING = "restore-waiting"  # while the old files move out
_INCOMING = "restore-incoming"  # while the new ones move in
_OUTGOING = "restore-outgoing"
_ERASING = "erase-unfinished"
_BEFORE_UPGRADE = "before-upgrade-*.zip"  # the Debian package makes these
_KEPT = "before-restore-{}"
# By name, since PI_TABLE_HOME may be a folder that holds other things too.
_STORED = (
    *("games.db", "games.db-*", "games.db.new*", "games.last", "damaged-[0-9]*"),
    *("guests.json", "guests-damaged*.json", "phones.json", "phones-damaged.json"),
    *("pictures", "pictures-uncropped", "dice", "learnt", "languages"),
    *("clips", "camera-check.json", ".camera-check.json.new", "kiosk.log", "kiosk.log.1"),
    *(".guests.json.new", ".phones.json.new", f".{UPLOADED}.new"),
)


def unpack(file: Path) -> BackupSummary:
    """Checks a backup, and makes it ready. Raises PiTableError, and then leaves nothing behind."""
    discard_unpacked()
    try:
        return unpack_backup(file, data_folder() / _UNPACKED)
    except BaseException:
        discard_unpacked()
        raise


def commit_to_restore() -> None:
    """Of the backup that was last unpacked."""
    with _changing() as folder:
        move(folder / _UNPACKED, folder / _WAITING)


def commit_to_erase() -> None:
    if is_appliance():  # first, since it may be refused
        from pi_table.runtime.network_manager import forget_own_networks

        forget_own_networks()
    with _changing() as folder:
        (folder / _ERASING).touch()
        sync(folder)


def discard_unpacked() -> None:
    shutil.rmtree(data_folder() / _UNPACKED, ignore_errors=True)


def replaced_folders() -> list[Path]:
    """What each restore has replaced, the latest last."""
    found = data_folder().glob(_KEPT.format("[0-9]*"))
    return sorted(found, key=lambda path: (len(path.name), path.name))


def is_unfinished() -> bool:
    return any(os.path.lexists(data_folder() / name) for name in (_WAITING, _INCOMING, _ERASING))


@contextmanager
def locked() -> Iterator[None]:
    """For a command that replaces what is stored. Raises PiTableError if a kiosk is running."""
    with _changing() as folder:
        make_folder(folder)
        if kiosk_is_running(folder):
            raise PiTableError(
                "The kiosk is running. Use its menu, or stop it first: sudo systemctl stop pi-table"
            )
        descriptor = lock(folder)
    try:
        yield
    finally:
        os.close(descriptor)


def finish_if_cut_off() -> None:
    if is_unfinished() and not kiosk_is_running(data_folder()):
        with locked():
            finish()


def finish() -> None:
    """The caller holds the lock."""
    with _changing() as folder:
        if (folder / _WAITING).exists():
            _move_old_files_out(folder)
        if (folder / _INCOMING).exists():
            _move_new_files_in(folder)
        if (folder / _ERASING).exists():
            _erase(folder)


def _move_old_files_out(folder: Path) -> None:
    if settings_file().exists():  # copied, since it may be a link or on another disk
        replace_file(folder / _OUTGOING / SETTINGS, settings_file().read_bytes())
    for path in _stored(folder):
        make_folder(folder / _OUTGOING)
        move(path, folder / _OUTGOING / path.name)
    move(folder / _WAITING, folder / _INCOMING)


def _move_new_files_in(folder: Path) -> None:
    incoming = folder / _INCOMING
    for path in sorted(incoming.iterdir()):
        if path.name == SETTINGS:
            replace_file(settings_file(), path.read_bytes())
            remove(path)
        else:
            move(path, folder / path.name)
    if (folder / _OUTGOING).exists():
        move(folder / _OUTGOING, numbered(folder, _KEPT))
    incoming.rmdir()
    sync(folder)


def _erase(folder: Path) -> None:
    copies = *replaced_folders(), *folder.glob(_BEFORE_UPGRADE)
    for path in *_stored(folder), *copies, folder / _UNPACKED, folder / UPLOADED:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    reset_settings()
    sync(folder)
    remove(folder / _ERASING)


def _stored(folder: Path) -> list[Path]:
    return sorted({path for pattern in _STORED for path in folder.glob(pattern)})


@contextmanager
def _changing() -> Iterator[Path]:
    try:
        yield data_folder()
    except OSError as error:
        raise folder_error(error) from None


def folder_error(error: OSError) -> PiTableError:
    reason = error.strerror or error
    return PiTableError(
        translatable("The kiosk’s folder cannot be changed: {reason}.", reason=reason)
    )
