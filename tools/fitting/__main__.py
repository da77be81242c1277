"""Renders scenes, fits the reader's four networks to them, and calibrates its two scores.

The results replace those in vision/fitted. It needs the `fitting` extra and the fonts that
docs/reading.md lists, and takes about 80 minutes on one core, with 8 GB of memory and of disk.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
import cv2
import numpy as np
import torch

from tools.fitting import material, networks, training
from tools.fitting.examples import Example, Examples, for_glimpser
from vision.finding import spotting
from vision.finding.networks import FITTED

SCENE_LOTS, MOMENT_LOTS = range(32), range(100, 124)
NETWORKS = {  # each with its number of steps
    "spotter": (networks.Spotter, 16_000),
    "gauge": (networks.Gauge, 42_000),
    "inker": (networks.Inker, 24_000),
    "glimpser": (networks.Glimpser, 14_000),
}
STAGES = (*NETWORKS, "calibration")


def fit_network(name: str, seed: int, folder: Path) -> None:
    torch.manual_seed(seed)
    example = examples_for(name, seed, folder)
    kind, steps = NETWORKS[name]
    training.fit(network := kind(), example, steps)
    training.save(network, example(), FITTED / f"{name}.onnx.gz", any_size=name == "spotter")


def examples_for(name: str, seed: int, folder: Path) -> Callable[[], Example]:
    lot = np.random.default_rng(seed)
    if name == "glimpser":
        return partial(for_glimpser, lot, [*material.earlier_moments(seed, MOMENT_LOTS, folder)])
    examples = Examples(lot, [*material.scenes(seed, SCENE_LOTS, folder)])
    if name == "gauge":
        examples.collect_lookalikes(spotting.spots)
        return examples.for_gauge
    return examples.for_spotter if name == "spotter" else examples.for_inker


@click.command(help=__doc__)
@click.option("--seed", default=1, show_default=True)
@click.option("--scenes", "folder", type=Path, default="build/scenes", help="Keeps the renders.")
@click.option("--only", "stages", type=click.Choice(STAGES), multiple=True, default=STAGES)
def main(seed: int, folder: Path, stages: tuple[str, ...]) -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)  # so that sums are always added in the same order
    for stage in stages:
        if stage in NETWORKS:
            fit_network(stage, seed, folder)


if __name__ == "__main__":
    main()
