"""The Wi-Fi and the clock, from the button and the host's phone. Only D-Bus and iw are faked."""

import json
import logging
import os
import re
from dataclasses import replace

import cv2
import numpy as np
import pygame
import pytest

from pi_table import __version__
from pi_table.errors import PiTableError
from pi_table.maintenance import replacement
from pi_table.maintenance.system_clock import ClockService
from pi_table.maintenance.wifi import SEARCH_SECONDS, UNUSED_SECONDS, WifiService
from pi_table.settings import Settings
from pi_table.ui.commands import FindNetworks
from pi_table.ui.inputs import Hotspot, PhoneStatus, WifiStatus
from pi_table.web import messages as m
from tests.drivers.codes import needs_a_decoder, scanned
from tests.drivers.system_bus import ENTERPRISE, WPA3, Router
from tests.drivers.waiting import wait_for
from tests.web.party import Party

NAME, PASSWORD = """Bo's "Café"; <b>""", "it's a $ecret \\ "
FRIEND = Router(NAME.encode(), PASSWORD)
HOME = Router(b"Home", "the owner's")


@pytest.fixture
def radio(tmp_path, monkeypatch):
    """The folder whose files `reg` and `dev` are what iw prints."""
    (tmp_path / "iw").write_text(f'#!/bin/sh\ncat "{tmp_path}/$1"\n')
    (tmp_path / "iw").chmod(0o755)
    (tmp_path / "reg").write_text("global\ncountry GB: DFS-ETSI\n")
    (tmp_path / "dev").touch()
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("PI_TABLE_APPLIANCE", "1")
    return tmp_path


class Evening(Party):
    def __init__(self, phones=True):
        super().__init__(settings=Settings(phones=phones, camera="none"), skips_set_up=True)
        self.wifi_service = WifiService(self.kiosk.post, lambda: self.now, lambda seconds: None)
        self.clock_service = ClockService(self.kiosk.post)
        self.kiosk.subscribers += [self.wifi_service.follow, self.clock_service.follow]
        self.after(0)

    def after(self, seconds=5):
        """The Wi-Fi's status, once the service has looked at it again."""
        for step in 0, seconds, 0:
            wait_for(lambda: not self.wifi_service.is_working)
            self.wait(step)
        wait_for(lambda: not self.wifi_service.is_working)
        self.wait()
        return self.kiosk.state.wifi

    def host_on_the_hotspot(self):
        assert self.after(SEARCH_SECONDS).hotspot
        return self.make_host(self.phone("host"))

    def close(self):
        self.wifi_service.close()
        self.clock_service.close()
        super().close()


@pytest.fixture
def evening(system_bus, radio):
    system_bus.routers = [FRIEND]
    with Evening() as it:
        yield it


@needs_a_decoder
def test_both_codes_can_be_scanned_from_the_smallest_screen():
    link, hotspot = "http://10.42.0.1:8080/abcdefghjk/", Hotspot("pi-table-4821", "abcdefghjkmn")
    with Party(settings=Settings(phones=True), skips_set_up=True, size=(800, 480)) as it:
        it.kiosk.post(WifiStatus(True, "GB", hotspot=hotspot))
        it.kiosk.post(PhoneStatus(True, link=link))
        it.wait(1)
        screen = pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1)
    halves = np.array_split(cv2.resize(screen, None, fx=2, fy=2)[:, 1000:], [520])
    assert [scanned(each) for each in halves] == [
        "WIFI:T:WPA;S:pi-table-4821;P:abcdefghjkmn;;",
        link,
    ]


def test_with_no_known_network_the_same_hotspot_comes_at_each_start(system_bus, radio):
    with Evening() as it:
        assert not it.after(SEARCH_SECONDS / 2).hotspot
        assert (hotspot := it.after(SEARCH_SECONDS / 2).hotspot)
    assert system_bus.active is None
    with Evening() as it:
        assert it.after(SEARCH_SECONDS).hotspot == hotspot


@pytest.mark.parametrize("reason", ["phones are off", "a cable", "a known Wi-Fi", "no service"])
def test_there_is_no_hotspot_with(system_bus, radio, reason):
    system_bus.routers = [HOME]
    system_bus.has_cable, system_bus.is_running = reason == "a cable", reason != "no service"
    if reason == "a known Wi-Fi":
        system_bus.add_owners_profile(HOME)
    with Evening(phones=reason != "phones are off") as it:
        wifi = it.after(10 * SEARCH_SECONDS)
    assert (wifi.hotspot, wifi.has_adapter) == (None, reason != "no service")
    assert set(system_bus.names) <= {"preconfigured"}


