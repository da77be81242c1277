"""python -m tools.power_cuts

Every other kill is also a power cut, which cuts or tears whatever SQLite had not yet synced. Now
and then a copy of the card loses synced data too, which must be noticed.
"""

import logging
import os
import random
import shutil
import tempfile
from collections import Counter
from pathlib import Path

import click

from pi_table.table.table import Table
from tools.power_cuts.card import FILES, SECTOR, Card
from tools.power_cuts.player import SameSeed, act, fingerprint, run_until_killed, steps_saved

KILLS_A_CARD = 100
KILLS_A_CORRUPTION = 10


class ReferenceTable:
    """What an undisturbed table shows after so many steps."""

    def __init__(self) -> None:
        self._table = Table(rng=SameSeed())
        self._shown = [fingerprint(self._table)]

    def after(self, steps: int) -> int:
        while len(self._shown) <= steps:
            act(self._table, len(self._shown) - 1)
            self._shown.append(fingerprint(self._table))
        return self._shown[steps]


@click.command(help=__doc__)
@click.option("--kills", type=click.IntRange(min=KILLS_A_CARD), default=10_000, show_default=True)
def main(kills: int) -> None:
    logging.disable()
    reference, tally = ReferenceTable(), Counter[str]()
    for first in range(0, kills, KILLS_A_CARD):
        with tempfile.TemporaryDirectory() as folder:
            _kill_repeatedly(
                Card(Path(folder)), range(first, min(kills, first + KILLS_A_CARD)), reference, tally
            )
    print(f"{kills:,} kills lost and doubled nothing that was shown.")
    for outcome, times in sorted(tally.items()):
        print(f"{times:7,}  {outcome}")


def _kill_repeatedly(
    card: Card, kills: range, reference: ReferenceTable, tally: Counter[str]
) -> None:
    shown = 0
    for kill in kills:
        rng = random.Random(kill)
        for index, (steps, seen, warned) in enumerate(run_until_killed(card, rng)):
            # A run begins where the last was shown, or on an action saved but not yet shown.
            if steps - shown not in ((1,) if index else (0, 1)) or seen != reference.after(steps):
                raise click.ClickException(f"Run {kill} showed step {steps} after step {shown}.")
            shown = steps
            tally["starts with a warning, and nothing lost"] += warned and not index
        tally[f"power cuts, {card.cut_power(rng)}" if kill % 2 else "plain kills"] += 1
        if kill % KILLS_A_CORRUPTION == KILLS_A_CORRUPTION - 1 and shown:
            tally[_destroy_synced_data(card.home, shown, rng)] += 1


def _destroy_synced_data(home: Path, shown: int, rng: random.Random) -> str:
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(home, Path(folder, "home"))
        path = rng.choice([copy / name for name in FILES if (copy / name).exists()])
        place = rng.randrange(path.stat().st_size or 1)
        if (damage := rng.choice(["cut short", "zeroed in a sector"])) == "cut short":
            os.truncate(path, place)
        else:
            with path.open("r+b") as file:
                file.seek(place - place % SECTOR)
                file.write(bytes(min(SECTOR, path.stat().st_size - file.tell())))
        with Table(copy) as table:
            warned = bool(table.state.warning)
        # Damage to earlier games is found in the background.
        rescues = [len(list(each.glob("damaged-*"))) for each in (home, copy)]
        warned = warned or rescues[0] < rescues[1]
        lost = steps_saved(copy) < shown
    if lost and not warned:
        raise click.ClickException(f"{path.name}, {damage}, lost rolls without a warning.")
    outcome = "loss, warned" if lost else "nothing lost"
    return f"synced {path.name} {damage}: {outcome}"


if __name__ == "__main__":
    main()
