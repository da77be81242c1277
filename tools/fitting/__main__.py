"""Renders scenes, fits the reader's four networks to them, and calibrates its scores.

The results replace those in vision/models. It needs the `fitting` extra and the fonts that
docs/reading.md lists, and takes two to five hours on one core, with 8 GB of memory and of disk.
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
from tools.fitting.calibration import calibrate
from tools.fitting.examples import Example, Examples, for_glimpser, reused
from vision.networks import MODELS

NETWORKS = {  # each with its lots of renders, and its number of steps
    "detector": (networks.Detector, range(32), 14_000),
    "pose_estimator": (networks.PoseEstimator, range(18), 26_000),
    "segmenter": (networks.Segmenter, range(32), 20_000),
    "glimpser": (networks.Glimpser, range(100, 118), 14_000),
}
CALIBRATION_LOTS = range(50, 53)
STAGES = (*NETWORKS, "calibration")


def fit_network(name: str, seed: int, folder: Path) -> None:
    torch.manual_seed(seed)
    kind, lots, steps = NETWORKS[name]
    example = examples_for(name, seed, lots, folder)
    training.fit(network := kind(), example, steps)
    training.save(network, example(), MODELS / f"{name}.onnx.gz", any_size=name == "detector")


def examples_for(name: str, seed: int, lots: range, folder: Path) -> Callable[[], Example]:
    lot = np.random.default_rng(seed)
    if name == "glimpser":
        return partial(for_glimpser, lot, [*material.earlier_moments(seed, lots, folder)])
    examples = Examples(lot, [*material.scenes(seed, lots, folder)])
    if name == "pose_estimator":
        examples.collect_lookalikes()
        return reused(lot, examples.for_pose_estimator)
    return examples.for_detector if name == "detector" else examples.for_segmenter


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
        else:
            calibrate([*material.scenes(seed, CALIBRATION_LOTS, folder)])


if __name__ == "__main__":
    main()
