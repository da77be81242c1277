"""Plays at a table in forked processes, and kills each one at a random moment.

Prints a line for each life: how it ended, then `step:fingerprint` for all that it showed.
"""

import os
import random
import signal
import sys
import threading
import zlib
from pathlib import Path

from pi_table.game import rules
from pi_table.storage.entries import Undone
from pi_table.storage.journal import read_saved_games
from pi_table.table.table import Table
from tests.table.tables import rematch, roll_virtual

SETUP = rules.new_setup(["Ann", "Bo", "Cy"], "wild", {"stake": 25})


class Seeds:
    """Makes every game's seed 0, whichever life begins it."""

    def getrandbits(self, _):
        return 0


def act(table, step):
    """Does the action that is due at this step, and gives the table's fingerprint."""
    match = table.view.match
    if not (match and match.in_play):
        rematch(table) if match else table.start(SETUP)
    elif step % 7 == 0 and match.can_undo:
        table.apply(Undone(1))
    else:
        roll_virtual(table)
    return fingerprint(table)


def fingerprint(table):
    match = table.view.match
    seen = match and (match.number, match.state, [played.roll for played in match.rolls])
    return str(zlib.crc32(repr((seen, table.view.evening, table.view.warning)).encode()))


def live(folder, screen, rng):
    """The kill comes from a timer, a random time after a random action or during start-up."""
    timer = threading.Timer(rng.uniform(0, 0.002), os.kill, (os.getpid(), signal.SIGKILL))
    step = sum(map(len, read_saved_games(folder).games.values())) - 1
    fatal_step = step + rng.randrange(-1, 5)
    if fatal_step < step:
        timer.start()
    table = Table(folder, Seeds())
    shown = fingerprint(table)
    while True:
        os.write(screen, f"{step}:{shown} ".encode())
        if step == fatal_step:
            timer.start()
        step += 1
        shown = act(table, step)


def main(folder, lives):
    for life in range(lives):
        shown, screen = os.pipe()
        if not (child := os.fork()):
            try:
                live(folder, screen, random.Random(life))
            finally:
                os._exit(1)
        os.close(screen)
        with os.fdopen(shown) as file:
            seen = file.read()
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), seen, flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
