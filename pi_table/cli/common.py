"""What several commands share."""

import click

from pi_table.settings import Settings, load_settings

json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")


def warn(message: str) -> None:
    click.echo(f"Warning: {message}", err=True)


def settings_with_warnings() -> Settings:
    settings, problems = load_settings()
    for problem in problems:
        warn(problem)
    return settings
