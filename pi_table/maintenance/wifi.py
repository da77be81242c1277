"""Keeps the kiosk within the phones' reach: on a known network, or else on its own hotspot."""

import logging
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pi_table.controller.snapshot import Snapshot
from pi_table.errors import PiTableError
from pi_table.i18n import translatable
from pi_table.runtime import radio, systemd
from pi_table.runtime.network_manager import Adapter, NetworkManager, NotConnectedError
from pi_table.settings.mains import local_country
from pi_table.ui import commands as c
from pi_table.ui.inputs import WifiNetwork, WifiStatus
from pi_table.ui.state import KioskState

POLL_SECONDS = 3.0
# For NetworkManager to find a known network. Raising it delays the hotspot.
SEARCH_SECONDS = 20.0
# An unused hotspot then makes way for another search. After a power cut a router is slow to return.
UNUSED_SECONDS = 300.0
_REPLY_SECONDS = 1.0  # for the host's phone to get its answer, before its network goes

_log = logging.getLogger(__name__)


class WifiService:
    """Does its work on a thread, one job at a time, so that play goes on meanwhile."""

    def __init__(
        self,
        post: Callable[[WifiStatus], None],
        clock: Callable[[], float] = time.monotonic,
        pause: Callable[[float], None] | None = None,
    ) -> None:
        self._post, self._clock, self._pause = post, clock, pause or self._pause_unless_closing
        self._manager = NetworkManager(self._pause)
        self._background = ThreadPoolExecutor(1)
        self._closing = threading.Event()
        self._job: Future[None] | None = None
        self._poll_at = -math.inf
        self._status = WifiStatus()
        self._since = clock()  # when the network was last there, or the hotspot last in use
        self._is_hotspot_chosen = self._has_scanned = False
        self._failure = self._logged = ""

    def follow(self, snapshot: Snapshot) -> None:
        jobs: list[c.WifiCommand | None]
        jobs = [each for each in snapshot.notifications if isinstance(each, c.WifiCommand)]
        if not (jobs or self.is_working) and snapshot.now >= self._poll_at:
            jobs, self._poll_at = [None], snapshot.now + POLL_SECONDS
        for command in jobs:
            self._job = self._background.submit(self._work, command, snapshot.state)

    @property
    def is_working(self) -> bool:
        return self._job is not None and not self._job.done()

    def close(self) -> None:
        """The hotspot ends with the kiosk, or it would keep the machine off every network."""
        self._closing.set()
        self._background.shutdown(cancel_futures=True)
        with suppress(PiTableError):
            if (adapter := self._manager.adapter()) and _is_hotspot(adapter):
                self._manager.deactivate(adapter)
        self._manager.close()

    def _pause_unless_closing(self, seconds: float) -> None:
        if self._closing.wait(seconds):
            raise PiTableError("the kiosk was stopping")

    def _work(self, command: c.WifiCommand | None, kiosk: KioskState) -> None:
        try:
            if command and (adapter := self._manager.adapter()):
                self._report(self._run, command, adapter)
            if adapter := self._look():
                self._follow_the_network(adapter, kiosk)
        except Exception as error:  # such as a profile that went while it was being read
            if self._logged != (text := str(error)):
                self._logged = text
                _log.warning("The Wi-Fi could not be checked: %s", text)

    def _look(self) -> Adapter | None:
        if not (adapter := self._manager.adapter()):
            self._publish(has_adapter=False, network="", hotspot=None, is_busy=False)
            return None
        profile, hotspot = adapter.profile, None
        if profile and profile.is_hotspot:
            hotspot = self._status.hotspot or self._manager.hotspot_of(profile)
        self._publish(
            has_adapter=True,
            country=radio.country() if adapter.is_on else "",
            likely_country=local_country(),
            network=profile.name if profile and not hotspot else "",
            hotspot=hotspot,
            is_busy=False,
        )
        return adapter

    def _follow_the_network(self, adapter: Adapter, kiosk: KioskState) -> None:
        phones_are_on = kiosk.settings.phones
        self._is_hotspot_chosen &= phones_are_on
        if _is_hotspot(adapter):
            if not (phones_are_on and self._keeps_hotspot(adapter, kiosk)):
                self._stop_hotspot(adapter)
                self._look()
        elif _is_online(adapter):
            self._since = self._clock()
            if phones_are_on and adapter.is_on and not self._has_scanned:
                self._scan(adapter)
        elif phones_are_on and self._status.country and self._has_searched_in_vain(adapter):
            self._report(self._fall_back, adapter)
            self._look()

    def _has_searched_in_vain(self, adapter: Adapter) -> bool:
        return not adapter.is_connecting and self._clock() - self._since >= SEARCH_SECONDS

    def _keeps_hotspot(self, adapter: Adapter, kiosk: KioskState) -> bool:
        if self._is_hotspot_chosen:
            return True
        if kiosk.phones.guests or radio.has_clients(adapter.interface):  # a locked phone may leave
            self._since = self._clock()
            return True
        if self._clock() - self._since < UNUSED_SECONDS:
            return not adapter.has_other_network
        self._since = self._clock()
        return all(each.is_hotspot for each in self._manager.profiles())

    def _report(self, job: Callable[..., None], *arguments: object) -> None:
        """Shows why a job has failed, until one succeeds."""
        try:
            job(*arguments)
        except PiTableError as error:
            self._failure = translatable("The Wi-Fi cannot be changed: {reason}.", reason=error)
            self._publish(trouble=self._failure)
        else:
            if self._status.trouble == self._failure:
                self._publish(trouble="")

    def _run(self, command: c.WifiCommand, adapter: Adapter) -> None:
        self._publish(is_busy=True, trouble="")
        self._pause(_REPLY_SECONDS)
        match command:
            case c.SetWifiCountry(code):
                systemd.set_wifi_country(code)
                self._since = self._clock()  # a known network may now be within reach
            case c.FindNetworks():
                if _is_hotspot(adapter):
                    self._stop_hotspot(adapter)
                self._scan(adapter)
            case c.StartHotspot():
                self._scan(adapter)
                self._start_hotspot(adapter)
                self._is_hotspot_chosen = True
            case c.JoinWifi(network, password):
                self._join(adapter, network, password)

    def _join(self, adapter: Adapter, network: WifiNetwork, password: str) -> None:
        self._publish(network="", hotspot=None)
        try:
            self._manager.join(adapter, network, password)
        except NotConnectedError as error:
            self._publish(trouble=_why_not_joined(network.name, error))
            if adapter.profile:
                self._manager.activate(adapter, adapter.profile.path)
        else:
            self._is_hotspot_chosen = False
        self._since = self._clock()

    def _fall_back(self, adapter: Adapter) -> None:
        self._scan(adapter)  # now, since a hotspot cannot
        if (latest := self._manager.adapter()) and not (_is_online(latest) or latest.is_connecting):
            self._start_hotspot(adapter)

    def _start_hotspot(self, adapter: Adapter) -> None:
        try:
            self._manager.start_hotspot(adapter)
        finally:
            self._since = self._clock()

    def _stop_hotspot(self, adapter: Adapter) -> None:
        self._manager.deactivate(adapter)
        self._since, self._is_hotspot_chosen = self._clock(), False
        self._publish(hotspot=None)

    def _scan(self, adapter: Adapter) -> None:
        self._has_scanned = True
        self._publish(in_range=self._manager.scan(adapter))

    def _publish(self, **changes: Any) -> None:
        if (status := replace(self._status, **changes)) != self._status:
            self._status = status
            self._post(status)


def _is_hotspot(adapter: Adapter) -> bool:
    return adapter.profile is not None and adapter.profile.is_hotspot


def _is_online(adapter: Adapter) -> bool:
    is_joined = adapter.profile is not None and not radio.has_lost_link(adapter.interface)
    return is_joined or adapter.has_other_network


def _why_not_joined(name: str, error: NotConnectedError) -> str:
    if error.has_associated:
        return translatable("“{name}” gave the kiosk no address. Try another network.", name=name)
    return translatable(
        "Could not join “{name}”. Check the password, and that it is in range.", name=name
    )
