import random
from itertools import cycle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pi_table.events import Abandoned, EveningEnded
from pi_table.game import rules
from pi_table.i18n.amounts import pays
from pi_table.table.debts import replanned
from pi_table.table.evening import Payment
from pi_table.table.loader import saved_matches
from pi_table.table.table import Table
from tests.drivers.clock import HOUR, FakeClock
from tests.game.play import setup, setups
from tests.table.tables import finish, rematch, roll, table_with

CARRYING = setup(players=2, chips=1, stake=100, dots_to_win=1)


def balances(table):
    return {
        standing.name: standing.balances.get("$", 0) for standing in table.state.evening.standings
    }


def test_eight_players_with_three_dollar_chips():
    table = table_with(setup(players=8, stake=100))
    finish(table)
    winner, *others = table.state.evening.standings
    assert (winner.balances, winner.wins) == ({"$": 2100}, 1)
    assert [(other.balances, other.wins) for other in others] == [({"$": -300}, 0)] * 7
    assert set(table.state.evening.debts) == {
        Payment(o.guest, winner.guest, 300, "$") for o in others
    }


def test_in_commitment_each_also_pays_for_two_chips_of_the_pot():
    table = table_with(setup("commitment", players=2, stake=10), "commit 3 . .")
    assert balances(table) == {"Bo": 50, "Ann": -50}


def test_an_unfinished_game_is_void():
    table = table_with(setup(stake=100), "C C C")
    table.start(setup(stake=100))
    assert table.state.evening.standings == ()


def test_a_carried_pot_goes_to_the_next_winner():
    table = table_with(CARRYING, "C", "C")
    assert balances(table) == {"Ann": 0, "Bo": 0}
    rematch(table)
    table.execute(Abandoned())
    rematch(table)
    assert table.state.match.state.pot == 2
    roll(table, "C", "C")
    rematch(table)
    assert table.state.match.state.pot == 4
    roll(table, "C", ".")
    assert balances(table) == {"Bo": 300, "Ann": -300}
    rematch(table)
    assert table.state.match.state.pot == 0


@pytest.mark.parametrize(
    "next_game",
    [setup(players=3, stake=100), setup(players=2, stake=5), setup("commitment", 2, stake=100)],
)
def test_a_carried_pot_goes_back_when_the_table_changes(next_game):
    table = table_with(CARRYING, "C", "C")
    table.start(next_game)
    assert table.state.match.setup.carried == 0
    assert balances(table) == {"Ann": 0, "Bo": 0}


def test_changing_seats_keeps_a_carried_pot():
    table = table_with(CARRYING, "C", "C")
    table.start(rules.new_setup(["Bo", "ann"], options=CARRYING.options))
    assert table.state.match.state.pot == 2


def test_ending_the_evening_clears_the_standings_and_the_carried_pot():
    table = table_with(CARRYING, "C", "C")
    table.execute(EveningEnded())
    rematch(table)
    assert (table.state.evening.standings, table.state.match.state.pot) == ((), 0)
    assert table.state.match.started.evening == 2


@settings(max_examples=40)
@given(st.lists(setups(), min_size=1, max_size=3), st.integers())
def test_money_sums_to_zero(games, seed):
    table = Table(rng=random.Random(seed))
    for chosen in games:
        table.start(chosen)
        finish(table)
        rematch(table)
        finish(table)
        assert sum(balances(table).values()) == 0


@given(st.lists(st.integers(-2000, 2000), max_size=10))
def test_a_short_list_of_payments_settles_everyone(gains):
    owed = {str(seat): cents for seat, cents in enumerate([*gains, -sum(gains)])}
    payments = replanned((), owed, "$")
    assert len(payments) < len(owed)
    for payment in payments:
        assert owed[payment.payer] <= -payment.cents < 0 < payment.cents <= owed[payment.payee]
        owed[payment.payer] += payment.cents
        owed[payment.payee] -= payment.cents
    assert not any(owed.values())


def test_a_jumping_clock_changes_neither_the_order_nor_the_evening(home):
    clock = cycle(FakeClock(int(unix))() for unix in (1.8e9, 0, 4e9, -5e8, 1e15)).__next__
    for _ in range(4):
        with Table(home, clock=clock) as table:
            rematch(table) if table.state.match else table.start(setup(stake=100))
            finish(table)
    assert [standing.games for standing in table.state.evening.standings] == [4, 4, 4]
    assert [match.setup.starter for match in saved_matches(home, pytest.fail)] == [0, 1, 2, 0]


@pytest.mark.parametrize(("hours", "long_break"), [(1, False), (-50, False), (20, True)])
def test_a_long_break_is_only_a_hint(home, hours, long_break):
    with Table(home, clock=(clock := FakeClock())) as table:
        table.start(setup())
        finish(table)
    clock.wait(hours * HOUR)
    with Table(home, clock=clock) as table:
        assert table.break_has_passed() is long_break
        assert len(table.state.evening.standings) == 3


def test_a_payment_is_worded_for_the_solo_player_too():
    assert pays("Ann", "Bo") == "Ann pays Bo"
    assert pays("You", "Lefty") == "You pay Lefty"
