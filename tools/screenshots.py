"""Draws every screen at every size, by playing an evening on the real kiosk.

python -m tools.screenshots FOLDER [--size 800x480] [--language es]    every screen
python -m tools.screenshots docs/images --docs                         those in the docs
"""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click
import PIL.Image
import pygame

from pi_table.i18n import languages
from tests.drivers.evening import playing, setting_up, show
from tests.drivers.evening.translated import translated
from tests.drivers.evening.whole import Size

SIZES = ((800, 480), (1024, 600), (1280, 720), (1920, 1080), (480, 800), (720, 1280))
IN_THE_DOCS = {
    "turn": ("table", (1280, 720)),
    "seating": ("seating", (800, 480)),
    "leaning": ("doubt", (800, 480)),
    "missed-turn": ("missed-turn", (800, 480)),
    "fix-the-score": ("fix-the-score", (800, 480)),
    "endgame": ("endgame", (800, 480)),
    "podium": ("podium", (800, 480)),
    "tonight": ("tonight", (800, 480)),
}


SCRIPTS = (
    setting_up.first_time,
    setting_up.sitting_down,
    setting_up.phones_and_voices,
    setting_up.away_from_home,
    setting_up.backing_up,
    setting_up.checking_the_camera,
    playing.a_game,
    playing.a_lost_throw,
    playing.a_table_that_does_not_obey,
    playing.regulars_and_money,
    playing.other_games,
    playing.tables_of_every_size,
    show.an_ending,
    show.the_computers_and_drinks,
    show.flat_on_the_table,
)


def every_screen(size: Size) -> Iterator[str]:
    """Yields each screen's name while the window shows it."""
    for script in SCRIPTS:
        yield from script(size)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--size", type=click.Choice([f"{width}x{height}" for width, height in SIZES]))
@click.option("--docs", is_flag=True)
@click.option("--language", default="en", metavar="CODE")
def main(folder: Path, size: str | None, docs: bool, language: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home, translated(languages.require(language)):
        os.environ.update(PI_TABLE_HOME=home, SDL_VIDEODRIVER="dummy", GPIOZERO_PIN_FACTORY="mock")
        for each in sorted({each for _, each in IN_THE_DOCS.values()}) if docs else SIZES:
            label = f"{each[0]}x{each[1]}"
            for name in every_screen(each) if size in (None, label) else ():
                if not docs:
                    _save(folder / f"{label}-{name}.png")
                elif name in IN_THE_DOCS and IN_THE_DOCS[name][1] == each:
                    _save(folder / f"{IN_THE_DOCS[name][0]}.png", small=name != "turn")


def _save(path: Path, small: bool = False) -> None:
    window = pygame.display.get_surface()
    picture = PIL.Image.frombytes("RGB", window.get_size(), pygame.image.tostring(window, "RGB"))
    if small:
        picture = picture.quantize(256, PIL.Image.Quantize.MAXCOVERAGE, kmeans=2)
    picture.save(path, optimize=small)


if __name__ == "__main__":
    main()
