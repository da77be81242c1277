"""Photographs dice on the films' tables. It is quicker than ray tracing, but no dice touch."""

from dataclasses import replace

import numpy as np

from tools.simulator import bodies
from tools.simulator.bodies import Record
from tools.simulator.films import jpeg_of
from tools.simulator.physics import Tray
from tools.simulator.rasteriser import Exposed, Rasteriser, pose_of
from tools.simulator.sampling import Rng, pick
from tools.simulator.sensor import Developer
from tools.simulator.stills import Still, Truth, outline_of, tip
from tools.simulator.tables import Table, random_camera, random_table
from vision.frames import Image

PLACES = 2.5 * np.mgrid[-1.5:1.6, -1.5:1.6].reshape(2, -1).T
WIDTH = 12  # die widths across a picture
DIE_WIDTHS = 24, 28, 33, 42  # pixels
MAX_TILT = 0.6  # radians; perspective adds to it towards the edges


def table_still(rng: Rng) -> Still:
    die_width = pick(rng, DIE_WIDTHS)
    size = (WIDTH * die_width,) * 2
    camera = replace(random_camera(rng, size, die_width), tilt=rng.uniform(0, MAX_TILT))
    table = random_table(rng, lambda _: camera, extreme=rng.random() < 0.5)
    table = replace(table, tray=Tray(wall=0), clutter=[])
    dice = [_die(rng, table, place + rng.uniform(-0.45, 0.45, 2)) for place in PLACES]
    light, _ = Rasteriser(table).draw([Exposed(die, pose_of(die)[None]) for die in dice])
    picture = Developer(table.sensor, size, rng).develop(light, rng.uniform(0, 10))
    truths = [
        Truth(
            outline_of(die, lambda points: camera.project(points)[0]),
            table.make,
            int(die["marks"][0]) - 1,
            covered=0,
        )
        for die in dice
    ]
    picture = jpeg_of(picture, table.sensor.quality, 0).image
    return Still(picture, truths, die_width, np.zeros((0, 2)))


def _die(rng: Rng, table: Table, place: Image) -> Record:
    """Half are of other colours, so that one picture teaches more."""
    is_own = rng.random() < 0.5
    cloth = table.cloth[::16, ::16].mean(axis=(0, 1))
    body = pick(rng, table.dice).copy() if is_own else bodies.die(rng, cloth)
    body["marks"], body["centre"][:2] = 1 + rng.permutation(6), place
    body["axes"] = bodies.rotation((0, 0, rng.uniform(0, 2 * np.pi)))
    if rng.random() < 0.06:
        tip(rng, body, table.camera.eye - body["centre"])
    return body
