"""Rigid-body motion of dice in a tray, by sequential impulses. Lengths are in die widths.

It is written out, in plain floats, so that a seed gives the same throw on every machine.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numba import njit

from tools.simulator.bodies import Record
from tools.simulator.vectors import UP, ZERO, Vector, along, cross, dot, unit, vector
from vision.frames import Image

RATE = 120  # poses a second
STEPS = 4  # for each pose
DT = 1 / RATE / STEPS
ITERATIONS = 3
INVERSE_INERTIA = 6.0  # of a cube with unit mass and width, about any axis
BOUNCE_SPEED = 3.0  # widths a second, below which nothing bounces
SLEEP_SPEED, SLEEP_STEPS = 0.35, 12
LONGEST = 2.5  # seconds

_BODY = np.dtype(
    [("pose", "f8", (4, 3)), ("velocity", "f8", 3), ("spin", "f8", 3), ("still_for", "i8")]
)
_TRAY = -1  # in place of a second die's number


class Tray(NamedTuple):
    """A rounded rectangle. With no `wall` it only marks where dice should stay."""

    half_width: float = 6.5
    half_depth: float = 4.7
    corner: float = 0.8
    wall: float = 1.3  # its height

    def gap(self, x: float, y: float) -> float:
        """The distance to the wall from inside."""
        return float(_wall(_in_floats(self), float(x), float(y))[0])


class Material(NamedTuple):
    gravity: float = 613.0  # for a 16 mm die
    friction: float = 0.5
    restitution: float = 0.35
    rounding: float = 0.12  # the radius of a die's corners
    drag: float = 2.0  # the share of its spin that a rolling die loses in a second


@dataclass
class Die:
    """A pose's rows are the centre and the three axes. With no velocity the die is at rest."""

    pose: Image
    velocity: Image = field(default_factory=lambda: np.zeros(3))
    spin: Image = field(default_factory=lambda: np.zeros(3))


class _Contact(NamedTuple):
    """The normal points towards the first die. Each arm runs from a die's centre to the contact."""

    die: int
    other: int
    arm: Vector
    other_arm: Vector
    normal: Vector
    depth: float


def simulate(dice: Sequence[Die], tray: Tray, material: Material) -> Image:
    """The poses of all the dice at each tick, until they rest or `LONGEST` has passed."""
    rows = [(d.pose, d.velocity, d.spin, 0 if d.velocity.any() else SLEEP_STEPS) for d in dice]
    return _simulate(np.array(rows, _BODY), _in_floats(tray), material)


def _in_floats(tray: Tray) -> Tray:
    """Or the code would be compiled again for each mixture of types."""
    return Tray(*map(float, tray))


@njit(cache=True)
def _simulate(dice: Image, tray: Tray, material: Material) -> Image:
    poses = np.empty((round(LONGEST * RATE), len(dice), 4, 3))
    for tick in range(len(poses)):
        for _ in range(STEPS):
            _step(dice, tray, material)
        poses[tick] = dice["pose"]
        if dice["still_for"].min() >= SLEEP_STEPS:
            return poses[: tick + 1]
    return poses


@njit
def _step(dice: Image, tray: Tray, material: Material) -> None:
    contacts = [_Contact(0, 0, ZERO, ZERO, ZERO, 0.0) for _ in range(0)]  # which gives it a type
    for number, die in enumerate(dice):
        if _is_awake(die):
            earlier = len(contacts)
            _add_tray_contacts(contacts, number, die, tray, material.rounding)
            kept = 1 - material.drag * DT * (len(contacts) > earlier)
            _set(die.spin, along(ZERO, vector(die.spin), kept))
            _set(die.velocity, along(vector(die.velocity), UP, -material.gravity * DT))
        for other in range(len(dice)):
            if other != number and (_is_awake(die) or _is_awake(dice[other])):
                _add_die_contacts(contacts, dice, number, other, material.rounding)
    targets = [_target(contact, dice, material) for contact in contacts]
    pushed = [0.0 for _ in contacts]
    for _ in range(ITERATIONS):
        for n, contact in enumerate(contacts):
            pushed[n] = _solve(contact, dice, targets[n], pushed[n], material)
    for die in dice:
        _advance(die)


@njit
def _add_tray_contacts(
    contacts: list[_Contact], number: int, die: Record, tray: Tray, radius: float
) -> None:
    x, y, z = vector(die.pose[0])
    by_wall = tray.wall > 0 and z < tray.wall + 1.5 and -0.3 < _wall(tray, x, y)[0] < 0.9
    for n in range(8):
        corner = _corner(die, n, 0.5 - radius)
        wall = _wall(tray, x + corner[0], y + corner[1]) if by_wall else (math.inf, UP)
        for gap, normal in (z + corner[2], UP), wall:
            if gap < radius:
                arm = along(corner, normal, -radius)
                contacts.append(_Contact(number, _TRAY, arm, ZERO, normal, radius - gap))


