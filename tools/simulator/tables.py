"""A table: its dice, cloth, tray, lamps and camera. Lengths are in die widths."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tools.simulator import bodies, surfaces
from tools.simulator.bodies import LAMP, Record
from tools.simulator.physics import Material, Tray
from tools.simulator.printings import FOREIGN, Printing, chip_mark, printing, relief
from tools.simulator.sampling import Rng, any_colour, log_uniform, pick
from tools.simulator.sensor import Sensor, random_sensor
from vision.frames import Image

CHIP_MARKS = range(7, 11)  # places in `Table.marks`
LEGIBLE_CONTRAST = 0.45  # between ink and body, on dice that shops sell


@dataclass(frozen=True)
class Camera:
    size: tuple[int, int] = (400, 300)  # in pixels
    die_width: float = 34  # in pixels, on the middle of the table
    distance: float = 20
    tilt: float = 0  # radians from straight down
    bearing: float = math.pi / 2  # the way that it is tilted
    roll: float = 0

    @cached_property
    def axes(self) -> Image:
        """Its right, down and back, as rows."""
        hinge = self.tilt * np.array([math.sin(self.bearing), -math.cos(self.bearing), 0])
        axes: Image = bodies.rotation((0, 0, self.roll)) @ bodies.rotation(hinge)
        return axes

    @cached_property
    def eye(self) -> Image:
        eye: Image = self.axes[2] * self.distance
        return eye

    @cached_property
    def matrix(self) -> Image:
        """From a direction out of the eye to a pixel, in homogeneous coordinates."""
        focal, (x, y) = self.die_width * self.distance, (np.array(self.size) - 1) / 2
        matrix: Image = np.array([[focal, 0, -x], [0, focal, -y], [0, 0, -1]]) @ self.axes
        return matrix

    def project(self, points: Image) -> tuple[Image, Image]:
        """Their pixels, and the pixels to a die width at each."""
        seen = (points - self.eye) @ self.matrix.T
        depths = np.maximum(seen[..., 2], 1)
        return seen[..., :2] / depths[..., None], self.die_width * self.distance / depths


@dataclass(frozen=True, eq=False)
class Table:
    dice: list[Record]  # as they would lie at the origin
    make: Printing
    marks: Image  # that bodies refer to by their place: a blank, the make's six, and any others
    cloth: Image  # a texture from `surfaces`
    lamps: Image
    room_light: float = 0.35
    camera: Camera = field(default_factory=Camera)
    sensor: Sensor = field(default_factory=Sensor)
    tray: Tray = field(default_factory=Tray)
    wall_colour: Image = field(default_factory=lambda: np.array([0.01, 0.03, 0.1]))
    material: Material = field(default_factory=Material)
    chips: list[Record] = field(default_factory=list)  # and whatever else may be dropped in
    clutter: list[Record] = field(default_factory=list)  # that stays where it is


def random_table(rng: Rng, frame: Callable[[Tray], Camera], extreme: bool = False) -> Table:
    """`frame` aims a camera at the tray. An `extreme` table may have illegible dice."""
    cloth, make = surfaces.surface(rng), printing(rng)
    while not extreme and FOREIGN in make.names:
        make = printing(rng)
    half_depth = rng.uniform(3.8, 5.8)
    half_width = half_depth * pick(rng, (1, rng.uniform(1.1, 1.6), rng.uniform(1.1, 1.6)))
    corner = half_depth * (0.99 if half_width == half_depth else rng.uniform(0.03, 0.3))
    tray = Tray(half_width, half_depth, corner, pick(rng, (0, 1, 1)) * rng.uniform(0.8, 2))
    room, colour = rng.uniform(0.1, 0.6), cloth.mean(axis=(0, 1))
    dice = [_die(rng, colour, extreme) for _ in range(pick(rng, (1, 1, 1, 3)))] * 6
    marks = [0 * make.marks[0], *make.marks, *(chip_mark(rng) for _ in CHIP_MARKS)]
    return Table(
        dice[: pick(rng, (3,) * 7 + (6,)) if extreme else 3],
        make,
        np.array([relief(mark) for mark in marks]),
        cloth,
        bodies.any_lamps(rng, 1.1 - room, lowest=2.2),
        room,
        frame(tray),
        random_sensor(rng, extreme),
        tray,
        any_colour(rng),
        Material(
            gravity=rng.uniform(470, 750),
            friction=rng.uniform(0.25, 0.9),
            restitution=rng.uniform(0.15, 0.7),
            rounding=rng.uniform(0.07, 0.26),
            drag=log_uniform(rng, 0.3, 4),
        ),
        [*bodies.loose_thing(rng, CHIP_MARKS), *bodies.loose_thing(rng, CHIP_MARKS)],
        [body for _ in range(pick(rng, (0, 0, 1, 3))) for body in _clutter(rng, tray)],
    )


def random_camera(rng: Rng, size: tuple[int, int], die_width: float) -> Camera:
    return Camera(
        size,
        die_width,
        distance=rng.uniform(16, 30),
        tilt=rng.uniform(0, pick(rng, (0.14, 0.44))),
        bearing=rng.uniform(0, 2 * math.pi),
        roll=rng.normal(0, 0.04),
    )


def lamp(way: tuple[float, float, float], power: float, hardness: float = 8) -> Image:
    return np.array([(np.array(way) / math.hypot(*way), (power,) * 3, hardness)], LAMP)


def _die(rng: Rng, table_colour: Image, extreme: bool) -> Record:
    while True:
        die = bodies.die(rng, table_colour)
        die["marks"] = 1 + np.array([0, 3, 1, 4, 2, 5])
        contrast = min(bodies.contrast(ink, die["colours"][0]) for ink in die["inks"])
        if contrast > LEGIBLE_CONTRAST or (extreme and rng.random() < 0.3):
            return die


def _clutter(rng: Rng, tray: Tray) -> list[Record]:
    """One thing that lies at the tray's edge, or beyond it."""
    thing, angle = bodies.clutter(rng, CHIP_MARKS), rng.uniform(0, 2 * math.pi)
    reach = max(math.hypot(*body["centre"][:2]) + body["half"][0] for body in thing)
    way = np.array([math.cos(angle) * tray.half_width, math.sin(angle) * tray.half_depth])
    while tray.gap(*way) > -reach - 0.3:
        way *= 1.05
    for body in thing:
        body["centre"][:2] += way
    return thing if reach < 4 else []
