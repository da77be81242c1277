"""Options describe themselves, so that menus and flags need no list of their own."""

from dataclasses import dataclass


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
