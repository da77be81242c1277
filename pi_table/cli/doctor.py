"""The `doctor` command."""

import sys
from collections.abc import Callable, Iterable

import click

PRESS_SECONDS = 10


@click.command()
@click.option("--camera", help="Check this camera or film instead of the one in the settings.")
def doctor(camera: str | None) -> None:
    """Check each part of the kiosk, and say how to fix it.

    Put three dice in the tray first. The exit status is 1 if anything needs fixing.
    """
    from dataclasses import replace

    from pi_table.doctor.camera import check_camera, check_speed
    from pi_table.doctor.devices import (
        check_buttons,
        check_caller,
        check_display,
        check_phones,
        check_sound,
    )
    from pi_table.doctor.diagnosis import Diagnosis, Health, unchecked
    from pi_table.doctor.files import check_settings, check_storage
    from pi_table.paths import data_folder
    from pi_table.settings.file import load_settings
    from pi_table.storage.folder import kiosk_is_running

    settings, _ = load_settings()
    settings = replace(settings, camera=camera or settings.camera)
    wait = PRESS_SECONDS if sys.stdin and sys.stdin.isatty() else None
    devices: dict[str, Callable[[], Iterable[Diagnosis]]] = {
        "Display": check_display,
        "Sound": lambda: check_sound(settings, listen=wait is not None),
        "Camera": lambda: check_camera(settings),
        "Button": lambda: check_buttons(settings, wait),
    }
    if is_running := kiosk_is_running(data_folder()):
        busy = (
            "The running kiosk holds the display, sound, camera and button. "
            "To check them, stop it first: sudo systemctl stop pi-table"
        )
        devices = {"Devices": lambda: [unchecked(busy)]}
    checks = {"Settings": check_settings, "Storage": check_storage, **devices}
    checks["Caller"] = lambda: check_caller(settings)
    checks |= {"Phones": lambda: check_phones(settings, is_running), "Speed": check_speed}

    colours = {Health.GOOD: "green", Health.BAD: "red"}
    faults = 0
    for part, check in checks.items():
        for diagnosis in check():
            faults += diagnosis.health is Health.BAD
            mark = click.style(f"{diagnosis.health:<4}", fg=colours.get(diagnosis.health))
            click.echo(f"{part:<9} {mark} {diagnosis.text}")
            part = ""
    click.echo(f"\nThings to fix: {faults}." if faults else "\nNothing to fix.")
    sys.exit(1 if faults else 0)
