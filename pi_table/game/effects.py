"""What a roll did, step by step, for the display to animate and `wording` to say."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Final

# Where a token can be, besides a seat.
POT: Final = -1
DRUNK: Final = -2


class Kind(StrEnum):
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
    kind: Kind
    seat: int  # whom it is about; for MOVE and KEEP, the roller
    source: int = POT  # a seat or POT
    target: int = POT  # a seat, POT or DRUNK
    count: int = 0
    die: int | None = None  # the place in Roll.faces of the die that caused it
