"""The commands that work a game out: replay and odds."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

import click

from pi_table.cli.common import (
    json_flag,
    language_option,
    order_options,
    settings_with_warnings,
    warn,
    with_order,
)
from pi_table.cli.results import Result, columns
from pi_table.errors import PiTableError
from pi_table.game import rules, written
from pi_table.game.base import CHIPS, STAKE
from pi_table.game.catalogue import GAMES, OPTIONS, USUAL_GAME
from pi_table.game.players import MOST_PLAYERS, check_count, parse_players
from pi_table.game.state import Setup, State
from pi_table.game.steps import Step
from pi_table.i18n import languages
from pi_table.i18n.games import option_words
from pi_table.i18n.money import money
from pi_table.odds import chances
from pi_table.paths import data_folder
from pi_table.settings import Settings
from pi_table.table.loader import saved_roster


def _game_options(command: Callable[..., None]) -> Callable[..., None]:
    """A flag for every option of every game."""
    for option in reversed(OPTIONS.values()):
        flag = f"--{option.key.replace('_', '-')}"
        games = ", ".join(game.name for game in GAMES if option in game.options)
        shape: dict[str, Any] = {"type": int, "metavar": "N"}
        if option.is_switch:
            shape = {"is_flag": True}
        elif option is STAKE:
            shape = {"type": _cents, "metavar": "AMOUNT"}
        described = f"{option_words()[option.key].about} For: {games}."
        command = click.option(flag, default=None, help=described, **shape)(command)
    return command


def _cents(amount: str) -> int:
    found = re.fullmatch(r"[$€£]? ?([0-9]{0,9}[.,][0-9]{1,2}|[0-9]{1,9}) ?[$€£]?", amount.strip())
    cents = int(Decimal(found[1].replace(",", ".")) * 100) if found else -1
    if cents not in STAKE.allowed:
        most = money(STAKE.allowed[-1])
        raise click.BadParameter(
            f"{amount!r} is not an amount from 0 to {most}, such as 1 or 0.25."
        )
    return cents


@click.command()
@click.argument("file")
@click.option("--players", required=True, metavar="Ann,Bo,Cy", help="Each to the left of the last.")
@order_options
@click.option(
    "--game", default=USUAL_GAME, metavar="NAME", help=f"{', '.join(g.name for g in GAMES)}."
)
@_game_options
@click.option("--pips", metavar="4/5/6", help="The pip faces that stand for L, C and R.")
@click.option(
    "--speak",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="OUT.wav",
    help="Also record the caller's commentary.",
)
@language_option
@json_flag
def replay(
    file: str,
    players: str,
    first: str | None,
    turns: str,
    game: str,
    pips: str | None,
    speak: Path | None,
    language: str | None,
    as_json: bool,
    **options: int | None,
) -> None:
    """Score a written game, one roll a line.

    A line is its faces, such as "L C dot", with any choice: "commit 2 C C", or
    "wild wild L take Bo Cy". Other lines are "turn Bo", "chips 2 4 0 pot 3" and "winner Bo".
    FILE may be - for standard input.
    """
    settings = settings_with_warnings()
    spoken = settings.language if language is None else languages.require(language)
    if speak and speak.suffix.lower() != ".wav":
        raise PiTableError(f"The recording {speak} must end in .wav.")
    setup = rules.new_setup(
        parse_players(players),
        game,
        {key: value for key, value in options.items() if value is not None and value is not False},
        pips="".join(map(str, settings.pips)) if pips is None else pips,
        adults=True,  # scoring a finished game pours no drinks
    )
    setup = replace(with_order(setup, first, turns), currency=settings.currency)
    source = "Standard input" if file == "-" else click.format_filename(file)
    try:
        with click.open_file(file, "rb") as stream:
            text = written.read_text(stream)
        steps = list(written.replay(text, setup))
    except OSError as error:
        raise PiTableError(f"Cannot read {source}: {error.strerror}.") from None
    except PiTableError as error:
        raise PiTableError(f"{source}: {error}") from None
    if not steps:
        warn(f"{source} has no rolls in it.")
    if speak:
        _record(setup, steps, speak, replace(settings, language=spoken))
    result = Result(steps, steps[-1].after if steps else rules.start(setup))
    click.echo(result.as_json() if as_json else result.as_text())


def _record(setup: Setup, steps: list[Step], path: Path, settings: Settings) -> None:
    from pi_table.audio.recording import commentary, record

    with languages.speaking(settings.language):
        roster = saved_roster(data_folder(), warn)
        record(list(commentary(setup, steps, roster)), path, settings, warn)


@click.command()
@click.option("--players", type=int, metavar="N", help="How many are playing.")
@click.option(
    "--chips", type=int, metavar="N", help="How many chips each starts with: 3 if unsaid."
)
@click.option(
    "--position",
    metavar="2,0,5",
    help="Or a game under way: each seat's chips, the roller's first.",
)
@json_flag
def odds(players: int | None, chips: int | None, position: str | None, as_json: bool) -> None:
    """Give each seat's chance to win the classic game."""
    if position is not None:
        if chips is not None:
            raise PiTableError("Give --position or --chips, not both.")
        held = _position(position)
        if players not in (None, len(held)):
            raise PiTableError(f"--position has {len(held)} seats, but --players is {players}.")
        players = len(held)
    if players is None:
        raise PiTableError("Say how many are playing, such as --players 4.")
    check_count(players)
    options = {} if chips is None else {CHIPS.key: chips}
    state = rules.start(rules.new_setup(map(str, range(players)), options=options))
    if position is not None:
        state = _under_way(state, held)
    found = chances.odds(state)
    click.echo(_odds_json(found) if as_json else _odds_text(found))


def _position(text: str) -> tuple[int, ...]:
    words = text.replace(",", " ").split()
    if not all(re.fullmatch(r"[0-9]{1,6}", word) for word in words):
        raise PiTableError(f"{text!r} is not a position. Give each seat's chips, such as 2,0,5.")
    held, most = tuple(map(int, words)), MOST_PLAYERS * CHIPS.allowed[-1]
    if not 1 <= sum(held) <= most:
        raise PiTableError(f"A position has 1 to {most} chips in play, not {sum(held)}.")
    return held


def _under_way(state: State, chips: tuple[int, ...]) -> State:
    first, *others = (seat for seat, held in enumerate(chips) if held)
    return replace(
        state, chips=chips, turn=first, over=not others, winner=None if others else first
    )


def _odds_json(found: chances.Odds) -> str:
    win, rolls = [round(chance, 9) for chance in found.win], round(found.rolls, 7)
    error = round(found.error, 6)
    return json.dumps({"win": win, "rolls": rolls, "exact": found.exact, "error": error})


def _odds_text(found: chances.Odds) -> str:
    places = 4 if found.exact else 1
    rows = [[str(seat), f"{chance:.{places}%}"] for seat, chance in enumerate(found.win, 1)]
    how = "Exact." if found.exact else f"An estimate, to within {found.error * 100:.2f} points."
    table = columns([["Seat", "Chance"], *rows])
    return f"{table}\n\nSeat 1 rolls first. {found.rolls:.1f} rolls to go, on average. {how}"
