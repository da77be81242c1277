"""The command that reads the saved games back."""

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
@click.option(
    "--pictures",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="Copy out the pictures that were corrected or in doubt, with labels.csv.",
)
def history(as_json: bool, as_csv: bool, guests: bool, pictures: Path | None) -> None:
    """List the saved games, oldest first."""
    if as_json + as_csv + (pictures is not None) > 1:
        raise PiTableError("Choose one of --json, --csv and --pictures.")
    if guests and (as_csv or pictures is not None):
        raise PiTableError("--guests goes only with --json.")
    folder = data_folder()
    if guests:
        _all_time(folder, as_json)
    elif pictures is not None:
        tray = settings_with_warnings().region
        count = exports.export_pictures(saved_matches(folder, warn), folder, tray, pictures)
        click.echo(f"Pictures copied to {pictures}: {count}. Their faces are in labels.csv.")
    elif as_csv:
        for rows in exports.as_csv(saved_matches(folder, warn)):
            click.echo(rows, nl=False)
    elif as_json:
        for match in saved_matches(folder, warn):
            click.echo(exports.as_json(match))
    else:
        currency = settings_with_warnings().currency
        evenings = exports.as_text(every_match(folder, warn), saved_roster(folder, warn), currency)
        click.echo(next(evenings, f"No games are saved in {folder}."))
        for evening in evenings:
            click.echo(f"\n{evening}")


def _all_time(folder: Path, as_json: bool) -> None:
    roster = saved_roster(folder, warn)
    standings = reduce(History.after, every_match(folder, warn), History()).all_time(roster)
    if as_json:
        for standing in standings:
            click.echo(exports.guest_as_json(standing, roster))
    else:
        table = exports.guests_as_text(standings, roster, settings_with_warnings().currency)
        click.echo(table or f"No guest has finished a game in {folder}.")
