from pi_table.game import rules
from tests.game.play import play, position, said, setup


def at(swigs, glass=0, **more):
    return position(swigs, "drinks", glass, **more)


def test_bottles():
    assert rules.start(setup("drinks")).chips == (10, 10, 10)
    assert rules.start(setup("drinks", bottles=2, swigs=8)).chips == (16, 16, 16)
    tokens = rules.tokens(setup("drinks", bottles=2, swigs=8))
    assert (tokens.look, tokens.per_bottle) == ("bottles", 8)


def test_neighbours_drink_their_own_and_the_roller_pours():
    state = play(at([10, 10, 10, 10]), "L L C")
    assert (state.chips, state.pot) == ((9, 8, 10, 10), 1)
    assert said(at([10, 10, 10, 10]), "C R L") == ["Bo drinks 1", "Di drinks 1", "1 to the glass"]


def test_always_three_dice():
    assert rules.dice_wanted(at([1, 5])) == 3


def test_three_dots_down_the_glass():
    state = play(at([5, 5], glass=4), ". . .")
    assert (state.chips, state.pot) == ((5, 5), 0)
    assert said(at([5, 5], glass=4), ". . .") == ["Ann downs the glass"]
    assert play(at([5, 5], glass=4), "L . .").pot == 4


def test_the_neighbour_is_found_afresh_for_each_die():
    state = play(at([5, 1, 5, 5]), "L L .")
    assert (state.chips, state.out, state.turn) == ((5, 0, 4, 5), {1}, 2)


def test_dice_stop_when_one_player_is_left():
    state = play(at([1, 1]), "C C R")
    assert (state.winner, state.chips, state.pot) == (0, (1, 0), 0)


def test_an_empty_bottle_pours_no_more():
    state = play(at([1, 5, 5]), "C C C")
    assert (state.chips, state.pot, state.out) == ((0, 5, 5), 1, {0})
    assert play(at([1, 5]), "C . .").winner == 1
