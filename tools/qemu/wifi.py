"""The steps of an evening at a friend's house, against the real NetworkManager."""

from contextlib import suppress

from tools.qemu import phone
from tools.qemu.guest import Guest
from tools.qemu.kiosk import configure, look, press, require
from tools.qemu.phone import NETWORK, PASSWORD, Phone

_PROFILES = "nmcli --colors no --get-values NAME connection"
_WRONG_PASSWORD = "not the password"


def choose_the_country(guest: Guest) -> None:
    require(":8080" not in guest.run("ss -ltn"), "A port is open while phones are off.")
    configure(guest, phones=True, camera="none")
    look(guest, "3-phones-on")
    _open_phones(guest)
    guest.screenshot("3-no-country")
    require("pi-table" not in guest.run(_PROFILES), "The hotspot did not wait for the country.")
    press(guest, "down", "ret", "down", "ret")  # the time zone's comes first
    guest.wait_until("iw reg get | grep -q 'country DE' && nmcli radio wifi | grep -q enabled")
    phone.start_router(guest)


def type_a_wrong_password(guest: Guest) -> None:
    host = Phone.on_the_hotspot(guest, "3-hotspot")
    refusal = host.ask("JoinWifi", name=NETWORK, password=PASSWORD)
    require("Only the host" in refusal, f"A guest was not refused: {refusal}")
    host.become_host()
    require(NETWORK in host.view()["host"]["wifi"]["networks"], "The router is not listed.")
    host.ask("JoinWifi", name=NETWORK, password=_WRONG_PASSWORD)
    host.wait_for("Check the password")
    require("Café" not in guest.run(_PROFILES), "The wrong password was kept.")


def set_the_clock(guest: Guest) -> None:
    host = Phone.on_the_hotspot(guest, "3-wrong-password")
    host.wait_for("does not know the date")
    host.ask("SetClock", unix=2_000_000_000, zone="Asia/Calcutta")
    host.wait_for('"clock": []')
    now = guest.run("date '+%F %z'; timedatectl show --value --property=NTP")
    require(now.split() == ["2033-05-18", "+0530", "yes"], f"The clock says {now}.")


def join_the_wifi(guest: Guest) -> None:
    host = Phone.on_the_hotspot(guest, "3-hotspot")
    host.ask("JoinWifi", name=NETWORK, password=PASSWORD)
    Phone.on_the_router(guest, "3-joined").become_host()
    guest.wait_until("systemctl is-active pi-table-wifi@wlan0")
    guest.run("iw dev wlan0 get power_save | grep -q off")
    secrets = "-e ecret: -e 'not the password'"
    found = guest.attempt(f"journalctl | grep {secrets}; grep -r {secrets} /var/lib/pi-table")[1]
    require(not found, f"A password has leaked: {found}")


def back_up_to_a_stick(guest: Guest) -> None:
    host = Phone.on_the_router(guest, "3-joined")
    host.press("More", "Backup and reset", "Back up to USB")
    host.wait_for("You can take the stick out")
    guest.run("! findmnt /dev/sda")
    guest.run("mount /dev/sda /mnt && python3 -m zipfile --test /mnt/pi-table-*.zip && umount /mnt")


def lose_the_wifi(guest: Guest) -> None:
    phone.stop_router(guest)
    Phone.on_the_hotspot(guest, "3-fallen-back").view()
    guest.run("! systemctl is-active pi-table-wifi@wlan0")


def find_the_wifi_after_a_power_cut(guest: Guest) -> None:
    guest.run("iw reg get | grep -q 'country DE'")
    phone.start_router(guest)
    look(guest, "8-after-power-cut")
    _open_phones(guest)
    if "pi-table-" in guest.run(f"{_PROFILES} show --active"):  # the router was too slow
        press(guest, "down", "ret", "down", "ret", "esc")  # Wi-Fi, Look for networks
    Phone.on_the_router(guest, "8-joined").view()


def erase_everything(guest: Guest) -> None:
    guest.run("nmcli connection add type wifi con-name owners ssid Home")
    host = Phone.on_the_router(guest, "8-joined")
    host.become_host()
    host.press("More", "Backup and reset", "Erase everything", "Erase…")
    with suppress(RuntimeError):  # the network may go before the answer comes
        host.press("Yes, erase everything")
    guest.wait_until("! ls /var/lib/pi-table/before-upgrade-*")
    left = set(guest.run(_PROFILES).split()) - {"lo"}
    require(left == {"owners"}, f"The networks are now {left}.")


def _open_phones(guest: Guest) -> None:
    """During a game, it is the menu's third row from the end."""
    press(guest, "esc", "up", "up", "up", "ret")
