"""What several commands share."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import click

from pi_table.game.players import seat_called
from pi_table.game.state import TO_THE_LEFT, TO_THE_RIGHT, Setup
from pi_table.i18n import languages
from pi_table.settings import Settings
from pi_table.settings.file import load_settings

json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
empty_option = click.option("--empty", type=Path, metavar="PICTURE", help="The view without dice.")
language_option = click.option(
    "--language", metavar="CODE", help="en, es, fr or de. Overrides the settings."
)


def order_options(command: Callable[..., None]) -> Callable[..., None]:
    first = click.option("--first", metavar="NAME", help="Who starts, if not the first player.")
    turns = click.option(
        "--turns",
        type=click.Choice(["left", "right"], case_sensitive=False),
        default="left",
        help="Which way the turn passes: left (the default) is clockwise.",
    )
    return first(turns(command))


def with_order(setup: Setup, first: str | None, turns: str) -> Setup:
    starter = 0 if first is None else seat_called(first, setup.players)
    return replace(
        setup, starter=starter, direction=TO_THE_LEFT if turns == "left" else TO_THE_RIGHT
    )


def with_language(settings: Settings, typed: str | None) -> Settings:
    """From here on, that language is spoken."""
    language = settings.language if typed is None else languages.require(typed)
    languages.use(language)
    return replace(settings, language=language)


def warn(message: str) -> None:
    click.echo(f"Warning: {message}", err=True)


def settings_with_warnings() -> Settings:
    settings, problems = load_settings()
    for problem in problems:
        warn(problem)
    return settings
