"""Run as root: python -m tools.qemu FOLDER

It needs Debian's qemu-system-x86 and debootstrap, and tests what is committed. Look at the
screenshots that it leaves in FOLDER.
"""

import json
import shlex
import time
from collections.abc import Callable
from pathlib import Path

import click
import cv2
import PIL.Image

from tools.qemu import image
from tools.qemu.guest import Guest
from vision.capture.pictures import load_picture

INSTALLER = f"{image.SOURCE_IN_GUEST}/systemd/install.sh"
CONFIG = "/var/lib/pi-table/config.toml"
ADDRESS = "192.168.7.2"
CONNECTOR = "/sys/class/drm/card0-Virtual-1/status"
CAMERA_DRIVER = "/sys/bus/platform/drivers/vivid"
# For an emulated machine to show what it has been told.
DRAWING_SECONDS = 20
KEY_SECONDS = 5
MOST_LOOKS = 20


def install_the_first_release(guest: Guest) -> None:
    guest.run(f"{image.RELEASE_IN_GUEST}/systemd/install.sh")
    _look(guest, "1-installed")


def upgrade(guest: Guest) -> None:
    files = "cd /var/lib/pi-table && cksum config.toml"
    before = guest.run(f"{files}; pi-table history --json")
    kiosk = _kiosk(guest)
    guest.run(INSTALLER)
    guest.wait_until(f"test ! -e /proc/{kiosk}")
    _look(guest, "2-upgraded")
    _require(guest.run(f"{files}; pi-table history --json") == before, "The upgrade lost data.")


def play_by_touch(guest: Guest) -> None:
    games = guest.run("pi-table history --json")
    guest.run(f"python3 {image.SOURCE_IN_GUEST}/tools/qemu/touch.py")
    _require(guest.run("pi-table history --json") != games, "A touch did not roll.")


def press_ctrl_alt_del(guest: Guest) -> None:
    kiosk = _kiosk(guest)
    guest.press("ctrl", "alt", "delete")
    time.sleep(DRAWING_SECONDS)
    _require(_kiosk(guest) == kiosk, "Ctrl+Alt+Del stopped the kiosk.")


def choose_a_sound_card(guest: Guest) -> None:
    guest.run(f"""echo 'speaker = "Second"' >>{CONFIG}; systemctl restart pi-table""")
    guest.wait_until("grep -q RUNNING /proc/asound/Second/pcm0p/sub*/status")


def read_a_phones_picture(guest: Guest) -> None:
    guest.run(f"cp {image.SOURCE_IN_GUEST}/tests/vision/samples/*.heic /tmp/a.HEIC")
    _require("R R dot" in guest.run("pi-table read /tmp/a.HEIC"), "HEIC was not read.")


def let_a_phone_join(guest: Guest) -> None:
    """Over a network that exists only inside the guest."""
    guest.run(
        f"ip link add wifi type dummy; ip addr add {ADDRESS}/24 dev wifi; ip link set wifi up"
    )
    _require(":8080" not in guest.run("ss -ltn"), "A port is open while phones are off.")
    guest.run(f"echo 'phones = true' >>{CONFIG}; systemctl restart pi-table")
    guest.wait_until("test -s /var/lib/pi-table/phones.json")
    secret = json.loads(guest.run("cat /var/lib/pi-table/phones.json"))["secret"]
    link = f"http://{ADDRESS}:8080/{secret}/views"
    fetch = (
        "from urllib.request import *; "
        f"phone = Request('{link}', headers={{'Cookie': 'phone=1'}}); "
        "print(urlopen(phone).readline())"
    )
    guest.wait_until(f"python3 -c {shlex.quote(fetch)} | grep -q revision")
    _look(guest, "2-phones")
    _require(not guest.attempt("journalctl -u pi-table | grep espeak")[0], "The caller failed.")


def use_a_camera(guest: Guest) -> None:
    camera = guest.run("ls /dev/v4l/by-path/*vivid*index0")
    guest.run(f"""sed -i 's|^camera = .*|camera = "{camera}"|' {CONFIG}""")
    guest.run("systemctl restart pi-table")
    _look(guest, "4-camera", camera=True)


def play_by_keyboard(guest: Guest) -> None:
    # Take seats, start, and roll. Not with Space, whose tap a slow guest could take for a hold.
    for key in [*["ret"] * 4, "esc", *["ret"] * 4]:
        guest.press(key)
        time.sleep(KEY_SECONDS)
    _look(guest, "1-playing")
    _require('"faces"' in guest.run("pi-table history --json"), "The keyboard never rolled.")


