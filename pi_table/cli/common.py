"""What several commands share."""

from pathlib import Path

import click

from pi_table.settings import Settings, load_settings

json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
empty_option = click.option("--empty", type=Path, metavar="PICTURE", help="The view without dice.")


def warn(message: str) -> None:
    click.echo(f"Warning: {message}", err=True)


def settings_with_warnings() -> Settings:
    settings, problems = load_settings()
    for problem in problems:
        warn(problem)
    return settings
