import pytest

from pi_table.errors import PiTableError
from pi_table.game import rules
from pi_table.game.players import SOLO
from pi_table.game.state import Pick, Roll
from pi_table.i18n.rolls import announcement
from tests.game.play import play, position, setup


def at(chips, pot=6, **more):
    return position(chips, "commitment", pot, **more)


def test_the_pot_starts_with_two_chips_a_player():
    state = rules.start(setup("commitment", players=4))
    assert (state.chips, state.pot) == ((3, 3, 3, 3), 8)
    assert rules.start(setup("commitment", chips=5)).chips == (5, 5, 5)


@pytest.mark.parametrize(
    ("commit", "faces", "payout"),
    [(2, "C C", 4), (1, "C C", 2), (2, "C dot", 2), (0, "C C", 0), (1, "L R", 0)],
)
def test_the_payout_table(commit, faces, payout):
    state = play(at([3, 3, 3]), f"commit {commit} {faces}")
    assert state.pot == 6 + commit - payout
    assert state.chips[0] == 3 - commit + payout - faces.count("L") - faces.count("R")


def test_the_payout_is_no_more_than_the_pot_with_this_commitment():
    state = play(at([3, 3], pot=1), "commit 2 C C")
    assert (state.chips, state.pot) == ((4, 3), 0)


def test_the_payout_comes_first_then_l_then_r():
    assert play(at([2, 3, 3]), "commit 2 L C").chips == (1, 4, 3)
    assert play(at([2, 3, 3]), "commit 1 R L").chips == (0, 4, 3)
    assert play(at([2, 3, 3]), "commit 2 R L").chips == (0, 3, 3)


def test_the_number_of_dice():
    assert [rules.dice_wanted(at([held, 1])) for held in (1, 2, 5)] == [1, 2, 2]
    assert rules.dice_wanted(at([5, 1], one_die=1)) == 1


def test_the_last_holder_wins_at_the_end_of_a_turn():
    assert play(at([1, 2]), "commit 1 .").winner == 1
    assert not play(at([1, 2]), "commit 1 C").over


def test_elimination_closes_the_ring():
    rolls = "commit 1 .", "R ."
    assert play(at([1, 3, 3, 3]), *rolls).chips == (1, 2, 3, 3)
    state = play(at([1, 3, 3, 3], elimination=1), *rolls)
    assert (state.chips, state.out) == ((0, 2, 3, 4), {0})


def test_one_chip_is_preselected_before_the_throw():
    choice = rules.choice(at([3, 3]), Roll(()))
    assert [answer.pick.value for answer in choice.answers] == [0, 1, 2, 3]
    assert choice.answers[choice.default].pick == Pick("commit", 1)
    assert rules.choice(at([3, 3]), Roll((), (Pick("commit", 0),))) is None


@pytest.mark.parametrize(
    ("line", "message"),
    [("commit 4 C C", "Ann holds 3, and cannot commit 4"), ("commit 1 commit 1 C C", "only once")],
)
def test_illegal_commitments(line, message):
    with pytest.raises(PiTableError, match=message):
        play(at([3, 3]), line)


def test_the_solo_player_is_put_out_in_words_that_fit_the_name_you():
    state = rules.start(rules.new_setup(SOLO, "commitment", {"elimination": 1}))
    _, effects = rules.play(state, Roll(("dot", "dot"), (Pick("commit", 3),)))
    assert "Out of the game: You" in [announcement(effect, state.setup.names) for effect in effects]
