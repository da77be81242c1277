"""Keeps every test away from the user's files, screen, loudspeaker, pins and system services."""

import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from pi_table.i18n import languages
from tests.drivers.system_bus import FakeSystemBus

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["SDL_AUDIODRIVER"] = "dummy"
os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
os.environ["GPIOZERO_PIN_FACTORY"] = "mock"
os.environ.pop("NOTIFY_SOCKET", None)
# Each core has a test of its own, so the libraries' worker threads would only spin.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OPENCV_FOR_THREADS_NUM"] = "1"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


def new_folder(tmp_path_factory):
    """`mktemp` lists all earlier folders to number a new one, which adds up over the suite."""
    return Path(tempfile.mkdtemp(dir=tmp_path_factory.getbasetemp()))


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty PI_TABLE_HOME."""
    folder = new_folder(tmp_path_factory)
    monkeypatch.setenv("PI_TABLE_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def shut_downs(tmp_path_factory, monkeypatch):
    """Puts a harmless `systemctl` first on the path. Call this to see what it was asked."""
    folder = new_folder(tmp_path_factory)
    calls = folder / "calls"
    calls.touch()
    (folder / "systemctl").write_text(f'#!/bin/sh\necho "$@" >> "{calls}"\n')
    (folder / "systemctl").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    return lambda: calls.read_text().splitlines()


@pytest.fixture(autouse=True)
def system_bus(monkeypatch):
    """Stands in for NetworkManager and timedated. Child processes find no bus at all."""
    bus = FakeSystemBus()
    monkeypatch.setattr("pi_table.runtime.system_bus.open_dbus_connection", lambda name: bus)
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", "unix:path=/nonexistent")
    return bus


@pytest.fixture(scope="session", autouse=True)
def lasting_disk(tmp_path_factory):
    """Has `findmnt` report a real disk. On Trixie /tmp is in memory, of which the kiosk warns."""
    program = new_folder(tmp_path_factory) / "findmnt"
    program.write_text("#!/bin/sh\necho ext4 rw\n")
    program.chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(program.parent), prepend=os.pathsep)
        yield


@pytest.fixture(autouse=True)
def english():
    """A kiosk sets its whole process's language."""
    yield
    languages.use(languages.ENGLISH)


@pytest.fixture
def pins():
    """Mock GPIO pins. `pins.pin(17).drive_low()` presses the button; `drive_high()` lets go."""
    from gpiozero import Device
    from gpiozero.pins.mock import MockFactory

    Device.pin_factory = factory = MockFactory()
    factory.reset()
    yield factory
    factory.reset()
    Device.pin_factory = None
