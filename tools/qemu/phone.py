"""A phone and a friend's router, each with a virtual radio in a network namespace of its own."""

import json
import re
import shlex
from typing import Any

import cv2

from tools.qemu.guest import Guest
from tools.qemu.kiosk import MOST_LOOKS, press, require
from vision.capture.pictures import load_picture

NETWORK, PASSWORD = """Bo's "Café"; <5>""", """it's a $ecret: \\"""
ROUTER_ADDRESSES = "192.168.7."
_ROUTER, _PHONE = "ip netns exec router", "ip netns exec phone"


def start_router(guest: Guest) -> None:
    _move_radio(guest, 1, "router")
    settings = (
        *("interface=wlan1", f"ssid2={NETWORK.encode().hex()}", "hw_mode=g", "channel=6"),
        *("wpa=2", "wpa_key_mgmt=WPA-PSK", "rsn_pairwise=CCMP", f"wpa_passphrase={PASSWORD}"),
    )
    _write(guest, "/run/router.conf", *settings)
    guest.run(f"{_ROUTER} hostapd -B -P /run/router.pid /run/router.conf")
    guest.run(f"{_ROUTER} ip address replace {ROUTER_ADDRESSES}1/24 dev wlan1")
    addresses = f"--dhcp-range={ROUTER_ADDRESSES}10,{ROUTER_ADDRESSES}99"
    guest.run(f"{_ROUTER} dnsmasq --port=0 --no-ping -x /run/dhcp.pid {addresses}")


def stop_router(guest: Guest) -> None:
    guest.run("kill $(cat /run/router.pid /run/dhcp.pid)")


def scan_codes(guest: Guest, name: str, *wanted: str) -> list[str]:
    """Waits for the screen to show a code that begins with each of `wanted`."""
    for _ in range(MOST_LOOKS):
        press(guest, "down", "up")  # keeps the page open
        picture = cv2.resize(load_picture(guest.screenshot(name)), None, fx=2, fy=2)
        codes = cv2.QRCodeDetector().detectAndDecodeMulti(picture)[1]
        found = [code for start in wanted for code in codes if code.startswith(start)]
        if len(found) == len(wanted):
            return found
    raise RuntimeError(f"The screen shows no codes for {wanted}. See {name}.png.")


class Phone:
    def __init__(self, guest: Guest, link: str) -> None:
        self._guest, self._link = guest, link

    @classmethod
    def on_the_hotspot(cls, guest: Guest, name: str) -> "Phone":
        """With nothing but what it reads from the screen."""
        wifi, link = scan_codes(guest, name, "WIFI:", "http://10.42.")
        fields = dict(re.findall(r"(\w):([^;]*);", wifi.removeprefix("WIFI:")))
        _connect(guest, fields["S"], fields["P"])
        return cls(guest, link)

    @classmethod
    def on_the_router(cls, guest: Guest, name: str) -> "Phone":
        (link,) = scan_codes(guest, name, f"http://{ROUTER_ADDRESSES}")
        _connect(guest, NETWORK, PASSWORD)
        return cls(guest, link)

    def view(self) -> Any:
        first = f"{self._curl('views')} | grep --max-count=1 ^data: >/run/view"
        self._guest.wait_until(first)
        return json.loads(self._guest.run("cat /run/view").removeprefix("data:"))

    def wait_for(self, words: str) -> Any:
        for _ in range(MOST_LOOKS):
            if words in json.dumps(view := self.view(), ensure_ascii=False):
                return view
        raise RuntimeError(f"The phone never showed {words!r}.")

    def ask(self, request: str, **details: object) -> str:
        """Gives the kiosk's answer."""
        body = json.dumps({"do": request, "revision": self.view()["revision"], **details})
        _write(self._guest, "/run/request", body)
        origin = f"-H 'Origin: {self._link.rsplit('/', 2)[0]}'"
        return self._guest.run(f"{self._curl('do', 30)} {origin} --json @/run/request")

    def become_host(self) -> None:
        if not self.view()["host"]:
            self.ask("AskToHost")
            press(self._guest, "down", "ret")
            self.wait_for('"host": {')

    def press(self, *labels: str) -> None:
        for label in labels:
            buttons = self.wait_for(label)["panels"]["menu"]["buttons"]
            row = [each["label"] for each in buttons].index(label)
            answer = self.ask("PressButton", panel="menu", row=row)
            require(answer in ("", "table"), f"{label} was refused: {answer}")

    def _curl(self, route: str, seconds: int = 4) -> str:
        return f"{_PHONE} curl -sN --max-time {seconds} --cookie phone=1 {self._link}{route}"


def disconnect_phone(guest: Guest) -> None:
    guest.attempt("kill $(cat /run/phone.pid); sleep 2")


def _connect(guest: Guest, network: str, password: str) -> None:
    _move_radio(guest, 2, "phone")
    disconnect_phone(guest)
    ssid = f"ssid={network.encode().hex()}"
    _write(guest, "/run/phone.conf", "network={", ssid, f'psk="{password}"', "}")
    guest.run(f"{_PHONE} wpa_supplicant -B -P /run/phone.pid -i wlan2 -c /run/phone.conf")
    lease = "ip address flush dev wlan2; ip address add $ip/24 dev wlan2"
    _write(guest, "/root/lease", "#!/bin/sh", f'[ "$1" != bound ] || {{ {lease}; }}')
    guest.run("chmod +x /root/lease")
    guest.wait_until(f"{_PHONE} busybox udhcpc --now --quit -i wlan2 -s /root/lease")


def _move_radio(guest: Guest, number: int, namespace: str) -> None:
    move = f"ip netns add {namespace} && iw phy phy{number} set netns name {namespace}"
    guest.run(f"test -e /run/netns/{namespace} || {{ {move}; }}")


def _write(guest: Guest, path: str, *lines: str) -> None:
    guest.run(f"printf '%s\\n' {shlex.join(lines)} >{path}")
