"""Looks through a picture for faces, at every scale."""

from collections.abc import Iterator
from itertools import product
from typing import TypeAlias

import cv2
import numpy as np

from vision.finding.changes import changed
from vision.finding.faces import Face, examine
from vision.finding.groups import group_marks, like_marks
from vision.finding.marks import Mark, find_marks
from vision.finding.shades import SHADES, Shade
from vision.frames import Image

MAX_FAILURES = 60  # groups examined in vain, in a row, before an area is given up at one scale
COMPARE_WIDTH = 320  # pixels; the empty view is compared at no more than this
MIN_CHANGED = 0.6  # share of a face that differs from the empty view, unless its colour is alike
MIN_WIDTH = 20  # pixels across a die on a smaller copy, for that copy to be worth searching
DIE_REACH = 1.7  # half widths from the middle of a face to the end of its die
MIN_LEFT_OVER = 0.2  # face areas of change beside a settled die that could hide another

Box: TypeAlias = tuple[int, int, int, int]  # left, top, right, bottom
Pyramid: TypeAlias = list[Image]


def pyramid(picture: Image) -> Pyramid:
    """The picture at full, half, quarter size and so on."""
    levels = [picture]
    while min(levels[-1].shape[:2]) >= 100:
        height, width = (side // 2 for side in levels[-1].shape[:2])
        even = levels[-1][: 2 * height, : 2 * width]
        levels.append(cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA))
    return levels


class Search:
    """Iterating gives every likely face, overlapping ones included."""

    def __init__(self, picture: Image, empty: Pyramid | None) -> None:
        self._levels = pyramid(picture)
        self._empty = empty
        self._settled: list[Face] = []
        small = sum(max(level.shape[:2]) > COMPARE_WIDTH for level in self._levels[:-1])
        self._shrink: int = 2**small
        if empty is None:
            self._change = np.full(self._levels[small].shape[:2], 255, np.uint8)
        else:
            self._change = changed(self._levels[small], empty[small])
        self._unexplained = self._change.copy()

    def settle(self, face: Face) -> None:
        """Takes a face as beyond doubt, so that the marks on it need no other trial."""
        self._settled.append(face)
        corners = face.outline.corners(DIE_REACH) / self._shrink
        cv2.fillConvexPoly(self._unexplained, corners.round().astype(np.int32), (0,))

    def __iter__(self) -> Iterator[Face]:
        grown = cv2.dilate(self._change, np.ones((5, 5), np.uint8))
        contours = cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        areas = [(x, y, x + w, y + h) for x, y, w, h in map(cv2.boundingRect, contours)]
        for (number, level), shade, area in product(enumerate(self._levels), SHADES, areas):
            scale = 2**number
            if self._may_hold_more(area, scale):
                left, top, right, bottom = (edge * self._shrink // scale for edge in area)
                faces = self._faces_in(level, scale, shade, (left, top, right, bottom))
                yield from filter(self._is_new, faces)

    @property
    def _widest(self) -> float:
        return max((face.outline.size for face in self._settled), default=np.inf)

    def _may_hold_more(self, area: Box, scale: int) -> bool:
        left, top, right, bottom = area
        widest = self._widest
        changed_area, left_over = (
            cv2.countNonZero(mask[top:bottom, left:right]) * self._shrink**2
            for mask in (self._change, self._unexplained)
        )
        if scale > 1 and min(widest, 2 * left_over**0.5) < MIN_WIDTH * scale:
            return False
        return left_over > (16 if left_over == changed_area else MIN_LEFT_OVER * widest**2)

    def _faces_in(self, level: Image, scale: int, shade: Shade, box: Box) -> Iterator[Face]:
        left, top, right, bottom = box
        grey = shade(level[top:bottom, left:right])
        marks = find_marks(grey, (left, top))
        taken = {mark for face in self._settled for mark in _marks_on(face, marks, scale)}
        known, failures = len(self._settled), 0
        for group in group_marks([mark for mark in marks if mark not in taken], grey, (left, top)):
            if not taken.isdisjoint(group):
                continue
            yield from examine(level, scale, shade, group, like_marks(group, marks), self._widest)
            if len(self._settled) > known:
                known, failures = len(self._settled), 0
                taken.update(_marks_on(self._settled[-1], marks, scale))
            elif (failures := failures + 1) >= MAX_FAILURES:
                return

    def _is_new(self, face: Face) -> bool:
        """Whether the face is no part of the table, as its lettering or a check of its cloth is."""
        if self._empty is None:
            return True
        if face.outline.seen_squarely(self._change, self._shrink, 12).mean() > 255 * MIN_CHANGED:
            return True
        # A die of the table's own colour changes little more than its ink, but its edges are new.
        number = face.scale.bit_length() - 1
        now, before = (
            face.outline.edge_strength(levels[number], face.scale)
            for levels in (self._levels, self._empty)
        )
        return bool((now > 1.6 * before + 2).sum() >= 3)


def _marks_on(face: Face, marks: list[Mark], scale: int) -> list[Mark]:
    """Those smaller than the face: a larger one could be a letter that has the "face" as a hole."""
    if not marks:
        return []
    places = np.array([(mark.x, mark.y) for mark in marks]) * scale
    inside = face.outline.depths(places) < 1
    small = 0.5 * face.outline.size / scale
    return [mark for mark, on in zip(marks, inside, strict=True) if on and mark.radius < small]
