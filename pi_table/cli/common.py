"""What several commands share."""

from dataclasses import replace
from pathlib import Path

import click

from pi_table.i18n import languages
from pi_table.settings import Settings
from pi_table.settings.file import load_settings

json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
empty_option = click.option("--empty", type=Path, metavar="PICTURE", help="The view without dice.")
language_option = click.option(
    "--language", metavar="CODE", help="en, es, fr or de. Overrides the settings."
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
