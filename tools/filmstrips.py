"""Draws the show frame by frame, from real play.

python -m tools.filmstrips FOLDER                 the endgame, the win, the story and the podium
python -m tools.filmstrips docs/images --readme   the animation that opens the README
"""

import os
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click
import pygame
from PIL import Image

from pi_table.camera.recorded import RecordedCamera
from pi_table.controller.demo import FILM, PLAYERS
from pi_table.game import rules
from pi_table.settings import Settings
from pi_table.table.commands import ScoreRoll, StartGame
from tests.drivers.evening.show import up_to_the_last_roll
from tests.drivers.evening.whole import GUESTS, WITH_ODDS, Evening
from tests.drivers.kiosk import KioskDriver
from vision.capture.film import Film

SIZE = (800, 480)
_COLUMNS = 4
_FRAME_SECONDS = 0.1
_LAST_SECONDS_OF_PLAY = 10


def frames(it: KioskDriver, count: int, seconds: float) -> Iterator[Image.Image]:
    for _ in range(count):
        it.wait(seconds, step=min(seconds, 0.02))
        window = pygame.display.get_surface()
        yield Image.frombytes("RGB", window.get_size(), pygame.image.tostring(window, "RGB"))


def strips() -> Iterator[tuple[str, list[Image.Image]]]:
    with Evening(SIZE, WITH_ODDS, camera=False) as it:
        for _ in range(4):
            it.start(GUESTS[:6], stake=100)
            it.roll_on(1000)
        it.start(GUESTS[:6], stake=100)
        last = up_to_the_last_roll(it)
        before = [*frames(it, 1, 0.1)]
        it.do(ScoreRoll(last, virtual=True))
        yield "endgame", [*before, *frames(it, 7, (it.kiosk.state.last_change.tumble + 0.3) / 7)]
        yield "win", [*frames(it, 8, 0.55)]
        it.wait(3.5, step=0.02)
        yield "story", [*frames(it, 4, 1.0)]
        it.menu("Tonight", "The podium")
        yield "podium", [*frames(it, 8, 0.55)]


def animation() -> list[Image.Image]:
    """The end of the demo's film, read by the real camera code, and what follows it."""
    with Film(FILM) as film:
        camera = RecordedCamera(film, Settings())
        with KioskDriver(camera, size=SIZE, skips_set_up=True) as it:
            it.do(StartGame(replace(rules.new_setup(PLAYERS, options={"stake": 100}), cash=False)))
            play: list[Image.Image] = []
            while it.match.in_play:
                play += frames(it, 1, _FRAME_SECONDS)
            win = [*frames(it, 40, _FRAME_SECONDS)]
            it.wait(4.4)
            result = [*frames(it, 30, _FRAME_SECONDS)]
    return [*play[-round(_LAST_SECONDS_OF_PLAY / _FRAME_SECONDS) :], *win, *result]


def _save_animation(pictures: list[Image.Image], path: Path) -> None:
    """With one palette, only what changes has to be stored."""
    sample = _sheet([each.reduce(4) for each in pictures[::4]])
    palette = sample.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    first.save(path, save_all=True, append_images=rest, duration=1000 * _FRAME_SECONDS, loop=0)


def _sheet(pictures: list[Image.Image]) -> Image.Image:
    width, height = (side + 6 for side in pictures[0].size)
    sheet = Image.new("RGB", (width * _COLUMNS, height * -(-len(pictures) // _COLUMNS)))
    for place, picture in enumerate(pictures):
        sheet.paste(picture, (place % _COLUMNS * width, place // _COLUMNS * height))
    return sheet


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--readme", is_flag=True)
def main(folder: Path, readme: bool) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(PI_TABLE_HOME=home, SDL_VIDEODRIVER="dummy", GPIOZERO_PIN_FACTORY="mock")
        if readme:
            _save_animation(animation(), folder / "play.gif")
            return
        for name, pictures in strips():
            _sheet(pictures).save(folder / f"{name}.png")


if __name__ == "__main__":
    main()
