"""Lays out, lights and photographs one scene, and says where each die's top face is."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from tools.simulator import bodies as things
from tools.simulator import surfaces
from tools.simulator.bodies import BODY, Record
from tools.simulator.printings import Printing, chip_mark, printing, relief
from tools.simulator.ray_tracer import trace
from tools.simulator.sampling import Rng, log_uniform, noise, pick
from tools.simulator.sensor import develop
from vision.frames import Image
from vision.reading.geometry import Outline

SIZE = 288  # pixels across a traced scene
WIDTH = 6.0  # die widths across it
CHIP_MARKS = 200
MAX_TILT = np.radians(44)  # between the line of sight and the upright
_GRID = np.mgrid[-0.75:0.76:0.25, -0.75:0.76:0.25].reshape(2, -1).T  # points on a face


@dataclass(frozen=True, eq=False)
class Truth:
    outline: Outline  # its axes are those of the mark
    make: Printing
    side: int  # which of the make's marks is on top
    covered: float  # the share of the face that is hidden, or outside the picture


@dataclass(frozen=True, eq=False)
class Still:
    picture: Image
    dice: list[Truth]
    die_width: float  # in pixels
    clutter: Image  # where the other things lie


class StillRenderer:
    def __init__(self, rng: Rng, makes: int) -> None:
        self._rng = rng
        self._printings = [printing(rng) for _ in range(makes)]
        chips = [chip_mark(rng) for _ in range(CHIP_MARKS)]
        faces = [mark for each in self._printings for mark in each.marks]
        self._marks = np.array([relief(mark) for mark in (0 * chips[0], *chips, *faces)])
        self._veins: Image = np.zeros((2, 2, 1), np.float32)

    def trace(
        self,
        bodies: list[Record],
        lamps: Image,
        room: float,
        camera: Image,
        table: Image,
        size: int,
    ) -> tuple[Image, Image]:
        records = np.array(bodies, BODY)
        return trace(records, lamps, room, camera, table, self._marks, self._veins, size)

    def shoot(self, exposures: int) -> list[Still]:
        """One layout, as several cameras would show it."""
        rng = self._rng
        table, camera = surfaces.surface(rng), any_camera(rng)
        dice = self.dice(table.mean(axis=(0, 1)), camera[0])
        bodies = _lay_out(rng, [body for body, _, _ in dice])
        dice = dice[: len(bodies)]
        if dice and rng.random() < 0.12:
            middle = (bodies[0]["centre"][:2] / (1.34 * WIDTH) + 0.5) * surfaces.SIZE
            table = surfaces.with_coaster(rng, table, middle)
        for _ in range(pick(rng, (0, 0, 1, 2, 3) if dice else (0, 2, 4, 6))):
            bodies += placed(rng, things.clutter(rng, range(1, CHIP_MARKS + 1)), bodies)
        self._veins = np.clip(0.4 + 0.5 * noise(rng, 64, log_uniform(rng, 3, 14), 2), 0, 1)[
            ..., None
        ]
        room = pick(rng, (rng.uniform(0.12, 0.4), rng.uniform(0.08, 1.05)))
        light, shown = self.trace(
            bodies, things.any_lamps(rng, 1.1 - room), room, camera, table, SIZE
        )
        others = _project(camera, np.reshape([b["centre"] for b in bodies[len(dice) :]], (-1, 3)))
        scenes = []
        for _ in range(exposures):
            size = _picture_size(rng)
            zoom = np.array(size) / SIZE
            truths = [
                _truth(body, make, side, camera, shown == index, zoom)
                for index, (body, make, side) in enumerate(dice)
            ]
            die_width = SIZE / WIDTH * float(np.sqrt(zoom.prod()))
            scenes.append(Still(develop(rng, light, size), truths, die_width, others * zoom))
        return scenes

    def dice(self, table_colour: Image, eye: Image) -> list[tuple[Record, Printing, int]]:
        """Each with its make, and which of the make's marks is on top."""
        rng, dice = self._rng, []
        for count in range(pick(rng, (0, 0, 1, 3, 5, 6, 7, 8, 9))):
            if count == 0 or rng.random() < 0.5:
                model, make = things.die(rng, table_colour), rng.integers(len(self._printings))
            body, sides = model.copy(), rng.permutation(6)
            body["marks"] = 1 + CHIP_MARKS + 6 * make + sides
            body["axes"] = things.rotation((0, 0, rng.uniform(0, 2 * np.pi)))
            if rng.random() < 0.07:
                tip(rng, body, eye)
            dice.append((body, self._printings[make], int(sides[0])))
        return dice


