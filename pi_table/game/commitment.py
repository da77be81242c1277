"""Left, Right, Commitment: bet chips on a C before you roll."""

from pi_table.errors import PiTableError
from pi_table.game.base import CHIPS, STAKE, Game, Option
from pi_table.game.dice import CENTRE, LEFT, RIGHT
from pi_table.game.state import (
    POT,
    TO_THE_LEFT,
    TO_THE_RIGHT,
    Answer,
    Pick,
    PickKind,
    Question,
    Roll,
    Setup,
    State,
)
from pi_table.game.turn import RollResolver

COMMIT = "commit"
ELIMINATION = Option("elimination")
ONE_DIE = Option("one_die")

_POT_CHIPS_EACH = 2
_PAYOUT = 2
# Only commitments take chips out of play, so a game where nobody commits hardly ever ends.
_USUAL_COMMITMENT = 1


class Commitment(Game):
    name = "commitment"
    options = (CHIPS, STAKE, ELIMINATION, ONE_DIE)
    pick_kinds = (PickKind(COMMIT),)

    def opening(self, setup: Setup) -> tuple[int, int]:
        return setup.options[CHIPS.key], _POT_CHIPS_EACH * len(setup.players)

    def dice_wanted(self, state: State) -> int:
        return 1 if state.setup.options[ONE_DIE.key] else min(state.chips[state.turn], 2)

    def resolve(self, turn: RollResolver) -> None:
        roller, name = turn.roller, turn.names[turn.roller]
        committed, *more = turn.roll.picked(COMMIT) or [0]
        if more:
            raise PiTableError(f"{name} can commit only once in a turn.")
        if not 0 <= committed <= turn.chips[roller]:
            raise PiTableError(f"{name} holds {turn.chips[roller]}, and cannot commit {committed}.")
        turn.move(roller, POT, committed)
        for die in turn.dice(CENTRE)[:committed]:
            turn.move(POT, roller, _PAYOUT, die)
        for symbol, direction in (LEFT, TO_THE_LEFT), (RIGHT, TO_THE_RIGHT):
            for die in turn.dice(symbol):
                turn.move(roller, turn.neighbour(direction), die=die)
        if turn.options[ELIMINATION.key] and not turn.chips[roller]:
            turn.put_out(roller)
        turn.end_if_one_holder()

    def choice(self, state: State, roll: Roll) -> Question | None:
        if roll.picked(COMMIT):
            return None
        dice = self.dice_wanted(state)
        answers = tuple(
            Answer(Pick(COMMIT, count), can_win=min(_PAYOUT * min(count, dice), state.pot + count))
            for count in range(state.chips[state.turn] + 1)
        )
        return Question(COMMIT, answers, _USUAL_COMMITMENT)
