"""The dice, and what else lies on a party's table, as records for the renderers.

Lengths are in die widths. The table is z = 0, and x and y run as in a picture. Light is linear.
"""

from collections.abc import Callable
from typing import Any

import cv2
import numpy as np

from tools.simulator.sampling import (
    Rng,
    any_colour,
    dark,
    earthy,
    log_uniform,
    pale,
    pick,
    vivid,
)
from vision.frames import Image

Record = Any

BODY = np.dtype(
    [
        ("centre", "f8", 3),
        ("axes", "f8", (3, 3)),  # its own x, y and z, as rows
        ("half", "f8", 3),  # its half size along each
        ("edge", "f8"),  # the radius of its edges
        ("reach", "f8"),  # the radius of the sphere that cuts off its corners
        ("disc", "?"),
        ("colours", "f8", (2, 3)),  # the second runs through the first, as in marble
        ("marks", "i8", 6),  # on its +z, -z, +x, -x, +y and -y sides
        ("inks", "f8", (6, 3)),
        ("engraving", "f8"),  # how steeply its marks are cut
        ("gloss", "f8"),
        ("polish", "f8"),  # the higher, the smaller its glints
        ("clearness", "f8"),  # how much of the opposite side's mark shows through
        ("waxiness", "f8"),  # how far light spreads inside it, which hides its edges
    ],
    align=True,
)
LAMP = np.dtype([("way", "f8", 3), ("colour", "f8", 3), ("hardness", "f8")], align=True)

NO_MARK = 0
MIN_INK_CONTRAST = 0.17  # between ink and body as a screen shows them, from 0 to 1


def die(rng: Rng, table_colour: Image) -> Record:
    """One die of a set, not yet marked or placed."""
    colour = pick(rng, (pale, pale, pale, pale, vivid, vivid, dark))(rng)
    if rng.random() < 0.14:
        colour = np.minimum(table_colour * rng.uniform(0.9, 1.15), 0.95)
    body = rounded_box(rng, (0.5, 0.5, 0.5), log_uniform(rng, 0.025, 0.2), colour)
    body["reach"] = pick(rng, (rng.uniform(0.67, 0.76), rng.uniform(0.69, 0.88)))
    body["engraving"] = pick(rng, (0, rng.uniform(0, 0.5), rng.uniform(0.3, 1.4)))
    body["inks"] = [_ink(rng, colour) for _ in range(pick(rng, (1, 1, 6)))]
    body["waxiness"] = pick(rng, (0, rng.uniform(0, 0.75)))
    finish = rng.random()
    if finish < 0.12:  # marbled
        body["colours"][1] = colour * rng.uniform(0.35, 1) + rng.uniform(0, 0.12)
    elif finish < 0.22 and colour.min() < 0.2:  # translucent
        body["colours"][1] = colour * rng.uniform(0.2, 0.8)
        body["clearness"] = rng.uniform(0.02, 0.14)
    return body


def clutter(rng: Rng, chip_marks: range) -> list[Record]:
    """The bodies of one thing, lying round the origin."""
    bodies = pick(rng, CLUTTER)(rng, chip_marks)
    turn = rotation((0, 0, rng.uniform(0, 2 * np.pi)))
    for body in bodies:
        body["centre"], body["axes"] = body["centre"] @ turn, body["axes"] @ turn
    return bodies


def any_lamps(rng: Rng, power: float, lowest: float = 1.1) -> Image:
    """`lowest` is about the length of a die's shadow under the lowest of them."""
    shares = pick(rng, ((1,), (1,), (0.7, 0.3), (0.5, 0.3, 0.2)))
    lamps = np.zeros(len(shares), LAMP)
    for lamp, share in zip(lamps, shares, strict=True):
        way = np.array([*rng.normal(0, pick(rng, (0.5, 0.6, lowest)), 2), 1])
        lamp["way"], lamp["hardness"] = way / np.linalg.norm(way), log_uniform(rng, 2.5, 25)
        lamp["colour"] = power * share * np.exp(rng.normal(0, 0.07, 3))
    return lamps


def loose_thing(rng: Rng, chip_marks: range) -> list[Record]:
    """Something small that may be dropped into the tray."""
    return pick(rng, (_chips, _chips, _sweet))(rng, chip_marks)


def contrast(ink: Image, body: Image) -> float:
    """As a screen shows them, from 0 to 1."""
    difference = ink ** (1 / 2.2) - body ** (1 / 2.2)
    return float(abs(difference @ (0.15, 0.55, 0.3)) + 0.15 * np.ptp(difference))


def rotation(axis: tuple[float, float, float] | Image) -> Image:
    """About an axis, by as many radians as it is long."""
    return cv2.Rodrigues(np.array(axis, float))[0]


