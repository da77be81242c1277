"""The entry point: gathers the commands, and turns errors into one clear message."""

import io
import sys

from pi_table.cli.camera import read, score
from pi_table.cli.dice import dice, teach
from pi_table.cli.doctor import doctor
from pi_table.cli.games import odds, replay
from pi_table.cli.history import history
from pi_table.cli.maintenance import backup, report, reset, restore
from pi_table.cli.play import demo, kiosk
from pi_table.cli.voice import voice
from pi_table.errors import PiTableError, explain_missing_library
from vision.errors import VisionError

cli = kiosk
for command in (
    *(demo, read, teach, dice, score, replay, odds, history),
    *(voice, doctor, backup, restore, reset, report),
):
    cli.add_command(command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack a name's letters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        cli()
    except (PiTableError, VisionError) as error:
        sys.exit(f"Error: {error}")
    except ImportError as error:
        sys.exit(f"Error: {explain_missing_library(error)}")