def test_the_country_comes_first(system_bus, radio, shut_downs):
    (radio / "reg").write_text("global\ncountry 00: DFS-UNSET\n")
    with Evening(phones=False) as it:
        it.menu("Phones", "Turn phones on")
        assert not it.after(SEARCH_SECONDS).hotspot
        it.choose("Choose the country", "G…", "Germany")
        it.after()
        assert shut_downs() == ["--no-ask-password start pi-table-country@DE.service"]
        (radio / "reg").write_text("global\ncountry DE: DFS-ETSI\n")
        assert it.after(SEARCH_SECONDS).hotspot
        assert it.page.menu[it.shown.cursor].label == "Wi-Fi"


def test_a_wrong_password_brings_the_hotspot_back_and_the_right_one_is_kept(
    evening, system_bus, home, caplog, shut_downs
):
    caplog.set_level(logging.DEBUG)
    host, hotspot = evening.host_on_the_hotspot(), evening.after().hotspot
    assert host.view["host"]["wifi"]["networks"] == [NAME]

    assert host.ask(m.JoinWifi, NAME, "not the password") == ""
    assert evening.after(0).hotspot == hotspot
    assert "Check the password" in host.view["host"]["wifi"]["lines"][0]
    assert system_bus.names == [f"pi-table: {hotspot.name}"]

    for _ in range(2):
        assert host.ask(m.JoinWifi, NAME, PASSWORD) == ""
        wifi = evening.after(0)
        assert (wifi.network, wifi.hotspot, wifi.trouble) == (NAME, None, "")
    assert (system_bus.names[1:], system_bus.unsaved) == ([f"pi-table: {NAME}"], set())
    request = m.Call(0, "", "", m.JoinWifi(0, NAME, PASSWORD))
    assert "ecret " not in f"{caplog.text}{shut_downs()}{request}{json.dumps(host.view)}"

    system_bus.routers = []
    assert not evening.after().hotspot
    assert evening.after(SEARCH_SECONDS).hotspot == hotspot


def test_a_network_that_gives_no_address_is_left_for_the_one_before(system_bus, radio):
    system_bus.routers = [HOME, replace(FRIEND, has_dhcp=False)]
    system_bus.add_owners_profile(HOME)
    with Evening() as it:
        it.make_host(it.phone("host")).ask(m.JoinWifi, NAME, PASSWORD)
        wifi = it.after(0)
    assert (wifi.network, system_bus.names) == ("Home", ["preconfigured"])
    assert "no address" in wifi.trouble


@pytest.mark.parametrize(
    ("router", "name"),
    [
        (Router(b"Open", flags=0), "Open"),
        (Router(b"New", "short", WPA3), "New"),
        (Router(b"Caf\xe9\n", "a" * 64), "Caf\ufffd"),
    ],
)
def test_other_kinds_of_network(evening, system_bus, router, name):
    unusable = Router(b"Office", flags=ENTERPRISE), Router(b"\0\0\0", PASSWORD)
    system_bus.routers += [replace(router, strength=90), router, *unusable]
    host = evening.host_on_the_hotspot()
    assert host.view["host"]["wifi"]["networks"] == [name, NAME]
    assert host.ask(m.JoinWifi, name, router.password) == ""
    assert evening.after(0).network == name


def test_a_network_that_was_not_listed_can_be_typed(evening, system_bus):
    host = evening.host_on_the_hotspot()
    system_bus.routers = [HOME]
    assert host.ask(m.JoinWifi, "Home", HOME.password) == ""
    assert evening.after(0).network == "Home"


def test_bad_requests_are_refused_with_their_cause(evening, system_bus):
    host, guest = evening.host_on_the_hotspot(), evening.phone("guest")
    assert guest.view["host"] is None
    assert "Only the host" in guest.ask(m.JoinWifi, NAME, PASSWORD)
    assert "Only the host" in guest.ask(m.SetClock, 2_000_000_000, "Europe/Berlin")
    for name in "", "é" * 17, "a\0b":
        assert "not the name" in host.ask(m.JoinWifi, name, PASSWORD)
    for password in "", "seven77", "z" * 64, "eight\0or more":
        assert "8 to 63" in host.ask(m.JoinWifi, NAME, password)
    assert evening.after().hotspot
    assert (len(system_bus.profiles), system_bus.unix) == (1, 0)


