"""The one list of games."""

from pi_table.errors import PiTableError
from pi_table.game.base import Game
from pi_table.game.classic import Classic
from pi_table.game.commitment import Commitment
from pi_table.game.drinks import Drinks
from pi_table.game.wild import Wild

GAMES: tuple[Game, ...] = (
    Classic(),
    Commitment(),
    Wild(),
    Drinks(),
)
USUAL_GAME = GAMES[0].name
OPTIONS = {option.key: option for game in GAMES for option in game.options}


def find_game(name: str) -> Game:
    for game in GAMES:
        if game.name == name.strip().lower():
            return game
    known = ", ".join(game.name for game in GAMES)
    raise PiTableError(f"There is no game {name!r}. Choose from {known}.")
