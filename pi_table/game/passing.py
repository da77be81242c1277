"""The passes and endings that the classic and wild games have in common."""

from pi_table.game.dice import CENTRE, DOT, LEFT, RIGHT
from pi_table.game.effects import POT, Kind
from pi_table.game.options import DOTS_TO_WIN, SIPS
from pi_table.game.turn import TO_THE_LEFT, TO_THE_RIGHT, Turn


def pass_chips(turn: Turn) -> None:
    targets = {LEFT: turn.neighbour(TO_THE_LEFT), CENTRE: POT, RIGHT: turn.neighbour(TO_THE_RIGHT)}
    for symbol, target in targets.items():
        for die in turn.dice(symbol):
            turn.move(turn.roller, target, die=die)
    if turn.options[SIPS.key] and (lost := len(turn.dice(CENTRE))):
        turn.announce(Kind.SIP, turn.roller, lost)


def end_if_due(turn: Turn) -> None:
    if not turn.options[DOTS_TO_WIN.key]:
        turn.end_if_one_holder()
    elif not turn.holders:
        turn.end_game(winner=None)
    elif set(turn.symbols) == {DOT}:
        turn.end_if_one_holder()
