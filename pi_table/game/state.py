"""The frozen values that every game shares: the table, a roll, and what a roll did."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Final

from pi_table.game.dice import USUAL_PIPS

# Where a token can be, besides a seat.
POT: Final = -1
DRUNK: Final = -2

# Directions round the table. To the left is clockwise.
TO_THE_LEFT: Final = 1
TO_THE_RIGHT: Final = -1


class EffectKind(StrEnum):
    MOVE = "move"  # `count` tokens go from `source` to `target`
    KEEP = "keep"  # a die that moves nothing
    SIP = "sip"
    EMPTY = "empty"  # has no chips, but is still in
    OUT = "out"  # has left the ring
    COMEBACK = "comeback"  # had no chips, and now has some
    LAST_TWO = "last two"  # `seat` and `target` alone hold chips
    LAST_HOLDER = "last holder"  # alone holds chips, and has yet to win
    SKIP = "skip"
    WIN = "win"  # `count` is the pot, which the winner now collects
    CARRY = "carry"  # nobody wins, and the pot of `count` stays for the next game


@dataclass(frozen=True)
class Effect:
    kind: EffectKind
    seat: int  # whom it is about; for MOVE and KEEP, the roller
    source: int = POT  # a seat or POT
    target: int = POT  # a seat, POT or DRUNK
    count: int = 0
    die: int | None = None  # the place in Roll.faces of the die that caused it


@dataclass(frozen=True)
class Player:
    name: str
    computer: bool = False
    # The rules ignore these two. A table fills them in when a game starts.
    guest: str = ""  # an id that outlasts names, seats and evenings
    colour: int | None = None


@dataclass(frozen=True)
class Setup:
    """All that is agreed before the first roll. `rules.new_setup` makes a checked one."""

    game: str
    players: tuple[Player, ...]  # each to the left of the one before
    options: Mapping[str, int] = field(hash=False)  # by Option.key; a switch is 0 or 1
    pips: str = USUAL_PIPS  # the pip faces that stand for L, C and R
    adults: bool = False  # the host has confirmed that every player is an adult
    starter: int = 0
    carried: int = 0  # chips left in the pot by a game that nobody won
    direction: int = TO_THE_LEFT  # in which the turn passes
    currency: str = "$"  # of the stake
    cash: bool | None = None  # the money is on the table, so no debt arises. None: nobody has said.

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(player.name for player in self.players)

    @property
    def colours(self) -> tuple[int, ...]:
        return tuple(player.colour or 0 for player in self.players)

    @property
    def stake(self) -> int:
        """What a chip is worth, in cents. 0 is a game without money."""
        return self.options.get("stake", 0)


@dataclass(frozen=True)
class State:
    """The table between two rolls. A winner has not yet collected the pot."""

    setup: Setup
    chips: tuple[int, ...]
    pot: int
    turn: int  # the seat that rolls next; once the game is over, the seat that rolled last
    out: frozenset[int] = frozenset()  # seats that have left the ring for good
    over: bool = False
    winner: int | None = None  # None in a game that is over: the pot carries over
    direction: int = TO_THE_LEFT
    # Players keep their seat numbers when they change places. Empty until any have.
    order: tuple[int, ...] = ()
    gone: frozenset[int] = frozenset()  # of those who are out, the ones who went home

    @property
    def ring(self) -> tuple[int, ...]:
        """The seats round the table, each to the left of the one before."""
        return self.order or tuple(range(len(self.chips)))

    def seats_after(self, seat: int, direction: int | None = None) -> tuple[int, ...]:
        """Once round the table, ending with this seat. By default, in the direction of play."""
        ring = self.ring[:: direction or self.direction]
        place = ring.index(seat) + 1
        return ring[place:] + ring[:place]

    def holder_after(self, seat: int, direction: int | None = None) -> int | None:
        """The nearest other seat that has chips."""
        others = self.seats_after(seat, direction)[:-1]
        return next((each for each in others if self.chips[each]), None)

    @property
    def holders(self) -> tuple[int, ...]:
        return tuple(seat for seat, held in enumerate(self.chips) if held)


@dataclass(frozen=True)
class Adjustment:
    """What the people at the table say is so. Whatever is None stays as it is."""

    turn: int | None = None
    chips: tuple[int, ...] | None = None
    pot: int | None = None
    changes_total: bool = False  # they have confirmed that chips come or go
    order: tuple[int, ...] | None = None
    direction: int | None = None
    winner: int | None = None
    leaver: int | None = None  # goes home, and leaves their chips in the pot


@dataclass(frozen=True)
class Pick:
    """One decision of the roller's, such as Pick("commit", 2) or Pick("take", seat)."""

    kind: str
    value: int


@dataclass(frozen=True)
class PickKind:
    word: str  # in written games, results and the journal
    of_seats: bool = False  # its values are seats; otherwise it is one number


@dataclass(frozen=True)
class Roll:
    faces: tuple[str, ...]  # as they fell: pip faces stay digits
    picks: tuple[Pick, ...] = ()

    def with_pick(self, pick: Pick) -> "Roll":
        return Roll(self.faces, (*self.picks, pick))

    def picked(self, kind: str) -> list[int]:
        return [pick.value for pick in self.picks if pick.kind == kind]


@dataclass(frozen=True)
class Answer:
    pick: Pick
    seat: int | None = None  # the seat to light up, when the answer is a player
    holds: int = 0  # that player's chips, at this point of the roll
    can_win: int = 0  # the most that a bet can take from the pot


@dataclass(frozen=True)
class Question:
    """A question for the roller."""

    kind: str  # of its picks
    answers: tuple[Answer, ...]
    default: int  # the answer to preselect, which is also what a computer player picks
    so_far: tuple[Effect, ...] = ()  # what the roll has done before the question
