import pytest

from pi_table.errors import PiTableError
from pi_table.game import rules
from pi_table.game.state import Pick, Roll
from pi_table.i18n.games import answer_label
from tests.game.play import play, position, setup


def at(chips, pot=0, **more):
    return position(chips, "wild", pot, **more)


def test_wilds_take_from_one_player_or_two():
    assert play(at([3, 3, 3]), "wild . . take Cy").chips == (4, 3, 2)
    assert play(at([3, 3, 3]), "wild wild L take Bo Cy").chips == (4, 3, 2)
    assert play(at([3, 3, 3]), "wild wild . take Cy Cy").chips == (5, 3, 1)


def test_taking_comes_after_the_passes():
    assert play(at([2, 0, 3]), "wild L take Bo").chips == (2, 0, 3)


def test_taking_stops_when_nobody_else_has_a_chip():
    state = play(at([2, 1, 0]), "wild wild take Bo")
    assert (state.chips, state.winner) == ((3, 0, 0), 0)


def test_three_wilds_take_the_pot_and_play_goes_on():
    state = play(at([3, 1, 1], pot=4), "wild wild wild")
    assert (state.chips, state.pot, state.over) == ((7, 1, 1), 0, False)


def test_three_wilds_can_win_at_once():
    state = play(at([3, 1, 1], pot=4, wilds_win=1), "wild wild wild")
    assert (state.winner, state.chips, state.pot) == (0, (3, 1, 1), 4)


def test_a_wild_is_not_a_dot_to_win_with():
    assert not play(at([2, 0], dots_to_win=1), "wild .").over
    assert play(at([2, 0], dots_to_win=1), ". .").winner == 0


@pytest.mark.parametrize(("pips", "wild"), [("456", "1"), ("123", "4"), ("153", "2")])
def test_the_lowest_dot_face_of_pip_dice_is_wild(pips, wild):
    chosen = setup("wild", pips=pips)
    assert [face for face in "123456" if rules.meaning(chosen, face) == "wild"] == [wild]


def test_the_richest_is_preselected_for_each_wild():
    state, faces = at([2, 0, 3, 3]), ("wild", "wild")
    assert rules.choice(state, Roll(())) is None
    assert [answer_label(state, answer) for answer in rules.choice(state, Roll(faces)).answers] == [
        "Cy",
        "Di",
    ]
    assert rules.with_defaults(state, Roll(faces)).picked("take") == [2, 3]


def test_a_changed_face_keeps_the_picks_that_still_fit():
    roll = Roll(("wild", "wild", "L"), (Pick("take", 2), Pick("take", 1)))
    assert rules.with_faces(at([3, 3, 3]), roll, ("wild", "C", "L")).picked("take") == [2]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("wild . . take Ann", "Ann cannot take a chip from themselves"),
        ("wild . . take Bo", "Bo has no chip"),
        ("wild wild . take Cy Cy", "Cy has no chip"),
        ("wild . .", "Ann must take a chip"),
        ("wild wild . take Cy", "Ann must take a chip"),
        ("wild . . take Cy Di", "may take 1 with this roll, not 2"),
        ("wild wild wild take Cy", "may take 0"),
    ],
)
def test_illegal_taking(line, message):
    with pytest.raises(PiTableError, match=message):
        play(at([3, 0, 1, 2]), line)
