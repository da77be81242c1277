"""Times `history`, and the rescue of a journal with one bad byte in its last game.

python -m tools.benchmark.history
"""

import os
import random
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click
import msgspec

from pi_table.events import Started
from pi_table.game import rules
from pi_table.storage import database, recovery
from pi_table.storage.records import Record
from pi_table.storage.saved_games import saved_games
from pi_table.table.table import Table
from tools.power_cuts.player import act

PLAYERS = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"]
GAMES_AN_EVENING = 10


@click.command(help=__doc__)
@click.argument("sizes", type=click.IntRange(min=GAMES_AN_EVENING), nargs=-1)
def main(sizes: tuple[int, ...]) -> None:
    for games in sizes or (2_000, 20_000):
        with tempfile.TemporaryDirectory() as home:
            path = _journal_of(games, Path(home))
            print(f"{games:,} games, {path.stat().st_size / 2**20:.0f} MB")
            for flags in [], ["--json"], ["--csv"], ["--guests"]:
                with _measured(path.parent, "history", *flags):
                    pass
            _spoil_last_roll(path)
            _start_kiosk(path)
            rescued = sum(1 for _ in saved_games(path.parent, print))
            print(f"  {rescued:,} games rescued")


def _journal_of(games: int, home: Path) -> Path:
    """One evening, over and over."""
    with Table(home, random.Random(1)) as table:
        for _ in range(GAMES_AN_EVENING):
            table.start(rules.new_setup(PLAYERS, options={"stake": 25}))
            while table.state.match and table.state.match.in_play:
                act(table, 1)
    evening = list(database.read(path := home / database.FILE_NAME))
    with closing(database.open_to_write(path)) as db:
        for later in range(1, games // GAMES_AN_EVENING):
            database.write(db, [_evenings_later(record, later) for record in evening])
    return path


def _evenings_later(record: Record, evenings: int) -> Record:
    if isinstance(entry := record.entry, Started):
        entry = msgspec.structs.replace(entry, evening=1 + evenings)
    return Record(record.game + evenings * GAMES_AN_EVENING, record.step, entry)


def _spoil_last_roll(path: Path) -> None:
    with closing(database.open_to_write(path)) as db, db:
        last = "SELECT max(id) FROM entries"
        db.execute(f"UPDATE entries SET record = replace(record, '[', '(') WHERE id = ({last})")


def _start_kiosk(path: Path) -> None:
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(str(path.with_name("notify")))
        manager.settimeout(120)
        began = time.perf_counter()
        with _measured(path.parent, "--camera", "none") as kiosk:
            while manager.recv(999) != b"READY=1":
                pass
            print(f"  First screen after {time.perf_counter() - began:.1f} s")
            while recovery.unfinished(path):
                time.sleep(0.1)
            kiosk.terminate()


@contextmanager
def _measured(home: Path, *words: str) -> Iterator["subprocess.Popen[bytes]"]:
    environment = os.environ | {"PI_TABLE_HOME": str(home), "NOTIFY_SOCKET": str(home / "notify")}
    environment |= {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    command = [str(Path(sys.executable).with_name("pi-table")), *words]
    began, quiet = time.perf_counter(), subprocess.DEVNULL
    with subprocess.Popen(command, env=environment, stdout=quiet, stderr=quiet) as process:
        yield process
        _, status, used = os.wait4(process.pid, 0)
    if status:
        raise click.ClickException(f"{' '.join(command)} failed.")
    seconds = time.perf_counter() - began
    print(f"  pi-table {' '.join(words):16} {seconds:5.1f} s {used.ru_maxrss / 1024:4.0f} MB")


if __name__ == "__main__":
    main()
