"""The commands that back up, restore, erase and report a problem."""

from pathlib import Path

import click

from pi_table.cli.common import warn
from pi_table.errors import PiTableError
from pi_table.maintenance import replacement
from pi_table.maintenance.backup import write_backup
from pi_table.paths import data_folder, settings_file


@click.command()
@click.argument("file", type=Path)
def backup(file: Path) -> None:
    """Save the games, guests, settings and taught dice in one zip. Play may go on."""
    _require_place_for(file, "backup")
    write_backup(file, data_folder(), settings_file())
    click.echo(f"Backed up to {file}.")


@click.command()
@click.argument("file", type=Path)
def report(file: Path) -> None:
    """Save clips of problem throws, doctor's output and the log in one zip, with no names."""
    from pi_table.maintenance.report import summarise_report, write_report

    _require_place_for(file, "report")
    names = write_report(file)
    click.echo(f"Saved {file}. Nothing has been sent anywhere. It holds:")
    click.echo("\n".join(f"  {name}" for name in names))
    if summarise_report().shows_whole_view:
        warn("No tray was marked, so clips show all that the camera sees.")


def _require_place_for(file: Path, kind: str) -> None:
    if file.exists() and not file.is_file():
        raise PiTableError(f"{file} is a folder or a device. Name a file, such as {kind}.zip.")
    if not file.parent.is_dir():
        raise PiTableError(f"The {kind} cannot be saved: there is no folder {file.parent}.")


@click.command()
@click.argument("file", type=Path)
def restore(file: Path) -> None:
    """Put a backup in place of what is stored, which is kept in a folder."""
    with replacement.locked():
        earlier = replacement.replaced_folders()
        summary = replacement.unpack(file)
        replacement.commit_to_restore()
        replacement.finish()
    click.echo(f"Restored. Games: {summary.games}.")
    for kept in set(replacement.replaced_folders()) - set(earlier):
        click.echo(f"What it replaced is in {kept}.")


@click.command()
@click.option("--yes", is_flag=True, help="Confirm it. This cannot be undone.")
def reset(yes: bool) -> None:
    """Erase every name, game, picture, taught set and setting."""
    if not yes:
        raise PiTableError("This erases every name, game and picture. Add --yes to confirm it.")
    with replacement.locked():
        replacement.commit_to_erase()
        replacement.finish()
    click.echo("Everything has been erased.")
