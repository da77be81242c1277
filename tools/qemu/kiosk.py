"""Watching and working the kiosk in a guest."""

import json
import time

import cv2

from tools.qemu.guest import Guest
from vision.capture.pictures import load_picture

CONFIG = "/var/lib/pi-table/config.toml"
# For an emulated machine to show what it has been told.
DRAWING_SECONDS = 10
KEY_SECONDS = 3
MOST_LOOKS = 30


def kiosk_process(guest: Guest) -> str:
    return guest.run("systemctl show --value -p MainPID pi-table")


def look(guest: Guest, name: str, camera: bool | None = None) -> None:
    """Waits for the kiosk to show, with or without the virtual camera's colour bars."""
    guest.wait_until("systemctl is-active pi-table")
    for _ in range(MOST_LOOKS):
        guest.press("down")  # only keeps a slow guest from idling into "How to play"
        time.sleep(DRAWING_SECONDS)
        path = guest.screenshot(name)
        picture = load_picture(path)
        lit = (picture.max(axis=2) > 20).mean() > 0.5  # unlike a console
        magenta = cv2.countNonZero(cv2.inRange(picture, (150, 0, 150), (255, 50, 255))) > 100
        if lit and camera in (None, magenta):
            print(path, flush=True)
            return
    raise RuntimeError(f"The screen is not as it should be: {path}")


def configure(guest: Guest, **settings: str | bool) -> None:
    for key, value in settings.items():
        guest.run(f"sed -i '/^{key} =/d' {CONFIG}; echo '{key} = {json.dumps(value)}' >>{CONFIG}")
    guest.run("systemctl restart pi-table")


def press(guest: Guest, *keys: str) -> None:
    """One after another."""
    for key in keys:
        guest.press(key)
        time.sleep(KEY_SECONDS)


def require(condition: bool, error_text: str) -> None:
    if not condition:
        raise RuntimeError(error_text)