@njit
def _add_die_contacts(
    contacts: list[_Contact], dice: Image, number: int, other: int, rounding: float
) -> None:
    """The spheres at one die's corners and centre, against the other's rounded box."""
    offset = along(vector(dice[number].pose[0]), vector(dice[other].pose[0]), -1.0)
    half = 0.5 - rounding
    for n in range(9 if dot(offset, offset) < 1.7**2 else 0):
        point, radius = _corner(dice[number], n, half * (n < 8)), rounding if n < 8 else 0.5
        outside, relative = ZERO, along(offset, point, 1.0)
        for row in range(1, 4):
            axis = vector(dice[other].pose[row])
            reach = dot(relative, axis)
            outside = along(outside, axis, reach - min(max(reach, -half), half))
        gap = math.sqrt(dot(outside, outside))
        depth = radius + rounding - gap
        if depth > 0:
            normal = unit(outside if gap else offset)
            arm = along(point, normal, -radius)
            contacts.append(_Contact(number, other, arm, along(offset, arm, 1.0), normal, depth))


@njit
def _target(contact: _Contact, dice: Image, material: Material) -> float:
    """The speed at which the two should part. It wakes a die that is struck."""
    closing = -dot(_velocity(contact, dice), contact.normal)
    if contact.other != _TRAY and closing > SLEEP_SPEED:
        dice[contact.die].still_for = dice[contact.other].still_for = 0
    bounce = material.restitution if contact.other == _TRAY else 0.5
    return max(bounce * closing * (closing > BOUNCE_SPEED), min(40 * (contact.depth - 0.004), 3.0))


@njit
def _solve(
    contact: _Contact, dice: Image, target: float, pushed: float, material: Material
) -> float:
    """Gives how hard the contact has pushed so far in this step."""
    velocity, normal = _velocity(contact, dice), contact.normal
    parting = dot(velocity, normal)
    push = max((target - parting) * _mass(contact, normal), -pushed)
    slip = along(velocity, normal, -parting)
    friction, way = material.friction if contact.other == _TRAY else 0.2, unit(slip)
    drag = min(dot(slip, way) * _mass(contact, way), friction * (pushed + push) / ITERATIONS)
    impulse = along(along(ZERO, normal, push), way, -drag)
    for number, arm, sign in _sides(contact):
        die = dice[number]
        if number != _TRAY and _is_awake(die):
            _set(die.velocity, along(vector(die.velocity), impulse, sign))
            _set(die.spin, along(vector(die.spin), cross(arm, impulse), sign * INVERSE_INERTIA))
    return pushed + push


@njit
def _sides(contact: _Contact) -> tuple[tuple[int, Vector, float], ...]:
    return (contact.die, contact.arm, 1.0), (contact.other, contact.other_arm, -1.0)


@njit
def _velocity(contact: _Contact, dice: Image) -> Vector:
    total = ZERO
    for number, arm, sign in _sides(contact):
        if number != _TRAY:
            turning = cross(vector(dice[number].spin), arm)
            total = along(total, along(vector(dice[number].velocity), turning, 1.0), sign)
    return total


@njit
def _mass(contact: _Contact, way: Vector) -> float:
    inverse = 0.0
    for number, arm, _ in _sides(contact):
        lever = cross(arm, way)
        inverse += (number != _TRAY) * (1 + INVERSE_INERTIA * dot(lever, lever))
    return 1 / inverse


@njit
def _advance(die: Record) -> None:
    velocity, spin = vector(die.velocity), vector(die.spin)
    if not _is_awake(die):
        _set(die.velocity, ZERO)
        _set(die.spin, ZERO)
        return
    x, y = vector(die.pose[1]), vector(die.pose[2])
    x = unit(along(x, cross(spin, x), DT))
    z = unit(cross(x, along(y, cross(spin, y), DT)))
    for row, value in enumerate((along(vector(die.pose[0]), velocity, DT), x, cross(z, x), z)):
        _set(die.pose[row], value)
    is_slow = dot(velocity, velocity) + dot(spin, spin) < SLEEP_SPEED**2
    die.still_for = die.still_for + 1 if is_slow else 0


@njit(cache=True)
def _wall(tray: Tray, x: float, y: float) -> tuple[float, Vector]:
    """The distance to the wall from inside, and the wall's normal there."""
    across, down = abs(x) - tray.half_width + tray.corner, abs(y) - tray.half_depth + tray.corner
    if min(across, down) <= 0:
        out, way = max(across, down), (1.0, 0.0) if across > down else (0.0, 1.0)
    else:
        out = math.sqrt(across**2 + down**2)
        way = across / out, down / out
    return tray.corner - out, (-math.copysign(way[0], x), -math.copysign(way[1], y), 0.0)


@njit
def _corner(die: Record, number: int, half: float) -> Vector:
    """Relative to the centre."""
    corner = ZERO
    for axis in range(3):
        corner = along(corner, vector(die.pose[1 + axis]), half if number >> axis & 1 else -half)
    return corner


@njit
def _is_awake(die: Record) -> bool:
    return bool(die.still_for < SLEEP_STEPS)


@njit
def _set(three: Image, value: Vector) -> None:
    three[0], three[1], three[2] = value