def test_only_an_unused_hotspot_makes_way_for_a_router_that_has_come_back(
    evening, system_bus, radio
):
    hotspot = evening.after(SEARCH_SECONDS).hotspot
    assert evening.after(UNUSED_SECONDS).hotspot == hotspot  # there is nothing to look for
    system_bus.add_owners_profile(FRIEND)
    (radio / "dev").write_text("Station 02:00:00:00:02:00 (on wlan0)")
    assert evening.after(UNUSED_SECONDS).hotspot == hotspot
    (radio / "dev").write_text("")
    evening.kiosk.post(PhoneStatus(True, guests=frozenset({"with a locked phone"})))
    assert evening.after(UNUSED_SECONDS).hotspot == hotspot
    evening.kiosk.post(PhoneStatus(True))
    assert evening.after(UNUSED_SECONDS).network == NAME


def test_the_hotspot_comes_though_network_manager_has_missed_the_routers_going(
    evening, system_bus, radio
):
    system_bus.add_owners_profile(FRIEND)
    assert evening.after().network == NAME
    (radio / "dev").write_text("Not connected.")
    assert evening.after(SEARCH_SECONDS).hotspot


def test_the_button_leaves_a_wifi_that_keeps_devices_apart(evening, system_bus):
    system_bus.add_owners_profile(FRIEND)
    assert evening.after().network == NAME
    evening.menu("Phones", "Wi-Fi", "Use the hotspot")
    assert evening.after(2 * UNUSED_SECONDS).hotspot
    evening.do(FindNetworks())
    assert evening.after().network == NAME


@pytest.mark.parametrize("change", ["phones off", "a cable"])
def test_the_hotspot_ends_with(evening, system_bus, change):
    assert evening.after(SEARCH_SECONDS).hotspot
    evening.configure(phones=change != "phones off")
    system_bus.has_cable = change == "a cable"
    assert (evening.after().hotspot, system_bus.active) == (None, None)


def test_a_refused_hotspot_says_why_and_is_tried_again(evening, system_bus):
    system_bus.refuses = "ActivateConnection"
    assert evening.after(SEARCH_SECONDS).trouble == "The Wi-Fi cannot be changed: Not authorized."
    system_bus.refuses = ""
    wifi = evening.after(SEARCH_SECONDS)
    assert wifi.hotspot
    assert (wifi.trouble, len(system_bus.profiles)) == ("", 1)


def test_erasing_forgets_the_kiosks_own_networks_and_upgrade_backups(evening, system_bus, home):
    system_bus.add_owners_profile(HOME)
    evening.host_on_the_hotspot().ask(m.JoinWifi, NAME, PASSWORD)
    assert evening.after().network == NAME
    (backup := home / "before-upgrade-2030-01-01-120000.zip").touch()
    system_bus.refuses = "Delete"
    with pytest.raises(PiTableError, match="cannot be forgotten: Not authorized"):
        replacement.commit_to_erase()
    assert not replacement.is_unfinished()
    system_bus.refuses = ""
    replacement.commit_to_erase()
    replacement.finish()
    assert (system_bus.names, backup.exists()) == (["preconfigured"], False)


def test_the_hosts_phone_sets_a_clock_that_nothing_else_has(evening, system_bus, monkeypatch):
    monkeypatch.setattr("zoneinfo.available_timezones", lambda: {"Asia/Kolkata"})  # as on Trixie
    host = evening.host_on_the_hotspot()

    def wait_to_be_told(pattern):
        def is_told():
            evening.wait()
            return re.fullmatch(pattern, "".join(host.view["host"]["clock"]))

        wait_for(is_told)

    wait_to_be_told(".* does not know the date.")
    assert host.ask(m.SetClock, 2_000_000_000, "Nowhere") == ""
    wait_to_be_told(".* cannot be set: Invalid .*")
    assert host.ask(m.SetClock, 2_000_000_000, "Asia/Calcutta") == ""
    wait_to_be_told("")
    assert system_bus.unix == pytest.approx(2_000_000_000, abs=60)
    assert (system_bus.zone, system_bus.clock["NTP"]) == ("Asia/Kolkata", True)
    assert "not yours" in host.ask(m.SetClock, 2_100_000_000, "Europe/Berlin")
    assert host.view["host"]["version"] == f"pi-table {__version__}"
