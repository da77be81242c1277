"""Options describe themselves, so that menus and flags need no list of their own."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Option:
    key: str
    label: str
    help: str
    default: int = 0
    allowed: range = range(2)
    menu: tuple[int, ...] = (0, 1)  # the values that a menu steps through
    word: Callable[[int], str] = ("Off", "On").__getitem__
    adults: bool = False  # anything but 0 needs the host's word that the players are adults

    @property
    def is_switch(self) -> bool:
        return self.allowed == range(2)


def money(cents: int, currency: str = "", signed: bool = False) -> str:
    """Such as "$21" or "-$0.50". With `signed`, a gain has a plus."""
    sign = "-" if cents < 0 else "+" if signed and cents else ""
    whole, part = divmod(abs(cents), 100)
    return f"{sign}{currency}{whole}" + (f".{part:02}" if part else "")


CHIPS = Option(
    "chips",
    "Starting chips",
    "How many chips each player starts with.",
    default=3,
    allowed=range(1, 21),
    menu=tuple(range(3, 11)),
    word=str,
)
STAKE = Option(
    "stake",
    "Stake",
    "What each chip is worth. The winner takes everything.",
    allowed=range(100_001),
    menu=(0, 5, 10, 25, 50, 100, 200, 500),
    word=lambda cents: f"{money(cents)} a chip" if cents else "No money",
)
DOTS_TO_WIN = Option("dots_to_win", "Dots to win", "The last player with chips must roll all dots.")
SIPS = Option("sips", "Sips", "Drink when you lose a chip to the pot.", adults=True)
