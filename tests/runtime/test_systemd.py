import os
import socket
import sys

import pytest

from pi_table.errors import PiTableError
from pi_table.runtime.systemd import SystemdNotifier, shut_down

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="systemd runs on Linux")


@pytest.fixture(params=["path", "abstract"])
def notices(request, tmp_path_factory, monkeypatch):
    name = str(tmp_path_factory.mktemp("run") / "notify")
    abstract = request.param == "abstract"
    monkeypatch.setenv("NOTIFY_SOCKET", f"@{name}" if abstract else name)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(f"\0{name}" if abstract else name)
        manager.setblocking(False)

        def received():
            while True:
                try:
                    yield manager.recv(999).decode()
                except BlockingIOError:
                    return

        yield lambda: list(received())


@linux_only
def test_notices_arrive(notices):
    notifier = SystemdNotifier()
    notifier.ready()
    notifier.status("No screen.\nREADY=0")
    notifier.stopping()
    assert notices() == ["READY=1", "STATUS=No screen. READY=0", "STOPPING=1"]


@linux_only
def test_the_watchdog_is_fed_once_a_second_even_if_the_clock_jumps(notices):
    notifier = SystemdNotifier()
    for tick in range(90):
        notifier.alive(500 + tick / 30)
    assert notices() == ["WATCHDOG=1"] * 3
    notifier.alive(2)
    assert notices() == ["WATCHDOG=1"]


@linux_only
def test_a_manager_that_does_not_read_cannot_block_the_kiosk(notices):
    notifier = SystemdNotifier()
    for second in range(2000):
        notifier.alive(second)
    assert 0 < len(notices()) < 2000


def test_shutting_down_asks_systemd(shut_downs):
    shut_down()
    assert shut_downs() == ["--no-ask-password --no-wall poweroff"]


def test_a_refused_shut_down_is_explained(tmp_path, monkeypatch):
    (tmp_path / "systemctl").write_text("#!/bin/sh\necho Access denied >&2; exit 1\n")
    (tmp_path / "systemctl").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    with pytest.raises(PiTableError, match="cannot be shut down: Access denied"):
        shut_down()
