"""Vectors for compiled code, in which tuples cost nothing and arrays must be allocated."""

import math

from numba import njit

from vision.frames import Image

Vector = tuple[float, float, float]
ZERO, UP = (0.0, 0.0, 0.0), (0.0, 0.0, 1.0)


@njit
def vector(three: Image) -> Vector:
    return three[0], three[1], three[2]


@njit
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@njit
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@njit
def along(start: Vector, way: Vector, length: float) -> Vector:
    return start[0] + length * way[0], start[1] + length * way[1], start[2] + length * way[2]


@njit
def unit(a: Vector) -> Vector:
    return along(ZERO, a, 1 / math.sqrt(dot(a, a) + 1e-20))
