"""The `dice` command, which looks after the dice sets."""

import click

from pi_table import dice_sets
from pi_table.cli.results import columns
from pi_table.settings import Settings, load_settings, save_settings


@click.group(invoke_without_command=True)
@click.pass_context
def dice(context: click.Context) -> None:
    """List the dice sets, or rename, delete or reset one."""
    if context.invoked_subcommand is None:
        rows = [
            [each.name, "taught" if each.is_taught else "built in", "learning" * each.has_learnt]
            for each in dice_sets.known_sets()
        ]
        click.echo(columns(rows))


@dice.command()
@click.argument("name")
@click.argument("new_name")
def rename(name: str, new_name: str) -> None:
    """Give a taught set another name."""
    dice_sets.rename_dice_set(name, new_name)
    click.echo(f"Renamed {name} to {new_name}.")
    _use_instead(name, new_name)


@dice.command()
@click.argument("name")
def delete(name: str) -> None:
    """Delete a taught set."""
    dice_sets.delete_dice_set(name)
    click.echo(f"Deleted {name}.")
    _use_instead(name, Settings.dice)


@dice.command()
@click.argument("name")
def forget(name: str) -> None:
    """Forget what a set has learnt in play."""
    dice_sets.forget_examples(name)
    click.echo(f"{name} has forgotten what it learnt in play.")


def _use_instead(old: str, new: str) -> None:
    if load_settings()[0].dice == old.strip().lower():
        save_settings({"dice": new})
        click.echo(f"The kiosk will read {new} when it next starts.")
