"""Lost and false throws, and dealing the later ones again."""

import random
from collections import Counter
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from pi_table.events import Corrected, PassedOver, PassReason, Rolled, ThrowsReplaced, Undone
from pi_table.game import rules
from pi_table.game.state import Pick, Player, Roll
from pi_table.game.steps import ScoredRoll
from pi_table.table.commands import ScoreRoll
from pi_table.table.corrections import ThrowEdit, reassign_throws, state_at
from pi_table.table.match import Match
from pi_table.table.table import Table
from tests.game.play import any_roll, setup, setups
from tests.table.tables import roll, roll_virtual, table_with


def faces(line):
    return tuple(line.replace(".", "dot").split())


def edit(table, place, line=None, is_new=False):
    table.execute(
        reassign_throws(table.state.match, ThrowEdit(place, line and Roll(faces(line)), is_new))
    )


def listed(table):
    return [
        each.player if isinstance(each, ScoredRoll) else each.reason
        for each in table.state.match.throws
    ]


def test_a_missed_roll_moves_the_later_ones_on_a_seat():
    table = table_with(setup(chips=5), "L . .", "C . .")
    edit(table, 1, "R . .", is_new=True)
    assert listed(table) == ["Ann", "Bo", "Cy"]
    assert (
        table.state.match.state
        == table_with(setup(chips=5), "L . .", "R . .", "C . .").state.match.state
    )


def test_a_struck_roll_stays_in_the_list_and_can_be_put_back():
    table = table_with(setup(chips=5), "L . .", "C C C", "R . .")
    before = table.state.match.state
    edit(table, 1)
    assert (listed(table), table.state.match.state.chips) == (
        ["Ann", "struck out", "Bo"],
        (5, 5, 5),
    )
    edit(table, 1, "C C C")
    assert table.state.match.state == before


def test_a_roll_that_no_longer_fits_waits_with_all_after_it():
    table = table_with(setup(), ". . .", ". . .", ". . .", "L . .", "R . .")
    table.execute(
        ThrowsReplaced(
            0, (PassedOver("unclear"), *(Rolled(p.roll) for p in table.state.match.rolls))
        )
    )
    edit(table, 0, "C . .")
    assert listed(table) == ["Ann", "Bo", "Cy", *["no longer fits"] * 3]
    edit(table, 3, ". .")
    assert listed(table) == ["Ann", "Bo", "Cy", "Ann", "Bo", "Cy"]


def test_virtual_dice_never_change_hands_and_computers_fill_their_own_turns():
    players = [Player("Ann"), Player("Bot", computer=True), Player("Cy")]
    table = table_with(rules.new_setup(players, options={"chips": 9}), "L . .")
    bots = roll_virtual(table).roll
    roll(table, "C . .")
    roll_virtual(table)
    edit(table, 0, "R . .", is_new=True)
    rolls = table.state.match.rolls
    assert [(each.player, each.virtual) for each in rolls] == [
        ("Ann", False), ("Bot", True), ("Cy", False), ("Ann", False),
    ]  # fmt: skip
    assert rolls[1].roll == bots


def test_a_take_that_no_longer_fits_is_made_afresh():
    table = table_with(setup("wild"), "wild . . take Bo")
    edit(table, 0, ". . .", is_new=True)
    assert table.state.match.rolls[1].roll.picks == (Pick("take", 2),)


def test_an_undo_or_a_correction_keeps_the_throws_that_were_passed_over_before():
    table = table_with(setup(chips=5), "L . .", "L . .")
    first, second = (Rolled(each.roll) for each in table.state.match.rolls)
    table.execute(ThrowsReplaced(0, (first, PassedOver("cocked"), second, PassedOver("unclear"))))
    table.execute(Corrected(0, Roll(faces("R . ."))))
    assert listed(table) == ["Ann", "cocked", "Bo", "unclear"]
    table.execute(Undone(1))
    assert listed(table) == ["Ann", "cocked"]


def played_out(chosen, rng, most):
    match = table_with(chosen).state.match
    while match.in_play and len(match.rolls) < most:
        match = match.after(Rolled(any_roll(match.state, rng)))
    return match


def as_a_kiosk_would(match: Match, throws):
    for each in throws:
        if match.in_play and len(each) == rules.dice_wanted(match.state):
            match = match.after(Rolled(Roll(each)))
        else:
            match = match.after(PassedOver(PassReason.TOO_FEW, each))
    return match


@settings(max_examples=80)
@given(st.integers(2, 8), st.integers(), st.booleans())
def test_one_edit_restores_the_game_that_was_really_played(players, seed, is_lost):
    rng = random.Random(seed)
    true = played_out(setup(players=players), rng, 25)
    throws, place = [each.faces for each in true.rolls], rng.randrange(len(true.rolls))
    if is_lost:
        remedy = ThrowEdit(place, Roll(throws.pop(place)), is_new=True)
    else:
        throws.insert(place, any_roll(true.rolls[place].before, rng).faces)
        remedy = ThrowEdit(place, None)
    wrong = as_a_kiosk_would(replace(true, throws=()), throws)
    assert wrong.after(reassign_throws(wrong, remedy)).rolls == true.rolls


@settings(max_examples=40)
@given(setups(), st.integers())
def test_no_edit_loses_a_real_throw_and_each_survives_a_restart(tmp_path_factory, chosen, seed):
    folder, rng = tmp_path_factory.mktemp("mended"), random.Random(seed)
    with Table(folder, rng) as table:
        table.start(chosen)
        for each in played_out(chosen, rng, 12).rolls:
            table.execute(ScoreRoll(each.roll))
        for _ in range(4):
            match = table.state.match
            place = rng.randrange(len(match.throws))
            state = state_at(match, place)
            new = None if state.over or rng.random() < 0.5 else any_roll(state, rng)
            table.execute(reassign_throws(match, ThrowEdit(place, new, is_new=bool(new))))
            expected = Counter(each.faces for each in (*match.throws, *filter(None, [new])))
            assert Counter(each.faces for each in table.state.match.throws) == expected
    with Table(folder) as resumed:
        assert resumed.state.match == table.state.match
