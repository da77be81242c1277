"""The steps that upgrade, remove and install the package."""

import json

from tools.qemu import image
from tools.qemu.guest import Guest
from tools.qemu.kiosk import CONFIG, kiosk_process, look, press, require

APT = "DEBIAN_FRONTEND=noninteractive apt-get --yes -qq -oDpkg::Use-Pty=0"
STATE = "/var/lib/pi-table"
_STORED = f"cksum {CONFIG}; pi-table history --json"


def play_the_earlier_release(guest: Guest) -> None:
    look(guest, "1-earlier-release")
    # Take seats, start, and roll. Not with Space, whose tap a slow guest could take for a hold.
    press(guest, *["ret"] * 4, "esc", *["ret"] * 4)
    look(guest, "1-playing")
    require('"faces"' in guest.run("pi-table history --json"), "The keyboard never rolled.")


def upgrade(guest: Guest) -> None:
    games, kiosk = _games(guest), kiosk_process(guest)
    print(guest.run(f"{APT} install {image.PACKAGE_IN_GUEST}"))
    guest.run(f"test ! -e /proc/{kiosk} -a ! -e /opt/pi-table -a ! -e /usr/local/bin/pi-table")
    look(guest, "2-upgraded")
    guest.run(f"grep -q /usr/lib/pi-table /proc/{kiosk_process(guest)}/cmdline")
    require(_games(guest) == games, "The upgrade changed the games.")
    guest.run(f"python3 -m zipfile --extract {STATE}/before-upgrade-*.zip /tmp/backup")
    earlier = (
        f"cd {image.RELEASE_IN_GUEST}; PYTHONPATH=/usr/lib/pi-table PI_TABLE_HOME=/tmp/backup "
        "python3 -c 'from pi_table.cli.main import main; main()'"
    )
    require(_games(guest, earlier) == games, "The earlier release cannot read the backup.")


def upgrade_again(guest: Guest) -> None:
    before, kiosk = guest.run(_STORED), kiosk_process(guest)
    guest.run(f"{APT} install --reinstall {image.PACKAGE_IN_GUEST}")
    guest.run("systemctl is-active pi-table")
    require(kiosk_process(guest) != kiosk, "The kiosk was not restarted.")
    require(guest.run(_STORED) == before, "The upgrade changed the games or settings.")
    guest.run(f"test $(ls {STATE}/before-upgrade-*.zip | wc -l) = 2")


def boot_into_the_game(guest: Guest) -> None:
    look(guest, "9-booted")


def restore_from_the_stick(guest: Guest) -> None:
    guest.run("systemctl stop pi-table; mount /dev/sda /mnt")
    guest.run("pi-table restore /mnt/pi-table-*.zip && umount /mnt && systemctl start pi-table")
    require(bool(_games(guest)), "The backup had no games.")


def remove(guest: Guest) -> None:
    files = f"cksum {STATE}/games.db {CONFIG}"
    before = guest.run(files)
    guest.run(f"{APT} remove pi-table")
    guest.run("! pgrep -u pi-table && test ! -e /usr/lib/pi-table -a ! -e /usr/bin/pi-table")
    guest.run("systemctl is-active getty@tty1")
    require(guest.run(files) == before, "Removing changed the games or settings.")


def purge(guest: Guest) -> None:
    guest.run(f"{APT} purge pi-table")
    left = guest.run("find /etc /var/lib -name '*pi-table*'").splitlines()
    ours = [each for each in left if "NetworkManager" not in each and ".service.d" not in each]
    require(not ours, f"Purging left {ours}.")


def install_afresh(guest: Guest) -> None:
    guest.run("userdel pi-table")
    print(guest.run(f"{APT} install {image.PACKAGE_IN_GUEST}"))
    look(guest, "9-installed")
    guest.run(f"test -s {CONFIG} && id pi-table | grep -q render")


def _games(guest: Guest, program: str = "pi-table") -> list[tuple[object, ...]]:
    """What both releases print of each."""
    games = map(json.loads, guest.run(f"{program} history --json").splitlines())
    return [(each["chips"], each["rolls"]) for each in games]
