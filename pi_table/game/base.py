"""What a game and its options must define. The defaults suit a game played for chips."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal

from pi_table.game.dice import MOST_DICE, PLAIN_DIE, pip_meanings
from pi_table.game.state import PickKind, Question, Roll, Setup, State
from pi_table.game.turn import RollResolver


@dataclass(frozen=True)
class Option:
    key: str
    default: int = 0
    allowed: range = range(2)
    menu: tuple[int, ...] = (0, 1)  # the values that a menu steps through
    adults: bool = False  # anything but 0 needs the host's word that the players are adults

    @property
    def is_switch(self) -> bool:
        return self.allowed == range(2)


CHIPS = Option("chips", default=3, allowed=range(1, 21), menu=tuple(range(3, 11)))
STAKE = Option("stake", allowed=range(100_001), menu=(0, 5, 10, 25, 50, 100, 200, 500))
DOTS_TO_WIN = Option("dots_to_win")
SIPS = Option("sips", adults=True)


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
    empty_is_out = False  # whoever holds nothing has left the ring

    @abstractmethod
    def resolve(self, turn: RollResolver) -> None:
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

    def choice(self, state: State, roll: Roll) -> Question | None:
        """What the roller has still to decide. Before the throw, the roll has no faces."""
        return None

    def begin(self, state: State, roll: Roll) -> RollResolver:
        meanings = pip_meanings(self.die, state.setup.pips)
        symbols = tuple(meanings.get(face, face) for face in roll.faces)
        return RollResolver(state, roll, symbols)
