"""Writes the sample `assets/config.toml`, and the tables in `docs/settings.md`, from the schema."""

import re
import textwrap
from pathlib import Path

import tomlkit

from pi_table.settings.file import FORMAT
from pi_table.settings.schema import SETTINGS, Group, Setting, Settings

ROOT = Path(__file__).parents[1]
SAMPLE, MANUAL = ROOT / "assets/config.toml", ROOT / "docs/settings.md"
_TABLES = re.compile(r"(?<=<!-- generated -->\n).*(?=<!-- end -->)", re.DOTALL)
_PREAMBLE = f"""\
# Settings for pi-table. Each is shown with its default: to change one, remove the # before it.
# Restart the kiosk after a change; `pi-table doctor` checks this file.
# What you choose on screen is saved here too, and your comments are kept.

# The version of this file's layout. Leave it as it is.
format = {FORMAT}
"""


def sample() -> str:
    lines = [_PREAMBLE]
    for group in Group:
        lines.append(f"# ---- {group}\n")
        for each in _in(group):
            about = f"{_meaning(each)} Use {each.rule.allowed}."
            lines += [f"# {line}" for line in textwrap.wrap(about, 98)]
            lines.append(f"# {each.key} = {_default(each)}\n")
    return "\n".join(lines)


def manual() -> str:
    lines = []
    for group in Group:
        lines += [
            "",
            f"## {group}",
            "",
            "| Key | Default | Values | Meaning |",
            "|---|---|---|---|",
        ]
        for each in _in(group):
            values = re.sub(r"^a whole number from |,? such as .*", "", each.rule.allowed)
            lines.append(f"| `{each.key}` | `{_default(each)}` | {values} | {_meaning(each)} |")
    return _TABLES.sub("\n".join([*lines, "", ""]), MANUAL.read_text(encoding="utf-8"))


def _in(group: Group) -> list[Setting]:
    return [each for each in SETTINGS.values() if each.group is group]


def _meaning(setting: Setting) -> str:
    return setting.doc or setting.help or f"{setting.title}."


def _default(setting: Setting) -> str:
    return str(tomlkit.item(setting.rule.to_toml(setting.get(Settings()))).as_string())


if __name__ == "__main__":
    SAMPLE.write_text(sample(), encoding="utf-8")
    MANUAL.write_text(manual(), encoding="utf-8")
