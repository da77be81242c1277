"""Takes the date and time zone from the host's phone, on a machine that has no other source."""

import math
import time
import zoneinfo
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from pi_table.controller.snapshot import Snapshot
from pi_table.errors import PiTableError
from pi_table.i18n import translatable
from pi_table.runtime.system_bus import SystemService
from pi_table.ui.commands import SetClock
from pi_table.ui.inputs import ClockStatus

TIMEDATE = "org.freedesktop.timedate1"
POLL_SECONDS = 20.0
# timedated answers before NTP has stopped, and until then refuses with these words.
_BUSY, _BUSY_SECONDS = "Previous request is not finished", 20.0
_PATH = "/org/freedesktop/timedate1"


class ClockService:
    """Asks timedated on a thread, until the clock has been set by NTP or by the host."""

    def __init__(self, post: Callable[[ClockStatus], None]) -> None:
        self._post, self._bus = post, SystemService(TIMEDATE)
        self._background = ThreadPoolExecutor(1)
        self._poll_at = -math.inf
        self._is_set, self._trouble = False, ""

    def follow(self, snapshot: Snapshot) -> None:
        for command in snapshot.notifications:
            if isinstance(command, SetClock):
                self._background.submit(self._set, command, time.monotonic())
        if snapshot.settings.phones and not self._is_set and snapshot.now >= self._poll_at:
            self._poll_at = snapshot.now + POLL_SECONDS
            self._background.submit(self._look)

    def close(self) -> None:
        self._background.shutdown(cancel_futures=True)
        self._bus.close()

    def _look(self) -> None:
        with suppress(PiTableError):  # then it could not be set either
            self._is_set |= self._bus.properties(_PATH, TIMEDATE)["NTPSynchronized"]
            self._post(ClockStatus(self._is_set, self._trouble))

    def _set(self, command: SetClock, asked_at: float) -> None:
        try:
            self._set_time(command.unix, asked_at)
            self._call("SetTimezone", "s", _name_here(command.zone))
            time.tzset()
            self._is_set, self._trouble = True, ""
        except PiTableError as error:
            self._trouble = translatable("The clock cannot be set: {reason}.", reason=error)
        self._post(ClockStatus(self._is_set, self._trouble))

    def _set_time(self, unix: int, asked_at: float) -> None:
        """timedated refuses while NTP is on, even if that has never had an answer."""
        if uses_ntp := self._bus.properties(_PATH, TIMEDATE)["NTP"]:
            self._call("SetNTP", "b", False)
        try:
            microseconds = int((unix + time.monotonic() - asked_at) * 1e6)
            self._call("SetTime", "xb", microseconds, False)
        finally:
            if uses_ntp:
                self._call("SetNTP", "b", True)

    def _call(self, method: str, signature: str, *arguments: object) -> None:
        """Each takes a last flag, which would let polkit ask for a password."""
        give_up_at = time.monotonic() + _BUSY_SECONDS
        while True:
            try:
                self._bus.call(_PATH, f"{TIMEDATE}.{method}", f"{signature}b", *arguments, False)
                return
            except PiTableError as error:
                if _BUSY not in str(error) or time.monotonic() > give_up_at:
                    raise
            time.sleep(0.1)


def _name_here(zone: str) -> str:
    """Browsers still give old names, such as Asia/Calcutta, which Trixie has dropped."""
    from babel.core import get_global

    # Which of a pair counts as the alias depends on Babel's version.
    aliases = (name for pair in get_global("zone_aliases").items() if zone in pair for name in pair)
    known = zoneinfo.available_timezones()
    return next((each for each in (zone, *aliases) if each in known), zone)
