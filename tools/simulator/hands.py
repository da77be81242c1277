"""Hands, sleeves and dice cups, as lists of coloured capsules. Lengths are in die widths."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from tools.simulator.sampling import Rng, any_colour, earthy, log_uniform, pick
from vision.frames import Image

CUP_AHEAD, CUP_RADIUS = 3.0, 2.3
_FINGERS = (1.8, 4.5), (0.62, 4.9), (-0.62, 4.6), (-1.8, 3.6)  # place and length, index first


class HandPose(NamedTuple):
    x: float  # of the middle of the palm
    y: float
    z: float
    heading: float  # of the fingers, in radians
    curl: float = 0.4  # from 0, flat, to 1, a fist
    pointing: float = 0.0  # at 1 the index finger and the thumb stay straight
    cup: bool = False


class Capsule(NamedTuple):
    start: tuple[float, float, float]
    end: tuple[float, float, float]
    radius: float
    colour: Image
    is_solid: bool = True  # if not, it is a flat detail of what lies beneath it


@dataclass(frozen=True, eq=False)
class Hand:
    skin: Image = field(default_factory=lambda: np.array([0.25, 0.38, 0.62]))
    size: float = 1.0
    side: int = 1  # of the thumb
    spread: float = 1.15  # of the fingers
    plumpness: float = 1.0
    bend: float = 0.0  # of the wrist, in radians
    roundness: float = 0.4  # how much darker its edges are
    nails: Image | None = None
    cup: Image = field(default_factory=lambda: np.array([0.02, 0.04, 0.1]))
    arm: tuple[Capsule, ...] = ()  # sleeves and bracelets
    marks: tuple[Capsule, ...] = ()  # on the back of the hand

    def fingertip(self, curl: float, pointing: float) -> Image:
        """Of the index finger: how far ahead of the palm, and to its side."""
        tip = self._finger(*_FINGERS[0], curl * (1 - pointing))[-1]
        return np.array([tip[0], tip[1] * self.side]) * self.size

    def capsules(self, pose: HandPose) -> tuple[Image, list[Capsule]]:
        """The ends of each capsule on the table's axes, and the capsules, from the bottom up."""
        skin, fat, parts = self.skin, self.plumpness, []
        if pose.cup:
            parts.append(Capsule((CUP_AHEAD, 0, -2), (CUP_AHEAD, 0, 0), CUP_RADIUS, self.cup))
        for number, (place, length) in enumerate(_FINGERS):
            curl = pose.curl * (1 - pose.pointing * (number == 0))
            base, joint, tip = self._finger(place, length, curl)
            parts.append(Capsule(joint, tip, 0.48 * fat, skin))
            if self.nails is not None and curl < 0.7:
                parts.append(Capsule((tip[0] - 0.3, *tip[1:]), tip, 0.28, self.nails, False))
            parts.append(Capsule(base, joint, 0.55 * fat, skin))
        joint = (0.2 * pose.pointing, 3.3 - 0.7 * max(pose.curl, pose.pointing), -0.5)
        tip = (1.9 + 1.6 * pose.pointing, (3.9 - 1.3 * pose.curl) * (1 - 0.1 * pose.pointing), -1.1)
        parts.append(Capsule(joint, tip, 0.55 * fat, skin))
        parts.append(Capsule((-2.2, 1.4, 0), joint, 0.7 * fat, skin))
        parts += [Capsule((-3, 0.6 * y, 0.2), (1.1, y, 0.1), fat, skin) for y in (-1.3, 1.3, 0)]
        parts.append(Capsule((-30, 30 * self.bend, 6), (-3.4, 0, 0.6), 1.5 * fat, skin))
        parts += [*self.marks, *self.arm]
        cos, sin = math.cos(pose.heading), math.sin(pose.heading)
        turn = np.array([[cos, sin, 0], [-sin * self.side, cos * self.side, 0], [0, 0, 1]])
        return np.array([part[:2] for part in parts]) @ turn * self.size + pose[:3], parts

    def _finger(self, place: float, length: float, curl: float) -> list[tuple[float, float, float]]:
        spread = 1 + (self.spread - 1) * (1 - curl / 2)
        near, far = 0.55 * length * (1 - 0.4 * curl**4), length * (1 - 0.25 * curl - 0.45 * curl**4)
        joint = 1.4 + near, place * spread, 0.1 - 0.5 * curl
        return [(1.4, place, 0.2), joint, (1.4 + far, place * spread**1.4, -1.6 * curl)]


def random_hand(rng: Rng) -> Hand:
    skin = pick(rng, (earthy,) * 11 + (any_colour,))(rng)  # or a glove
    bend, is_plain = rng.normal(0, 0.2) * (rng.random() < 0.7), rng.random() < 0.3
    return Hand(
        skin,
        size=log_uniform(rng, 0.72, 1.3),
        side=pick(rng, (1, -1)),
        spread=rng.uniform(0.85, 1.35),
        plumpness=rng.uniform(0.85, 1.2),
        bend=bend,
        roundness=rng.uniform(0.1, 0.65),
        nails=None if is_plain else pick(rng, (np.minimum(skin * 1.4, 1), any_colour(rng))),
        cup=any_colour(rng),
        arm=() if is_plain else _sleeve(rng, bend),
        marks=() if is_plain else _marks(rng, skin),
    )


def _sleeve(rng: Rng, bend: float) -> tuple[Capsule, ...]:
    def at(back: float, aside: float = 0) -> tuple[float, float, float]:
        return -back, (back - 3.4) * bend * 1.13 + aside, 0.6 + (back - 3.4) / 5

    parts = []
    if rng.random() < 0.25:  # a watch
        parts.append(Capsule(at(5, -1.3), at(5, 1.3), 0.45, any_colour(rng), False))
        parts.append(Capsule(at(5), at(5), rng.uniform(0.5, 1.1), any_colour(rng)))
    if rng.random() < 0.55:
        cuff, radius, ink = rng.uniform(5, 10), rng.uniform(1.7, 2.8), any_colour(rng)
        parts.append(Capsule(at(30), at(cuff), radius, any_colour(rng)))
        stripe, line = pick(rng, (0, 0.85 * radius)), rng.uniform(0.1, 0.45)
        for back in np.arange(cuff, 20, rng.uniform(1.2, 3)) if rng.random() < 0.5 else ():
            aside = 0 if stripe else rng.uniform(-0.7, 0.7) * radius
            parts.append(
                Capsule(at(back, aside - stripe), at(back, aside + stripe), line, ink, False)
            )
    return tuple(parts)


def _marks(rng: Rng, skin: Image) -> tuple[Capsule, ...]:
    """Knuckles, tendons, creases and highlights."""
    marks = []
    for _ in range(rng.integers(4, 16)):
        x, y = rng.uniform(-3, 2), rng.uniform(-1.5, 1.5)
        end = x + rng.normal(0, 1), y + rng.normal(0, 0.3), 0.3
        colour = skin * log_uniform(rng, 0.35, 1.7)
        marks.append(Capsule((x, y, 0.3), end, log_uniform(rng, 0.05, 0.5), colour, False))
    return tuple(marks)
