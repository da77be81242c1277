"""Builds the guest's disk. The guest has no network, so all that it will install is put on it."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
SOURCE_IN_GUEST = "/root/pi-table"
PACKAGE_IN_GUEST = "/root/pi-table.deb"
RELEASE_IN_GUEST, EARLIER_RELEASE = "/root/earlier-release", "691fb0f"
PYTHON_OF_SUITE = {"bookworm": "3.11", "trixie": "3.13"}
# Longer than the unit's own: emulated, merely opening the display can take over 30 s.
WATCHDOG_SECONDS = 75

_BASE_PACKAGES = "systemd-sysv,udev,dbus,kmod,procps,sudo,iproute2,linux-image-amd64"
# What Raspberry Pi OS has from the start, and then what the test's router and phone need.
_OTHER_PACKAGES = (
    *("dnsmasq-base", "network-manager", "systemd-timesyncd", "wireless-regdb", "wpasupplicant"),
    *("busybox", "curl", "hostapd"),
)
_FILES = {
    "etc/fstab": "/dev/vda / ext4 defaults 0 1\n",
    "etc/hostname": "guest\n",
    "etc/modules-load.d/camera.conf": "vivid\n",
    "etc/modules-load.d/others.conf": "uinput\nsnd-dummy\n",
    "etc/modprobe.d/sound.conf": "options snd-dummy enable=1,1 id=First,Second\n",
    "etc/modprobe.d/camera.conf": "options vivid node_types=0x1 num_inputs=1 input_types=0\n",
    "etc/modules-load.d/wifi.conf": "mac80211_hwsim\n",
    "etc/modprobe.d/wifi.conf": "options mac80211_hwsim radios=3\n",
    "etc/NetworkManager/conf.d/others.conf": (
        "[keyfile]\nunmanaged-devices=interface-name:wlan1;interface-name:wlan2\n"
        "[connection]\nwifi.powersave=3\n"  # on, as the Pi's driver has it
    ),
    # As on a Pi whose Wi-Fi has no country yet.
    "var/lib/NetworkManager/NetworkManager.state": "[main]\nWirelessEnabled=false\n",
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
    """Leaves `disk.img`, `stick.img`, and the kernel in `root/`, which is kept for the next run.

    The disk has the earlier release installed, and the package waiting in a file. Under emulation,
    apt and pip would need half an hour for that.
    """
    root = folder / "root"
    if not (root / "vmlinuz").is_symlink():
        run("debootstrap", "--variant=minbase", f"--include={_BASE_PACKAGES}", suite, root)
    package = root / PACKAGE_IN_GUEST.lstrip("/")
    shutil.move(run(PROJECT / "tools/package", "amd64", folder).strip(), package)
    install(root, run("dpkg-deb", "--field", package, "Depends").strip(), *_OTHER_PACKAGES)
    write_files(root, *_FILES)
    run("chroot", root, "systemctl", "enable", "remote.service")
    run("ln", "-sf", "/usr/share/zoneinfo/Europe/Berlin", root / "etc/localtime")
    copy_project(root / SOURCE_IN_GUEST.lstrip("/"))
    if not (root / "etc/systemd/system/multi-user.target.wants/pi-table.service").is_symlink():
        _install_the_earlier_release(root, suite)
    for name in "disk.img", "stick.img":
        (folder / name).unlink(missing_ok=True)
    run("mke2fs", "-q", "-t", "ext4", "-d", root, folder / "disk.img", "6G")
    run("mkfs.vfat", "-C", "-n", "MY STICK", folder / "stick.img", "65536")


def write_files(root: Path, *names: str) -> None:
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(_FILES[name])


def copy_project(target: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)
    run("git", "clone", "--quiet", "--no-hardlinks", PROJECT, target)


def install(root: Path, *dependencies: str) -> None:
    shutil.copy("/etc/resolv.conf", root / "etc/resolv.conf")
    apt = "chroot", root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "--yes", "-qq"
    unsynced = "-oDPkg::Options::=--force-unsafe-io"
    run(*apt, "update")
    run(*apt, "satisfy", "--no-install-recommends", unsynced, *dependencies)
    run(*apt, "clean")


def _install_the_earlier_release(root: Path, suite: str) -> None:
    copy_project(release := root / RELEASE_IN_GUEST.lstrip("/"))
    run("git", "-C", release, "checkout", "--quiet", EARLIER_RELEASE)
    inside = "chroot", root, "env", "-i", "PATH=/usr/sbin:/usr/bin"  # without our settings for pip
    installer = *inside, f"{RELEASE_IN_GUEST}/systemd/install.sh", "--no-voice"
    pip = next(line for line in run(*installer, "--dry-run").splitlines() if "--no-deps" in line)
    fetch_wheels(root, suite, shlex.split(pip.partition("--no-deps")[2]), "x86_64")
    run(*installer)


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
