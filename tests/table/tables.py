"""Short ways to play at a table in tests."""

import random
from dataclasses import replace

from pi_table.game import rules
from pi_table.game.state import Roll
from pi_table.game.written import parse_roll
from pi_table.settings import Settings
from pi_table.table.seating import same_again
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
        roll_virtual(table)


def roll_virtual(table):
    """As a computer player does."""
    match = table.view.match
    return table.roll(rules.with_defaults(match.state, Roll(match.virtual_faces())), virtual=True)


def rematch(table):
    """As a tap on the winner's screen does."""
    last = table.view.match
    table.start(replace(same_again(last, Settings()), adults=True).setup(last, Settings()))
