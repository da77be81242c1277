"""How soon the caller speaks, and its memory. Run: python -m tools.benchmark.caller

It uses the voice that `pi-table voice` says is in use. Times are wall times, from the start of the
frame in which real dice are scored until the mixer has the first phrase.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from pi_table.audio import voices
from pi_table.controller.demo import FILM, PLAYERS
from pi_table.game import rules
from pi_table.game.dice import PLAIN_DIE
from pi_table.game.state import Roll
from tests.drivers.evening.whole import GUESTS
from tests.drivers.process import KioskProcess
from tools.benchmark.phones import Frame, megabytes, report, rolls_among

ROLLS, ROLL_SECONDS = 40, 2.0
FILM_SECONDS = 42


def furnish(home: Path, level: str) -> None:
    (home / "config.toml").write_text(f'caller = "{level}"\nchips = 5\n')
    for folder in voices.piper_folder(), voices.voices_folder():
        (home / folder.name).symlink_to(folder)


def delays(home: Path) -> list[float]:
    dice, state = random.Random(1), rules.start(rules.new_setup(GUESTS, options={"chips": 5}))
    with KioskProcess(home, "--players", ",".join(GUESTS), port=None) as kiosk:
        time.sleep(10)  # as guests take to sit down
        for _ in range(ROLLS):
            faces = tuple(dice.choices(PLAIN_DIE, k=rules.dice_wanted(state)))
            state, _ = rules.play(state, Roll(faces))
            kiosk.order("throw", "sure", *faces)
            time.sleep(ROLL_SECONDS)
        rolls = rolls_among([Frame(*each) for each in kiosk.order("report")])
        spoken = kiosk.order("spoken")
    return [min(at for at in spoken if at > roll.began) - roll.began for roll in rolls]


def peak_memory(home: Path) -> float:
    """Of the kiosk with its camera, odds, phones and voice, while it scores the demo's film."""
    unseen = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "PI_TABLE_HOME": str(home)}
    command = [sys.executable, "-c", "from pi_table.cli.main import main; main()"]
    command += ["--players", ",".join(PLAYERS), "--camera", str(FILM), "--phones", "127.0.0.1:0"]
    peak, quiet = 0.0, subprocess.DEVNULL
    with subprocess.Popen(command, env=os.environ | unseen, stdout=quiet, stderr=quiet) as kiosk:
        for _ in range(FILM_SECONDS):
            time.sleep(1)
            peak = max(peak, megabytes(kiosk.pid))
        kiosk.terminate()
    return peak


def main() -> None:
    print("Voice:", voices.voices_for("auto", "en")[0].name)
    print(f"{'Milliseconds':<36}  median     99%   worst count")
    for level in "turns", "full":
        with tempfile.TemporaryDirectory() as home:
            furnish(Path(home), level)
            report(f"The call starts: {level}", delays(Path(home)))
            if level == "full":
                print(f"Memory of all processes: {peak_memory(Path(home)):.0f} MB")


if __name__ == "__main__":
    main()
