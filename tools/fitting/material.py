"""The stills and films that the models are fitted to. They are kept on disk for a second run."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np

from tools.simulator.films import DieTruth, FilmCamera, close_up, random_film
from tools.simulator.habits.turns import Turn
from tools.simulator.sampling import pick
from tools.simulator.stills import Still, StillRenderer
from tools.simulator.table_stills import table_still
from vision.frames import Frame, Image
from vision.throws.scanner import Scan, Scanner

LAYOUTS, TABLES = 500, 400  # in each batch of stills: ray-traced, and rasterised
MAKES = 120  # of dice in each batch
EXPOSURES = 2  # of each layout
TURNS = 3  # in each film
DIE_WIDTHS = (16,) * 11 + (28,)  # pixels; the tracker seldom works with more than the first

SCANNED_TURNS, SCANNED_WIDTH = 4, 14

ScannedFilm = list[tuple[Scan, dict[int, DieTruth]]]
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class StoredFrame:
    jpeg: bytes
    at: float
    dice: dict[int, DieTruth]
    hands_png: bytes  # empty if there are none

    @property
    def image(self) -> Image:
        return _decoded(self.jpeg)

    @property
    def hands(self) -> Image:
        return _decoded(self.hands_png) if self.hands_png else np.zeros((8, 8), np.uint8)


@dataclass(frozen=True, eq=False)
class StoredFilm:
    frames: list[StoredFrame]
    turns: list[Turn]
    die_width: float


def stills(seed: int, batches: Iterable[int], folder: Path) -> Iterator[Still]:
    for number in batches:
        for name, render in ("stills", _render_stills), ("tables", _render_tables):
            yield from _kept(folder / f"{name}-{seed}-{number}", partial(render, seed, number))


def films(seeds: Iterable[int], folder: Path) -> Iterator[StoredFilm]:
    return (_kept(folder / f"film-{seed}", partial(_render_film, seed)) for seed in seeds)


def scanned_films(seeds: Iterable[int], folder: Path) -> Iterator[ScannedFilm]:
    """These must be deleted when the motion detector changes."""
    return (_kept(folder / f"scans-{seed}", partial(_scan_film, seed)) for seed in seeds)


def _render_stills(seed: int, number: int) -> list[Still]:
    renderer = StillRenderer(np.random.default_rng([seed, number]), MAKES)
    return [each for _ in range(LAYOUTS) for each in renderer.shoot(EXPOSURES)]


def _render_tables(seed: int, number: int) -> list[Still]:
    rng = np.random.default_rng([seed, number, 1])
    return [table_still(rng) for _ in range(TABLES)]


def _render_film(seed: int) -> StoredFilm:
    die_width = DIE_WIDTHS[seed % len(DIE_WIDTHS)]
    play, turns = random_film(seed, TURNS, close_up(die_width), extreme=True)
    quality = [cv2.IMWRITE_JPEG_QUALITY, play.table.sensor.quality // 2 + 45]
    frames = [
        StoredFrame(
            cv2.imencode(".jpg", frame.image, quality)[1].tobytes(),
            frame.at,
            frame.dice,
            cv2.imencode(".png", frame.hands & 0xE0)[1].tobytes() if frame.hands.any() else b"",
        )
        for frame in FilmCamera(play).frames()
    ]
    return StoredFilm(frames, turns, die_width)


def _scan_film(seed: int) -> ScannedFilm:
    play, _ = random_film(seed, SCANNED_TURNS, close_up(SCANNED_WIDTH), extreme=seed % 4 == 0)
    camera = FilmCamera(play)
    first = Frame(next(camera.frames()).image, 0)
    # A die's width is not always known.
    error = play.rng.uniform(*pick(play.rng, ((0.95, 1.25),) * 9 + ((0.7, 1.7),)))
    scanner = Scanner(first, None, SCANNED_WIDTH * error)
    return [
        (scanner.scan(scanner.shrunk(Frame(frame.image, frame.at)), frame.at), frame.dice)
        for frame in camera.frames(scanner.wants)
    ]


def _kept(stem: Path, render: Callable[[], T]) -> T:
    if not (path := stem.with_suffix(".pickle")).exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".draft").write_bytes(pickle.dumps(render()))
        path.with_suffix(".draft").rename(path)
    kept: T = pickle.loads(path.read_bytes())
    return kept


def _decoded(content: bytes) -> Image:
    return np.asarray(cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_UNCHANGED))
