"""Renders a die at rest, and what a camera may have seen in its place a moment earlier."""

from dataclasses import dataclass

import cv2
import numpy as np

from tools.fitting.rendering import things
from tools.fitting.rendering.camera import develop
from tools.fitting.rendering.lots import Lot, any_colour, earthy, pick, spread
from tools.fitting.rendering.scenes import SIZE, WIDTH, Studio, any_camera, any_lamps, placed
from tools.fitting.rendering.surfaces import surface
from tools.fitting.rendering.tracer import Record
from vision.frames import Image
from vision.watching.glimpse import Glimpse

PIXELS = 80  # across a moment
VIEW = 3.4  # die widths across it
INSTANTS = np.linspace(-0.5, 0.5, 4)  # of one exposure, which are averaged to blur motion
SWIFT = 0.5  # die widths in one exposure; a hand that is faster holds nothing


@dataclass(frozen=True, eq=False)
class Moment:
    earlier: Image
    at_rest: Image
    truth: Glimpse


def moments(lot: Lot, studio: Studio) -> list[Moment]:
    """Five, of one die."""
    margin = round(len(table := surface(lot)) * (1 - VIEW / WIDTH) / 2)
    table, camera = table[margin:-margin, margin:-margin].copy(), any_camera(lot)
    camera[1:] *= VIEW / PIXELS * SIZE / WIDTH
    colour = table.mean(axis=(0, 1))
    dice: list[Record] = []
    while not dice:
        dice = [body for body, _, _ in studio.dice(colour, camera[0])[: lot.integers(1, 5)]]
    dice[0]["centre"][:2] = camera[0, :2] / camera[0, 2]  # so that its top is in the middle
    lying = dice[:1]
    for die in dice[1:]:
        lying += placed(lot, [die], lying)
    still = placed(lot, things.clutter(lot, range(1, 50)), lying) if lot.random() < 0.3 else []
    room = lot.uniform(0.12, 0.8)
    lamps = any_lamps(lot, 1.1 - room)

    def expose(instants: list[list[Record]]) -> tuple[Image, list[Image]]:
        traced = [studio.trace(each, lamps, room, camera, table, PIXELS) for each in instants]
        return np.mean([light for light, _ in traced], axis=0), [shown for _, shown in traced]

    lights, truths = [expose([lying + still])[0]], []
    for _ in range(5):
        truth = pick(lot, [Glimpse.NOTHING] * 4 + [Glimpse.SLIDING] * 3 + [Glimpse.TUMBLING] * 5)
        kinds = [truth] + [truth if lot.random() < 0.6 else None for _ in lying[1:]]
        paths = [_path(lot, die, kind) for die, kind in zip(lying, kinds, strict=True)]
        hand, speed = _hand(lot, paths[0], camera[0], colour, truth)
        instants = [[*each, *still] for each in zip(*paths, *hand, strict=True)]
        light, shown = expose(instants if speed or truth else instants[:1])
        if truth is not Glimpse.NOTHING:
            truth = _as_seen(truth, shown, range(len(lying), len(lying) + len(hand)), speed)
        lights.append(light)
        truths.append(truth)
    # Developed as one sheet, all six have the same camera but each its own light and noise.
    side = int(lot.integers(round(0.7 * PIXELS), PIXELS + 1))
    rows = [np.hstack(lights[:3]), np.hstack(lights[3:])]
    sheet = develop(lot, np.vstack(rows), (3 * side, 2 * side), 0.55)
    at_rest, *earlier = (part for row in np.vsplit(sheet, 2) for part in np.hsplit(row, 3))
    return [Moment(*each) for each in zip(earlier, [at_rest] * 5, truths, strict=True)]


def _as_seen(truth: Glimpse, shown: list[Image], hand: range, speed: float) -> Glimpse:
    """A die that is hidden shows nothing, and one that fingers tip is not tumbling."""
    if np.mean([np.count_nonzero(each == 0) for each in shown]) < 0.4 * (PIXELS / VIEW) ** 2:
        return Glimpse.NOTHING
    beside = cv2.dilate((shown[1] == 0).view(np.uint8), np.ones((3, 3))) > 0
    held = speed < SWIFT and np.isin(shown[1][beside], hand).any()
    return Glimpse.NOTHING if held and truth is Glimpse.TUMBLING else truth


