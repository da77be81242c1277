"""Players' names: tidied, checked, and read from the command line."""

import csv
import unicodedata
from collections.abc import Iterable
from dataclasses import replace

from pi_table.errors import PiTableError
from pi_table.game.state import Player

FEWEST_PLAYERS, MOST_PLAYERS = 2, 64
LONGEST_NAME = 64
SOLO = (Player("You"), Player("Lefty", computer=True), Player("Righty", computer=True))

_COMPUTER_MARK = ":computer"
# Embeddings, overrides and isolates, which would turn the rest of a line back to front.
_DIRECTION_MARKS = dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)])

# Fillers and blank symbols, which Unicode does not count as spaces.
_BLANKS = dict.fromkeys([0x115F, 0x1160, 0x2800, 0x3164, 0xFFA0, 0xFFFC, 0x1D159], " ")


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing, encoding or invisible characters."""
    visible = "".join(letter for letter in name if unicodedata.category(letter) != "Cf")
    plain = unicodedata.normalize("NFKC", visible).replace("’", "'")
    return " ".join(plain.casefold().split())


def without_direction_marks(text: str) -> str:
    return text.translate(_DIRECTION_MARKS)


def visible_name(name: str) -> str:
    """For a name that someone has just typed. Stored ones may hold characters that are blank."""
    name = clean_name(name.translate(_BLANKS))
    if all(unicodedata.category(letter) in ("Cf", "Mn", "Zs") for letter in name):
        raise PiTableError("A player's name is empty.")
    return name


def clean_name(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", without_direction_marks(name)).split())
    if not name_key(name):
        raise PiTableError("A player's name is empty.")
    if len(name) > LONGEST_NAME:
        raise PiTableError(f"The name {name[:20]!r}... is longer than {LONGEST_NAME} letters.")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise PiTableError(f"The name {name!r} has a character that cannot be shown.")
    return name


def check_count(players: int) -> None:
    if not FEWEST_PLAYERS <= players <= MOST_PLAYERS:
        raise PiTableError(
            f"A game needs {FEWEST_PLAYERS} to {MOST_PLAYERS} players, not {players}."
        )


def checked_players(players: Iterable[Player | str]) -> tuple[Player, ...]:
    given = [Player(each) if isinstance(each, str) else each for each in players]
    check_count(len(given))
    seated: dict[str, Player] = {}
    for player in given:
        name = clean_name(player.name)
        if name_key(name) in seated:
            raise PiTableError(f"Two players are called {name!r}. Give each a name of their own.")
        seated[name_key(name)] = replace(player, name=name)
    return tuple(seated.values())


def parse_players(text: str) -> tuple[Player, ...]:
    """Reads `--players`: "Ann, Bo, Cy:computer", or "solo". Quotes protect a comma."""
    if name_key(text) == "solo":
        return SOLO
    line = " ".join(text.split()).removesuffix(",")
    if len(line) > csv.field_size_limit():
        raise PiTableError("The list of players is too long.")
    players = checked_players(
        Player(name[: -len(_COMPUTER_MARK)], computer=True)
        if name.lower().endswith(_COMPUTER_MARK)
        else Player(name)
        for name in map(str.strip, next(csv.reader([line], skipinitialspace=True)))
    )
    return checked_players(replace(each, name=visible_name(each.name)) for each in players)


def seat_called(name: str, players: Iterable[Player]) -> int:
    for seat, player in enumerate(players):
        if name_key(player.name) == name_key(name):
            return seat
    raise PiTableError(f"No player is called {name!r}.")
