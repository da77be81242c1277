"""The scenes that are fitted to. They are rendered in seeded lots, and kept for a second run."""

import pickle
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from tools.fitting.rendering.scenes import Scene, Studio

LAYOUTS = 500  # in each lot
MAKES = 120  # of dice in each lot
EXPOSURES = 2  # of each layout


def scenes(seed: int, lots: Iterable[int], folder: Path) -> Iterator[Scene]:
    folder.mkdir(parents=True, exist_ok=True)
    for number in lots:
        path = folder / f"scenes-{seed}-{number}.pickle"
        if not path.exists():
            studio = Studio(np.random.default_rng([seed, number]), MAKES)
            shot = [scene for _ in range(LAYOUTS) for scene in studio.shoot(EXPOSURES)]
            path.with_suffix(".draft").write_bytes(pickle.dumps(shot))
            path.with_suffix(".draft").rename(path)
        yield from pickle.loads(path.read_bytes())
