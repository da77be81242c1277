import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pi_table.errors import PiTableError
from pi_table.events import Abandoned, Corrected, EveningEnded, Left, Returned, Undone
from pi_table.game import rules
from pi_table.game.catalogue import GAMES
from pi_table.game.players import SOLO
from pi_table.game.state import Roll
from pi_table.table.commands import ScoreRoll
from pi_table.table.table import Table
from tests.game.play import any_roll, setup, setups
from tests.table.tables import finish, rematch, roll, roll_virtual, table_with


def test_an_illegal_action_changes_nothing():
    table = table_with(setup(), "L L C")
    view = table.state
    for action in (
        lambda: roll(table, "L"),
        lambda: table.execute(Undone(2)),
        lambda: table.execute(Undone(0)),
        lambda: table.execute(Corrected(0, Roll(("L",)))),
        lambda: table.execute(Corrected(1, Roll(("L",) * 3))),
        lambda: table.execute(Left(3)),
    ):
        with pytest.raises(PiTableError):
            action()
    assert table.state is view
    with pytest.raises(PiTableError, match="No game has been started"):
        Table().execute(Undone(1))


def test_undo_goes_back_several_rolls_the_winning_one_included():
    table = table_with(setup(players=2), "L . .", ". . .", "C C")
    assert table.state.evening.standings[0].wins == 1
    revision = table.state.revision
    table.execute(Undone(2))
    assert (table.state.match.state.chips, table.state.match.in_play) == ((2, 4), True)
    assert table.state.evening.standings == ()
    assert table.state.revision > revision


def test_neither_undo_nor_a_restart_buys_new_virtual_dice(home):
    with Table(home) as table:
        table.start(setup(players=8))
        first = [roll_virtual(table).roll for _ in range(6)]
        table.execute(Undone(6))
    with Table(home) as table:
        assert [roll_virtual(table).roll for _ in range(6)] == first


def test_each_game_has_dice_of_its_own():
    table, games = table_with(setup(players=8)), set()
    for _ in range(5):
        table.start(setup(players=8))
        games.add(tuple(roll_virtual(table).roll for _ in range(6)))
    assert len(games) == 5


@pytest.mark.parametrize(("game", "limit"), [("classic", 103.4), ("wild", 178.4)])
def test_virtual_dice_are_fair_and_independent(game, limit):
    """Chi-square over whole throws. The limits are those of p = 0.001."""
    table, seen = Table(rng=random.Random(7)), Counter()
    for _ in range(400):
        table.start(setup(game, players=4, chips=20))
        seen.update(roll_virtual(table).roll.faces for _ in range(12))
    ways = Counter(product(rules.game_of(setup(game)).die, repeat=3))
    expected = {faces: seen.total() * count / 216 for faces, count in ways.items()}
    assert seen.keys() == expected.keys()
    assert sum((seen[faces] - due) ** 2 / due for faces, due in expected.items()) < limit


def test_a_late_correction_keeps_the_rolls_that_still_fit():
    table = table_with(setup(), "L . .", "L . .", "C . .", "C C")
    assert table.state.match.rolls_lost_by(1, Roll(("C", "dot", "dot"))) == 0
    table.execute(Corrected(1, Roll(("C", "dot", "dot"))))
    assert (table.state.match.state.chips, table.state.match.state.pot) == ((0, 3, 2), 4)
    gives_ann_a_third_die = Roll(("R", "dot", "dot"))
    assert table.state.match.rolls_lost_by(1, gives_ann_a_third_die) == 1
    table.execute(Corrected(1, gives_ann_a_third_die))
    assert (table.state.match.state.chips, table.state.match.state.turn) == ((3, 3, 2), 0)


def test_a_correction_never_hands_a_roll_to_another_player():
    table = table_with(setup(players=4, chips=1), ".", "C", ".", ".", "L", ".")
    assert table.state.match.rolls[-1].player == "Bo"
    table.execute(Corrected(4, Roll(("C",))))
    assert len(table.state.match.rolls) == 5


