"""What the package is made from. `.ci/run package` builds it, and `tools.qemu` installs it."""

import configparser
import re
import subprocess
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

from pi_table.runtime.systemd import FEED_SECONDS, SYSTEMCTL_SECONDS

ROOT = Path(__file__).parents[2]
DEBIAN_NAMES = {"opencv-python": "opencv", "pillow": "pil"}


def run(*command):
    return subprocess.run(command, capture_output=True, text=True)


def test_each_library_comes_from_debian_or_is_bundled_in_a_version_that_will_do():
    from_debian = run(ROOT / "tools/package", "--libraries").stdout.split()
    bundled = dict(re.findall(r"(.+)==(.+)", (ROOT / "debian/bundled.txt").read_text()))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for wanted in map(Requirement, project["dependencies"]):
        is_debians = f"python3-{DEBIAN_NAMES.get(wanted.name, wanted.name)}" in from_debian
        assert is_debians != (wanted.name in bundled), wanted
        assert is_debians or bundled[wanted.name] in wanted.specifier
    assert not {"numpy", "opencv-python", "pygame"} & bundled.keys()  # Picamera2 needs Debian's
    assert {"libegl1", "libgl1"} <= set(from_debian)


def test_there_is_no_package_for_a_32_bit_system():
    refused = run(ROOT / "tools/package", "armhf")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "not for armhf" in refused.stderr


def test_the_unit_restarts_for_ever_and_leaves_the_devices_in_reach():
    unit = configparser.ConfigParser(strict=False)
    unit.read(ROOT / "systemd/pi-table.service")
    service = unit["Service"]
    assert unit["Unit"]["StartLimitIntervalSec"] == "0"
    assert (service["Type"], service["Restart"]) == ("notify", "always")
    assert int(service["WatchdogSec"]) > 2 * (FEED_SECONDS + SYSTEMCTL_SECONDS)
    assert not any(key in service for key in ("PrivateDevices", "DeviceAllow", "ProcSubset"))
    assert {"AF_NETLINK", "AF_INET"} <= set(service["RestrictAddressFamilies"].split())
