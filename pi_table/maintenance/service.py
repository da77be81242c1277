"""Carries out the menu's maintenance commands on a thread, so that play goes on meanwhile."""

import logging
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from pathlib import Path

from pi_table.camera.clip_store import ClipStore
from pi_table.controller.snapshot import Snapshot
from pi_table.errors import PiTableError
from pi_table.files import numbered
from pi_table.i18n import translatable
from pi_table.maintenance import backup, replacement, report
from pi_table.maintenance.usb_stick import mounted_stick
from pi_table.paths import data_folder, settings_file
from pi_table.ui import commands as c
from pi_table.ui.inputs import BackupSummary, MaintenanceStatus, Quit

_MOST_LISTED = 20

_log = logging.getLogger(__name__)


class MaintenanceService:
    """To restore or erase, it commits to the change and has the kiosk quit."""

    def __init__(self) -> None:
        self._background = ThreadPoolExecutor(1)
        self._checked: BackupSummary | None = None

    def connect(self, post: Callable[[MaintenanceStatus | Quit], None]) -> None:
        self._post = post
        self._publish(MaintenanceStatus())

    def follow(self, snapshot: Snapshot) -> None:
        for command in snapshot.notifications:
            if isinstance(command, c.MaintenanceCommand):
                self._background.submit(self._report, command)

    def close(self) -> None:
        self._background.shutdown(cancel_futures=True)
        if self._checked:
            replacement.discard_unpacked()

    def _report(self, command: c.MaintenanceCommand) -> None:
        try:
            status = self._run(command)
        except PiTableError as error:
            status = MaintenanceStatus(message=error.args[0], has_failed=True)
        except Exception as error:  # or the page would say "One moment" for ever
            _log.exception("%s failed.", command)
            status = MaintenanceStatus(message=str(error), has_failed=True)
        self._publish(status)

    def _publish(self, status: MaintenanceStatus) -> None:
        self._post(replace(status, can_undo_restore=bool(replacement.replaced_folders())))

    def _run(self, command: c.MaintenanceCommand) -> MaintenanceStatus:
        match command:
            case c.BackUpToStick():
                return _save_to_stick("pi-table", _back_up)
            case c.SaveReportToStick():
                return _save_to_stick("pi-table-report", report.write_report)
            case c.ListReport():
                return MaintenanceStatus(report=report.summarise_report())
            case c.DeleteClips():
                ClipStore(data_folder()).delete_clips()
                return MaintenanceStatus(report=report.summarise_report())
            case c.ListBackupsOnStick():
                return MaintenanceStatus(found=_backups_on_stick())
            case c.CheckBackupOnStick(name):
                with mounted_stick() as stick:
                    return self._check(stick / name)
            case c.CheckUploadedBackup():
                try:
                    return self._check(data_folder() / replacement.UPLOADED)
                finally:
                    (data_folder() / replacement.UPLOADED).unlink(missing_ok=True)
            case c.CheckReplacedData():
                kept = replacement.replaced_folders()[-1]
                with tempfile.TemporaryDirectory() as scratch:
                    backup.write_backup(file := Path(scratch, "old"), kept, kept / backup.SETTINGS)
                    return self._check(file, made=int(kept.stat().st_mtime))
            case c.Restore(summary) if summary != self._checked:
                raise PiTableError(translatable("Another backup has been chosen since."))
            case c.Restore():
                replacement.commit_to_restore()
            case c.Erase():
                replacement.commit_to_erase()
        self._post(Quit())
        return MaintenanceStatus(is_busy=True)

    def _check(self, file: Path, made: int | None = None) -> MaintenanceStatus:
        self._checked = None
        summary = replacement.unpack(file)
        self._checked = replace(summary, made=made or summary.made)
        return MaintenanceStatus(checked=self._checked)


def _save_to_stick(stem: str, write: Callable[[Path], object]) -> MaintenanceStatus:
    with mounted_stick() as stick:
        write(target := numbered(stick, f"{stem}-{date.today()}-{{}}.zip"))
    message = translatable("Saved as {name}. You can take the stick out.", name=target.name)
    return MaintenanceStatus(message=message)


def _back_up(target: Path) -> None:
    backup.write_backup(target, data_folder(), settings_file())


def _backups_on_stick() -> tuple[str, ...]:
    """The newest first."""
    with mounted_stick() as stick:
        zips = (each for each in stick.glob("[!.]*.[zZ][iI][pP]") if backup.is_backup(each))
        found = sorted(zips, key=lambda path: (path.stat().st_mtime, path.name), reverse=True)
    if not found:
        raise PiTableError(translatable("There is no backup in the stick’s top folder."))
    return tuple(path.name for path in found[:_MOST_LISTED])
