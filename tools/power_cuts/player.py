"""Plays a fixed evening at a real table, in a process that is killed at a random moment."""

import os
import random
import signal
import threading
import traceback
import zlib
from pathlib import Path

from pi_table.events import Undone
from pi_table.game import rules
from pi_table.game.state import Roll
from pi_table.storage.saved_games import saved_games
from pi_table.table.commands import ScoreRoll
from pi_table.table.table import Table
from tools.power_cuts.card import Card
from tools.power_cuts.syncs import watch_syncs

SETUP = rules.new_setup(["Ann", "Bo", "Cy"], "wild", {"stake": 25})


class SameSeed(random.Random):
    """Gives every game the same dice, whichever run begins it."""

    def getrandbits(self, bits: int, /) -> int:
        return 0


def act(table: Table, step: int) -> None:
    match = table.state.match
    if not (match and match.in_play):
        table.start(SETUP)
    elif step % 7 == 0 and match.can_undo:
        table.execute(Undone(1))
    else:
        roll = rules.with_defaults(match.state, Roll(match.virtual_faces()))
        table.execute(ScoreRoll(roll, virtual=True))


def fingerprint(table: Table) -> int:
    match = table.state.match
    seen = match and (match.number, match.state, [played.roll for played in match.rolls])
    return zlib.crc32(repr((seen, table.state.evening)).encode())


def steps_saved(home: Path) -> int:
    return sum(len(entries) for _, entries in saved_games(home, lambda warning: None))


def run_until_killed(card: Card, rng: random.Random) -> list[tuple[int, int, bool]]:
    """All that it showed: the steps taken, the table's fingerprint, and whether it warned."""
    shown, screen = os.pipe()
    if not (child := os.fork()):
        try:
            _play_until_killed(card, screen, rng)
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(1)
    os.close(screen)
    with os.fdopen(shown) as file:
        lines = [list(map(int, line.split())) for line in file]
    if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) != -signal.SIGKILL:
        raise RuntimeError("The kiosk crashed before it was killed.")
    return [(step, seen, bool(warned)) for step, seen, warned in lines]


def _play_until_killed(card: Card, screen: int, rng: random.Random) -> None:
    def die() -> None:
        os.kill(os.getpid(), signal.SIGKILL)

    # By a timer, or else just before a sync, when the most is at stake.
    watch_syncs(lambda: die() if rng.random() < 0.15 else None, card.note_sync)
    timer = threading.Timer(rng.uniform(0, 0.004), die)
    if (actions := rng.randrange(-1, 8)) < 0:
        timer.start()
    table = Table(card.home, SameSeed())
    first = step = steps_saved(card.home)
    while True:
        os.write(screen, f"{step} {fingerprint(table)} {int(bool(table.state.warning))}\n".encode())
        if step == first + actions:
            timer.start()
        act(table, step)
        step += 1