def _path(lot: Lot, die: Record, kind: Glimpse | None) -> list[Record]:
    """The die at each instant of the exposure."""
    way, shutter = _any_way(lot), pick(lot, (1, 1, lot.random()))
    shift, turn, velocity, spin = np.zeros((4, 3))
    if kind is Glimpse.TUMBLING:
        tip = spread(lot, 0.1, 1.6)
        axis = np.cross((0, 0, 1), pick(lot, (way, die["axes"][lot.integers(2)])))
        turn = tip * (pick(lot, (1, -1)) * axis + (0, 0, lot.normal(0, 0.7)))
        shift = np.cross(turn, (0, 0, 0.5)) + way * tip * lot.uniform(0, 0.8)
        shift[2] = min(tip, 0.5) / 2 + lot.uniform(0, 0.5) * tip
        velocity = -shift * lot.uniform(0, 0.7) + lot.normal(0, 0.1 * tip, 3)
        spin = turn * lot.uniform(-1, 0.5) + lot.normal(0, 0.2 * tip, 3)
    elif kind is Glimpse.SLIDING:
        shift, turn = way * spread(lot, 0.15, 1.3), np.array([0, 0, lot.normal(0, 0.15)])
        velocity = -way * pick(lot, (0, lot.uniform(0, 0.8)))
    elif kind is Glimpse.NOTHING and lot.random() < 0.3:  # no die lay there, or another did
        die, turn = die.copy(), np.array([0, 0, lot.uniform(0, 7)])
        die["marks"], shift = np.roll(die["marks"], 1), way * pick(lot, (0, lot.uniform(0, 2), 50))
        turn *= shift.any() or lot.random() < 0.5
    path = [die.copy() for _ in INSTANTS]
    for body, instant in zip(path, shutter * INSTANTS, strict=True):
        body["centre"] += shift + instant * velocity
        body["axes"] = body["axes"] @ things.rotation(turn + instant * spin).T
    return path


def _hand(
    lot: Lot, path: list[Record], eye: Image, table_colour: Image, kind: Glimpse
) -> tuple[list[list[Record]], float]:
    """Each finger at each instant, and the hand's speed."""
    if lot.random() < (0.45 if kind is Glimpse.TUMBLING else 0.2):
        return [], 0
    camouflage = table_colour * lot.uniform(0.5, 1.3)
    colour = pick(lot, (earthy(lot), earthy(lot), any_colour(lot), camouflage))
    way, radius, count = _any_way(lot), lot.uniform(0.4, 0.7), lot.integers(1, 6)
    speed = pick(lot, (0, lot.uniform(0, SWIFT), lot.uniform(SWIFT, 2.5)))
    height, reach = lot.uniform(1, 4.5 if speed > SWIFT else 2.2), lot.uniform(-1.5, 2.2)
    velocity, across = speed * (way + 0.3 * _any_way(lot)), np.cross((0, 0, 1), way)
    if kind is Glimpse.SLIDING and lot.random() < 0.7:  # the fingers push it
        height, reach = lot.uniform(0.5, 1.5), lot.uniform(-0.2, 0.7)
        velocity = path[-1]["centre"] - path[0]["centre"]
    tips = path[1]["centre"] + eye / eye[2] * (height - 0.5) + way * reach
    fingers, gap = [], radius * lot.uniform(1.5, 3)
    for place in np.arange(count) - (count - 1) / 2 + lot.normal(0, 0.4):
        finger = things.rounded_box(lot, (3, radius, radius), radius, colour)
        finger["centre"] = tips + way * lot.uniform(2.7, 3.5) + across * gap * place
        finger["axes"], finger["gloss"] = (way, across, (0, 0, 1)), 0.06
        fingers.append([finger.copy() for _ in INSTANTS])
        for body, instant in zip(fingers[-1], INSTANTS, strict=True):
            body["centre"] += instant * velocity
    return fingers, speed


def _any_way(lot: Lot) -> Image:
    angle = lot.uniform(0, 2 * np.pi)
    return np.array([np.cos(angle), np.sin(angle), 0])
