"""Short ways to play at a table in tests."""

import random

from pi_table.game.written import parse_roll
from pi_table.table.table import Table


def table_with(setup, *lines):
    table = Table(rng=random.Random(0))
    table.start(setup)
    roll(table, *lines)
    return table


def roll(table, *lines, **more):
    for line in lines:
        table.roll(parse_roll(line, table.view.match.setup), **more)


def finish(table):
    while table.view.match.in_play:
        table.roll_virtual()
