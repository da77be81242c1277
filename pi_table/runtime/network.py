"""Where phones can reach this machine."""

import os
import socket
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address
from pathlib import Path

import ifaddr

from pi_table.errors import PiTableError
from pi_table.i18n import translatable

EVERYWHERE = "0.0.0.0"
AVAHI = Path("/run/avahi-daemon/socket")
ADAPTERS = Path("/sys/class/net")
ROUTES = Path("/proc/net/route")


@dataclass(frozen=True)
class Address:
    host: str  # IPv4
    port: int  # 0 takes any that is free


@dataclass(frozen=True)
class Network:
    host: str  # this machine's address on it
    wifi: str = ""
    adapter: str = ""
    name: str = ""  # by which mDNS finds this machine


def parse_address(text: str) -> Address:
    """Reads `--phones`."""
    host, colon, port = text.strip().rpartition(":")
    if not (colon and port.isascii() and port.isdecimal() and int(port[:9]) <= 65535):
        raise PiTableError(f"--phones takes HOST:PORT, such as {EVERYWHERE}:8080, not {text!r}.")
    try:
        return Address(socket.gethostbyname(host or EVERYWHERE), int(port))
    except (OSError, UnicodeError):
        raise PiTableError(f"--phones needs an IPv4 address or a name for one: {host!r}.") from None


def listen(address: Address) -> socket.socket:
    try:
        return socket.create_server((address.host, address.port), backlog=256)
    except OSError as error:
        place, why = f"{address.host}:{address.port}", os.strerror(error.errno or 0)
        words = translatable("Phones cannot connect at {address}: {why}.", address=place, why=why)
        raise PiTableError(words) from None


def find_network() -> Network | None:
    """The one with the best default route. A hotspot of the Pi's own has none, and will do too."""
    ranks = _default_routes()
    found = [
        (ranks.get(adapter.name, float("inf")), _is_virtual(adapter.name), adapter.name, each.ip)
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str) and _is_reachable(IPv4Address(each.ip))
    ]
    if not found:
        return None
    *__, adapter, host = min(found)
    return Network(host, _wifi_name(adapter), adapter, local_name() if AVAHI.exists() else "")


def local_name() -> str:
    return f"{socket.gethostname().split('.')[0].lower()}.local"


def _is_reachable(address: IPv4Address) -> bool:
    return not (address.is_loopback or address.is_link_local)


def _is_virtual(adapter: str) -> bool:
    """As are a VPN and a container's bridge, which no phone is on."""
    return not (ADAPTERS / adapter / "device").exists()


def _default_routes() -> dict[str, float]:
    """Each adapter that has one, with its metric."""
    with suppress(OSError):  # only Linux has this file
        rows = [line.split() for line in ROUTES.read_text().splitlines()[1:]]
        return {row[0]: int(row[6]) for row in rows if row[1] == row[7] == "00000000"}
    return {}


def _wifi_name(adapter: str) -> str:
    with suppress(OSError, subprocess.TimeoutExpired):
        done = subprocess.run(["iwgetid", adapter, "--raw"], capture_output=True, timeout=2)
        return done.stdout.decode(errors="replace").strip()
    return ""
