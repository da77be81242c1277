import pytest

from pi_table.errors import PiTableError
from pi_table.game import rules
from pi_table.game.state import POT, EffectKind, Pick, Roll
from pi_table.i18n.rolls import summary
from tests.game.play import play, position, said, setup, step


def test_the_worked_example():
    state = play(rules.start(setup()), "L L C")
    assert (state.chips, state.pot, state.turn) == ((0, 5, 3), 1, 1)
    assert rules.dice_wanted(state) == 3
    assert play(state, "R . .").chips == (1, 4, 3)


def test_l_goes_to_the_next_seat_and_r_to_the_one_before():
    assert play(position([3, 3, 3, 3], turn=1), "L . .").chips == (3, 2, 4, 3)
    assert play(position([3, 3, 3, 3], turn=1), "R . .").chips == (4, 2, 3, 3)
    assert play(position([3, 3, 3, 3], turn=3), "L . .").chips == (4, 3, 3, 2)


def test_with_two_players_both_neighbours_are_the_opponent():
    assert play(position([3, 3]), "L R .").chips == (1, 5)


@pytest.mark.parametrize(("held", "dice"), [(1, 1), (2, 2), (3, 3), (9, 3)])
def test_one_die_a_chip_up_to_three(held, dice):
    assert rules.dice_wanted(position([held, 1])) == dice


def test_a_player_without_chips_is_skipped_but_can_come_back():
    before = position([1, 0, 2, 1])
    assert rules.next_up(before) == 2
    assert said(before, ".") == ["Skipping Bo"]
    state = play(before, ".")
    assert said(state, "R .") == ["1 to Bo", "Back in the game: Bo"]


def test_the_last_holder_wins_with_the_pot_not_yet_collected():
    state, effects = step(position([1, 0, 2], pot=6), "C")
    assert (state.over, state.winner, state.chips, state.pot) == (True, 2, (0, 0, 2), 7)
    assert (effects[-1].kind, effects[-1].seat, effects[-1].count) == (EffectKind.WIN, 2, 7)
    assert (rules.dice_wanted(state), rules.next_up(state)) == (0, None)


def test_only_a_whole_roll_ends_the_game():
    assert not play(position([2, 0, 1]), "C L").over


def test_each_die_has_its_effect_and_the_roll_its_words():
    before = position([3, 3, 3])
    _, effects = step(before, ". C L")
    assert [(e.kind, e.die, e.target) for e in effects[:2]] == [
        (EffectKind.MOVE, 2, 1),
        (EffectKind.MOVE, 1, POT),
    ]
    assert (effects[2].kind, effects[2].die) == (EffectKind.KEEP, 0)
    assert summary(before, step(before, "L C L")[1]) == "2 to Bo, 1 to the pot"
    assert summary(before, step(before, ". . .")[1]) == "Nothing moves"


def test_the_last_two_are_announced_once():
    assert said(position([1, 2, 2]), "C")[1:] == [
        "No chips, but still in: Ann",
        "The last two: Bo and Cy",
    ]
    assert said(position([2, 2, 0]), "C .") == ["1 to the pot"]


@pytest.mark.parametrize("pips", ["4/5/6", "1/2/3", "5/4/6", "1/5/3", "1/3/2", "3/4/5"])
def test_pip_mappings(pips):
    start = rules.start(setup(pips=pips))
    left, centre, right = pips.split("/")
    assert play(start, f"{left} {left} {centre}") == play(start, "L L C")
    assert play(start, f"{right} . .") == play(start, "R . .")
    assert play(start, " ".join(set("123456") - set(pips))).chips == (3, 3, 3)


def test_dots_to_win_makes_the_last_holder_roll_on():
    before = position([1, 0, 2], dots_to_win=1)
    assert "All dots to win: Cy" in said(before, "C")
    state = play(before, "C")
    assert (state.over, state.turn) == (False, 2)
    assert play(state, ". .").winner == 2
    assert play(state, "C .").turn == 2
    passed_on = play(state, "L .")
    assert (passed_on.over, passed_on.turn) == (False, 0)


def test_dots_do_not_win_while_another_holds_chips():
    assert not play(position([1, 1], dots_to_win=1), ".").over


def test_dots_to_win_can_leave_no_winner():
    state, effects = step(position([1, 0], pot=5, dots_to_win=1), "C")
    assert (state.over, state.winner, state.pot) == (True, None, 6)
    assert effects[-1].kind is EffectKind.CARRY


def test_sips_are_for_chips_lost_to_the_pot():
    assert "Ann, drink!" in said(position([3, 3], sips=1), "C C .")
    assert "Ann, drink!" not in said(position([3, 3], sips=1), "L R .")
    assert "Ann, drink!" not in said(position([3, 3]), "C C .")


@pytest.mark.parametrize(
    ("roll", "message"),
    [
        (Roll(("L", "C")), "Ann must roll 3 dice, not 2"),
        (Roll(("L",) * 4), "Ann must roll 3 dice, not 4"),
        (Roll(("wild", "L", "L")), "classic game has no wild face"),
        (Roll(("7", "L", "L")), "'7' is not a face"),
        (Roll(("L", "L", "L"), (Pick("commit", 1),)), "classic game has no 'commit'"),
    ],
)
def test_illegal_rolls_are_refused_by_name(roll, message):
    with pytest.raises(PiTableError, match=message):
        rules.play(position([3, 3]), roll)


def test_no_roll_after_the_end():
    with pytest.raises(PiTableError, match="already over"):
        play(position([1, 1]), "C", ".")
