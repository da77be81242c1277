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

from tools.fitting import material, networks, throw_model, tracks, training
from tools.fitting.calibration import calibrate
from tools.fitting.examples import Examples, Subject
from tools.fitting.motion_examples import motion_examples
from tools.simulator.sampling import Rng
from vision.networks import MODELS
from vision.throws import model

NETWORKS = {  # each with its batches of stills or seeds of films, its steps and their size
    "detector": (networks.Detector, range(20), 16_000, 128),
    "pose_estimator": (networks.PoseEstimator, range(20), 56_000, 128),
    "segmenter": (networks.Segmenter, range(20), 28_000, 128),
    "motion_detector": (networks.MotionDetector, range(3000, 4000), 34_000, 64),
}
CALIBRATION_BATCHES = range(50, 53)
FILMS = range(10_000, 14_000)  # for the throw model
LINK_FILMS = 130, 800  # of those, for each round of fitting its linker
THROW_NETWORKS = 2
STAGES = (*NETWORKS, "calibration", "throws")
SEED = 1


def fit_network(name: str, folder: Path) -> None:
    kind, sources, steps, batch = NETWORKS[name]
    draw = subjects_for(rng := np.random.default_rng(SEED), name, sources, folder)
    training.fit(rng, network := kind(), draw, steps, batch)
    training.save(network, draw()(), MODELS / f"{name}.onnx.gz", name.endswith("detector"))


def subjects_for(rng: Rng, name: str, sources: range, folder: Path) -> Callable[[], Subject]:
    if name == "motion_detector":  # none of its examples comes again
        stream = motion_examples(rng, [*material.films(sources, folder)])
        return lambda: stream.__next__
    examples = Examples(rng, [*material.stills(SEED, sources, folder)])
    if name == "pose_estimator":
        examples.collect_lookalikes()
        return examples.for_pose_estimator
    return examples.for_detector if name == "detector" else examples.for_segmenter


def fit_throw_model(folder: Path) -> None:
    rng = np.random.default_rng(SEED)
    linker: tracks.Linker = tracks.by_distance
    for count in LINK_FILMS:
        links = throw_model.fit_linker(rng, material.scanned_films(FILMS[:count], folder), linker)
        linker = throw_model.linker_of(links)
    recordings = (
        tracks.record(rng, film, linker) for film in material.scanned_films(FILMS, folder)
    )
    batches = [*throw_model.batches_of(recordings)]
    first, *others = (throw_model.fit_classifier(rng, batches) for _ in range(THROW_NETWORKS))
    numbered = enumerate([links | first, *others])
    weights = {f"{n}/{name}": each for n, network in numbered for name, each in network.items()}
    np.savez_compressed(model.WEIGHTS, **weights)  # type: ignore[arg-type]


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
            fit_throw_model(folder)


if __name__ == "__main__":
    main()
