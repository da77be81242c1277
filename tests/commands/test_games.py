"""replay, odds and history, from the command line."""

import csv
import io
import json
import re
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from pi_table.cli.main import cli
from pi_table.cli.results import Result
from pi_table.errors import PiTableError
from pi_table.events import Corrected
from pi_table.game import rules
from pi_table.game.state import Player, Roll
from pi_table.table.table import Table
from tests.game.play import setup
from tests.table.tables import rematch, roll, table_with

DOCS = Path(__file__).parents[2] / "docs"


def invoke(command, given=None):
    return CliRunner().invoke(cli, shlex.split(command), given, catch_exceptions=False)


def run(command, given=None):
    result = invoke(command, given)
    assert result.exit_code == 0, result.output
    return result.stdout


def replayed(options, game):
    return json.loads(run(f"replay - --players Ann,Bo,Cy --json {options}", game))


def test_replay_prints_a_result(tmp_path):
    (tmp_path / "game.txt").write_text("L L C\n")
    assert json.loads(run(f"replay {tmp_path}/game.txt --players Ann,Bo,Cy --json")) == {
        "rolls": [{"player": "Ann", "faces": ["L", "L", "C"]}],
        "chips": {"Ann": 0, "Bo": 5, "Cy": 3},
        "pot": 1,
        "winner": None,
        "over": False,
        "game": "classic",
    }


@pytest.mark.parametrize(
    ("options", "game", "chips", "pot", "winner"),
    [
        ("--chips 1", "C\nC", [0, 0, 1], 2, "Cy"),
        ("--chips 1 --dots-to-win", "C\nC\nC", [0, 0, 0], 3, None),
        ("--game commitment", "commit 2 C C\nC L", [5, 2, 4], 4, None),
        ("--game commitment --one-die --elimination", "commit 3 .\nR", [0, 2, 4], 9, None),
        ("--game Drinks", "L C C", [8, 9, 10], 2, None),
        ("--game drinks --bottles 2 --swigs 4", "4 5 6", [7, 7, 7], 1, None),
        ("--game wild", "wild wild L take Bo Cy", [4, 3, 2], 0, None),
        ("--game wild --wilds-win --sips", "wild wild wild", [3, 3, 3], 0, "Ann"),
        ("--pips 1/2/3", "1 1 6", [1, 5, 3], 0, None),
    ],
)
def test_replay_plays_every_game_and_option(options, game, chips, pot, winner):
    result = replayed(options, game)
    assert ([*result["chips"].values()], result["pot"], result["winner"]) == (chips, pot, winner)


def test_a_result_keeps_pip_faces_choices_and_money(home):
    (home / "config.toml").write_text("pips = [1, 2, 3]")
    assert replayed("--game wild", "4 2 6 take cy")["rolls"] == [
        {"player": "Ann", "faces": ["4", "2", "6"], "take": ["Cy"]}
    ]
    assert replayed("--game commitment", "commit 2 C C")["rolls"][0]["commit"] == 2
    for stake in "0.29", "'$0.29'", "0,29":
        cents = replayed(f"--chips 1 --stake {stake}", "C\nC")["cents"]
        assert cents == {"Ann": -29, "Bo": -29, "Cy": 58}


def test_a_film_gives_each_roll_its_time():
    match = table_with(setup(), "L L C").state.match
    result = Result(match.rolls, match.state, [2.9])
    assert json.loads(result.as_json())["rolls"][0]["at"] == 2.9
    assert result.as_text().startswith("2.9 s  Ann  L L C  2 to Bo, 1 to the pot")


def test_an_empty_file_is_a_game_not_yet_begun():
    assert "has no rolls" in invoke("replay - --players A,B", "").output


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("replay - --players Ann,Bo", "Standard input: line 2: Bo must roll 3 dice, not 1"),
        ("replay missing.txt --players Ann,Bo", "Cannot read missing.txt: No such file"),
        ("replay . --players Ann,Bo", "Cannot read .: Is a directory"),
        ("replay - --players Ann", "2 to 64 players"),
        ("replay - --players Ann,Bo --chips 0", "from 1 to 20, not 0"),
        ("replay - --players Ann,Bo --game drinks --stake 1", "'stake' does not fit the drinks"),
        ("odds", "how many are playing"),
        ("odds --players 99999999999", "2 to 64 players"),
        ("odds --players 3 --chips 21", "from 1 to 20"),
        ("odds --position 1,-2", "not a position"),
        ("odds --position 0,0", "1 to 1280 chips"),
        ("odds --position 1,2 --players 3", "has 2 seats"),
        ("history --json --csv", "Choose one"),
    ],
)
def test_bad_input_gets_one_clear_message(command, message):
    with pytest.raises(PiTableError, match=message):
        run(command, "L . .\nL")


@pytest.mark.parametrize("stake", ["0.001", "1,000", "-1", "1001", "nan"])
def test_a_stake_is_whole_cents(stake):
    result = invoke(f"replay - --players A,B --stake={stake}", "")
    assert result.exit_code == 2
    assert f"'{stake}' is not an amount" in result.output


def test_odds():
    found = json.loads(run("odds --players 2 --json"))
    assert found["win"] == pytest.approx([0.382075, 0.617925], abs=1e-6)
    assert (found["rolls"], found["exact"]) == (pytest.approx(5.809886), True)
    assert "38.2075%" in run("odds --players 2")


