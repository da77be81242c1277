"""The Wi-Fi adapter, through NetworkManager's D-Bus interface.

The profiles that the kiosk adds are known by the start of their names. It changes no others.
"""

import secrets
import time
import unicodedata
import uuid
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any

from pi_table.errors import PiTableError
from pi_table.i18n import translatable
from pi_table.runtime.system_bus import NoServiceError, SystemService, without_types
from pi_table.ui.inputs import Hotspot, WifiNetwork

NM = "org.freedesktop.NetworkManager"
ROOT = "/org/freedesktop/NetworkManager"
OWN_PREFIX = "pi-table: "
SCAN_SECONDS = 15
CONNECT_SECONDS = 90  # NetworkManager itself waits 45 s for an address
_STEP_SECONDS = 0.5
_WIFI, _SECURITY = "802-11-wireless", "802-11-wireless-security"
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that look alike

# From nm-dbus-interface.h.
_TYPE_ETHERNET, _TYPE_WIFI = 1, 2
_UNMANAGED, _PREPARE, _IP_CONFIG, _ACTIVATED = 10, 40, 70, 100  # a device's states
_IS_ACTIVATING, _IS_ACTIVE = 1, 2  # an active connection's
_PRIVACY, _PSK, _SAE = 0x1, 0x100, 0x400  # an access point's flags

Settings = dict[str, dict[str, tuple[str, Any]]]


@dataclass(frozen=True)
class Profile:
    path: str
    name: str  # of its network
    is_hotspot: bool
    is_own: bool


@dataclass(frozen=True)
class Adapter:
    path: str
    interface: str
    is_on: bool
    is_connecting: bool
    profile: Profile | None  # that it is connected by
    connection: str  # the path of that profile's activation
    has_other_network: bool  # by cable, or by another adapter


class NotConnectedError(PiTableError):
    def __init__(self, has_associated: bool) -> None:
        super().__init__("NetworkManager could not connect")
        self.has_associated = has_associated  # so the password was right, and DHCP failed


class NetworkManager:
    """For one thread. Its methods block, and raise PiTableError."""

    def __init__(self, pause: Callable[[float], object] = time.sleep) -> None:
        self._bus, self._pause = SystemService(NM), pause

    def close(self) -> None:
        self._bus.close()

    def adapter(self) -> Adapter | None:
        """The first one that it manages. None too if NetworkManager is not running."""
        try:
            manager = self._bus.properties(ROOT, NM)
        except NoServiceError:
            return None
        devices = {path: self._bus.properties(path, f"{NM}.Device") for path in manager["Devices"]}
        radios = (path for path, each in devices.items() if each["DeviceType"] == _TYPE_WIFI)
        if not (path := next((e for e in radios if devices[e]["State"] > _UNMANAGED), None)):
            return None
        device, profile = devices.pop(path), None
        if device["State"] == _ACTIVATED:
            active = self._bus.properties(device["ActiveConnection"], f"{NM}.Connection.Active")
            profile = self._profile(active["Connection"])
        others = (e for e in devices.values() if e["DeviceType"] in (_TYPE_ETHERNET, _TYPE_WIFI))
        return Adapter(
            path,
            device["Interface"],
            manager["WirelessEnabled"],
            _PREPARE <= device["State"] < _ACTIVATED,
            profile,
            device["ActiveConnection"],
            any(each["State"] == _ACTIVATED for each in others),
        )

    def profiles(self) -> list[Profile]:
        """Those for Wi-Fi."""
        (paths,) = self._bus.call(f"{ROOT}/Settings", f"{NM}.Settings.ListConnections")
        return list(filter(None, map(self._profile, paths)))

    def scan(self, adapter: Adapter) -> tuple[WifiNetwork, ...]:
        """The networks that can be joined, the strongest first. A hotspot sees none."""
        wireless = f"{NM}.Device.Wireless"
        before = self._bus.properties(adapter.path, wireless)["LastScan"]
        with suppress(PiTableError):  # it refuses while it is busy, and then scans by itself
            self._bus.call(adapter.path, f"{wireless}.RequestScan", "a{sv}", {})
        for __ in range(int(SCAN_SECONDS / _STEP_SECONDS)):
            self._pause(_STEP_SECONDS)
            if (now := self._bus.properties(adapter.path, wireless))["LastScan"] != before:
                break
        points = []
        for path in now["AccessPoints"]:
            with suppress(PiTableError):  # it has just gone out of range
                points.append(self._bus.properties(path, f"{NM}.AccessPoint"))
        networks: dict[str, WifiNetwork] = {}
        for point in sorted(points, key=lambda each: -each["Strength"]):
            if network := _network_of(point):
                networks.setdefault(network.name, network)
        return tuple(networks.values())

    def join(self, adapter: Adapter, network: WifiNetwork, password: str) -> None:
        """The profile is saved only once it has worked, in place of the kiosk's earlier ones."""
        settings = _settings(network.name, network.ssid, hidden=("b", network.is_hidden))
        if password:
            method = "sae" if network.needs_wpa3 else "wpa-psk"
            settings[_SECURITY] = {"key-mgmt": ("s", method), "psk": ("s", password)}
        earlier = [e for e in self.profiles() if e.is_own and e.name == network.name]
        path = self._add("AddConnectionUnsaved", settings)
        try:
            self.activate(adapter, path)
            self._bus.call(path, f"{NM}.Settings.Connection.Save")
        except PiTableError:
            self.delete(path)
            raise
        for each in earlier:
            self.delete(each.path)

    def start_hotspot(self, adapter: Adapter) -> None:
        """It keeps its name and password, so that phones come back to it by themselves."""
        known = next((each.path for each in self.profiles() if each.is_hotspot), None)
        self.activate(adapter, known or self._add("AddConnection", _new_hotspot()))

    def hotspot_of(self, profile: Profile) -> Hotspot:
        method = f"{NM}.Settings.Connection.GetSecrets"
        (found,) = self._bus.call(profile.path, method, "s", _SECURITY)
        return Hotspot(profile.name, without_types(found[_SECURITY])["psk"])

    def activate(self, adapter: Adapter, profile: str) -> None:
        """Waits until it is connected."""
        method = f"{NM}.ActivateConnection"
        (active,) = self._bus.call(ROOT, method, "ooo", profile, adapter.path, "/")
        has_associated = False
        for __ in range(int(CONNECT_SECONDS / _STEP_SECONDS)):
            self._pause(_STEP_SECONDS)
            if (state := self._state_of(active)) == _IS_ACTIVE:
                return
            if state != _IS_ACTIVATING:
                break
            device = self._bus.properties(adapter.path, f"{NM}.Device")
            has_associated |= device["State"] == _IP_CONFIG
        raise NotConnectedError(has_associated)

    def deactivate(self, adapter: Adapter) -> None:
        """NetworkManager then joins any known network by itself."""
        self._bus.call(ROOT, f"{NM}.DeactivateConnection", "o", adapter.connection)

    def delete(self, profile: str) -> None:
        self._bus.call(profile, f"{NM}.Settings.Connection.Delete")

    def _add(self, method: str, settings: Settings) -> str:
        (path,) = self._bus.call(
            f"{ROOT}/Settings", f"{NM}.Settings.{method}", "a{sa{sv}}", settings
        )
        return str(path)

    def _state_of(self, active: str) -> int | None:
        try:
            return int(self._bus.properties(active, f"{NM}.Connection.Active")["State"])
        except PiTableError:  # one that has failed is removed at once
            return None

    def _profile(self, path: str) -> Profile | None:
        (settings,) = self._bus.call(path, f"{NM}.Settings.Connection.GetSettings")
        if _WIFI not in settings:
            return None
        wifi = without_types(settings[_WIFI])
        is_own = without_types(settings["connection"])["id"].startswith(OWN_PREFIX)
        return Profile(path, _name_of(wifi["ssid"]), is_own and wifi.get("mode") == "ap", is_own)


