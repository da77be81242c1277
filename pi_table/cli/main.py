"""The entry point: gathers the commands, and turns errors into one clear message."""

import sys

from pi_table.cli import camera, dice, doctor, games, play
from pi_table.errors import PiTableError
from pi_table.system_libraries import remedy
from vision.errors import VisionError

cli = play.kiosk
for command in (
    *play.COMMANDS,
    *camera.COMMANDS,
    *dice.COMMANDS,
    *games.COMMANDS,
    *doctor.COMMANDS,
):
    cli.add_command(command)


def main() -> None:
    try:
        cli()
    except (PiTableError, VisionError) as error:
        sys.exit(f"Error: {error}")
    except ImportError as error:
        sys.exit(f"Error: {remedy(error)}")
