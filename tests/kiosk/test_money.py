"""The buy-in, settling up, striking games out and the morning after. All by the button."""

import csv
import io
import json
import re
from collections import Counter

import pytest
from click.testing import CliRunner

from pi_table.cli.main import cli
from pi_table.events import EveningEnded
from pi_table.game.state import Roll
from pi_table.settings import Settings
from pi_table.table.commands import ScoreRoll
from tests.drivers.kiosk import KioskDriver
from tests.kiosk.guests import (
    DOLLAR,
    agree,
    balances,
    lose,
    rematch,
    seated,
    spell,
    wait_for_history,
)


@pytest.fixture
def it(home):
    """Cy has won a dollar from each of Ann and Bo, and then Ann from the others."""
    with seated(options=DOLLAR, folder=home) as it:
        lose(it, 2)
        rematch(it)
        lose(it, 2)
        yield it


def history(*flags):
    return CliRunner().invoke(cli, ["history", *flags], catch_exceptions=False).stdout


def lines(*flags):
    return [json.loads(line) for line in history("--json", *flags).splitlines()]


def rows(it, column=-1):
    return [(row.label, row.value, row.note) for row in it.page.scene.columns[column].rows]


@pytest.mark.parametrize(("game", "each", "gain"), [("classic", 3, 6), ("commitment", 5, 10)])
def test_the_buy_in_is_said_before_the_first_roll(game, each, gain):
    with seated(game=game, options={"stake": 100}) as it:
        assert it.shown.headline.detail == f"It is ${each} each, so the winner gains ${gain}."
        it.tap()
        assert "each" not in it.shown.headline.detail


def test_every_screen_gives_the_winner_s_gain_and_no_other_sum():
    with seated(options={"stake": 100}) as it:
        it.do(ScoreRoll(Roll(("C", "C", "C"))))
        assert it.page.scene.endgame.prize == "+$6"
        it.do(ScoreRoll(Roll(("C", "C", "C"))))
        scene = it.page.scene
        assert (it.page.headline.call, scene.seats[2].note, scene.victory.remark) == (
            "wins $6!",
            "+$6",
            "",
        )


def test_a_leaver_is_given_one_final_figure(it, home):
    rematch(it)
    it.menu("Players", "Bo", "Goes home")
    told = rows(it)
    assert (it.title, sorted(told)) == (
        "Bo owes $2",
        [("Bo pays Ann", "$1", ""), ("Bo pays Cy", "$1", "")],
    )
    it.choose("Not now")
    lose(it, 1)
    rematch(it)
    lose(it, 1)
    it.close()
    with KioskDriver(folder=home) as it:
        it.menu("Tonight", "Still owed")
        assert balances(it)["Bo"] == -200
        assert [row for row in rows(it) if "Bo" in row[0]] == told


def test_someone_who_is_away_can_still_win_and_is_then_owed(it):
    rematch(it)
    it.menu("Players", "Bo", "Away")
    lose(it, 2)
    assert balances(it) == {"Ann": 0, "Bo": 0, "Cy": 0}


@pytest.mark.parametrize("payer", ["Cy", "Dee", "Eli", "Fay"])
def test_paying_one_debt_changes_no_other(payer):
    with seated(["Ann", "Bo", "Cy", "Dee", "Eli", "Fay"], options={"stake": 100}) as it:
        it.menu("Fix the score", "Who won", "Ann", "Yes")
        rematch(it)
        it.menu("Fix the score", "Who won", "Bo", "Yes")
        it.menu("Tonight", "Still owed")
        before = rows(it)
        theirs = next(row for row in before if row[0].startswith(payer))
        it.choose(theirs[0], "Mark as paid")
        assert rows(it) == [row for row in before if row != theirs]
        it.do()
        rematch(it)
        it.menu("Tonight", "Still owed")
        assert rows(it) == [row for row in before if row != theirs]


def test_cash_games_count_in_the_standings_and_leave_no_debt(home):
    with KioskDriver(settings=Settings(chips=1, stake_cents=100), folder=home) as it:
        it.tap(2)
        it.menu("Start")
        assert it.title == "Play for $1 a chip?"
        it.choose("Cash on the table", "Seat 1")
        lose(it, 1)
        it.wait(3)
        it.tap()
        assert it.match.number == 2, "it asks only once"
        assert balances(it) == {"Seat 1": -100, "Seat 2": 100}
    assert (lines("--owed"), history("--owed")) == ([], "Nothing is owed.\n")


def test_a_new_evening_confirms_the_stake(it):
    it.do(EveningEnded())
    it.tap()
    assert it.title == "Play for $1 a chip?"
    it.choose("No money")
    agree(it)
    assert (it.match.number, it.match.setup.stake) == (3, 0)


def test_last_weeks_debts_are_paid_or_forgiven(it, home):
    it.do(EveningEnded())
    rematch(it)
    it.close()
    with KioskDriver(folder=home) as it:
        it.menu("Tonight")
        wait_for_history(it)
        it.choose("Still owed", "Bo pays Ann")
        assert re.fullmatch(r"\w{3} \d+ \w{3}", it.page.headline.detail)
        it.choose("Mark as paid")
        debt = {"payer": "Bo", "cents": 100, "currency": "$", "evening": 1}
        assert lines("--owed") == [debt | {"payee": "Cy"}]
        it.choose("Forgive all", "Yes")
    assert lines("--owed") == []
    assert lines("--payments") == [
        debt | {"payee": "Ann", "forgiven": False},
        debt | {"payee": "Cy", "forgiven": True},
    ]


