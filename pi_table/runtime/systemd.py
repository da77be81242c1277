"""Talks to systemd: readiness, the watchdog, the Wi-Fi's units, and shutting down."""

import logging
import math
import os
import subprocess

import sdnotify

from pi_table.errors import PiTableError

# Far more often than the unit's WatchdogSec asks, yet not on every frame.
FEED_SECONDS = 1.0
# Shorter than WatchdogSec, because the main loop waits for the answer.
SYSTEMCTL_SECONDS = 10.0
_COUNTRY_SECONDS = 60.0  # raspi-config is slow, and only a thread waits for it

_log = logging.getLogger(__name__)


class SystemdNotifier:
    """Notices to the service manager. Outside a service they go nowhere."""

    def __init__(self) -> None:
        self._manager = sdnotify.SystemdNotifier()
        if self._manager.socket:  # a manager that does not read must not hold the kiosk up
            self._manager.socket.setblocking(False)
        self._fed_at = -math.inf

    def ready(self) -> None:
        self._manager.notify("READY=1")

    def alive(self, now: float) -> None:
        """Feeds the watchdog. Call it from the main loop, so that a stuck loop is restarted."""
        if not 0 <= now - self._fed_at < FEED_SECONDS:
            self._fed_at = now
            self._manager.notify("WATCHDOG=1")

    def status(self, text: str) -> None:
        """One line for `systemctl status`."""
        self._manager.notify(f"STATUS={' '.join(text.split())}")

    def stopping(self) -> None:
        self._manager.notify("STOPPING=1")


def is_appliance() -> bool:
    """True under the project's own unit. On anybody's PC the menu should only quit."""
    return os.environ.get("PI_TABLE_APPLIANCE") == "1"


def shut_down() -> None:
    """Asks for the machine to be switched off. SIGTERM follows."""
    if failure := _systemctl("--no-wall", "poweroff"):
        raise PiTableError(f"The machine cannot be shut down: {failure}")


def set_wifi_power_saving(adapter: str, is_on: bool) -> None:
    """That needs root, so a unit does it. The Wi-Fi of a PC is left alone."""
    unit = f"pi-table-wifi@{adapter}.service"
    if is_appliance() and (failure := _systemctl("stop" if is_on else "start", unit)):
        _log.warning("Wi-Fi power saving could not be changed: %s", failure)


def set_wifi_country(code: str) -> None:
    """That needs root too. It also turns the radio on."""
    if failure := _systemctl("start", f"pi-table-country@{code}.service", seconds=_COUNTRY_SECONDS):
        raise PiTableError(failure.rstrip("."))


def _systemctl(*arguments: str, seconds: float = SYSTEMCTL_SECONDS) -> str:
    """Gives the reason if it fails."""
    command = ["systemctl", "--no-ask-password", *arguments]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=seconds)
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return (" ".join(done.stderr.split()) or "systemctl failed.") if done.returncode else ""
