"""Left, Center, Right as it comes in the tube."""

from pi_table.game import passing
from pi_table.game.base import Game
from pi_table.game.options import CHIPS, DOTS_TO_WIN, SIPS, STAKE
from pi_table.game.turn import Turn


class Classic(Game):
    name = "classic"
    options = (CHIPS, STAKE, DOTS_TO_WIN, SIPS)
    takes_carried_pot = True

    def resolve(self, turn: Turn) -> None:
        passing.pass_chips(turn)
        passing.end_if_due(turn)
