"""The buy-in, settling up, striking games out and the morning after. All by the button."""

import csv
import io
import json
import time

import pytest
from click.testing import CliRunner

from pi_table.cli.main import cli
from pi_table.events import EveningEnded
from tests.drivers.kiosk import KioskDriver
from tests.kiosk.guests import DOLLAR, balances, lose, rematch, seated, spell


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


def counted(it):
    while it.title == "One moment":
        time.sleep(0.001)
        it.wait()


@pytest.mark.parametrize(("game", "each", "total"), [("classic", 3, 9), ("commitment", 5, 15)])
def test_the_buy_in_is_said_before_the_first_roll(game, each, total):
    with seated(game=game, options={"stake": 100}) as it:
        assert it.shown.headline.detail == f"The buy-in is ${each} each. The winner takes ${total}."
        it.tap()
        assert "buy-in" not in it.shown.headline.detail


def test_a_leaver_is_told_and_settles_and_the_rest_adds_up(it, home):
    rematch(it)
    it.menu("Someone", "Bo")
    assert (it.title, rows(it)) == (
        "Bo owes $2",
        [("Bo pays Cy", "$1", ""), ("Bo pays Ann", "$1", "")],
    )
    assert it.page.headline.detail == "Their $1 in this game is counted when it ends."
    it.choose("Mark as settled")
    lose(it, 2)  # the computer wins it for Bo
    it.close()
    with KioskDriver(folder=home) as it:
        it.menu("Tonight")
        assert balances(it) == {"Ann": 0, "Bo": 0, "Cy": 0}
        assert sorted(rows(it)) == [("Ann pays Bo", "$1", ""), ("Cy pays Bo", "$1", "")]


def test_someone_who_is_owed_is_told_so_between_games(it):
    it.menu("Players", "Cy", "Take this seat")
    assert (it.title, rows(it)) == ("Cy is owed $1", [("Bo pays Cy", "$1", "")])


def test_a_payment_can_be_taken_back(it):
    it.menu("Tonight")
    it.menu("Settle up", "Bo", "Mark as settled")
    assert rows(it) == []
    assert "Bo paid Ann $1" in history()
    it.choose("Bo paid Ann")
    assert rows(it) == [("Bo pays Ann", "$1", "")]


@pytest.mark.parametrize(
    ("game", "left"),
    [(1, {"Ann": 200, "Bo": -100, "Cy": -100}), (2, {"Ann": -100, "Bo": -100, "Cy": 200})],
)
def test_a_game_is_struck_out_and_put_back(it, game, left):
    before = lines()
    it.menu("Tonight")
    it.menu("The games")
    counted(it)
    it.choose(f"{game}.", "Yes")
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
    it.choose(f"{game}.", "Yes, put it back")
    assert (lines(), balances(it)) == (before, {"Ann": 100, "Bo": -200, "Cy": 100})


def test_the_morning_after_needs_no_terminal(it, home):
    it.do(EveningEnded())
    rematch(it)
    lose(it, 2)
    it.close()
    with KioskDriver(folder=home) as it:
        it.menu("Earlier evenings")
        counted(it)
        assert [row.value for row in it.page.menu[2:]] == ["1 game", "2 games"]
        it.choose("All time")
        assert sorted(rows(it)) == [(name, "1 of 3", "") for name in ("Ann", "Bo", "Cy")]
        it.tap(3)
        it.hold()
        assert sorted(rows(it)) == [("Bo pays Ann", "$1", ""), ("Bo pays Cy", "$1", "")]
        it.menu("1.", "Yes", "Back")
        assert sorted(rows(it)) == [("Bo pays Ann", "$1", ""), ("Cy pays Ann", "$1", "")]
        assert balances(it) == {"Ann": -100, "Bo": 200, "Cy": -100}, "tonight's are not touched"
    assert "Cy pays Ann $1" in history()


def test_the_all_time_table_follows_a_rename_and_keeps_a_hidden_guest_s_games(it):
    it.menu("Players", "Bo", "Name")
    spell(it, "Al")
    it.choose("Use Al", "The regulars", "Cy", "Back", "Back", "Earlier evenings")
    counted(it)
    assert rows(it) == [("Ann", "1 of 2", "+$1"), ("Al", "0 of 2", "-$2")]
    assert " ".join(history("--guests").split()) == "Ann won 1 of 2 +$1 Al won 0 of 2 -$2"
    assert sorted(lines("--guests"), key=lambda each: each["name"]) == [
        {"name": "Al", "games": 2, "wins": 0, "cents": -200, "id": "bo", "hidden": False},
        {"name": "Ann", "games": 2, "wins": 1, "cents": 100, "id": "ann", "hidden": False},
        {"name": "Cy", "games": 2, "wins": 1, "cents": 100, "id": "cy", "hidden": True},
    ]
    assert [list(game["chips"]) for game in lines()] == [["Ann", "Bo", "Cy"]] * 2
