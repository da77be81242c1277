"""Runs the tests on Debian's arm64 packages, under emulation of a Pi 4's processor.

Run as root: python -m tools.qemu.arm64 FOLDER [-- PYTEST_ARGUMENTS]

It needs Debian's debootstrap and qemu-user-static, and tests what is committed.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import click

from tools.qemu.image import (
    PROJECT,
    PYTHON_OF_SUITE,
    SOURCE_IN_GUEST,
    copy_project,
    fetch_wheels,
    install,
    run,
    write_files,
)

HANDLER = Path("/proc/sys/fs/binfmt_misc/qemu-aarch64")
TEST_TOOLS = "hypothesis", "numba", "pytest", "pytest-xdist"
VENV = "/opt/tests"


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.argument("arguments", nargs=-1)
@click.option("--suite", type=click.Choice(list(PYTHON_OF_SUITE)), default="bookworm")
def main(folder: Path, arguments: tuple[str, ...], suite: str) -> None:
    if not HANDLER.exists():
        raise click.ClickException(
            "This machine cannot run arm64 programs yet. Run: "
            "sudo apt install qemu-user-static && sudo systemctl restart systemd-binfmt"
        )
    root = folder / f"{suite}-arm64"
    _install(root, suite)
    tests = ["env", "-C", SOURCE_IN_GUEST, f"{VENV}/bin/python", "-m", "pytest", "-q", *arguments]
    sys.exit(subprocess.run(_inside(root, *tests)).returncode)


def _install(root: Path, suite: str) -> None:
    if not (root / "usr/bin/apt-get").exists():
        root.mkdir(parents=True, exist_ok=True)
        run("debootstrap", "--arch=arm64", "--variant=minbase", suite, root)
    write_files(root, "etc/pip.conf")
    copy_project(source := root / SOURCE_IN_GUEST.lstrip("/"))
    if (picamera2 := PROJECT / ".venv/picamera2").exists():
        shutil.copytree(picamera2, source / ".venv/picamera2")
    install(root, "git", *run(PROJECT / "tools/package", "--libraries").split())
    lines = (PROJECT / "debian/bundled.txt").read_text().splitlines()
    bundled = [line for line in lines if not line.startswith("#")]
    fetch_wheels(root, suite, [*bundled, *TEST_TOOLS], "aarch64")
    pip = f"{VENV}/bin/pip", "install", "--quiet"
    run(*_inside(root, "python3", "-m", "venv", "--system-site-packages", VENV))
    run(*_inside(root, *pip, "--no-deps", *bundled, SOURCE_IN_GUEST))
    run(*_inside(root, *pip, *TEST_TOOLS))


def _inside(root: Path, *command: str) -> list[str]:
    """The mounts belong to this one command, and go with it."""
    enter = 'mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" && exec chroot "$0" "$@"'
    environment = ["env", "-i", "PATH=/usr/sbin:/usr/bin", "LANG=C.UTF-8", "QEMU_CPU=cortex-a72"]
    return ["unshare", "--mount", *environment, "sh", "-c", enter, str(root), *command]


if __name__ == "__main__":
    main()
