"""NetworkManager and timedated, faked at the D-Bus socket. `tools.qemu` has the real ones."""

from dataclasses import dataclass, field
from itertools import count
from typing import Any

from jeepney import HeaderFields, Message, new_error, new_method_return

NM = "/org/freedesktop/NetworkManager"
WPA2, WPA3, ENTERPRISE = 0x188, 0x488, 0x288
_SECURITY = "802-11-wireless-security"
_SIGNATURES = {bool: "b", int: "x", str: "s", bytes: "ay", list: "ao"}


@dataclass
class Router:
    ssid: bytes
    password: str = ""
    flags: int = WPA2
    strength: int = 50
    has_dhcp: bool = True


class RefusedError(Exception):
    pass


@dataclass
class FakeSystemBus:
    routers: list[Router] = field(default_factory=list)
    profiles: dict[str, Any] = field(default_factory=dict)
    unsaved: set[str] = field(default_factory=set)
    active: str | None = None
    has_cable: bool = False
    is_running: bool = True
    refuses: str = ""  # the name of a method
    clock: dict[str, Any] = field(default_factory=lambda: {"NTP": True, "NTPSynchronized": False})
    zone: str = "UTC"
    unix: int = 0

    def __post_init__(self) -> None:
        self._numbers, self._states, self._is_busy = count(1), [100], False

    def add_owners_profile(self, router: Router) -> None:
        self.AddConnection(
            "",
            {
                "connection": {"id": ("s", "preconfigured")},
                "802-11-wireless": {"ssid": ("ay", router.ssid)},
                _SECURITY: {"key-mgmt": ("s", "wpa-psk"), "psk": ("s", router.password)},
            },
        )

    @property
    def names(self) -> list[str]:
        return [each["connection"]["id"][1] for each in self.profiles.values()]

    def send_and_get_reply(self, call: Message, timeout: float) -> Message:
        """Each message is packed and unpacked, which checks it against its signature."""
        call = Message.from_buffer(call.serialise(serial=1))
        path, method = (call.header.fields[e] for e in (HeaderFields.path, HeaderFields.member))
        if not self.is_running:
            return new_error(call, "org.freedesktop.DBus.Error.ServiceUnknown")
        try:
            if method == self.refuses:
                raise RefusedError("Not authorized.")
            result = getattr(self, method)(path, *call.body)
        except RefusedError as error:
            return new_error(call, "org.freedesktop.DBus.Error.Failed", "s", (str(error),))
        reply = new_method_return(call, *(result[0], result[1:]) if result else ())
        return Message.from_buffer(reply.serialise(serial=2))

    def close(self) -> None:
        pass

    def _is_hotspot(self, profile: str | None) -> bool:
        return bool(profile) and self.profiles[profile]["802-11-wireless"].get("mode") == (
            "s",
            "ap",
        )

    def _router_for(self, profile: str) -> Router | None:
        settings = self.profiles[profile]
        security = {key: value for key, (_, value) in settings.get(_SECURITY, {}).items()}
        for router in self.routers:
            method = {0: None, WPA2: "wpa-psk", WPA3: "sae"}.get(router.flags, "wpa-eap")
            given = settings["802-11-wireless"]["ssid"][1], security.get("psk", "")
            if given == (router.ssid, router.password) and security.get("key-mgmt") == method:
                return router
        return None

    def _settle(self) -> None:
        """Loses a network that has gone, and joins a known one."""
        if not self._is_hotspot(self.active):
            known = (each for each in (self.active, *self.profiles) if each)
            self.active = next((each for each in known if self._router_for(each)), None)

    def _properties(self, path: str, interface: str) -> dict[str, Any]:
        match interface.rpartition(".")[2], path:
            case "timedate1", _:
                return self.clock
            case "NetworkManager", _:
                self._settle()
                return {"Devices": ["/cable", "/radio"], "WirelessEnabled": True}
            case "Device", "/cable":
                return {"DeviceType": 1, "State": 100 if self.has_cable else 20}
            case "Device", _:
                state = self._states.pop(0) if self._states[1:] else 100 if self.active else 30
                return {"DeviceType": 2, "State": state, "Interface": "wlan0"} | {
                    "ActiveConnection": "/active"
                }
            case "Active", _ if self._states[1:] or self.active:
                return {"State": 1 if self._states[1:] else 2, "Connection": self.active or "/"}
            case "Wireless", _:
                seen = () if self._is_hotspot(self.active) else range(len(self.routers))
                return {"LastScan": next(self._numbers), "AccessPoints": [f"/{n}" for n in seen]}
            case "AccessPoint", _:
                router = self.routers[int(path[1:])]
                flags = {"Flags": int(bool(router.flags)), "RsnFlags": router.flags, "WpaFlags": 0}
                return flags | {"Ssid": router.ssid, "Strength": router.strength}
        raise RefusedError("No such object")

    # The methods, under their names on the bus. Each gives its result's signature first.
    # ruff: noqa: N802

    def GetAll(self, path: str, interface: str) -> Any:
        found = self._properties(path, interface)
        return "a{sv}", {key: (_SIGNATURES[type(value)], value) for key, value in found.items()}

    def RequestScan(self, path: str, options: Any) -> None:
        pass

    def ListConnections(self, path: str) -> Any:
        return "ao", list(self.profiles)

    def GetSettings(self, path: str) -> Any:
        return "a{sa{sv}}", {k: v for k, v in self.profiles[path].items() if k != _SECURITY}

    def GetSecrets(self, path: str, name: str) -> Any:
        return "a{sa{sv}}", {name: self.profiles[path][name]}

    def AddConnection(self, path: str, settings: Any) -> Any:
        self.profiles[added := f"{NM}/Settings/{next(self._numbers)}"] = settings
        return "o", added

    def AddConnectionUnsaved(self, path: str, settings: Any) -> Any:
        self.unsaved.add((result := self.AddConnection(path, settings))[1])
        return result

    def Save(self, path: str) -> None:
        self.unsaved.remove(path)

    def Delete(self, path: str) -> None:
        del self.profiles[path]
        self.unsaved.discard(path)
        self.active = None if self.active == path else self.active

    def ActivateConnection(self, path: str, profile: str, device: str, specific: str) -> Any:
        router = self._router_for(profile)
        self.active = profile if self._is_hotspot(profile) or (router and router.has_dhcp) else None
        self._states = [50, 70, 100] if router else [50, 100]
        return "o", "/active"

    def DeactivateConnection(self, path: str, active: str) -> None:
        self.active = None

    def SetNTP(self, path: str, is_on: bool, may_ask: bool) -> None:
        self.clock["NTP"], self._is_busy = is_on, True

    def SetTime(self, path: str, microseconds: int, is_relative: bool, may_ask: bool) -> None:
        if self.clock["NTP"]:
            raise RefusedError("Automatic time synchronization is enabled")
        if self._is_busy:
            self._is_busy = False
            raise RefusedError("Previous request is not finished, refusing.")
        self.unix = microseconds // 1_000_000

    def SetTimezone(self, path: str, zone: str, may_ask: bool) -> None:
        if "/" not in zone:
            raise RefusedError("Invalid or not installed time zone")
        self.zone = zone
