"""A ray tracer for rounded boxes and discs. It renders stills whole, and each body of a film."""

import math

import numpy as np
from numba import njit

from tools.simulator.bodies import Record
from tools.simulator.vectors import ZERO, Vector, along, dot, unit, vector
from vision.frames import Image

MARCHES = 5  # steps along each ray of a film

compiled = njit(fastmath=True, cache=True)


@compiled
def turned(body: Record, way: Vector) -> Vector:
    """A direction as the body sees it."""
    axes = body.axes
    return (
        axes[0, 0] * way[0] + axes[0, 1] * way[1] + axes[0, 2] * way[2],
        axes[1, 0] * way[0] + axes[1, 1] * way[1] + axes[1, 2] * way[2],
        axes[2, 0] * way[0] + axes[2, 1] * way[1] + axes[2, 2] * way[2],
    )


@compiled
def within(body: Record, point: Vector) -> Vector:
    return turned(body, along(point, vector(body.centre), -1.0))


@compiled
def distance(body: Record, point: Vector) -> float:
    """To the body's surface, from a point in its own coordinates."""
    x, y, z = abs(point[0]), abs(point[1]), abs(point[2])
    if body.disc:
        x, y = math.sqrt(x * x + y * y), 0.0
    x, y, z = along((x + body.edge, y + body.edge, z + body.edge), vector(body.half), -1.0)
    outside = max(x, 0.0), max(y, 0.0), max(z, 0.0)
    box = math.sqrt(dot(outside, outside)) + min(max(x, y, z), 0.0) - body.edge
    return float(max(box, math.sqrt(dot(point, point)) - body.reach))


@compiled
def passage(body: Record, start: Vector, way: Vector, margin: float) -> tuple[float, float]:
    """Where a ray enters and leaves a box round the body. It misses if it leaves first."""
    enters, leaves = 0.0, 1e9
    for axis in range(3):
        pace = 1 / (way[axis] + 1e-12)
        middle, half = -start[axis] * pace, (body.half[axis] + margin) * abs(pace)
        enters, leaves = max(enters, middle - half), min(leaves, middle + half)
    return enters, leaves


@compiled
def first_hit(bodies: Image, eye: Vector, ray: Vector) -> tuple[int, float]:
    nearest, depth = -1, -eye[2] / ray[2]
    for index in range(len(bodies)):
        body = bodies[index]
        start, way = within(body, eye), turned(body, ray)
        gone, leaves = passage(body, start, way, 0.0)
        while gone < min(leaves, depth):
            gap = distance(body, along(start, way, gone))
            if gap < 0.002:
                nearest, depth = index, gone
            gone += gap + 0.001
    return nearest, depth


@compiled
def unshadowed(bodies: Image, own: int, point: Vector, lamp: Record) -> float:
    lit = 1.0
    for index in range(len(bodies)):
        body = bodies[index]
        start, way = within(body, point), turned(body, vector(lamp.way))
        gone, leaves = passage(body, start, way, 1.3 / lamp.hardness)
        gone += 0.02
        while index != own and gone < leaves and lit > 0:
            gap = distance(body, along(start, way, gone))
            lit = min(lit, 0.5 + 0.5 * lamp.hardness * gap / gone)
            gone += max(gap, 0.06)
    lit = max(lit, 0.0)
    return lit * lit * (3 - 2 * lit)


@compiled
def open_sky(bodies: Image, own: int, point: Vector) -> float:
    """The share of the room's light that nearby bodies let through."""
    share = 1.0
    for index in range(len(bodies)):
        body = bodies[index]
        rise = min(max(2 * body.centre[2] - point[2], 0.0) / 0.75, 1.0)
        gap = distance(body, within(body, point))
        if index != own and gap < 1:
            share *= 1 - 0.6 * rise * math.exp(-4.5 * max(gap, 0.0))
    return share


@compiled
def texel(texture: Image, x: float, y: float, channel: int) -> float:
    """Between the pixels of a square texture, which runs from -1 to 1."""
    last = len(texture) - 1.001
    x = min(max((x + 1) / 2 * len(texture) - 0.5, 0.0), last)
    y = min(max((y + 1) / 2 * len(texture) - 0.5, 0.0), last)
    i, j = int(x), int(y)
    upper = texture[j, i, channel] * (i + 1 - x) + texture[j, i + 1, channel] * (x - i)
    lower = texture[j + 1, i, channel] * (i + 1 - x) + texture[j + 1, i + 1, channel] * (x - i)
    return float(upper * (j + 1 - y) + lower * (y - j))


@compiled
def skin(body: Record, point: Vector, marks: Image, veins: Image) -> tuple[Vector, Vector]:
    """The body's colour and normal at a point."""
    at = within(body, point)
    here = distance(body, at)
    slope = (
        distance(body, (at[0] + 0.001, at[1], at[2])) - here,
        distance(body, (at[0], at[1] + 0.001, at[2])) - here,
        distance(body, (at[0], at[1], at[2] + 0.001)) - here,
    )
    slope, normal = unit(slope), ZERO
    for axis in range(3):
        normal = along(normal, vector(body.axes[axis]), slope[axis])
    at = at[0] / body.half[0], at[1] / body.half[1], at[2] / body.half[2]
    out = 2 if abs(at[2]) >= max(abs(at[0]), abs(at[1])) else int(abs(at[1]) > abs(at[0]))
    across, down = (out + 1) % 3, (out + 2) % 3
    side = 2 * across + int(at[out] < 0)
    sign = math.copysign(1, at[out])  # so that no mark is mirrored
    x, y, mark = sign * at[across], at[down], marks[body.marks[side]]
    normal = along(normal, vector(body.axes[across]), sign * body.engraving * texel(mark, x, y, 1))
    normal = along(normal, vector(body.axes[down]), body.engraving * texel(mark, x, y, 2))
    vein = texel(veins, 0.5 * at[0] + 0.3 * at[2], 0.5 * at[1] + 0.2 * at[2], 0)
    colour = along(along(ZERO, vector(body.colours[0]), 1 - vein),
                   vector(body.colours[1]), vein)  # fmt: skip
    behind = body.clearness * texel(marks[body.marks[side ^ 1]], 1.1 * x + 0.2, 1.1 * y, 0)
    ink = max(texel(mark, x, y, 0), behind)
    return along(along(colour, colour, -ink), vector(body.inks[side]), ink), unit(normal)


