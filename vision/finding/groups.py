"""Proposes which marks may belong to one face: the pips of a five, or the letters of a word."""

import math
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from vision.finding.edges import REACH
from vision.finding.marks import Mark
from vision.frames import Image

MAX_SPAN = 54  # pixels from the middle of a group to its edge; a wider one needs a smaller copy
MAX_SPACING = 14  # mark radii between two marks of one face, as on a two with small pips
MAX_MEMBERS = 12
BROKEN_TRIALS = 3  # groups tried where a face is one mark, in case glare has broken it
FAIR_CLUTTER = 0.05  # a mark with this much more clutter is a third as promising

_ALONG = np.linspace(0, 1, 12)[:, None]

Group: TypeAlias = tuple[Mark, ...]


def group_marks(
    marks: list[Mark], grey: Image, origin: tuple[int, int], singles_first: bool
) -> Iterator[Group]:
    """The likeliest first. Unless `singles_first`, a group comes before any part of it.

    A face's ink lies within the circle through its two farthest marks, so each pair of like marks
    proposes those within its circle.
    """
    sets: set[tuple[int, ...]] = {(index,) for index in range(len(marks))}
    if singles_first:
        yield from ((mark,) for mark in marks)
        sets = set()
    if len(marks) > 1:
        sets |= _within_circles(marks, grey, complex(*origin))
    promise = [math.exp(-mark.clutter / FAIR_CLUTTER) for mark in marks]
    ranked = sorted(sets, key=lambda each: (-sum(promise[i] for i in each), each))
    for members in ranked[:BROKEN_TRIALS] if singles_first else ranked:
        yield tuple(marks[index] for index in members)


def like_marks(group: Group, marks: list[Mark]) -> list[Mark]:
    """The other marks nearby that are of the same ink on the same body."""
    model = max(group, key=lambda mark: abs(mark.contrast))
    return [
        mark
        for mark in marks
        if abs(mark.x - model.x) + abs(mark.y - model.y) < 2 * REACH
        and abs(mark.body - model.body) < 0.25 * abs(model.contrast)
        and mark.contrast * model.contrast > 0
        and mark.radius < 2.5 * model.radius
        and mark not in group
    ]


def _within_circles(marks: list[Mark], grey: Image, origin: complex) -> set[tuple[int, ...]]:
    x, y, radius, body, contrast = np.array(
        [(mark.x, mark.y, mark.radius, mark.body, mark.contrast) for mark in marks]
    ).T
    at, ink = x + 1j * y - origin, body + contrast
    distance = abs(at[:, None] - at)
    stronger = np.maximum.outer(abs(contrast), abs(contrast))
    alike = (abs(body[:, None] - body) < 0.4 * stronger) & (np.outer(contrast, contrast) > 0)
    alike &= abs(ink[:, None] - ink) < 0.55 * stronger
    span = (distance + radius[:, None] + radius) / 2
    near = (span <= MAX_SPAN) & (distance < MAX_SPACING * np.maximum.outer(radius, radius))
    first, second = np.nonzero(np.triu(alike & near, 1))

    # Between two marks of one face lies nothing but body and ink.
    path = at[first] + _ALONG * (at[second] - at[first])
    shades = grey[path.imag.round().astype(int), path.real.round().astype(int)]
    joined = ((shades - body[first]) / contrast[first] > -0.35).all(axis=0)
    first, second = first[joined], second[joined]

    towards = (at[second] - at[first]) / np.maximum(distance[first, second], 1e-6)
    centre = (at[first] + at[second] + towards * (radius[second] - radius[first])) / 2
    reach = abs(centre[:, None] - at) / span[first, second, None]
    # The wider circle is for ink with three corners, such as a word above an arrow.
    members = np.vstack([alike[first] & (reach < limit) for limit in (1, 1.3)])
    counts = members.sum(axis=1)
    return {
        tuple(row.nonzero()[0].tolist()) for row in members[(counts > 1) & (counts <= MAX_MEMBERS)]
    }
