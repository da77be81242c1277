"""Rigid-body motion of dice in a tray, by sequential impulses. Lengths are in die widths.

It is written out, in plain floats, so that a seed gives the same throw on every machine and the
tests need no physics engine.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from vision.frames import Image

RATE = 120  # poses a second
STEPS = 4  # for each pose
DT = 1 / RATE / STEPS
ITERATIONS = 3
INVERSE_INERTIA = 6.0  # of a cube with unit mass and width, about any axis
BOUNCE_SPEED = 3.0  # widths a second, below which nothing bounces
SLEEP_SPEED, SLEEP_STEPS = 0.35, 12
LONGEST = 2.5  # seconds

Vector = tuple[float, float, float]
_UP, _ZERO = (0.0, 0.0, 1.0), (0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Tray:
    """A rounded rectangle. With no `wall` it only marks where dice should stay."""

    half_width: float = 6.5
    half_depth: float = 4.7
    corner: float = 0.8
    wall: float = 1.3  # its height

    def gap(self, x: float, y: float) -> tuple[float, Vector]:
        """The distance to the wall from inside, and the wall's normal there."""
        across, down = (
            abs(x) - self.half_width + self.corner,
            abs(y) - self.half_depth + self.corner,
        )
        if min(across, down) <= 0:
            out, way = max(across, down), (float(across > down), float(across <= down))
        else:
            out = math.hypot(across, down)
            way = across / out, down / out
        return self.corner - out, (-math.copysign(way[0], x), -math.copysign(way[1], y), 0.0)


@dataclass(frozen=True)
class Material:
    gravity: float = 613.0  # for a 16 mm die
    friction: float = 0.5
    restitution: float = 0.35
    rounding: float = 0.12  # the radius of a die's corners
    drag: float = 2.0  # the share of its spin that a rolling die loses in a second


class Die:
    def __init__(self, pose: Image, velocity: Image | None = None, spin: Image | None = None):
        """A pose's rows are the centre and the three axes. With no velocity the die is at rest."""
        self.centre, *self.axes = map(_vector, pose)
        self.velocity = _ZERO if velocity is None else _vector(velocity)
        self.spin = _ZERO if spin is None else _vector(spin)
        self.still_for = SLEEP_STEPS if velocity is None else 0

    @property
    def is_awake(self) -> bool:
        return self.still_for < SLEEP_STEPS

    def corners(self, half: float) -> list[Vector]:
        """Relative to the centre."""
        (a, b, c), (d, e, f), (g, h, i) = self.axes
        return [
            (x * a + y * d + z * g, x * b + y * e + z * h, x * c + y * f + z * i)
            for x, y, z in product((-half, half), repeat=3)
        ]

    def velocity_at(self, arm: Vector) -> Vector:
        return _add(self.velocity, _cross(self.spin, arm))

    def push(self, arm: Vector, impulse: Vector, sign: float) -> None:
        self.velocity = _add(self.velocity, impulse, sign)
        self.spin = _add(self.spin, _cross(arm, impulse), sign * INVERSE_INERTIA)

    def advance(self) -> None:
        self.centre = _add(self.centre, self.velocity, DT)
        x, y = (_add(axis, _cross(self.spin, axis), DT) for axis in self.axes[:2])
        z = _unit(_cross(x := _unit(x), y))
        self.axes = [x, _cross(z, x), z]
        is_slow = math.hypot(*self.velocity, *self.spin) < SLEEP_SPEED
        self.still_for = self.still_for + 1 if is_slow else 0


