"""All the saved games at once, for comparing."""

from types import SimpleNamespace

from pi_table.storage.saved_games import saved_games


def read_saved_games(folder):
    warnings = []
    games = dict(saved_games(folder, warnings.append))
    return SimpleNamespace(games=games, damaged=bool(warnings))
