"""Run as root: python -m tools.qemu FOLDER

It needs Debian's qemu-system-x86, debootstrap and dosfstools, and what tools/package needs. Look
at the screenshots that it leaves in FOLDER.
"""

from collections.abc import Callable
from pathlib import Path

import click

from tools.qemu import devices, image, package, wifi
from tools.qemu.guest import Guest

SMALL, HUGE = (800, 480), (3840, 2160)
# Each with the size of the screen. The plug is pulled after each.
BOOTS: list[tuple[tuple[int, int], list[Callable[[Guest], None]]]] = [
    (
        SMALL,
        [
            package.play_the_earlier_release,
            package.upgrade,
            wifi.choose_the_country,
            wifi.type_a_wrong_password,
            wifi.set_the_clock,
            wifi.join_the_wifi,
            wifi.back_up_to_a_stick,
            wifi.lose_the_wifi,
        ],
    ),
    (
        SMALL,
        [
            devices.play_by_touch,
            devices.press_ctrl_alt_del,
            devices.choose_a_sound_card,
            devices.read_a_phones_picture,
            devices.kill,
            devices.freeze,
            devices.use_a_camera,
            devices.unplug_the_camera,
            devices.switch_the_screen_on_late,
            devices.ask_for_permissions,
        ],
    ),
    (HUGE, [devices.boot_on_a_4k_screen, devices.see_the_doctor]),
    (
        SMALL,
        [
            wifi.find_the_wifi_after_a_power_cut,
            package.upgrade_again,
            wifi.erase_everything,
            package.restore_from_the_stick,
            package.remove,
            package.purge,
            package.install_afresh,
        ],
    ),
    (SMALL, [package.boot_into_the_game]),
]


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.option("--suite", type=click.Choice(list(image.PYTHON_OF_SUITE)), default="bookworm")
@click.option("--accel", type=click.Choice(["tcg", "kvm"]), default="tcg")
@click.option("--no-devices", is_flag=True, help="Try only the package and the Wi-Fi.")
def main(folder: Path, suite: str, accel: str, no_devices: bool) -> None:
    folder = folder / suite
    folder.mkdir(parents=True, exist_ok=True)
    image.build(folder, suite)
    for screen, steps in BOOTS:
        if no_devices and steps[0].__module__ == devices.__name__:
            continue
        guest = Guest(folder, accel, screen)
        try:
            guest.wait_for_boot()
            for step in steps:
                print(f"== {step.__name__.replace('_', ' ')}", flush=True)
                step(guest)
        except RuntimeError as error:
            print(guest.attempt("journalctl -u pi-table -u NetworkManager -n 80 --no-pager")[1])
            raise click.ClickException(str(error)) from error
        finally:
            guest.pull_the_plug()
    print("The kiosk survived it all.")


if __name__ == "__main__":
    main()