def forget_own_networks() -> None:
    """Those that the host joined from the kiosk, and its hotspot. Raises PiTableError."""
    try:
        with suppress(NoServiceError), closing(NetworkManager()) as manager:
            for profile in manager.profiles():
                if profile.is_own:
                    manager.delete(profile.path)
    except PiTableError as error:
        words = translatable("The Wi-Fi networks cannot be forgotten: {reason}.", reason=error)
        raise PiTableError(words) from None


def _settings(name: str, ssid: bytes, **wifi: tuple[str, Any]) -> Settings:
    return {
        "connection": {
            "id": ("s", OWN_PREFIX + name),
            "uuid": ("s", str(uuid.uuid4())),
            "type": ("s", _WIFI),
        },
        _WIFI: {"ssid": ("ay", ssid), **wifi},
    }


def _new_hotspot() -> Settings:
    name = f"pi-table-{1000 + secrets.randbelow(9000)}"
    settings = _settings(name, name.encode(), mode=("s", "ap"), band=("s", "bg"))
    settings["connection"]["autoconnect"] = ("b", False)
    # WPA2 and nothing else: phones refuse the older kinds, and the Pi's radio the newer.
    settings[_SECURITY] = {
        "key-mgmt": ("s", "wpa-psk"),
        "proto": ("as", ["rsn"]),
        "pairwise": ("as", ["ccmp"]),
        "group": ("as", ["ccmp"]),
        "pmf": ("i", 1),  # off
        "psk": ("s", "".join(secrets.choice(_LETTERS) for __ in range(12))),
    }
    return settings | {"ipv4": {"method": ("s", "shared")}, "ipv6": {"method": ("s", "ignore")}}


def _network_of(point: dict[str, Any]) -> WifiNetwork | None:
    """None for one that hides its name, or takes WEP or a user name."""
    methods, name = point["RsnFlags"] | point["WpaFlags"], _name_of(point["Ssid"])
    is_open = not point["Flags"] & _PRIVACY
    if not name or not (is_open or methods & (_PSK | _SAE)):
        return None
    return WifiNetwork(name, bytes(point["Ssid"]), is_open, not (is_open or methods & _PSK))


def _name_of(ssid: bytes) -> str:
    """An SSID is any bytes at all."""
    text = bytes(ssid).decode(errors="replace")
    return "".join(letter for letter in text if unicodedata.category(letter) != "Cc")
