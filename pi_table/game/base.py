"""What a game must say about itself. The defaults suit a game played for chips."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal

from pi_table.game.dice import MOST_DICE, PLAIN_DIE, pip_meanings
from pi_table.game.options import Option
from pi_table.game.state import Choice, PickKind, Roll, Setup, State
from pi_table.game.turn import Turn


@dataclass(frozen=True)
class Tokens:
    """What the players hold."""

    look: Literal["chips", "bottles"] = "chips"
    per_bottle: int = 0


class Game(ABC):
    name: str  # in commands and saved games: never changes
    options: tuple[Option, ...]
    die: tuple[str, ...] = PLAIN_DIE  # L, C, R, then the other three faces
    pick_kinds: tuple[PickKind, ...] = ()
    for_adults = False
    seats_computers = True
    takes_carried_pot = False

    @abstractmethod
    def resolve(self, turn: Turn) -> None:
        """Moves the tokens for a roll of the right size, and ends the game if that is due.

        Raises PiTableError if the roll's picks are not legal.
        """

    def dice_wanted(self, state: State) -> int:
        return min(state.chips[state.turn], MOST_DICE)

    def opening(self, setup: Setup) -> tuple[int, int]:
        """What each player holds at the start, and what the pot holds."""
        return setup.options["chips"], 0

    def tokens(self, setup: Setup) -> Tokens:
        return Tokens()

    def choice(self, state: State, roll: Roll) -> Choice | None:
        """What the roller has still to decide. Before the throw, the roll has no faces."""
        return None

    def begin(self, state: State, roll: Roll) -> Turn:
        meanings = pip_meanings(self.die, state.setup.pips)
        symbols = tuple(meanings.get(face, face) for face in roll.faces)
        return Turn(state, roll, symbols)