def kill(guest: Guest) -> None:
    games = guest.run("pi-table history --json")
    _signal_and_await_return(guest, "KILL")
    _look(guest, "3-after-kill")
    _require(guest.run("pi-table history --json") == games, "The game changed.")


def freeze(guest: Guest) -> None:
    _signal_and_await_return(guest, "STOP")
    guest.run("journalctl -u pi-table | grep -q 'Watchdog timeout'")


def unplug_the_camera(guest: Guest) -> None:
    kiosk = _kiosk(guest)
    guest.run(f"echo vivid.0 >{CAMERA_DRIVER}/unbind")
    _look(guest, "5-camera-unplugged", camera=False)
    guest.run(f"echo vivid.0 >{CAMERA_DRIVER}/bind")
    _look(guest, "6-camera-back", camera=True)
    _require(_kiosk(guest) == kiosk, "The kiosk fell with the camera.")


def switch_the_screen_on_late(guest: Guest) -> None:
    guest.run(f"systemctl stop pi-table; echo off >{CONNECTOR}; systemctl start pi-table")
    kiosk = _kiosk(guest)
    time.sleep(image.WATCHDOG_SECONDS + 10)
    print(guest.run("systemctl show --value -p StatusText pi-table"))
    guest.run(f"echo on >{CONNECTOR}")
    _look(guest, "7-screen-late")
    _require(_kiosk(guest) == kiosk, "The kiosk did not wait for the screen.")


def ask_for_permissions(guest: Guest) -> None:
    def may(action: str) -> bool:
        login = "org.freedesktop.login1"
        question = f"busctl call {login} /org/freedesktop/login1 {login}.Manager Can{action}"
        sandbox = "-p User=pi-table -p NoNewPrivileges=yes -p ProtectSystem=strict"
        return "yes" in guest.run(f"systemd-run --quiet --pipe {sandbox} {question} | cat")

    _require(may("PowerOff") and not may("Reboot"), "The kiosk should only be able to power off.")


def see_the_doctor(guest: Guest) -> None:
    guest.run("systemctl stop pi-table")
    print(guest.attempt("pi-table doctor")[1])


def remove(guest: Guest) -> None:
    guest.run(f"{INSTALLER} --uninstall")
    guest.run(
        "! pgrep -u pi-table && test ! -e /opt/pi-table && test -s /var/lib/pi-table/games.db"
    )


def boot_on_a_4k_screen(guest: Guest) -> None:
    _look(guest, "8-after-power-cut")
    width = PIL.Image.open(guest.screenshot("8-after-power-cut")).width
    _require(width == 1920, f"The screen is driven {width} pixels wide.")
    guest.run("""pi-table history --json | grep -q '"faces"'""")


def _kiosk(guest: Guest) -> str:
    return guest.run("systemctl show --value -p MainPID pi-table")


def _signal_and_await_return(guest: Guest, signal: str) -> None:
    kiosk = _kiosk(guest)
    guest.run(f"kill -{signal} {kiosk}")
    guest.wait_until(f"test ! -e /proc/{kiosk} && systemctl is-active pi-table")


def _look(guest: Guest, name: str, camera: bool | None = None) -> None:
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


def _require(condition: bool, error_text: str) -> None:
    if not condition:
        raise RuntimeError(error_text)


# By the size of the screen. The plug is pulled after each list.
BOOTS: dict[tuple[int, int], list[Callable[[Guest], None]]] = {
    (800, 480): [
        install_the_first_release,
        play_by_keyboard,
        upgrade,
        play_by_touch,
        press_ctrl_alt_del,
        choose_a_sound_card,
        read_a_phones_picture,
        let_a_phone_join,
        kill,
        freeze,
        use_a_camera,
        unplug_the_camera,
        switch_the_screen_on_late,
        ask_for_permissions,
    ],
    (3840, 2160): [boot_on_a_4k_screen, see_the_doctor, remove],
}


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.option("--suite", type=click.Choice(list(image.PYTHON_OF_SUITE)), default="bookworm")
@click.option("--accel", type=click.Choice(["tcg", "kvm"]), default="tcg")
def main(folder: Path, suite: str, accel: str) -> None:
    folder = folder / suite
    folder.mkdir(parents=True, exist_ok=True)
    image.build(folder, suite)
    for screen, steps in BOOTS.items():
        guest = Guest(folder, accel, screen)
        try:
            guest.wait_for_boot()
            for step in steps:
                print(f"== {step.__name__.replace('_', ' ')}", flush=True)
                step(guest)
        except RuntimeError as error:
            print(guest.attempt("journalctl -u pi-table -n 60 --no-pager")[1])
            raise click.ClickException(str(error)) from error
        finally:
            guest.pull_the_plug()
    print("The kiosk survived it all.")


if __name__ == "__main__":
    main()
