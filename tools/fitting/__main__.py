"""Renders stills and films, and fits every model in vision/models to them.

It needs the `fitting` extra and the fonts that docs/reading.md lists. It takes several hours on
one core, with 12 GB of memory and 15 GB of disk.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

from collections.abc import Callable
from pathlib import Path

import click
import cv2
import numpy as np
import torch

from tools.fitting import material, networks, tracks, training
from tools.fitting.calibration import calibrate
from tools.fitting.examples import Example, Examples, reused
from tools.fitting.motion_examples import motion_examples
from vision.networks import MODELS
from vision.throws import classifier

NETWORKS = {  # each with its batches of stills or seeds of films, its steps and their size
    "detector": (networks.Detector, range(32), 14_000, 64),
    "pose_estimator": (networks.PoseEstimator, range(18), 26_000, 64),
    "segmenter": (networks.Segmenter, range(32), 20_000, 64),
    "motion_detector": (networks.MotionDetector, range(3000, 3700), 16_000, 32),
}
CALIBRATION_BATCHES = range(50, 53)
TRACK_FILMS = range(3000, 4100)
STAGES = (*NETWORKS, "calibration", "track_classifier")
SEED = 1


def fit_network(name: str, folder: Path) -> None:
    kind, sources, steps, batch = NETWORKS[name]
    example = examples_for(name, sources, folder)
    training.fit(network := kind(), example, steps, batch)
    training.save(network, example(), MODELS / f"{name}.onnx.gz", name.endswith("detector"))


def examples_for(name: str, sources: range, folder: Path) -> Callable[[], Example]:
    rng = np.random.default_rng(SEED)
    if name == "motion_detector":
        return motion_examples(rng, [*material.films(sources, folder)]).__next__
    examples = Examples(rng, [*material.stills(SEED, sources, folder)])
    if name == "pose_estimator":
        examples.collect_lookalikes()
        return reused(rng, examples.for_pose_estimator)
    return examples.for_detector if name == "detector" else examples.for_segmenter


def fit_track_classifier(folder: Path) -> None:
    rng = np.random.default_rng(SEED)
    films = material.films(TRACK_FILMS, folder)
    landings = [each for film in films for each in tracks.record(rng, film)]
    tracks.save([tracks.fit(rng, landings) for _ in range(classifier.NETWORKS)])


@click.command(help=__doc__)
@click.option("--renders", "folder", type=Path, default="build/renders", help="Keeps the renders.")
@click.option("--only", "stages", type=click.Choice(STAGES), multiple=True, default=STAGES)
def main(folder: Path, stages: tuple[str, ...]) -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)  # so that sums are always added in the same order
    for stage in stages:
        torch.manual_seed(SEED)
        if stage in NETWORKS:
            fit_network(stage, folder)
        elif stage == "calibration":
            calibrate([*material.stills(SEED, CALIBRATION_BATCHES, folder)])
        else:
            fit_track_classifier(folder)


if __name__ == "__main__":
    main()
