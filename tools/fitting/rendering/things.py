"""The dice, and what else lies on a party's table, as bodies for the tracer."""

from collections.abc import Callable

import cv2
import numpy as np

from tools.fitting.rendering.lots import (
    Lot,
    any_colour,
    dark,
    earthy,
    pale,
    pick,
    spread,
    vivid,
)
from tools.fitting.rendering.tracer import BODY, Record
from vision.frames import Image

NO_MARK = 0
MIN_INK_CONTRAST = 0.17  # between ink and body as a screen shows them, from 0 to 1


def die(lot: Lot, table_colour: Image) -> Record:
    """One die of a set, not yet marked or placed."""
    colour = pick(lot, (pale, pale, pale, pale, vivid, vivid, dark))(lot)
    if lot.random() < 0.14:
        colour = np.minimum(table_colour * lot.uniform(0.9, 1.15), 0.95)
    body = rounded_box(lot, (0.5, 0.5, 0.5), spread(lot, 0.025, 0.2), colour)
    body["reach"] = pick(lot, (lot.uniform(0.67, 0.76), lot.uniform(0.69, 0.88)))
    body["engraving"] = pick(lot, (0, lot.uniform(0, 0.5), lot.uniform(0.3, 1.4)))
    body["inks"] = [_ink(lot, colour) for _ in range(pick(lot, (1, 1, 6)))]
    body["waxiness"] = pick(lot, (0, lot.uniform(0, 0.75)))
    finish = lot.random()
    if finish < 0.12:  # marbled
        body["colours"][1] = colour * lot.uniform(0.35, 1) + lot.uniform(0, 0.12)
    elif finish < 0.22 and colour.min() < 0.2:  # translucent
        body["colours"][1] = colour * lot.uniform(0.2, 0.8)
        body["clearness"] = lot.uniform(0.02, 0.14)
    return body


def clutter(lot: Lot, chip_marks: range) -> list[Record]:
    """The bodies of one thing, lying round the origin."""
    bodies = pick(lot, CLUTTER)(lot, chip_marks)
    turn = rotation((0, 0, lot.uniform(0, 2 * np.pi)))
    for body in bodies:
        body["centre"], body["axes"] = body["centre"] @ turn, body["axes"] @ turn
    return bodies


def rotation(axis: tuple[float, float, float] | Image) -> Image:
    """About an axis, by as many radians as it is long."""
    return cv2.Rodrigues(np.array(axis, float))[0]


def footprint(body: Record) -> cv2.typing.RotatedRect:
    across = max(body["axes"][:2], key=lambda axis: -abs(axis[2]))
    size = 2 * body["half"][:2] * (0.9 if body["disc"] else 1)
    return tuple(body["centre"][:2]), tuple(size), np.degrees(np.arctan2(across[1], across[0]))


def _ink(lot: Lot, body: Image) -> Image:
    while True:
        ink = pick(lot, (dark, dark, dark, pale, pale, vivid, vivid, earthy))(lot)
        difference = ink ** (1 / 2.2) - body ** (1 / 2.2)
        if abs(difference @ (0.15, 0.55, 0.3)) + 0.15 * np.ptp(difference) > MIN_INK_CONTRAST:
            return ink


def rounded_box(lot: Lot, half: tuple[float, float, float], edge: float, colour: Image) -> Record:
    body = np.zeros(1, BODY)[0]
    body["centre"], body["axes"], body["half"] = (0, 0, half[2]), np.eye(3), half
    body["edge"], body["reach"], body["colours"] = min(edge, *half), 99, colour
    body["gloss"], body["polish"] = spread(lot, 0.1, 2.2), spread(lot, 35, 400)
    return body


def _chips(lot: Lot, marks: range) -> list[Record]:
    """A chip, a coin, a bottle top or a stack."""
    radius, height = spread(lot, 0.42, 1.25), pick(lot, (0.055, 0.055, spread(lot, 0.04, 0.3)))
    body = rounded_box(lot, (radius, radius, height), 0.03, any_colour(lot))
    body["disc"], body["engraving"], body["marks"][0] = True, lot.uniform(0, 0.6), pick(lot, marks)
    body["inks"] = pick(lot, (_ink(lot, body["colours"][0]), 0.8 * body["colours"][0]))
    return [body]


def _pen(lot: Lot, _: range) -> list[Record]:
    """Or a cable, or a straw."""
    radius = spread(lot, 0.07, 0.35)
    return [rounded_box(lot, (lot.uniform(1.5, 5), radius, radius), radius, any_colour(lot))]


def _wall(lot: Lot, _: range) -> list[Record]:
    half = 7, lot.uniform(0.15, 0.8), lot.uniform(0.3, 0.75)
    body = rounded_box(lot, half, 0.12, any_colour(lot))
    body["gloss"] /= 5
    return [body]


def _sweet(lot: Lot, _: range) -> list[Record]:
    """Or a nut, or a marble."""
    radius = spread(lot, 0.2, 0.7)
    body = rounded_box(lot, (radius * lot.uniform(1, 1.8), radius, radius), radius, any_colour(lot))
    body["colours"][1] = any_colour(lot)
    return [body]


def _gadget(lot: Lot, marks: range) -> list[Record]:
    """A lighter, a phone or a packet."""
    width = spread(lot, 0.35, 1.3)
    half = width * lot.uniform(1.7, 3), width, lot.uniform(0.05, 0.4)
    body = rounded_box(lot, half, spread(lot, 0.03, 0.3), any_colour(lot))
    body["marks"][0], body["inks"] = pick(lot, (NO_MARK, pick(lot, marks))), any_colour(lot)
    return [body]


def _keys(lot: Lot, marks: range) -> list[Record]:
    """Part of a keyboard or a remote control."""
    half, gap = lot.uniform(0.35, 0.6), lot.uniform(2.1, 2.6)
    key = rounded_box(
        lot, (half, half * lot.uniform(0.6, 1), 0.07), 0.06, pick(lot, (dark, pale))(lot)
    )
    key["inks"] = _ink(lot, key["colours"][0])
    keys = [key.copy() for _ in range(8)]
    for place, each in enumerate(keys):
        each["centre"][:2] = key["half"][:2] * gap * (place % 4 - 1.5 + place // 4 / 3, place // 4)
        each["marks"][0] = lot.integers(marks.stop)
    plate = rounded_box(lot, (2.4 * half * gap, 1.8 * half * gap, 0.03), 0.03, any_colour(lot))
    return [*keys, plate] if lot.random() < 0.6 else keys


def _fingers(lot: Lot, _: range) -> list[Record]:
    radius, height, colour = lot.uniform(0.4, 0.62), lot.uniform(1.3, 2.6), earthy(lot)
    fingers = [
        rounded_box(lot, (2.5, radius, radius), radius, colour) for _ in range(lot.integers(1, 5))
    ]
    for place, finger in enumerate(fingers):
        finger["centre"] = lot.uniform(2, 3), place * radius * lot.uniform(2, 2.4), height
        finger["axes"], finger["gloss"] = rotation((0, 0, lot.normal(0, 0.1))), 0.06
    return fingers


CLUTTER: list[Callable[[Lot, range], list[Record]]] = [
    *[_chips] * 6,
    *[_pen, _wall, _sweet, _fingers, _gadget, _keys] * 2,
]
