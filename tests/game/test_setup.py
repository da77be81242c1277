import pytest

from pi_table.errors import PiTableError
from pi_table.game import rules
from pi_table.game.catalogue import GAMES
from pi_table.game.players import SOLO, parse_players
from pi_table.game.state import Player
from pi_table.i18n.games import how_to_play, option_value
from pi_table.i18n.money import money
from tests.game.play import setup

FITS = {
    "stake": {"classic", "commitment", "wild"},
    "dots_to_win": {"classic", "wild"},
    "sips": {"classic", "wild"},
    "elimination": {"commitment"},
    "one_die": {"commitment"},
    "wilds_win": {"wild"},
    "bottles": {"drinks"},
    "chips": {"classic", "commitment", "wild"},
}


@pytest.mark.parametrize("game", ["classic", "commitment", "drinks", "wild"])
@pytest.mark.parametrize("key", FITS)
def test_what_fits_what(game, key):
    if game in FITS[key]:
        assert setup(game, **{key: 1}).options[key] == 1
    else:
        with pytest.raises(
            PiTableError, match=f"'{key.replace('_', '-')}' does not fit the {game}"
        ):
            setup(game, **{key: 1})


def test_computers_play_everything_but_drinks():
    for game in "classic", "commitment", "wild":
        assert rules.new_setup(SOLO, game).names == ("You", "Lefty", "Righty")
    with pytest.raises(PiTableError, match="drinks game cannot have computer players"):
        rules.new_setup(SOLO, "drinks", adults=True)


@pytest.mark.parametrize(("game", "options"), [("drinks", {}), ("wild", {"sips": 1})])
def test_drinking_needs_the_hosts_word(game, options):
    with pytest.raises(PiTableError, match="adults"):
        rules.new_setup(["Ann", "Bo"], game, options)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"chips": 0}, "from 1 to 20, not 0"),
        ({"chips": 21}, "from 1 to 20, not 21"),
        ({"stake": -1}, "'stake' must be"),
        ({"game": "poker"}, "no game 'poker'"),
        ({"pips": "445"}, "three different faces"),
        ({"pips": "457"}, "three different faces"),
    ],
)
def test_bad_setups(arguments, message):
    with pytest.raises(PiTableError, match=message):
        setup(**arguments)


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_every_game_describes_itself(game):
    usual = how_to_play(setup(game.name))
    assert 3 <= len(usual) <= 7
    for option in game.options:
        assert option.default in option.menu
        assert set(option.menu) <= set(option.allowed)
        assert len({option_value(option, value, "$") for value in option.menu}) == len(option.menu)
        if option.is_switch:
            assert how_to_play(setup(game.name, **{option.key: 1})) != usual


def test_players_as_people_type_them():
    assert parse_players(' Zoe\u0308 ,Mary  Ann, "Bo, Jr",Hal:Computer,') == (
        Player("Zoë"),
        Player("Mary Ann"),
        Player("Bo, Jr"),
        Player("Hal", computer=True),
    )
    assert parse_players("Solo") == SOLO
    assert len(parse_players(",".join(map(str, range(64))))) == 64


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Ann", "2 to 64 players, not 1"),
        ("", "2 to 64 players, not 0"),
        (",".join(map(str, range(65))), "not 65"),
        ("Ann,Bo,ann", "Two players are called 'ann'"),
        ("Zoë,ZOE\u0308", "Two players"),
        ("Bo,Bo\u200b", "Two players"),
        ("Ann,,Bo", "empty"),
        ("Ann,\u200b", "empty"),
        ("Ann," + "o" * 65, "longer than 64"),
        ("Ann,B\x1bo", "cannot be shown"),
        ("Ann,B\udcffo", "cannot be shown"),
    ],
)
def test_bad_players(text, message):
    with pytest.raises(PiTableError, match=message):
        parse_players(text)


def test_money_in_words():
    assert [money(cents, "$", signed=True) for cents in (2100, -305, 0)] == ["+$21", "-$3.05", "$0"]


@pytest.mark.parametrize("name", ["\u2800", "\u3164", "\uffa0\u200b", "\ufe0f", "\u034f \u115f"])
def test_a_name_that_draws_as_nothing_is_refused_but_opens_if_it_was_saved(name):
    with pytest.raises(PiTableError, match="empty"):
        parse_players(f"Ann,{name}")
    rules.check_saved(rules.new_setup(["Ann", name]))
