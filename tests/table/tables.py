"""Short ways to play at a table in tests."""

import random
from dataclasses import replace

from pi_table.camera.messages import ThrowSeen
from pi_table.game import rules
from pi_table.game.state import Roll
from pi_table.game.written import parse_line
from pi_table.settings import Settings
from pi_table.table.commands import ScoreRoll
from pi_table.table.seating import same_again
from pi_table.table.table import Table
from vision.results import Die, Doubt, Throw, Verdict


def table_with(setup, *lines):
    table = Table(rng=random.Random(0))
    table.start(setup)
    roll(table, *lines)
    return table


def roll(table, *lines, jpeg=None, sure=True):
    """With a `jpeg`, the camera has read these faces."""
    for line in lines:
        thrown = parse_line(line, table.state.match.setup)
        doubt = None if sure else Doubt.UNCLEAR
        dice = tuple(Die(face, 0, 0, 50, 0, 1, 1, doubt) for face in thrown.faces)
        seen = jpeg and ThrowSeen(Throw(dice, 0, Verdict.SURE), jpeg, (640, 480), 0, "lcr")
        table.execute(ScoreRoll(thrown, seen=seen))


def finish(table):
    while table.state.match.in_play:
        roll_virtual(table)


def roll_virtual(table):
    """As a computer player does."""
    match = table.state.match
    table.execute(
        ScoreRoll(rules.with_defaults(match.state, Roll(match.virtual_faces())), virtual=True)
    )
    return table.state.match.rolls[-1]


def rematch(table):
    """As a tap on the winner's screen does."""
    last = table.state.match
    table.start(replace(same_again(last, Settings()), adults=True).setup(last, Settings()))
