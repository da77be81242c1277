import random
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pi_table.game import rules
from pi_table.game.catalogue import GAMES
from pi_table.game.state import DRUNK, POT, EffectKind, Roll
from tests.game.play import any_roll, setup, setups

every_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)


def rolls_of_a_game(data, game):
    state, rng = rules.start(data.draw(setups(game))), random.Random(data.draw(st.integers()))
    for _ in range(150):
        roll = any_roll(state, rng)
        after, effects = rules.play(state, roll)
        yield state, roll, after, effects
        if after.over:
            return
        state = after


def computer_game(chosen, rng):
    state, die = rules.start(chosen), rules.game_of(chosen).die
    for _ in range(3000):
        if not state.over:
            roll = Roll(tuple(rng.choices(die, k=rules.dice_wanted(state))))
            state, _ = rules.play(state, rules.with_defaults(state, roll))
        else:
            break
    return state


@every_game
@settings(max_examples=40)
@given(data=st.data())
def test_nothing_is_created_or_lost_and_the_effects_tell_it_all(game, data):
    for before, roll, after, effects in rolls_of_a_game(data, game):
        places = {**dict(enumerate(before.chips)), POT: before.pot, DRUNK: 0}
        for effect in effects:
            if effect.kind is EffectKind.MOVE:
                places[effect.source] -= effect.count
                places[effect.target] += effect.count
                assert min(places.values()) >= 0
        drunk = places.pop(DRUNK)
        assert places == {**dict(enumerate(after.chips)), POT: after.pot}
        assert sum(after.chips) + after.pot + drunk == sum(before.chips) + before.pot
        assert drunk == 0 or game.name == "drinks"
        assert sorted(e.die for e in effects if e.die is not None) == [*range(len(roll.faces))]
        assert after.over or after.chips[after.turn] > 0
        assert not after.out & set(after.holders)


@every_game
@settings(max_examples=25)
@given(data=st.data())
def test_the_order_of_the_dice_changes_nothing(game, data):
    for before, roll, after, _ in rolls_of_a_game(data, game):
        for faces in set(permutations(roll.faces)):
            assert rules.play(before, Roll(faces, roll.picks))[0] == after


@every_game
@settings(max_examples=30)
@given(data=st.data(), seed=st.integers())
def test_games_between_computer_players_end(game, data, seed):
    assert computer_game(data.draw(setups(game)), random.Random(seed)).over


def test_nobody_wins_about_23_in_100_eight_player_games_of_dots_to_win():
    chosen, rng = setup(players=8, dots_to_win=1), random.Random(1)
    carried = sum(computer_game(chosen, rng).winner is None for _ in range(600))
    assert carried / 600 == pytest.approx(0.23, abs=0.05)