def footprint(body: Record) -> "cv2.typing.RotatedRect":  # a module that OpenCV 4.6 lacks
    across = max(body["axes"][:2], key=lambda axis: -abs(axis[2]))
    size = 2 * body["half"][:2] * (0.9 if body["disc"] else 1)
    return tuple(body["centre"][:2]), tuple(size), np.degrees(np.arctan2(across[1], across[0]))


def _ink(rng: Rng, body: Image) -> Image:
    while True:
        ink = pick(rng, (dark, dark, dark, pale, pale, vivid, vivid, earthy))(rng)
        if contrast(ink, body) > MIN_INK_CONTRAST:
            return ink


def rounded_box(rng: Rng, half: tuple[float, float, float], edge: float, colour: Image) -> Record:
    body = np.zeros(1, BODY)[0]
    body["centre"], body["axes"], body["half"] = (0, 0, half[2]), np.eye(3), half
    body["edge"], body["reach"], body["colours"] = min(edge, *half), 99, colour
    body["gloss"], body["polish"] = log_uniform(rng, 0.1, 2.2), log_uniform(rng, 35, 400)
    return body


def _chips(rng: Rng, marks: range) -> list[Record]:
    """A chip, a coin, a bottle top or a stack."""
    radius, height = (
        log_uniform(rng, 0.42, 1.25),
        pick(rng, (0.055, 0.055, log_uniform(rng, 0.04, 0.3))),
    )
    body = rounded_box(rng, (radius, radius, height), 0.03, any_colour(rng))
    body["disc"], body["engraving"], body["marks"][0] = True, rng.uniform(0, 0.6), pick(rng, marks)
    body["inks"] = pick(rng, (_ink(rng, body["colours"][0]), 0.8 * body["colours"][0]))
    return [body]


def _pen(rng: Rng, _: range) -> list[Record]:
    """Or a cable, or a straw."""
    radius = log_uniform(rng, 0.07, 0.35)
    return [rounded_box(rng, (rng.uniform(1.5, 5), radius, radius), radius, any_colour(rng))]


def _wall(rng: Rng, _: range) -> list[Record]:
    half = 7, rng.uniform(0.15, 0.8), rng.uniform(0.3, 0.75)
    body = rounded_box(rng, half, 0.12, any_colour(rng))
    body["gloss"] /= 5
    return [body]


def _sweet(rng: Rng, _: range) -> list[Record]:
    """Or a nut, or a marble."""
    radius = log_uniform(rng, 0.2, 0.7)
    body = rounded_box(rng, (radius * rng.uniform(1, 1.8), radius, radius), radius, any_colour(rng))
    body["colours"][1] = any_colour(rng)
    return [body]


def _gadget(rng: Rng, marks: range) -> list[Record]:
    """A lighter, a phone or a packet."""
    width = log_uniform(rng, 0.35, 1.3)
    half = width * rng.uniform(1.7, 3), width, rng.uniform(0.05, 0.4)
    body = rounded_box(rng, half, log_uniform(rng, 0.03, 0.3), any_colour(rng))
    body["marks"][0], body["inks"] = pick(rng, (NO_MARK, pick(rng, marks))), any_colour(rng)
    return [body]


def _keys(rng: Rng, marks: range) -> list[Record]:
    """Part of a keyboard or a remote control."""
    half, gap = rng.uniform(0.35, 0.6), rng.uniform(2.1, 2.6)
    key = rounded_box(
        rng, (half, half * rng.uniform(0.6, 1), 0.07), 0.06, pick(rng, (dark, pale))(rng)
    )
    key["inks"] = _ink(rng, key["colours"][0])
    keys = [key.copy() for _ in range(8)]
    for place, each in enumerate(keys):
        each["centre"][:2] = key["half"][:2] * gap * (place % 4 - 1.5 + place // 4 / 3, place // 4)
        each["marks"][0] = rng.integers(marks.stop)
    plate = rounded_box(rng, (2.4 * half * gap, 1.8 * half * gap, 0.03), 0.03, any_colour(rng))
    return [*keys, plate] if rng.random() < 0.6 else keys


def _fingers(rng: Rng, _: range) -> list[Record]:
    radius, height, colour = rng.uniform(0.4, 0.62), rng.uniform(1.3, 2.6), earthy(rng)
    fingers = [
        rounded_box(rng, (2.5, radius, radius), radius, colour) for _ in range(rng.integers(1, 5))
    ]
    for place, finger in enumerate(fingers):
        finger["centre"] = rng.uniform(2, 3), place * radius * rng.uniform(2, 2.4), height
        finger["axes"], finger["gloss"] = rotation((0, 0, rng.normal(0, 0.1))), 0.06
    return fingers


CLUTTER: list[Callable[[Rng, range], list[Record]]] = [
    *[_chips] * 6,
    *[_pen, _wall, _sweet, _fingers, _gadget, _keys] * 2,
]
