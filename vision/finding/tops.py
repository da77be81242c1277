"""Picks one top face for each die out of overlapping candidates."""

import math
from collections.abc import Mapping

import numpy as np

from vision.finding.faces import Face

BONUS = 0.7  # merit for each unit of log size, sharpness and so on
SHARP_SIZE = 56  # pixels across a face, beyond which more add nothing
SIZE_RANGE = (0.55, 1.6)  # dice in one picture, beside the best one
MIN_CONTRAST = 0.25  # of their ink, likewise
SIDE_DEPTH = 1.85  # half widths; the face of a touching die is at least 2 away
SIDE_ASPECT = 0.76  # no side that is seen less squarely than its top can be wider
COCKED_AREA = 0.75  # of a side, beside its top; lowering it troubles tilted cameras


def choose_tops(merits: Mapping[Face, float]) -> dict[Face, bool]:
    """The top faces, and for each whether its die is cocked: it shows a second nearly as well."""
    ranked = sorted(merits, key=lambda f: -merits[f] - bonus(f))
    apart: list[Face] = []
    for face in ranked:
        if _belongs_with(face, ranked[0]) and not any(_overlap(face, other) for other in apart):
            apart.append(face)
    tops: dict[Face, bool] = {}
    for face in sorted(apart, key=lambda face: -face.outline.size):
        top = next((top for top in tops if _is_side(face, top)), None)
        if top is None:
            tops[face] = False
        elif face.outline.size**2 > COCKED_AREA * top.outline.size**2:
            tops[top] = True
    return tops


def bonus(face: Face) -> float:
    """Decides between views of one die: the larger, sharper, stronger and cleaner is better."""
    size = face.outline.size / SHARP_SIZE
    sharpness = min(size / face.scale, 1)
    clean = np.count_nonzero(face.ink > 128) / np.count_nonzero(face.ink)
    return BONUS * math.log(size * sharpness * clean * face.contrast / 128)


def _belongs_with(face: Face, best: Face) -> bool:
    smallest, largest = SIZE_RANGE
    similar = smallest < face.outline.size / best.outline.size < largest
    return similar and face.contrast > MIN_CONTRAST * best.contrast


def _overlap(one: Face, other: Face) -> bool:
    return (
        min(one.outline.depth(other.outline.centre), other.outline.depth(one.outline.centre)) < 1.05
    )


def _is_side(face: Face, top: Face) -> bool:
    return face.outline.aspect < SIDE_ASPECT and top.outline.depth(face.outline.centre) < SIDE_DEPTH
