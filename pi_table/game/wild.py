"""The classic game with a wild face, which takes chips from other players."""

from pi_table.errors import PiTableError
from pi_table.game import classic
from pi_table.game.base import CHIPS, DOTS_TO_WIN, SIPS, STAKE, Game, Option
from pi_table.game.dice import MOST_DICE, WILD, WILD_DIE
from pi_table.game.state import POT, Answer, Pick, PickKind, Question, Roll, State
from pi_table.game.turn import RollResolver

TAKE = "take"
WILDS_WIN = Option("wilds_win")


class Wild(Game):
    name = "wild"
    options = (CHIPS, STAKE, DOTS_TO_WIN, WILDS_WIN, SIPS)
    die = WILD_DIE
    pick_kinds = (PickKind(TAKE, of_seats=True),)
    takes_carried_pot = True

    def resolve(self, turn: RollResolver) -> None:
        if _pass_and_take(turn):
            raise PiTableError(
                f"{turn.names[turn.roller]} must take a chip for each wild. "
                "Name a player for each, after 'take'."
            )
        if _three_wilds(turn):
            if turn.options[WILDS_WIN.key]:
                turn.end_game(turn.roller)
                return
            turn.move(POT, turn.roller, turn.pot, die=0)
        classic.end_if_due(turn)

    def choice(self, state: State, roll: Roll) -> Question | None:
        turn = self.begin(state, roll)
        victims = _pass_and_take(turn)
        if not victims:
            return None
        answers = tuple(Answer(Pick(TAKE, seat), seat, turn.chips[seat]) for seat in victims)
        richest = max(victims, key=turn.chips.__getitem__)
        return Question(TAKE, answers, victims.index(richest), tuple(turn.effects))


def _three_wilds(turn: RollResolver) -> bool:
    return len(turn.dice(WILD)) == MOST_DICE


def _pass_and_take(turn: RollResolver) -> list[int]:
    """Plays the roll as far as its picks go. Gives the seats open to a wild that is left over."""
    classic.pass_chips(turn)
    wilds = [] if _three_wilds(turn) else turn.dice(WILD)
    roller, takes = turn.names[turn.roller], turn.roll.picked(TAKE)
    if len(takes) > len(wilds):
        raise PiTableError(f"{roller} may take {len(wilds)} with this roll, not {len(takes)}.")
    for die, seat in zip(wilds, takes, strict=False):
        if seat == turn.roller:
            raise PiTableError(f"{roller} cannot take a chip from themselves.")
        if seat not in range(len(turn.chips)):
            raise PiTableError(f"There is no seat {seat + 1} to take from.")
        if not turn.chips[seat]:
            raise PiTableError(f"{turn.names[seat]} has no chip to take.")
        turn.move(seat, turn.roller, die=die)
    if len(takes) == len(wilds):
        return []
    return [seat for seat in turn.before.seats_after(turn.roller)[:-1] if turn.chips[seat]]