def tip(rng: Rng, body: Record, eye: Image) -> None:
    """Leans a die any way. Its top is then the side that best faces the camera."""
    axes = things.rotation(rng.normal(0, 2, 3))
    while np.argmax(abs(axes @ eye)) != 2:
        axes = np.roll(axes, 1, axis=0)
    body["axes"] = axes if axes[2] @ eye > 0 else axes * [[1], [-1], [-1]]
    body["centre"][2] = abs(axes[:, 2]).sum() / 2


def _lay_out(rng: Rng, dice: list[Record]) -> list[Record]:
    """The dice that there was room for."""
    laid: list[Record] = []
    for body in dice:
        if laid and rng.random() < 0.15 and min(body["axes"][2, 2], laid[-1]["axes"][2, 2]) == 1:
            body["axes"] = laid[-1]["axes"]  # so that they can lie flush
        if not placed(rng, [body], laid):
            break
        laid.append(body)
    return laid


def placed(rng: Rng, thing: list[Record], others: list[Record]) -> list[Record]:
    """Moves a thing to a free place, often touching another. Nothing if it finds none."""
    taken = [things.footprint(body) for body in others if body["centre"][2] < 1]
    boxes = [things.footprint(body) for body in thing if body["centre"][2] < 1]
    for _ in range(12):
        places = [rng.uniform(-0.44, 0.44, 2) * WIDTH]
        if others and boxes and rng.random() < 0.4:
            beside, aside = others[-1], rng.normal(0, 0.3)
            way = pick(rng, (1, -1)) * (beside["axes"][:2, :2].T @ rng.permutation([1, aside]))
            places = [beside["centre"][:2] + way * step for step in np.arange(0.6, 2, 0.03)]
        for place in places:
            moved = [(tuple(place + centre), size, angle) for centre, size, angle in boxes]
            if not any(
                cv2.rotatedRectangleIntersection(a, b)[0] for a in moved for b in taken[::-1]
            ):
                for body in thing:
                    body["centre"][:2] += place
                return thing
    return []


def any_camera(rng: Rng) -> Image:
    tilt = pick(rng, (rng.uniform(0, 0.5), rng.uniform(0, 0.75), rng.uniform(0.4, 1))) * MAX_TILT
    bearing = rng.uniform(0, 2 * np.pi)
    right, down, back = things.rotation(tilt * np.array([np.cos(bearing), np.sin(bearing), 0]))
    return np.array([back * log_uniform(rng, 16, 45), right * WIDTH / SIZE, down * WIDTH / SIZE])


def _picture_size(rng: Rng) -> tuple[int, int]:
    """Some cameras' pixels are not square."""
    zoom, stretch = rng.uniform(0.42, 1), pick(rng, (1,) * 7 + (rng.uniform(0.72, 1),))
    width, height = rng.permutation([SIZE * zoom, SIZE * zoom * stretch])
    return round(width), round(height)


def _project(camera: Image, points: Image) -> Image:
    eye, right, down = camera
    rays = points - eye
    on_screen = eye - rays * (eye @ eye / (rays @ eye))[:, None]
    pixels: Image = on_screen @ np.array([right, down]).T / (right @ right) + (SIZE - 1) / 2
    return pixels


def outline_of(body: Record, project: Callable[[Image], Image]) -> Outline:
    """Of its +z side."""
    across, down, up = body["axes"] / 2
    top = body["centre"] + up
    centre, right, lower, middle = project(
        np.array([top, top + across, top + down, body["centre"]])
    )
    axes = np.column_stack([right - centre, lower - centre])
    return Outline(centre, axes, (centre - middle) / np.linalg.norm(axes, 2))


def _truth(
    body: Record, make: Printing, side: int, camera: Image, shown: Image, zoom: Image
) -> Truth:
    traced = outline_of(body, partial(_project, camera))
    x, y = (traced.centre + _GRID @ traced.axes.T).round().astype(int).T
    inside = (np.minimum(x, y) >= 0) & (np.maximum(x, y) < SIZE)
    covered = 1 - shown[y[inside], x[inside]].sum() / len(_GRID)
    outline = Outline((traced.centre + 0.5) * zoom - 0.5, traced.axes * zoom[:, None], traced.lean)
    return Truth(outline, make, side, float(covered))
