"""The renders that are fitted to. They come in seeded lots, and are kept for a second run."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import numpy as np

from tools.fitting.rendering.lots import Lot
from tools.fitting.rendering.moments import Moment, moments
from tools.fitting.rendering.scenes import Scene, Studio

LAYOUTS = 500  # in each lot
MAKES = 120  # of dice in each lot
EXPOSURES = 2  # of each layout

T = TypeVar("T")


def scenes(seed: int, lots: Iterable[int], folder: Path) -> Iterator[Scene]:
    return _kept(lambda _, studio: studio.shoot(EXPOSURES), seed, lots, folder / "scenes")


def earlier_moments(seed: int, lots: Iterable[int], folder: Path) -> Iterator[Moment]:
    return _kept(moments, seed, lots, folder / "moments")


def _kept(
    render: Callable[[Lot, Studio], list[T]], seed: int, lots: Iterable[int], stem: Path
) -> Iterator[T]:
    stem.parent.mkdir(parents=True, exist_ok=True)
    for number in lots:
        path = Path(f"{stem}-{seed}-{number}.pickle")
        if not path.exists():
            lot = np.random.default_rng([seed, number])
            studio = Studio(lot, MAKES)
            rendered = [each for _ in range(LAYOUTS) for each in render(lot, studio)]
            path.with_suffix(".draft").write_bytes(pickle.dumps(rendered))
            path.with_suffix(".draft").rename(path)
        yield from pickle.loads(path.read_bytes())