def test_every_one_of_many_payments_is_listed():
    with seated([f"Guest {number}" for number in range(20)], options=DOLLAR) as it:
        lose(it, 19)
        it.menu("Tonight", "Still owed", "Forgive all", "Yes", "What was paid")
        it.light("Guest 19 forgave Guest 18")
        assert (len(it.page.menu), it.shown.scene.columns[0].rows[-1].label) == (
            20,
            "Guest 19 forgave Guest 18",
        )


def test_each_game_keeps_its_currency_and_none_are_added_up(it):
    it.configure(currency="JPY")
    rematch(it)
    lose(it, 2)
    assert [game["currency"] for game in lines()] == ["$", "$", "JPY"]
    (bo,) = (each for each in lines("--guests") if each["name"] == "Bo")
    assert (bo["cents"], bo["balances"]) == (200, {"$": -200, "JPY": 200})
    assert "-$2 +¥2" in history("--guests")
    assert Counter(each["currency"] for each in lines("--owed")) == {"$": 2, "JPY": 2}
    last = list(csv.DictReader(io.StringIO(history("--csv")[1:])))[-1]
    assert list(last.items())[-3:] == [("guest_id", "cy"), ("stake", "100"), ("currency", "JPY")]


def test_a_stake_in_yen_is_whole():
    with KioskDriver(settings=Settings(stake_cents=25, currency="JPY")) as it:
        it.menu("Game and", "Stake")
        assert it.labels()[:4] == ["No money", "¥1 a chip", "¥5 a chip", "¥10 a chip"]


def test_someone_who_is_owed_is_told_so_between_games(it):
    it.menu("Players", "Cy", "Take this seat")
    assert (it.title, rows(it)) == ("Cy is owed $1", [("Bo pays Cy", "$1", "")])


def test_a_payment_can_be_taken_back_but_not_by_one_press(it):
    it.menu("Tonight", "Still owed", "Bo pays Ann", "Mark as paid", "What was paid", "Bo paid Ann")
    assert "Bo paid Ann $1" in history()
    it.choose("Yes", "Back")
    assert sorted(rows(it)) == [("Bo pays Ann", "$1", ""), ("Bo pays Cy", "$1", "")]


@pytest.mark.parametrize(
    ("game", "left"),
    [(1, {"Ann": 200, "Bo": -100, "Cy": -100}), (2, {"Ann": -100, "Bo": -100, "Cy": 200})],
)
def test_a_game_is_struck_out_and_put_back(it, game, left):
    before = lines()
    it.menu("Tonight", "The games")
    wait_for_history(it)
    it.choose(f"{game}.", "Don’t count")
    assert balances(it) == left
    struck = lines()[game - 1]
    assert (struck["status"], struck["winner"], set(struck["cents"].values())) == (
        "void",
        None,
        {0},
    )
    assert struck["rolls"] == before[game - 1]["rolls"]
    assert {each["name"]: each["cents"] for each in lines("--guests")} == left
    table = csv.DictReader(io.StringIO(history("--csv")[1:]))
    assert {(r["status"], r["won"], r["cents"]) for r in table if r["number"] == str(game)} == {
        ("void", "0", "0")
    }
    it.choose(f"{game}.", "Count it")
    assert (lines(), balances(it)) == (before, {"Ann": 100, "Bo": -200, "Cy": 100})


def test_the_morning_after_needs_no_terminal(it, home):
    it.do(EveningEnded())
    rematch(it)
    lose(it, 2)
    it.close()
    with KioskDriver(folder=home) as it:
        it.menu("Tonight", "Earlier evenings")
        wait_for_history(it)
        assert [row.value for row in it.page.menu[2:]] == ["1 game", "2 games"]
        it.choose("All time")
        assert sorted(rows(it)) == [(name, "1 of 3", "") for name in ("Ann", "Bo", "Cy")]
        it.tap(3)
        it.hold()
        assert sorted(rows(it)) == [("Bo pays Ann", "$1", ""), ("Bo pays Cy", "$1", "")]
        it.menu("1.", "Don’t count", "Back")
        assert sorted(rows(it)) == [("Bo pays Ann", "$1", ""), ("Cy pays Ann", "$1", "")]
        assert balances(it) == {"Ann": -100, "Bo": 200, "Cy": -100}, "tonight's are not touched"
    assert "Cy pays Ann $1" in history()


def test_the_all_time_table_follows_a_rename_and_keeps_a_hidden_guest_s_games(it):
    it.menu("Players", "Bo", "Name")
    spell(it, "Al")
    it.choose("Rename", "The regulars", "Cy", "Hide", "Back", "Back", "Back", "Tonight", "Earlier")
    wait_for_history(it)
    assert rows(it) == [("Ann", "1 of 2", "+$1"), ("Al", "0 of 2", "-$2")]
    assert " ".join(history("--guests").split()) == "Ann won 1 of 2 +$1 Al won 0 of 2 -$2"
    listed = sorted(lines("--guests"), key=lambda each: each["name"])
    assert [each.pop("balances") for each in listed] == [{"$": -200}, {"$": 100}, {"$": 100}]
    assert listed == [
        {"name": "Al", "games": 2, "wins": 0, "cents": -200, "id": "bo", "hidden": False},
        {"name": "Ann", "games": 2, "wins": 1, "cents": 100, "id": "ann", "hidden": False},
        {"name": "Cy", "games": 2, "wins": 1, "cents": 100, "id": "cy", "hidden": True},
    ]
    assert [list(game["chips"]) for game in lines()] == [["Ann", "Bo", "Cy"]] * 2
