"""Brings a language's file up to date with the sentences in the code, or begins a new one.

python -m tools.sentences es fr de
"""

import io
import re
from pathlib import Path

import click
from babel.messages import Catalog, extract, pofile

from pi_table.paths import bundled


def template() -> Catalog:
    catalogue, package = Catalog(), Path(__file__).parents[1] / "pi_table"
    keywords = {"_": None, "N_": None, "translatable": None, "ngettext": (1, 2)}
    for file, _, sentence, *_ in extract.extract_from_dir(package, keywords=keywords):
        catalogue.add(sentence, locations=[(file, 0)])
    return catalogue


def read(code: str) -> Catalog:
    path = bundled("assets", "languages", f"{code}.po")
    if not path.exists():
        return Catalog(code, header_comment="# pi-table", project="pi-table", fuzzy=False)
    with path.open("rb") as file:
        return pofile.read_po(file)


def write(code: str, catalogue: Catalog) -> None:
    """Without the headers that only Babel's placeholders would fill."""
    pofile.write_po(buffer := io.BytesIO(), catalogue, width=0, ignore_obsolete=True)
    unused = r'^"(Project-Id|Report|POT|PO-|Last-|Language-Team|Generated).*\n'
    text = re.sub(unused, "", buffer.getvalue().decode(), flags=re.MULTILINE)
    bundled("assets", "languages", f"{code}.po").write_text(text, encoding="utf-8")


@click.command(help=__doc__)
@click.argument("codes", nargs=-1, required=True)
def main(codes: tuple[str, ...]) -> None:
    for code in codes:
        catalogue = read(code)
        catalogue.update(template(), no_fuzzy_matching=True)
        write(code, catalogue)


if __name__ == "__main__":
    main()
