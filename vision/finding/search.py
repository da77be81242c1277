"""Looks through a picture for faces, at every scale."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import cv2
import numpy as np

from vision.finding.changes import changed
from vision.finding.faces import Face, examine
from vision.finding.marks import Mark, find_marks, group_marks
from vision.frames import Image

MAX_TRIALS = 150  # groups examined in one area at one scale
COMPARE_WIDTH = 320  # pixels; the empty view is compared at no more than this
MIN_CHANGED = 0.6  # share of a face that differs from the empty view, unless its colour is alike
MIN_AREA = 30  # pixels across an area that is worth searching on a smaller copy
DIE_REACH = 1.7  # half widths from the middle of a face to the end of its die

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
        self._shrink = 2**small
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
        for number, level in enumerate(self._levels):
            for box in self._boxes(2**number):
                yield from filter(self._is_new, self._faces_in(level, 2**number, box))

    def _boxes(self, scale: int) -> Iterator[Box]:
        """The changed areas that hold more than settled dice, in pixels of this scale."""
        grown = cv2.dilate(self._change, np.ones((5, 5), np.uint8))
        for contour in cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, width, height = cv2.boundingRect(contour)
            left_over = cv2.countNonZero(self._unexplained[y : y + height, x : x + width])
            zoom = self._shrink / scale
            if left_over * zoom**2 > (0.25 * MIN_AREA**2 if scale > 1 else 16):
                yield (
                    int(x * zoom),
                    int(y * zoom),
                    int((x + width) * zoom),
                    int((y + height) * zoom),
                )

    def _faces_in(self, level: Image, scale: int, box: Box) -> Iterator[Face]:
        left, top, right, bottom = box
        grey = cv2.cvtColor(level[top:bottom, left:right], cv2.COLOR_BGR2GRAY)
        marks = find_marks(grey, (left, top))
        taken = {mark for face in self._settled for mark in _marks_on(face, marks, scale)}
        known, trials = len(self._settled), 0
        for group in group_marks([mark for mark in marks if mark not in taken], grey, (left, top)):
            if taken.isdisjoint(group) and (trials := trials + 1) <= MAX_TRIALS:
                if face := examine(level, scale, group, marks):
                    yield face
                if len(self._settled) > known:
                    known += 1
                    taken.update(_marks_on(self._settled[-1], marks, scale))

    def _is_new(self, face: Face) -> bool:
        """Whether the face is no part of the table: neither its lettering, nor a chip on a square."""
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
    return [
        mark
        for mark in marks
        if face.outline.depth((mark.x * scale, mark.y * scale)) < 1
        and mark.radius * scale < face.outline.size * 0.5
    ]
