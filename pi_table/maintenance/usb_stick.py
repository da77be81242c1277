"""Finds a USB stick, and mounts it through udisks for as long as it is needed."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from pi_table.errors import PiTableError
from pi_table.i18n import translatable

_COMMAND_SECONDS = 60
_REMOVABLE_MOUNTS = "/media/", "/run/media/"


class _Device(msgspec.Struct):
    path: str
    tran: str | None
    fstype: str | None
    size: int | None
    mountpoint: str | None
    children: list["_Device"] = []

    @property
    def parts(self) -> list["_Device"]:
        return [self, *(part for child in self.children for part in child.parts)]

    @property
    def is_in_use_by_the_system(self) -> bool:
        """As is the USB disk that a Pi has booted from."""
        mounts = (part.mountpoint for part in self.parts if part.mountpoint)
        return any(not each.startswith(_REMOVABLE_MOUNTS) for each in mounts)


class _Listing(msgspec.Struct):
    blockdevices: list[_Device]


@contextmanager
def mounted_stick() -> Iterator[Path]:
    """Afterwards it is safe to pull out, unless a desktop had mounted it. Raises PiTableError."""
    volume = _find_volume()
    if volume.mountpoint:
        yield Path(volume.mountpoint)
        return
    device = "--no-user-interaction", "--block-device", volume.path
    _run("udisksctl", "mount", *device)
    try:
        if not (mountpoint := _find_volume().mountpoint):
            raise _unusable(volume.path)
        yield Path(mountpoint)
    finally:
        _run("udisksctl", "unmount", *device)


def _find_volume() -> _Device:
    """The largest on the stick, since a Mac puts a small EFI partition first."""
    columns = "--output=PATH,TRAN,FSTYPE,SIZE,MOUNTPOINT"
    listing = msgspec.json.decode(
        _run("lsblk", "--json", "--tree", "--bytes", columns), type=_Listing, strict=False
    )
    disks = [e for e in listing.blockdevices if e.tran == "usb" and not e.is_in_use_by_the_system]
    sticks = [volumes for disk in disks if (volumes := [e for e in disk.parts if e.fstype])]
    if not sticks:
        raise PiTableError(translatable("Plug a USB stick into the kiosk, and try again."))
    if sticks[1:]:
        raise PiTableError(translatable("Take out all USB sticks but one, and try again."))
    return max(sticks[0], key=lambda volume: volume.size or 0)


def _run(*command: str) -> str:
    try:
        done = subprocess.run(
            command, capture_output=True, errors="replace", timeout=_COMMAND_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise _unusable(str(error)) from None
    if done.returncode:
        raise _unusable(" ".join(done.stderr.split()))
    return done.stdout


def _unusable(reason: str) -> PiTableError:
    return PiTableError(translatable("The USB stick cannot be used: {reason}.", reason=reason))
