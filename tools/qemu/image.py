"""Builds the guest's disk. The guest has no network, so all that it will install is put on it."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
SOURCE_IN_GUEST = "/root/pi-table"
PYTHON_OF_SUITE = {"bookworm": "3.11", "trixie": "3.13"}
# Longer than the unit's own: emulated, merely opening the display can take over 30 s.
WATCHDOG_SECONDS = 75

_BASE_PACKAGES = "systemd-sysv,udev,dbus,kmod,procps,sudo,linux-image-amd64"
_FILES = {
    "etc/fstab": "/dev/vda / ext4 defaults 0 1\n",
    "etc/hostname": "guest\n",
    "etc/modules-load.d/camera.conf": "vivid\n",
    "etc/modprobe.d/camera.conf": "options vivid node_types=0x1 num_inputs=1 input_types=0\n",
    "etc/pip.conf": "[global]\nno-index = true\nfind-links = /root/wheels\n",
    "etc/apt/apt.conf.d/offline": 'Acquire::Retries "0";\n',
    "etc/systemd/system/pi-table.service.d/slow.conf": (
        f"[Service]\nWatchdogSec={WATCHDOG_SECONDS}\nTimeoutStartSec=300\n"
    ),
    "etc/systemd/system/remote.service": (
        "[Service]\n"
        "ExecStart=/bin/sh -c 'stty raw -echo; echo listening; cat | sh 2>&1'\n"
        "StandardInput=file:/dev/ttyS1\nStandardOutput=file:/dev/ttyS1\nUser=root\n"
        "[Install]\nWantedBy=multi-user.target\n"
    ),
}


def build(folder: Path, suite: str) -> None:
    """Leaves `disk.img`, and the kernel in `root/`. Debian itself is kept for the next run."""
    root = folder / "root"
    if not (root / "vmlinuz").is_symlink():
        _run("debootstrap", "--variant=minbase", f"--include={_BASE_PACKAGES}", suite, root)
    for name, text in _FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    _run("chroot", root, "systemctl", "enable", "remote.service")
    _copy_project(root / SOURCE_IN_GUEST.lstrip("/"))
    _fetch_what_the_installer_needs(root, suite)
    (folder / "disk.img").unlink(missing_ok=True)
    _run("mke2fs", "-q", "-t", "ext4", "-d", root, folder / "disk.img", "6G")


def _copy_project(target: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)
    _run("git", "clone", "--quiet", "--no-hardlinks", PROJECT, target)


def _fetch_what_the_installer_needs(root: Path, suite: str) -> None:
    """Takes the lists from its dry run. Under emulation, apt alone would need half an hour."""
    shutil.copy("/etc/resolv.conf", root / "etc/resolv.conf")
    _run("chroot", root, "apt-get", "update", "-qq")
    plan = _run("chroot", root, f"{SOURCE_IN_GUEST}/systemd/install.sh", "--dry-run")
    commands = [shlex.split(line[2:]) for line in plan.splitlines() if line.startswith("+ ")]
    apt = next(command for command in commands if command[:2] == ["apt-get", "install"])
    pip = next(command for command in commands if "--no-deps" in command)
    _run("chroot", root, "env", "DEBIAN_FRONTEND=noninteractive", *apt)
    _run("chroot", root, "apt-get", "clean")
    wheels, wanted = root / "root/wheels", pip[pip.index("--no-deps") + 1 :]
    # Some come only as source, which pip will not fetch for another Python.
    _run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", wheels, *wanted)
    _run(
        *(sys.executable, "-m", "pip", "download", "--quiet", "--dest", wheels, "-f", wheels),
        *("--only-binary=:all:", "--python-version", PYTHON_OF_SUITE[suite], "hatchling", *wanted),
    )


def _run(*command: str | Path) -> str:
    print("+", *command, flush=True)
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
