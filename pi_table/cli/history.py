"""The command that reads the saved games back."""

from collections.abc import Iterable
from functools import reduce
from pathlib import Path

import click

from pi_table.cli import exports
from pi_table.cli.common import json_flag, settings_with_warnings, warn
from pi_table.errors import PiTableError
from pi_table.paths import data_folder
from pi_table.table.history import History
from pi_table.table.loader import every_match, saved_matches, saved_roster


@click.command()
@json_flag
@click.option("--csv", "as_csv", is_flag=True, help="Print a table for a spreadsheet.")
@click.option(
    "--guests", is_flag=True, help="Print each guest's games, wins and money of all time."
)
@click.option("--owed", is_flag=True, help="Print the debts that are still unpaid.")
@click.option("--payments", is_flag=True, help="Print the debts that were paid or forgiven.")
@click.option(
    "--pictures",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="Copy out the pictures that were corrected or in doubt, with labels.csv.",
)
def history(
    as_json: bool, as_csv: bool, guests: bool, owed: bool, payments: bool, pictures: Path | None
) -> None:
    """List the saved games, oldest first."""
    if as_json + as_csv + (pictures is not None) > 1:
        raise PiTableError("Choose one of --json, --csv and --pictures.")
    if guests + owed + payments > 1:
        raise PiTableError("Choose one of --guests, --owed and --payments.")
    if (guests or owed or payments) and (as_csv or pictures is not None):
        flag = "--guests" if guests else "--owed" if owed else "--payments"
        raise PiTableError(f"{flag} goes only with --json.")
    folder, settings = data_folder(), settings_with_warnings()
    matches = every_match(folder, warn, settings.currency)
    listed = saved_matches(folder, warn, settings.currency)
    if pictures is not None:
        count = exports.export_pictures(listed, folder, settings.region, pictures)
        click.echo(f"Pictures copied to {pictures}: {count}. Their faces are in labels.csv.")
    elif as_csv:
        for rows in exports.as_csv(listed, saved_roster(folder, warn)):
            click.echo(rows, nl=False)
    elif guests:
        roster = saved_roster(folder, warn)
        standings = reduce(History.after, matches, History()).all_time(roster)
        if as_json:
            _echo(exports.guest_as_json(each, roster, settings.currency) for each in standings)
        else:
            table = exports.guests_as_text(standings, roster)
            click.echo(table or f"No guest has finished a game in {folder}.")
    elif owed or payments:
        evenings = reduce(History.after, matches, History()).under(saved_roster(folder, warn))
        transfers = [each for e in evenings for each in (e.unpaid if owed else e.settled)]
        if as_json:
            _echo(exports.transfer_as_json(each, is_owed=owed) for each in transfers)
        else:
            nothing = "Nothing is owed." if owed else "Nothing has been paid."
            click.echo(exports.transfers_as_text(transfers, is_owed=owed) or nothing)
    elif as_json:
        _echo(map(exports.as_json, listed))
    else:
        texts = exports.as_text(matches, saved_roster(folder, warn))
        click.echo(next(texts, f"No games are saved in {folder}."))
        _echo(f"\n{each}" for each in texts)


def _echo(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(line)
