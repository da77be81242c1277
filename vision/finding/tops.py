"""Picks one top face for each die out of overlapping candidates."""

import math
from collections.abc import Mapping
from itertools import combinations

import numpy as np

from vision.finding.faces import Face

BONUS = 0.7  # merit for each unit of log size, sharpness and so on
SHARP_SIZE = 56  # pixels across a face, beyond which more add nothing
SIZE_RANGE = (0.55, 1.6)  # dice in one picture, beside the best one
ODDLY_SMALL = 0.72  # a face so much smaller than the rest may be a corner of one
MIN_CONTRAST = 0.25  # of a die's ink, beside the best one's
MIN_TOP_ASPECT = 0.6  # a narrower face is a side, or belongs to a die whose top was missed
SIDE_DEPTH = 1.85  # half widths; the face of a touching die is at least 2 away
FAR_SIDE_DEPTH = 2.35  # the same for a face that is narrow, or shares a whole edge with the top
IN_LINE = 0.22  # half widths by which such a face may be offset along that edge
MAX_SQUARES = 1.25  # of a top's and a side's aspects: 1, and a margin for error


def choose_tops(merits: Mapping[Face, float]) -> dict[Face, float]:
    """The top faces, and for each how much of a side is legible: 1 is as much as of the top."""
    ranked = sorted(merits, key=lambda f: -merits[f] - bonus(f))
    ranked = [face for face in ranked if not _is_two_dice(face, ranked)]
    apart: list[Face] = []
    for face in ranked:
        if _belongs_with(face, ranked[0]) and not any(_overlap(face, other) for other in apart):
            apart.append(face)
    tops: dict[Face, float] = {}
    for face in sorted(apart, key=lambda face: -face.outline.size):
        top = next((top for top in tops if _is_side(face, top, apart)), None)
        if top is None:
            tops[face] = 0.0
        else:
            tops[top] = max(tops[top], _share_of_top(face, top))
    return tops


def bonus(face: Face) -> float:
    """Decides between views of one die: the larger, sharper, stronger and cleaner is better."""
    size = face.outline.size / SHARP_SIZE
    sharpness = min(size / face.scale, 1)
    clean = np.count_nonzero(face.ink > 128) / np.count_nonzero(face.ink)
    return BONUS * math.log(size * sharpness * clean * face.contrast / 128)


def _is_two_dice(face: Face, faces: list[Face]) -> bool:
    """Two ones side by side look like a two, but each makes a better face by itself."""
    within = [
        other
        for other in faces
        if 0.4 < other.outline.size / face.outline.size < 0.8
        and other.likeness > face.likeness
        and face.outline.depth(other.outline.centre) < 1
    ]
    return any(not _overlap(one, other) for one, other in combinations(within, 2))


def _belongs_with(face: Face, best: Face) -> bool:
    smallest, largest = SIZE_RANGE
    similar = smallest < face.outline.size / best.outline.size < largest
    return similar and face.contrast > MIN_CONTRAST * best.contrast


def _overlap(one: Face, other: Face) -> bool:
    return (
        min(one.outline.depth(other.outline.centre), other.outline.depth(one.outline.centre)) < 1.05
    )


def _is_side(face: Face, top: Face, faces: list[Face]) -> bool:
    """The more squarely a top is seen, the less so its sides: one goes by cosine, one by sine."""
    narrow = face.outline.aspect < MIN_TOP_ASPECT
    foreshortened = face.outline.aspect**2 + top.outline.aspect**2 < MAX_SQUARES
    aside, depth = sorted(top.outline.offsets(face.outline.centre))
    # Two dice in line look like one that leans, but then the other dice are foreshortened too.
    others = [each.outline.aspect for each in faces if each not in (face, top)]
    leans = aside < IN_LINE and max(others, default=1) > top.outline.aspect + 0.12
    return foreshortened and depth < (FAR_SIDE_DEPTH if narrow or leans else SIDE_DEPTH)


def _share_of_top(side: Face, top: Face) -> float:
    """Areas and aspects both tell it. The lesser is believed, unless the "side" is as square."""
    aspects = side.outline.aspect / top.outline.aspect
    return aspects if aspects > 0.9 else min(aspects, (side.outline.size / top.outline.size) ** 2)