@compiled
def shade(
    colour: Vector, normal: Vector, ray: Vector, finish: Vector, lamps: Image, lit: Image,
    sky: float, room: float, bounce: float,
) -> Vector:  # fmt: skip
    """`lit` is the share of each lamp's light that arrives, and `sky` that of the room's."""
    gloss, polish, wax = finish
    upward = 1 - 0.5 * (1 - wax) * (1 - normal[2])
    sheen = along(colour, (0.03, 0.03, 0.03), min(gloss, 1.0))
    total = along(ZERO, sheen, sky * (room * upward + bounce * (1 - upward)))
    for index, lamp in enumerate(lamps):
        facing = (1 - wax) * max(dot(normal, vector(lamp.way)), 0.0) + wax * lamp.way[2]
        if facing > 0:
            glint = (
                gloss * max(dot(normal, unit(along(vector(lamp.way), ray, -1.0))), 0.0) ** polish
            )
            (blue, green, red), tint = along((glint, glint, glint), colour, facing), lamp.colour
            total = along(total, (blue * tint[0], green * tint[1], red * tint[2]), lit[index])
    return total


@compiled
def trace_body(
    layer: Image, bodies: Image, eye: Vector, to_ray: Image, pixel: float, lamps: Image,
    room: float, bounce: float, marks: Image, veins: Image,
) -> None:  # fmt: skip
    """Fills a layer with the mean light and coverage of one body in several poses, unshadowed.

    `to_ray` takes a place in the layer to a direction, and `pixel` is a pixel's width on the body.
    """
    lit, rows = np.ones(len(lamps)), (vector(to_ray[0]), vector(to_ray[1]), vector(to_ray[2]))
    for body in bodies:
        start, finish = within(body, eye), (body.gloss, body.polish, body.waxiness)
        for row in range(layer.shape[0]):
            for column in range(layer.shape[1]):
                place = 1.0 * column, 1.0 * row, 1.0
                ray = unit((dot(rows[0], place), dot(rows[1], place), dot(rows[2], place)))
                way, least = turned(body, ray), pixel
                depth, leaves = passage(body, start, way, pixel / 2)
                for _ in range(MARCHES if depth < leaves else 0):
                    gap = distance(body, along(start, way, depth))
                    least, depth = min(least, gap), min(depth + 1.2 * gap, leaves)
                share = min(1 - least / pixel / 0.7, 1.0) / len(bodies)
                if share > 0:
                    colour, normal = skin(body, along(eye, ray, depth), marks, veins)
                    light = shade(colour, normal, ray, finish, lamps, lit, 1.0, room, bounce)
                    for channel in range(4):
                        layer[row, column, channel] += share * (
                            light[channel] if channel < 3 else 1
                        )


@compiled
def trace(
    bodies: Image, lamps: Image, room: float, camera: Image, table: Image, marks: Image,
    veins: Image, size: int,
) -> tuple[Image, Image]:  # fmt: skip
    """The light in each pixel, and the index of the body that it shows, or -1.

    The camera's rows are its place, and the steps on the table's middle that lead one pixel right
    and one down. `table` is a texture, a third wider than the view.
    """
    light, shown = np.zeros((size, size, 3), np.float32), np.zeros((size, size), np.int8)
    eye, right, down = vector(camera[0]), vector(camera[1]), vector(camera[2])
    half_table = 0.67 * size * math.sqrt(dot(right, right))
    bounce, lit = float(table[::16, ::16].mean()), np.ones(len(lamps))
    for row in range(size):
        for column in range(size):
            aim = along(ZERO, right, column - (size - 1) / 2)
            ray = unit(along(along(aim, down, row - (size - 1) / 2), eye, -1.0))
            own, depth = first_hit(bodies, eye, ray)
            point, shown[row, column] = along(eye, ray, depth), own
            if own < 0:
                x, y = point[0] / half_table, point[1] / half_table
                colour = texel(table, x, y, 0), texel(table, x, y, 1), texel(table, x, y, 2)
                normal, gloss, polish, wax = (0.0, 0.0, 1.0), 0.0, 1.0, 0.0
            else:
                colour, normal = skin(bodies[own], point, marks, veins)
                gloss, polish, wax = bodies[own].gloss, bodies[own].polish, bodies[own].waxiness
            sky = open_sky(bodies, own, point)
            for index, lamp in enumerate(lamps):
                lit[index] = unshadowed(bodies, own, point, lamp)
            finish = gloss, polish, wax
            light[row, column] = shade(colour, normal, ray, finish, lamps, lit, sky, room, bounce)
    return light, shown
