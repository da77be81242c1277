"""Reads simulated dice one by one, on random tables, with the empty view.

They are 30 pixels wide, which is near the least that the reader is meant for, and lie apart.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import click
import cv2
import numpy as np

from pi_table.dice_sets import find_dice_set
from tools.simulator.films import jpeg_of
from tools.simulator.physics import Tray
from tools.simulator.play import Play
from tools.simulator.rasteriser import Exposed, Rasteriser
from tools.simulator.sensor import Developer
from tools.simulator.tables import random_camera, random_table
from vision.frames import Image
from vision.reading.dice_set import load_dice_set
from vision.reading.reader import Reader

SIZE, DIE_WIDTH, PICTURES = (640, 480), 30, 3  # of each table
PLACES = np.mgrid[-7:7.1:2.8, -4.5:4.6:3].reshape(2, -1).T
OUTCOMES = "right", "unsure", "missed", "misread", "imagined"


@cache
def reader_of(dice_set: str) -> Reader:
    return Reader(load_dice_set(find_dice_set(dice_set)))


def outcomes(seed: int) -> Iterator[str]:
    rng = np.random.default_rng(seed)
    table = random_table(rng, lambda _: random_camera(rng, SIZE, DIE_WIDTH))
    table = replace(table, tray=Tray(wall=0), clutter=[])
    play, rasteriser = Play(table, rng), Rasteriser(table)
    developer = Developer(table.sensor, SIZE, rng)

    def photograph(poses: list[Image], at: float) -> Image:
        light, _ = rasteriser.draw([Exposed(table.dice[0], pose[None]) for pose in poses])
        return jpeg_of(developer.develop(light, at), table.sensor.quality, at).image

    empty = photograph([], 0)
    for second in range(1, PICTURES + 1):
        poses = [play.flat(0, place + rng.uniform(-0.5, 0.5, 2)) for place in PLACES]
        dice = set(reader_of(table.make.dice_set).read(photograph(poses, second), empty).dice)
        for pose in poses:
            top, width = table.camera.project(pose[0] * (1, 1, 2))
            die = next((d for d in dice if math.dist((d.x, d.y), top) < 0.7 * width), None)
            dice -= {die}
            if die is None or die.doubt:
                yield "unsure" if die else "missed"
            else:
                yield "right" if die.face == play.face(0, pose) else "misread"
        yield from ("imagined" for die in dice if not die.doubt)


@click.command(help=__doc__)
@click.option("--seed", default=3_000_000, show_default=True, help="Of the first table.")
@click.option("--tables", default=420, show_default=True)
def main(seed: int, tables: int) -> None:
    cv2.setNumThreads(1)
    tally = Counter(each for number in range(seed, seed + tables) for each in outcomes(number))
    print(f"{tables * PICTURES * len(PLACES)} dice:", *(f"{tally[e]} {e}" for e in OUTCOMES))


if __name__ == "__main__":
    main()
