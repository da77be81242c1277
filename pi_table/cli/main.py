"""The entry point: gathers the commands, and turns errors into one clear message."""

import sys

from pi_table.cli import camera, doctor, games, play
from pi_table.errors import PiTableError
from vision.errors import VisionError

# What to install when opencv-python cannot load a system library.
_PACKAGE_OF_LIBRARY = {
    "libGL.so": "libgl1",
    "libglib-2.0.so": "libglib2.0-0",
    "libgthread-2.0.so": "libglib2.0-0",
    "libxcb.so": "libxcb1",
    "libX11.so": "libx11-6",
    "libXext.so": "libxext6",
    "libSM.so": "libsm6",
    "libICE.so": "libice6",
}


cli = play.kiosk
for command in (*play.COMMANDS, *camera.COMMANDS, *games.COMMANDS, *doctor.COMMANDS):
    cli.add_command(command)


def main() -> None:
    try:
        cli()
    except (PiTableError, VisionError) as error:
        sys.exit(f"Error: {error}")
    except ImportError as error:
        for library, package in _PACKAGE_OF_LIBRARY.items():
            if library in str(error):
                sys.exit(f"Error: OpenCV needs {library}. Run: sudo apt install {package}")
        raise
