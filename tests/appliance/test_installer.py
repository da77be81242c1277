"""The installer's plan. `python -m tools.qemu` runs it for real, in a virtual machine."""

import configparser
import os
import re
import shlex
import subprocess
import tomllib
from pathlib import Path

import pytest

from pi_table.runtime.systemd import FEED_SECONDS, SYSTEMCTL_SECONDS

ROOT = Path(__file__).parents[2]
CHANGERS = ["apt-get", "install", "raspi-config", "rm", "sync", "touch", "useradd", "usermod"]

pytestmark = pytest.mark.skipif(not Path("/etc/os-release").exists(), reason="needs Linux")


@pytest.fixture
def dry_run(tmp_path, shut_downs):
    """Runs the installer on a pretended machine, and fails if it changes anything."""

    def run(*options, architecture="arm64", release="bookworm", pi_archive=True):
        fakes = dict.fromkeys(CHANGERS, f'echo "$0" >> {tmp_path}/changed')
        fakes["dpkg"] = f"echo {architecture}"
        fakes["apt-cache"] = "echo '  Candidate: 0.3'" if pi_archive else "true"
        fakes["getent"] = "true" if pi_archive else '[ "$2" != gpio ]'
        fakes["id"] = "false"
        fakes["sed"] = (
            f'case "$*" in *os-release) echo {release};; *) PATH=/usr/bin:/bin exec sed "$@";; esac'
        )
        for name, script in fakes.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
            (tmp_path / name).chmod(0o755)
        result = subprocess.run(
            [ROOT / "systemd/install.sh", "--dry-run", *options],
            env=os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert not (tmp_path / "changed").exists()
        assert all(call.startswith(("is-active", "get-default")) for call in shut_downs())
        lines = result.stdout.splitlines()
        result.plan = [shlex.split(line)[1:] for line in lines if line.startswith("+ ")]
        return result

    return run


def words_of(plan, marker):
    return {word for command in plan if marker in command for word in command}


@pytest.mark.parametrize("release", ["bookworm", "trixie"])
def test_native_libraries_come_from_apt_and_pip_cannot_replace_them(dry_run, release):
    plan = dry_run(release=release).plan
    from_apt, from_pip = words_of(plan, "apt-get"), words_of(plan, "pip")
    assert {"python3-picamera2", "python3-lgpio", "libegl1", "libgl1"} <= from_apt
    assert "--system-site-packages" in words_of(plan, "venv")
    assert all("--no-deps" in command for command in plan if "pip" in command)

    native = {"numpy": "numpy", "opencv-python": "opencv", "pygame": "pygame", "pillow": "pil"}
    native |= {"gpiozero": "gpiozero", "av": "av", "aiohttp": "aiohttp"}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for requirement in project["dependencies"]:
        name = re.match(r"[\w-]+", requirement)[0]
        assert (requirement in from_pip) == (name not in native)
        assert name not in native or f"python3-{native[name]}" in from_apt


def test_the_user_gets_the_device_groups_and_the_unit_is_enabled(dry_run):
    plan = dry_run().plan
    assert {"video", "render", "input", "audio", "gpio"} <= words_of(plan, "usermod")
    assert "--system" in words_of(plan, "useradd")
    assert ["systemctl", "enable", "pi-table.service"] in plan


def test_the_natural_voice_comes_only_when_asked_for(dry_run):
    install = ["/usr/local/bin/pi-table", "voice", "install"]
    assert (install in dry_run("--voice").plan, install in dry_run().plan) == (True, False)


def test_plain_debian_goes_without_the_pi_packages(dry_run):
    result = dry_run(pi_archive=False)
    assert result.returncode == 0
    assert "apt has no python3-picamera2" in result.stdout
    assert "python3-picamera2" not in words_of(result.plan, "apt-get")
    assert "gpio" not in words_of(result.plan, "usermod")


def test_uninstalling_removes_the_program_and_never_the_games(dry_run):
    plan = dry_run("--uninstall").plan
    assert {"/opt/pi-table", "/etc/polkit-1/rules.d/50-pi-table.rules"} <= words_of(plan, "rm")
    assert not [word for command in plan for word in command if word.startswith("/var")]


@pytest.mark.parametrize(
    ("options", "machine", "message"),
    [
        ([], {"architecture": "armhf"}, "64-bit"),
        ([], {"release": "bullseye"}, "This system is bullseye"),
        (["--uninstal"], {}, "no option --uninstal"),
    ],
)
def test_a_refusal_comes_before_any_step(dry_run, options, machine, message):
    result = dry_run(*options, **machine)
    assert (result.returncode, result.plan) == (1, [])
    assert message in result.stderr


def test_the_unit_restarts_for_ever_and_leaves_the_devices_in_reach():
    unit = configparser.ConfigParser(strict=False)
    unit.read(ROOT / "systemd/pi-table.service")
    service = unit["Service"]
    assert unit["Unit"]["StartLimitIntervalSec"] == "0"
    assert (service["Type"], service["Restart"]) == ("notify", "always")
    assert int(service["WatchdogSec"]) > 2 * (FEED_SECONDS + SYSTEMCTL_SECONDS)
    assert not any(key in service for key in ("PrivateDevices", "DeviceAllow", "ProcSubset"))
    assert {"AF_NETLINK", "AF_INET"} <= set(service["RestrictAddressFamilies"].split())
