"""Left, Right, Commitment: bet chips on a C before you roll."""

from pi_table.errors import PiTableError
from pi_table.game.base import Game
from pi_table.game.dice import CENTRE, LEFT, RIGHT
from pi_table.game.effects import POT
from pi_table.game.options import CHIPS, STAKE, Option
from pi_table.game.state import Answer, Choice, Pick, PickKind, Roll, Setup, State
from pi_table.game.turn import TO_THE_LEFT, TO_THE_RIGHT, Turn

COMMIT = "commit"
ELIMINATION = Option("elimination", "Elimination", "End a turn with no chips, and you are out.")
ONE_DIE = Option("one_die", "One die", "Everyone rolls one die instead of two.")

_POT_CHIPS_EACH = 2
_PAYOUT = 2
# Only commitments take chips out of play, so a game where nobody commits hardly ever ends.
_USUAL_COMMITMENT = 1


class Commitment(Game):
    name = "commitment"
    title = "Commitment"
    blurb = "Bet chips before you roll. A C pays double."
    options = (CHIPS, STAKE, ELIMINATION, ONE_DIE)
    pick_kinds = (PickKind(COMMIT),)

    def how_to_play(self, setup: Setup) -> tuple[str, ...]:
        return (
            "First commit as many of your chips to the pot as you dare.",
            "Then roll one die."
            if setup.options[ONE_DIE.key]
            else "Then roll two dice, or one if you began with one chip.",
            "Each C pays 2 from the pot for one committed chip. The rest stay in the pot.",
            "L passes a chip left, and R right.",
            "End your turn with no chips, and you are out."
            if setup.options[ELIMINATION.key]
            else "No chips? You are still in: a neighbour may pass you one.",
            "The last player with chips wins the pot.",
        )

    def opening(self, setup: Setup) -> tuple[int, int]:
        return setup.options[CHIPS.key], _POT_CHIPS_EACH * len(setup.players)

    def dice_wanted(self, state: State) -> int:
        return 1 if state.setup.options[ONE_DIE.key] else min(state.chips[state.turn], 2)

    def resolve(self, turn: Turn) -> None:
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

    def choice(self, state: State, roll: Roll) -> Choice | None:
        if roll.picked(COMMIT):
            return None
        counts = range(state.chips[state.turn] + 1)
        answers = tuple(Answer(f"Commit {count}", Pick(COMMIT, count)) for count in counts)
        return Choice("Commit how many chips?", answers, _USUAL_COMMITMENT)