def test_virtual_dice_cannot_be_corrected():
    table = table_with(setup())
    roll_virtual(table)
    with pytest.raises(PiTableError, match="never misread"):
        table.execute(Corrected(0, Roll(("dot",) * 3)))


def test_the_computer_rolls_for_a_leaver_who_misses_the_rematch():
    table = table_with(setup(stake=100), ". . .")
    table.execute(Left(1))
    table.execute(Undone(1))
    assert [table.state.match.is_computer(seat) for seat in range(3)] == [False, True, False]
    table.execute(Returned(1))
    assert not table.state.match.is_computer(1)
    table.execute(Left(1))
    finish(table)
    assert len(table.state.evening.standings) == 3
    rematch(table)
    assert table.state.match.setup.names == ("Ann", "Cy")
    assert table.state.match.state.turn == 1
    table.execute(Left(0))
    with pytest.raises(PiTableError, match="2 to 64 players"):
        rematch(table)


def test_the_starter_rotates_after_each_finished_game():
    table, starters = table_with(setup()), []
    for _ in range(4):
        starters.append(table.state.match.state.turn)
        finish(table)
        rematch(table)
    assert starters == [0, 1, 2, 0]
    table.execute(Abandoned())
    rematch(table)
    assert table.state.match.state.turn == 1


def test_an_abandoned_game_takes_no_more_rolls():
    table = table_with(setup(), "L L C")
    table.execute(Abandoned())
    assert not table.state.match.can_undo
    with pytest.raises(PiTableError, match="ended"):
        roll_virtual(table)


def test_the_last_table_and_earlier_names_are_remembered(home):
    with Table(home) as table:
        table.start(setup())
        table.start(rules.new_setup([*SOLO[1:], "Di", "ANN"]))
    with Table(home) as table:
        assert [each.name for each in table.state.roster.guests] == ["Di", "Ann", "Bo", "Cy"]
        assert table.state.can_resume(("lefty", "Righty", "Di", "Ann"))
        assert not table.state.can_resume(("Ann", "Bo", "Cy"))
        rematch(table)
        assert table.state.match.setup.names == ("Lefty", "Righty", "Di", "Ann")


@settings(max_examples=60)
@given(setups(), st.integers())
def test_undo_restores_the_state_exactly(chosen, seed):
    table, rng, matches = table_with(chosen), random.Random(seed), []
    while table.state.match.in_play and len(matches) < 60:
        matches.append(table.state.match)
        table.execute(ScoreRoll(any_roll(table.state.match.state, rng)))
    while matches:
        count = rng.randint(1, len(matches))
        table.execute(Undone(count))
        assert table.state.match.throws == matches[-count].throws
        del matches[-count:]


def do_anything(table, rng):
    match = table.state.match
    index = rng.randrange(len(match.rolls) or 1)
    actions = {
        lambda: roll_virtual(table): 20,
        lambda: table.execute(ScoreRoll(any_roll(match.state, rng))): 20 * match.in_play,
        lambda: table.execute(Undone(rng.randint(1, 3))): 3,
        lambda: table.execute(Corrected(index, any_roll(match.rolls[index].before, rng))): bool(
            match.rolls
        ),
        lambda: table.execute(Left(rng.randrange(3))): 0.5,
        lambda: table.execute(Returned(rng.randrange(3))): 0.5,
        lambda: table.execute(Abandoned()): 0.2,
        lambda: table.execute(EveningEnded()): 0.2,
        lambda: rematch(table): 20 * (not match.in_play),
    }
    with suppress(PiTableError):
        rng.choices(list(actions), list(actions.values()))[0]()


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
@settings(max_examples=12)
@given(data=st.data(), seed=st.integers())
def test_replaying_the_journal_gives_the_same_table(tmp_path_factory, game, data, seed):
    folder, rng = tmp_path_factory.mktemp("replayed"), random.Random(seed)
    with Table(folder, rng) as table:
        table.start(data.draw(setups(game)))
        for _ in range(rng.randrange(60)):
            do_anything(table, rng)
    with Table(folder) as resumed:
        assert resumed.state.reopenable == table.state.reopenable
        assert resumed.state == replace(
            table.state, revision=0, match_before=resumed.state.match_before
        )
