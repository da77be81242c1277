"""The problem report: one zip of the clips, their right answers, `doctor`'s output and the log."""

import platform
import subprocess
import time
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from pi_table import __version__, dice_sets
from pi_table.camera.clip_store import Clip, ClipStore
from pi_table.camera.labels import Label
from pi_table.errors import PiTableError
from pi_table.files import replacing
from pi_table.i18n import translatable
from pi_table.logs import read_log
from pi_table.maintenance.redaction import Redactor, stored_names
from pi_table.paths import data_folder
from pi_table.runtime.network import find_network
from pi_table.settings.file import load_settings
from pi_table.ui.inputs import ReportSummary
from pi_table.worker import OWN_COMMAND, child_environment

FORMAT = 1
MANIFEST = "pi-table-report.json"
_DOCTOR_SECONDS = 120
_BOARD = Path("/proc/device-tree/model")


@dataclass(frozen=True)
class Manifest:
    format: int
    release: str
    system: str
    check: list[Label]  # the throws of the latest camera check
    clips: list[Clip]


def summarise_report() -> ReportSummary:
    clips = (store := ClipStore(data_folder())).clips()
    labels = tuple(each.label for each in clips)
    return ReportSummary(labels, any(each.is_whole_view for each in clips), bool(store.check()))


def write_report(target: Path) -> list[str]:
    """Gives the names of the files in it. Works beside a running kiosk. Raises PiTableError."""
    try:
        if target.exists() and target.stat().st_size and not _is_report(target):
            raise PiTableError(f"{target} is there already, and is no report. Choose another name.")
        with replacing(target) as draft, zipfile.ZipFile(draft, "w") as file:
            for name, content in _contents().items():
                file.writestr(zipfile.ZipInfo(name, _now()), content, zipfile.ZIP_DEFLATED)
            return file.namelist()
    except OSError as error:
        reason = error.strerror or error
        raise PiTableError(
            translatable("The report cannot be written: {reason}.", reason=reason)
        ) from None


def _is_report(path: Path) -> bool:
    with suppress(zipfile.BadZipFile, ValueError, NotImplementedError), zipfile.ZipFile(path) as it:
        return MANIFEST in it.namelist()
    return False


def _now() -> tuple[int, int, int, int, int, int]:
    """A Pi with no clock may think that it is 1970, which a zip cannot say."""
    return max(time.localtime()[:6], (1980, 1, 1, 0, 0, 0))


def _contents() -> dict[str, bytes | str]:
    store, doctor = ClipStore(data_folder()), doctors_output()
    clips, check, log = store.clips(), store.check(), read_log(data_folder())
    redact = _redactor()  # last, so that it knows whoever has joined meanwhile
    files: dict[str, bytes | str] = {"doctor.txt": redact(doctor), "log.txt": redact(log)}
    # The host may have called a taught set after someone.
    used = sorted({each.label.dice_set for each in clips} | {each.dice_set for each in check})
    public = {e: e if e in dice_sets.BUILT_IN else f"taught-{n}" for n, e in enumerate(used, 1)}

    def published(label: Label) -> Label:
        return replace(label, dice_set=public[label.dice_set], camera=redact(label.camera))

    copied = []
    for clip in clips:
        with suppress(FileNotFoundError):  # a newer clip has just pushed it out
            files[f"clips/{clip.file}"] = (store.folder / clip.file).read_bytes()
            copied.append(replace(clip, label=published(clip.label)))
    for name in used:
        with suppress(PiTableError):  # the set has been deleted or renamed since
            for path in dice_sets.stored_files(name):
                files[f"{path.parent.name}/{public[name]}.json"] = path.read_bytes()
    manifest = Manifest(FORMAT, __version__, _system(), list(map(published, check)), copied)
    return {MANIFEST: msgspec.json.format(msgspec.json.encode(manifest)), **files}


def _redactor() -> Callable[[str], str]:
    try:
        names = stored_names(data_folder(), load_settings()[0])
    except PiTableError:
        return lambda text: "Left out, since the saved games cannot be searched for names."
    if network := find_network():
        names.add(network.wifi)
    return Redactor(names)


def doctors_output() -> str:
    """From a process of its own, since the fault to be reported may crash or hang it."""
    try:
        output = subprocess.run(
            [*OWN_COMMAND, "doctor"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=child_environment() | {"PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8"},
            timeout=_DOCTOR_SECONDS,
        ).stdout
    except subprocess.TimeoutExpired as error:
        output = (error.stdout or b"") + b"\nThe doctor did not finish."
    return output.decode(errors="replace")


def _system() -> str:
    parts = [platform.machine(), f"Python {platform.python_version()}"]
    with suppress(OSError):
        parts.append(platform.freedesktop_os_release()["PRETTY_NAME"])
    with suppress(OSError):
        parts.append(_BOARD.read_text().strip("\0"))
    return ", ".join(parts)
