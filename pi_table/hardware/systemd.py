"""Talks to systemd: readiness, the watchdog, and shutting the machine down."""

import contextlib
import math
import os
import socket
import subprocess

from pi_table.errors import PiTableError

# Far more often than the unit's WatchdogSec asks, yet not on every frame.
FEED_SECONDS = 1.0
# Shorter than WatchdogSec, because the main loop waits for the answer.
SHUT_DOWN_SECONDS = 10.0


class Notifier:
    """Notices to the service manager. Outside a service they go nowhere."""

    def __init__(self) -> None:
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = f"\0{address[1:]}" if address.startswith("@") else address
        self._fed_at = -math.inf

    def ready(self) -> None:
        self._send("READY=1")

    def alive(self, now: float) -> None:
        """Feeds the watchdog. Call it from the main loop, so that a stuck loop is restarted."""
        if not 0 <= now - self._fed_at < FEED_SECONDS:
            self._fed_at = now
            self._send("WATCHDOG=1")

    def status(self, text: str) -> None:
        """One line for `systemctl status`."""
        self._send(f"STATUS={' '.join(text.split())}")

    def stopping(self) -> None:
        self._send("STOPPING=1")

    def _send(self, notice: str) -> None:
        if not self._address:
            return
        with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as out:
            out.setblocking(False)
            out.sendto(notice.encode(errors="replace"), self._address)


def is_appliance() -> bool:
    """True under the project's own unit. On anybody's PC the menu should only quit."""
    return os.environ.get("PI_TABLE_APPLIANCE") == "1"


def shut_down() -> None:
    """Asks for the machine to be switched off. SIGTERM follows."""
    try:
        result = subprocess.run(
            ["systemctl", "--no-ask-password", "--no-wall", "poweroff"],
            capture_output=True,
            text=True,
            timeout=SHUT_DOWN_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise PiTableError(f"The machine cannot be shut down: {error}") from error
    if result.returncode != 0:
        raise PiTableError(f"The machine cannot be shut down: {' '.join(result.stderr.split())}")
