"""The drinking game: swigs in bottles take the place of chips, and a glass that of the pot."""

from pi_table.game.base import Game, Option, Tokens
from pi_table.game.dice import CENTRE, DOT, LEFT, MOST_DICE, RIGHT
from pi_table.game.state import DRUNK, POT, TO_THE_LEFT, TO_THE_RIGHT, Setup, State
from pi_table.game.turn import RollResolver

BOTTLES = Option("bottles", default=1, allowed=range(1, 3), menu=(1, 2))
SWIGS = Option("swigs", default=10, allowed=range(1, 51), menu=(5, 8, 10, 12, 15))


class Drinks(Game):
    name = "drinks"
    options = (BOTTLES, SWIGS)
    for_adults = True
    seats_computers = False
    empty_is_out = True

    def opening(self, setup: Setup) -> tuple[int, int]:
        return setup.options[BOTTLES.key] * setup.options[SWIGS.key], 0

    def tokens(self, setup: Setup) -> Tokens:
        return Tokens("bottles", setup.options[SWIGS.key])

    def dice_wanted(self, state: State) -> int:
        return MOST_DICE

    def resolve(self, turn: RollResolver) -> None:
        if len(turn.dice(DOT)) == MOST_DICE:
            turn.move(POT, DRUNK, turn.pot, die=0)
        for die in turn.dice(LEFT):
            _swig(turn, turn.neighbour(TO_THE_LEFT), DRUNK, die)
        for die in turn.dice(RIGHT):
            _swig(turn, turn.neighbour(TO_THE_RIGHT), DRUNK, die)
        for die in turn.dice(CENTRE):
            _swig(turn, turn.roller, POT, die)
        turn.end_if_one_holder()


def _swig(turn: RollResolver, seat: int, target: int, die: int) -> None:
    if len(turn.holders) > 1 and turn.chips[seat]:
        turn.move(seat, target, die=die)
        if not turn.chips[seat]:
            turn.put_out(seat)
