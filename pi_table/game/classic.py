"""The standard game of Left, Center, Right. Wild shares its passes and endings."""

from pi_table.game.base import CHIPS, DOTS_TO_WIN, SIPS, STAKE, Game
from pi_table.game.dice import CENTRE, DOT, LEFT, RIGHT
from pi_table.game.state import POT, TO_THE_LEFT, TO_THE_RIGHT, EffectKind
from pi_table.game.turn import RollResolver


def pass_chips(turn: RollResolver) -> None:
    targets = {LEFT: turn.neighbour(TO_THE_LEFT), CENTRE: POT, RIGHT: turn.neighbour(TO_THE_RIGHT)}
    for symbol, target in targets.items():
        for die in turn.dice(symbol):
            turn.move(turn.roller, target, die=die)
    if turn.options[SIPS.key] and (lost := len(turn.dice(CENTRE))):
        turn.announce(EffectKind.SIP, turn.roller, lost)


def end_if_due(turn: RollResolver) -> None:
    if not turn.options[DOTS_TO_WIN.key]:
        turn.end_if_one_holder()
    elif not turn.holders:
        turn.end_game(winner=None)
    elif set(turn.symbols) == {DOT}:
        turn.end_if_one_holder()


class Classic(Game):
    name = "classic"
    options = (CHIPS, STAKE, DOTS_TO_WIN, SIPS)
    takes_carried_pot = True

    def resolve(self, turn: RollResolver) -> None:
        pass_chips(turn)
        end_if_due(turn)
