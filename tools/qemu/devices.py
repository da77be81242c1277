"""The steps that use the screen, camera and sound, and that break things."""

import time

import PIL.Image

from tools.qemu import image
from tools.qemu.guest import Guest
from tools.qemu.kiosk import DRAWING_SECONDS, configure, kiosk_process, look, require

CONNECTOR = "/sys/class/drm/card0-Virtual-1/status"
CAMERA_DRIVER = "/sys/bus/platform/drivers/vivid"


def play_by_touch(guest: Guest) -> None:
    look(guest, "4-before-touch")
    games = guest.run("pi-table history --json")
    guest.run(f"python3 {image.SOURCE_IN_GUEST}/tools/qemu/touch.py")
    require(guest.run("pi-table history --json") != games, "A touch did not roll.")


def press_ctrl_alt_del(guest: Guest) -> None:
    kiosk = kiosk_process(guest)
    guest.press("ctrl", "alt", "delete")
    time.sleep(DRAWING_SECONDS)
    require(kiosk_process(guest) == kiosk, "Ctrl+Alt+Del stopped the kiosk.")


def choose_a_sound_card(guest: Guest) -> None:
    configure(guest, speaker="Second")
    guest.wait_until("grep -q RUNNING /proc/asound/Second/pcm0p/sub*/status")


def read_a_phones_picture(guest: Guest) -> None:
    guest.run(f"cp {image.SOURCE_IN_GUEST}/tests/vision/samples/*.heic /tmp/a.HEIC")
    require("R R dot" in guest.run("pi-table read /tmp/a.HEIC"), "HEIC was not read.")


def use_a_camera(guest: Guest) -> None:
    camera = guest.run("ls /dev/v4l/by-path/*vivid*index0")
    configure(guest, camera=camera)
    look(guest, "4-camera", camera=True)


def kill(guest: Guest) -> None:
    games = guest.run("pi-table history --json")
    _signal_and_await_return(guest, "KILL")
    look(guest, "3-after-kill")
    require(guest.run("pi-table history --json") == games, "The game changed.")


def freeze(guest: Guest) -> None:
    _signal_and_await_return(guest, "STOP")
    guest.run("journalctl -u pi-table | grep -q 'Watchdog timeout'")


def unplug_the_camera(guest: Guest) -> None:
    kiosk = kiosk_process(guest)
    guest.run(f"echo vivid.0 >{CAMERA_DRIVER}/unbind")
    look(guest, "5-camera-unplugged", camera=False)
    guest.run(f"echo vivid.0 >{CAMERA_DRIVER}/bind")
    look(guest, "6-camera-back", camera=True)
    require(kiosk_process(guest) == kiosk, "The kiosk fell with the camera.")


def switch_the_screen_on_late(guest: Guest) -> None:
    guest.run(f"systemctl stop pi-table; echo off >{CONNECTOR}; systemctl start pi-table")
    kiosk = kiosk_process(guest)
    time.sleep(image.WATCHDOG_SECONDS + 10)
    print(guest.run("systemctl show --value -p StatusText pi-table"))
    guest.run(f"echo on >{CONNECTOR}")
    look(guest, "7-screen-late")
    require(kiosk_process(guest) == kiosk, "The kiosk did not wait for the screen.")


def ask_for_permissions(guest: Guest) -> None:
    def may(action: str) -> bool:
        login = "org.freedesktop.login1"
        question = f"busctl call {login} /org/freedesktop/login1 {login}.Manager Can{action}"
        sandbox = "-p User=pi-table -p NoNewPrivileges=yes -p ProtectSystem=strict"
        return "yes" in guest.run(f"systemd-run --quiet --pipe {sandbox} {question} | cat")

    require(may("PowerOff") and not may("Reboot"), "The kiosk should only be able to power off.")


def boot_on_a_4k_screen(guest: Guest) -> None:
    look(guest, "8-after-power-cut")
    width = PIL.Image.open(guest.screenshot("8-after-power-cut")).width
    require(width == 1920, f"The screen is driven {width} pixels wide.")
    guest.run("""pi-table history --json | grep -q '"faces"'""")


def see_the_doctor(guest: Guest) -> None:
    guest.run("systemctl stop pi-table")
    print(guest.attempt("pi-table doctor")[1])


def _signal_and_await_return(guest: Guest, signal: str) -> None:
    kiosk = kiosk_process(guest)
    guest.run(f"kill -{signal} {kiosk}")
    guest.wait_until(f"test ! -e /proc/{kiosk} && systemctl is-active pi-table")
