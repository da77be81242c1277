"""Data folders as evenings leave them, and the commands that act on them."""

import random
import shutil

from click.testing import CliRunner

from pi_table.cli.main import cli
from pi_table.game import rules
from pi_table.paths import bundled
from pi_table.table.table import Table
from tools.power_cuts.player import act


def run(*words):
    """What it prints. A refusal is raised as PiTableError."""
    return CliRunner().invoke(cli, list(map(str, words)), catch_exceptions=False).stdout


def play(table, *names, games=1):
    for _ in range(games):
        table.start(rules.new_setup(names, options={"stake": 25}))
        while table.state.match.in_play:
            act(table, 1)


def furnish(home, *names, games=1):
    """Games, settings, a taught set, a picture and a phone, all of which carry the first name."""
    with Table(home, random.Random(1)) as table:
        play(table, *names, games=games)
    (home / "config.toml").write_text(f'# {names[0]}\'s\nnames = ["{names[0]}"]\nbutton_pin = 4\n')
    (home / "phones.json").write_text(f'{{"version": 1, "secret": "secret-of-{names[0]}"}}')
    for folder in "dice", "pictures":
        (home / folder).mkdir(exist_ok=True)
    shutil.copy(bundled("assets", "dice", "lcr.json"), home / "dice" / f"{names[0]}.json")
    (home / "pictures" / "000001-000000.jpg").write_text(names[0])


def state(home):
    """All that a backup must bring back."""
    printed = [run("history", *flags, "--json") for flags in ([], ["--guests"], ["--owed"])]
    files = *home.glob("config.toml"), *home.glob("dice/*"), *home.glob("learnt/*")
    return printed, {path.relative_to(home): path.read_bytes() for path in files}


def everything_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
