import os
import random
import signal
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pytest

from pi_table.errors import PiTableError
from pi_table.game import rules
from pi_table.game.dice import PLAIN_DIE
from pi_table.game.state import Roll
from pi_table.odds.chances import QUICK, Precision, odds
from pi_table.odds.live import LiveOdds
from pi_table.odds.simulation import skip_rounds
from tests.drivers.waiting import process_state, wait_for
from tests.game.play import play, position, setup

REFERENCE = {
    2: (5.809886, [0.382075, 0.617925]),
    3: (17.515886, [0.306843, 0.328019, 0.365138]),
    4: (28.945426, [0.239258, 0.243180, 0.255345, 0.262217]),
    5: (39.702010, [0.193707, 0.193808, 0.199938, 0.206322, 0.206225]),
    6: (50.063357, [0.162118, 0.160989, 0.164404, 0.169400, 0.172619, 0.170470]),
    7: (60.207620, [0.139181, 0.137600, 0.139521, 0.143170, 0.146812, 0.148254, 0.145462]),
}
# From github.com/deanm0000/leftright, over ten million games.
EIGHT_PLAYERS = [0.1217, 0.1200, 0.1212, 0.1238, 0.1269, 0.1294, 0.1300, 0.1271]
SIMULATED = Precision(most_unknowns=0, error=0.0015)


@pytest.mark.parametrize("players", [2, 3, 4, 5, 6])
def test_the_reference_odds_exactly(players):
    rolls, win = REFERENCE[players]
    found = odds(position([3] * players))
    assert found.exact
    assert found.win == pytest.approx(win, abs=1e-6)
    assert found.rolls == pytest.approx(rolls, abs=1e-6)


@pytest.mark.parametrize("players", [2, 6, 7])
def test_the_reference_odds_by_simulation(players):
    rolls, win = REFERENCE[players]
    found = odds(position([3] * players), SIMULATED)
    assert not found.exact
    assert 0 < found.error <= SIMULATED.error
    assert found.win == pytest.approx(win, abs=0.002)
    assert found.rolls == pytest.approx(rolls, abs=0.1)


def test_eight_players_agree_with_a_published_simulation():
    assert odds(position([3] * 8)).win == pytest.approx(EIGHT_PLAYERS, abs=0.002)


@pytest.mark.parametrize("chips", [[4] * 4, [5] * 3, [10] * 2])
def test_small_tables_are_exact(chips):
    found = odds(position(chips))
    assert found.exact
    assert sum(found.win) == pytest.approx(1, abs=1e-7)


def test_a_large_table_becomes_exact_when_few_chips_are_left():
    state = rules.start(rules.new_setup(map(str, range(64))))
    late = replace(state, chips=(0,) * 20 + (1,) + (0,) * 42 + (1,), turn=63)
    assert odds(late).exact
    assert sum(odds(late).win) == pytest.approx(1, abs=1e-7)


@pytest.mark.parametrize("seed", range(8))
def test_a_position_is_worth_the_average_of_what_the_rules_make_of_it(seed):
    rng = random.Random(seed)
    chips = [rng.randint(1, 4), rng.randint(1, 3), 0, 0, rng.randint(0, 2)]
    rng.shuffle(chips)
    state = position(chips, turn=rng.choice([seat for seat in range(5) if chips[seat]]))
    throws = product(PLAIN_DIE, repeat=rules.dice_wanted(state))
    remembered = cache(odds)
    after = [remembered(rules.play(state, Roll(faces))[0]) for faces in throws]
    average = [sum(each.win[seat] for each in after) / len(after) for seat in range(5)]
    assert odds(state).win == pytest.approx(average, abs=1e-7)
    assert odds(state).rolls == pytest.approx(1 + sum(each.rolls for each in after) / len(after))
    assert odds(state, Precision(0, 0.008)).win == pytest.approx(average, abs=0.01)


@pytest.mark.parametrize(("chips", "exact"), [([60, 60], True), ([400, 400], False)])
def test_two_players_with_very_many_chips(chips, exact):
    found = odds(position(chips), Precision(1_000_000, 0.03))
    assert (found.exact, sum(found.win)) == (exact, pytest.approx(1))


@pytest.mark.parametrize("chips", [[76, 36], [30, 12, 25]])
def test_games_that_leap_agree_with_the_exact_odds(chips):
    exact, found = odds(position(chips)), odds(position(chips), Precision(0, 0.003))
    assert exact.exact
    assert found.win == pytest.approx(exact.win, abs=0.003)
    assert found.rolls == pytest.approx(exact.rolls, rel=0.003)


def test_a_leap_sends_a_sixth_of_the_dice_to_the_pot():
    chips = np.full((3, 4000), 400, np.int16)
    dice = 3 * skip_rounds(chips, np.random.default_rng(0))
    assert 400 * chips.size - chips.sum() == pytest.approx(dice / 6, rel=0.001)
    assert 0 < chips.min() <= chips.min(axis=0).max() <= 9


def test_an_estimate_never_claims_to_be_certain():
    found = odds(position([1, 500]), QUICK)
    assert (found.win, found.error > 0) == ((0, 1), True)


@pytest.mark.parametrize("chips", [[3] * 8, [10] * 12, [3] * 64])
def test_a_live_estimate_is_within_one_point(chips):
    found = odds(position(chips), QUICK)
    assert 0 < found.error <= 0.01
    assert found.win == pytest.approx(odds(position(chips), Precision(0, 0.003)).win, abs=0.01)


def test_a_finished_game_is_certain():
    found = odds(play(position([1, 1]), "C"))
    assert (found.win, found.rolls) == ((0, 1), 0)


@pytest.fixture
def live():
    live = LiveOdds()
    yield live
    live.close()


@pytest.mark.parametrize(
    "chosen", [setup("wild"), setup("commitment"), setup("drinks"), setup(dots_to_win=1)]
)
def test_other_games_have_no_odds(chosen, live):
    with pytest.raises(PiTableError, match="only for the classic game"):
        odds(rules.start(chosen))
    assert (live.get(rules.start(chosen)), live.worker) == (None, None)


def answer(live, state):
    return wait_for(lambda: live.get(state))


def test_live_odds_answer_later_and_only_for_the_position_asked_about(live):
    first, second = position([3, 3, 3]), position([0, 5, 3], turn=1)
    assert live.get(first) is None
    assert answer(live, second) == odds(second, QUICK)
    assert answer(live, first) == odds(first, QUICK)


def test_live_odds_outlive_their_process_and_leave_none_behind(live, caplog):
    assert answer(live, position([1, 1]))
    os.kill(live.worker.pid, signal.SIGKILL)
    wait_for(lambda: live.get(position([2, 1])) or "could not be worked out" in caplog.text)
    assert live.worker is None
    assert answer(live, position([3, 1]))
    last = live.worker.pid
    live.close()
    wait_for(lambda: not process_state(last))