class _Contact:
    """Between a die and either another die or the tray. The normal points towards the first."""

    def __init__(
        self, die: Die, other: Die | None, arm: Vector, normal: Vector, depth: float, bounce: float
    ) -> None:
        self.sides, self.normal, self.pushed = [(die, arm, 1.0)], normal, 0.0
        if other:
            self.sides.append((other, _add(_add(die.centre, arm), other.centre, -1), -1.0))
        closing = -_dot(self._velocity(), normal)
        self.target = max(bounce * closing * (closing > BOUNCE_SPEED), min(40 * (depth - 0.004), 3))
        self.mass = self._mass(normal)
        if other and closing > SLEEP_SPEED:
            die.still_for = other.still_for = 0

    def solve(self, friction: float) -> None:
        velocity = self._velocity()
        parting = _dot(velocity, self.normal)
        push = max((self.target - parting) * self.mass, -self.pushed)
        self.pushed += push
        impulse, slip = _add(_ZERO, self.normal, push), _add(velocity, self.normal, -parting)
        if (speed := math.hypot(*slip)) > 1e-6:
            way = _unit(slip)
            drag = min(speed * self._mass(way), friction * self.pushed / ITERATIONS)
            impulse = _add(impulse, way, -drag)
        for die, arm, sign in self.sides:
            if die.is_awake:
                die.push(arm, impulse, sign)

    def _velocity(self) -> Vector:
        total = _ZERO
        for die, arm, sign in self.sides:
            total = _add(total, die.velocity_at(arm), sign)
        return total

    def _mass(self, way: Vector) -> float:
        levers = (_cross(arm, way) for _, arm, _ in self.sides)
        return 1 / sum(1 + INVERSE_INERTIA * _dot(lever, lever) for lever in levers)


def simulate(dice: Sequence[Die], tray: Tray, material: Material) -> Image:
    """The poses of all the dice at each tick, until they rest or `LONGEST` has passed."""
    poses: list[list[list[Vector]]] = []
    while any(die.is_awake for die in dice) and len(poses) < LONGEST * RATE:
        for _ in range(STEPS):
            _step(dice, tray, material)
        poses.append([[die.centre, *die.axes] for die in dice])
    return np.array(poses)


def _step(dice: Sequence[Die], tray: Tray, material: Material) -> None:
    contacts = []
    for die in (die for die in dice if die.is_awake):
        if touching := [*_tray_contacts(die, tray, material)]:
            die.spin = _add(die.spin, die.spin, -material.drag * DT)
        die.velocity = _add(die.velocity, _UP, -material.gravity * DT)
        contacts += touching
    for one, other in combinations(dice, 2):
        if (one.is_awake or other.is_awake) and math.dist(one.centre, other.centre) < 1.7:
            contacts += [*_die_contacts(one, other, material), *_die_contacts(other, one, material)]
    for contact in contacts * ITERATIONS:
        contact.solve(material.friction if len(contact.sides) == 1 else 0.2)
    for die in dice:
        if die.is_awake:
            die.advance()
        else:
            die.velocity = die.spin = _ZERO


def _tray_contacts(die: Die, tray: Tray, material: Material) -> Iterator[_Contact]:
    (x, y, z), radius, bounce = die.centre, material.rounding, material.restitution
    by_wall = z < tray.wall + 1.5 and tray.wall and -0.3 < tray.gap(x, y)[0] < 0.9
    for corner in die.corners(0.5 - radius) if z < 0.9 or by_wall else ():
        surfaces = [(z + corner[2], _UP)]
        if by_wall:
            surfaces.append(tray.gap(x + corner[0], y + corner[1]))
        for gap, normal in surfaces:
            if gap < radius:
                yield _Contact(
                    die, None, _add(corner, normal, -radius), normal, radius - gap, bounce
                )


def _die_contacts(die: Die, other: Die, material: Material) -> Iterator[_Contact]:
    """The spheres at one die's corners and centre, against the other's rounded box."""
    half, offset = 0.5 - material.rounding, _add(die.centre, other.centre, -1)
    for point, radius in [(_ZERO, 0.5), *((each, material.rounding) for each in die.corners(half))]:
        outside, relative = _ZERO, _add(offset, point)
        for axis in other.axes:
            along = _dot(relative, axis)
            outside = _add(outside, axis, along - min(max(along, -half), half))
        if (depth := radius + material.rounding - math.hypot(*outside)) > 0:
            normal = _unit(outside if any(outside) else offset)
            yield _Contact(die, other, _add(point, normal, -radius), normal, depth, 0.5)


def _vector(three: Image) -> Vector:
    x, y, z = three.tolist()
    return x, y, z


def _add(a: Vector, b: Vector, times: float = 1.0) -> Vector:
    return a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]


def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def _cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def _unit(a: Vector) -> Vector:
    return _add(_ZERO, a, 1 / (math.hypot(*a) + 1e-12))
