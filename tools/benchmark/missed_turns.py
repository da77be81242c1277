"""How soon a skipped guest is asked about, and how often the kiosk asks for nothing.

Simulated tables play through the real controller. Each throw comes from its seat's side, give or
take the scatter.
"""

import random
from collections.abc import Iterator
from dataclasses import replace

import click

from pi_table.camera.messages import CameraState
from pi_table.controller.controller import Controller
from pi_table.game import rules
from pi_table.game.dice import PLAIN_DIE
from pi_table.game.state import Roll
from pi_table.settings import Settings
from pi_table.table.table import Table
from pi_table.ui.page import Action, TurnQuery
from tests.drivers.camera import ScriptedCamera
from vision.results import Verdict

SCATTER = 25.0  # degrees, as a standard deviation


def questions(
    seats: int,
    chance: random.Random,
    skip_at: int | None = None,
    spread: float = 360,
    jitter: float = 0,
) -> Iterator[tuple[TurnQuery | None, bool]]:
    """After each throw of one game: what is asked, and whether a guest has been skipped by now.

    The seats lie over `spread` degrees, each up to `jitter` from its even place.
    """
    table, camera = Table(), ScriptedCamera(CameraState.WATCHING)
    table.start(setup := rules.new_setup(map(str, range(seats))))
    kiosk = Controller(table, camera, Settings(), skips_set_up=True, changes_files=False)
    first, step = chance.uniform(0, 360), chance.choice((1, -1)) * spread / seats
    sides = [first + step * seat + chance.uniform(-jitter, jitter) for seat in range(seats)]
    state, throws = rules.start(setup), 0
    kiosk.tick()
    while not state.over:
        if throws == skip_at:
            state = replace(state, turn=rules.next_up(state) or 0)
        faces = tuple(chance.choices(PLAIN_DIE, k=rules.dice_wanted(state)))
        wanted = camera.expected.count or 0
        wrong = Verdict.TOO_FEW if len(faces) < wanted else Verdict.TOO_MANY
        direction = chance.gauss(sides[state.turn], SCATTER) % 360
        verdict = Verdict.SURE if len(faces) == wanted else wrong
        camera.throw(faces, verdict, y=100 * (throws % 4), direction=direction)
        kiosk.tick()
        state, throws = rules.play(state, Roll(faces))[0], throws + 1
        yield kiosk.page.turn_query, skip_at is not None and throws > skip_at
        if kiosk.page.turn_query and skip_at is None:
            kiosk.act(kiosk.page.hold or Action())  # "No"


def is_noticed(seats: int, chance: random.Random, jitter: float = 0) -> bool:
    """Within three throws. Games that end before those are played again."""
    while True:
        skip_at = chance.randrange(seats, 8 * seats)
        after = []
        for query, is_skipped in questions(seats, chance, skip_at, jitter=jitter):
            after += [query] * is_skipped
            if any(after) or len(after) == 3:
                return any(after)


def needless(seats: int, chance: random.Random, spread: float = 360, jitter: float = 0) -> int:
    return sum(bool(query) for query, _ in questions(seats, chance, None, spread, jitter))


@click.command(help=__doc__)
@click.option("--games", default=200, help="For each number of seats, and each figure.")
@click.option("--seed", default=0)
@click.option("--jitter", default=0.0, help="Degrees by which seats may be unevenly spaced.")
def main(games: int, seed: int, jitter: float) -> None:
    chance = random.Random(seed)
    click.echo("Seats  Asked within 3 throws  Needless a game  With the tray passed round")
    for seats in range(4, 9):
        noticed = sum(is_noticed(seats, chance, jitter) for _ in range(games)) / games
        asked = sum(needless(seats, chance, jitter=jitter) for _ in range(games)) / games
        passed = sum(needless(seats, chance, spread=0) for _ in range(games // 4)) / (games // 4)
        click.echo(f"{seats:5}  {noticed:21.1%}  {asked:15.3f}  {passed:26.3f}")


if __name__ == "__main__":
    main()
