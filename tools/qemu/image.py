"""Builds the guest's disk. The guest has no network, so all that it will install is put on it."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
SOURCE_IN_GUEST = "/root/pi-table"
RELEASE_IN_GUEST, FIRST_RELEASE = "/root/first-release", "4a602d3"
PYTHON_OF_SUITE = {"bookworm": "3.11", "trixie": "3.13"}
# Longer than the unit's own: emulated, merely opening the display can take over 30 s.
WATCHDOG_SECONDS = 75

_BASE_PACKAGES = "systemd-sysv,udev,dbus,kmod,procps,sudo,iproute2,linux-image-amd64"
_FILES = {
    "etc/fstab": "/dev/vda / ext4 defaults 0 1\n",
    "etc/hostname": "guest\n",
    "etc/modules-load.d/camera.conf": "vivid\n",
    "etc/modules-load.d/others.conf": "uinput\nsnd-dummy\n",
    "etc/modprobe.d/sound.conf": "options snd-dummy enable=1,1 id=First,Second\n",
    "etc/modprobe.d/camera.conf": "options vivid node_types=0x1 num_inputs=1 input_types=0\n",
    "etc/pip.conf": "[global]\nno-index = true\nfind-links = /root/wheels\n",
    "etc/apt/apt.conf.d/offline": 'Acquire::Retries "0";\n',
    "etc/systemd/system/pi-table.service.d/slow.conf": (
        f"[Service]\nWatchdogSec={WATCHDOG_SECONDS}\nTimeoutSec=300\n"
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
        run("debootstrap", "--variant=minbase", f"--include={_BASE_PACKAGES}", suite, root)
    write_files(root, *_FILES)
    run("chroot", root, "systemctl", "enable", "remote.service")
    copy_project(root / SOURCE_IN_GUEST.lstrip("/"))
    copy_project(release := root / RELEASE_IN_GUEST.lstrip("/"))
    run("git", "-C", release, "checkout", "--quiet", FIRST_RELEASE)
    # Under emulation, apt alone would need half an hour.
    apt, requirements = installer_plan(root)
    run("chroot", root, "env", "DEBIAN_FRONTEND=noninteractive", *apt)
    run("chroot", root, "apt-get", "clean")
    fetch_wheels(root, suite, requirements, "x86_64")
    (folder / "disk.img").unlink(missing_ok=True)
    run("mke2fs", "-q", "-t", "ext4", "-d", root, folder / "disk.img", "6G")


def write_files(root: Path, *names: str) -> None:
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(_FILES[name])


def copy_project(target: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)
    run("git", "clone", "--quiet", "--no-hardlinks", PROJECT, target)


def installer_plan(root: Path) -> tuple[list[str], list[str]]:
    """From its dry run: its command to apt, and what it wants of pip."""
    shutil.copy("/etc/resolv.conf", root / "etc/resolv.conf")
    run("chroot", root, "apt-get", "update", "-qq")
    plan = run("chroot", root, f"{SOURCE_IN_GUEST}/systemd/install.sh", "--dry-run")
    commands = [shlex.split(line[2:]) for line in plan.splitlines() if line.startswith("+ ")]
    apt = next(command for command in commands if command[:2] == ["apt-get", "install"])
    pip = next(command for command in commands if "--no-deps" in command)
    return apt, pip[pip.index("--no-deps") + 1 :]


def fetch_wheels(root: Path, suite: str, wanted: list[str], processor: str) -> None:
    pip, wheels = (sys.executable, "-m", "pip", "--quiet"), root / "root/wheels"
    # Some come only as source, which pip will not fetch for another machine.
    run(*pip, "wheel", "--no-deps", "--wheel-dir", wheels, *wanted)
    run(
        *(*pip, "download", "--dest", wheels, "--find-links", wheels, "--only-binary=:all:"),
        *(f"--platform=manylinux{age}_{processor}" for age in ("2014", "_2_28")),
        *("--python-version", PYTHON_OF_SUITE[suite], "hatchling", *wanted),
    )


def run(*command: str | Path) -> str:
    print("+", *command, flush=True)
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