def test_odds_from_a_position():
    # With a chip each, only a dot keeps the roller in, so their chance is p = (1 - p) / 2.
    assert json.loads(run("odds --position 0,1,0,0 --json"))["win"] == [0, 1, 0, 0]
    assert json.loads(run("odds --position 1,1 --json"))["win"] == pytest.approx([1 / 3, 2 / 3])


def test_odds_for_a_large_table_are_marked_as_an_estimate():
    assert "An estimate, to within 0.1" in run("odds --players 12 --chips 1")


def test_history_lists_games_oldest_first_with_the_unfinished_one(home):
    assert run("history --json") == ""
    assert "No games" in run("history")
    assert not list(home.iterdir())
    with Table(home) as table:
        table.start(setup(players=2, stake=50))
        roll(table, "C C C")
        rematch(table)
        rematch(table)
        roll(table, "L . .")
        table.start(setup("wild"))
        results = [json.loads(line) for line in run("history --json").splitlines()]
        text = run("history")
    assert [(each["status"], each["winner"], len(each["rolls"])) for each in results] == [
        ("won", "Bo", 1),
        ("void", None, 1),
        ("playing", None, 0),
    ]
    assert "Ann pays Bo $1.50" in text


def test_a_name_stays_text_in_a_spreadsheet(home):
    risky = ["=1+1", "+Bo", "-Cy", "@Di", "007", "1/2", "May 4", "TRUE", "'Ed"]
    plain = ["Zoë", 'Bo, "Jr"', "May", "Player 1"]
    with Table(home) as table:
        table.start(rules.new_setup([*risky, *plain, "x;=1+1"]))
    data = invoke("history --csv").stdout_bytes
    assert data.startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert [row["player"] for row in rows] == [*(f"'{name}" for name in risky), *plain, "x;'=1+1"]
    assert (rows[0]["game"], rows[0]["status"], rows[0]["chips"]) == ("classic", "playing", "3")


def test_a_name_cannot_turn_a_line_back_to_front(home):
    assert json.loads(run("replay - --players Ann,\u202eBo --json", "LLL"))["chips"]["Bo"] == 6
    with Table(home) as table:  # as the first release would have stored it
        table.start(replace(setup(players=2), players=(Player("Ann"), Player("\u202eBo"))))
        roll(table, "C C C")
    for output in run("history"), run("history --csv"):
        assert "Bo" in output
        assert "\u202e" not in output


def test_history_on_a_terminal_that_lacks_a_letter(home, monkeypatch):
    with Table(home) as table:
        table.start(rules.new_setup(["Zoë", "李"]))
    monkeypatch.setenv("PYTHONIOENCODING", "latin-1")
    command = [Path(sys.executable).with_name("pi-table"), "history"]
    text = subprocess.run(command, capture_output=True, check=True).stdout.decode("latin-1")
    assert "Zoë" in text
    assert "\\u674e" in text


def test_corrected_and_doubtful_pictures_are_exported_with_labels(home, tmp_path):
    target = tmp_path / "new" / "report"
    with Table(home) as table:
        table.start(setup())
        roll(table, ". . .", jpeg=b"plain")
        roll(table, ". . .", sure=False, jpeg=b"doubtful")
        roll(table, ". . .", jpeg=b"corrected")
        table.execute(Corrected(2, Roll(("dot", "C", "dot"))))
    for _ in range(2):
        run(f"history --pictures {target}")
    rows = csv.DictReader(io.StringIO((target / "labels.csv").read_text()))
    assert [((target / row.pop("file")).read_bytes(), *row.values()) for row in rows] == [
        (b"doubtful", "dot dot dot", "dot dot dot", "0", "lcr"),
        (b"corrected", "C dot dot", "dot dot dot", "1", "lcr"),
    ]
    assert len(list(target.iterdir())) == 3


def test_an_export_never_overwrites_someone_elses_labels(tmp_path):
    (tmp_path / "labels.csv").write_text("mine")
    with pytest.raises(PiTableError, match="not an earlier export"):
        run(f"history --pictures {tmp_path}")
    with pytest.raises(PiTableError, match="Cannot write to"):
        run(f"history --pictures {tmp_path}/labels.csv")
    assert (tmp_path / "labels.csv").read_text() == "mine"


def test_the_manual_names_every_command_and_flag():
    manual = (DOCS / "commands.md").read_text()
    for name, command in {"": cli, **cli.commands}.items():
        section = re.search(rf"^## `pi-table ?{name}`$(.*?)(?=^## |\Z)", manual, re.S | re.M)
        assert section, name
        flags = [flag for each in command.params for flag in each.opts if flag.startswith("--")]
        assert [flag for flag in flags if flag not in section[1]] == []


def test_the_manuals_written_game_gives_the_result_shown():
    manual = (DOCS / "commands.md").read_text()
    example = r"\$ cat game.txt\n(.*?)\$ pi-table replay game.txt (.*?)\n(.*?)```"
    game, options, shown = re.search(example, manual, re.S).groups()
    assert run(f"replay - {options}", game) == shown


def test_replay_begins_with_anyone_and_goes_either_way():
    command = [
        "replay",
        "-",
        "--players",
        "Ann,Bo,Cy",
        "--first",
        "bo",
        "--turns",
        "right",
        "--json",
    ]
    result = json.loads(CliRunner().invoke(cli, command, "L . .\nL . .\n").stdout)
    assert [each["player"] for each in result["rolls"]] == ["Bo", "Ann"]
    assert result["chips"] == {"Ann": 2, "Bo": 3, "Cy": 4}
