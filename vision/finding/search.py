"""Looks through a picture for faces, at every scale."""

from collections.abc import Iterator
from itertools import product
from typing import TypeAlias

import cv2
import numpy as np

from vision.dice_set import TEMPLATE_SIZE
from vision.finding.changes import changed
from vision.finding.edges import edge_strengths
from vision.finding.faces import MIN_INK_SPAN, Copy, Face, examine
from vision.finding.groups import Group, group_marks, like_marks
from vision.finding.marks import Mark, find_marks
from vision.finding.shades import SHADES
from vision.finding.tops import MIN_CONTRAST
from vision.frames import Image

MAX_FAILURES = 60  # groups examined in vain, in a row, before an area is given up at one scale
COMPARE_WIDTH = 320  # pixels; the empty view is compared at no more than this
MIN_CHANGED = 0.6  # share of a face that differs from the empty view, unless its colour is alike
MIN_INK_CHANGED = 0.3  # share of its ink that differs then
MIN_CLOSURE = 0.5  # of its outline then: lowering it takes a chip beside the rim for a dot
MIN_WIDTH = 20  # pixels across a die on a smaller copy, for that copy to be worth searching
DIE_REACH = 1.7  # half widths from the middle of a face to the end of its die
OWN_DEPTH = 1.25  # the same to its last mark: a cocked die's side or a neighbour's pip is farther
MIN_LEFT_OVER = 0.15  # face areas of change beside a settled die that could hide another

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
        for (number, level), shade in product(enumerate(self._levels), SHADES):
            if shade is SHADES[-1] and self._settled and self._empty is None:
                continue  # too rarely needed to be worth another pass over the whole picture
            copy, remaining = Copy(level, 2**number, shade), []
            for area in areas:
                if self._may_hold_more(area, copy.scale):
                    remaining.append(area)
                    yield from filter(self._is_new, self._faces_in(copy, area))
            areas = remaining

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
        # A die of the table's own colour changes far less than its area.
        one_die = min(widest**2, (changed_area - left_over) / max(len(self._settled), 1))
        return left_over > max(16, MIN_LEFT_OVER * one_die)

    def _faces_in(self, copy: Copy, area: Box) -> Iterator[Face]:
        scale = copy.scale
        left, top, right, bottom = (edge * self._shrink // scale for edge in area)
        grey = copy.shade(copy.picture[top:bottom, left:right])
        marks = find_marks(grey, (left, top))
        taken = {mark for face in self._settled for mark in _marks_on(face, marks, scale)}
        known, failures = len(self._settled), 0
        for group in group_marks([mark for mark in marks if mark not in taken], grey, (left, top)):
            if not taken.isdisjoint(group) or self._is_too_slight(group, scale):
                continue
            yield from examine(copy, group, like_marks(group, marks), self._widest)
            if len(self._settled) > known:
                known, failures = len(self._settled), 0
                if not self._may_hold_more(area, scale):
                    return
                taken.update(_marks_on(self._settled[-1], marks, scale))
            elif (failures := failures + 1) >= MAX_FAILURES:
                return

    def _is_too_slight(self, group: Group, scale: int) -> bool:
        """Whether marks are too small or faint to be the ink of a die like those settled."""
        if not self._settled:
            return False
        faintest = MIN_CONTRAST * min(face.contrast for face in self._settled)
        smallest = MIN_INK_SPAN / 2 * min(face.outline.size for face in self._settled) / scale
        tiny = len(group) == 1 and group[0].radius < smallest
        return tiny or all(abs(mark.contrast) < faintest for mark in group)

    def _is_new(self, face: Face) -> bool:
        """Whether the face is no part of the table, as its lettering or a check of its cloth is."""
        if self._empty is None:
            return True
        change = face.outline.seen_squarely(self._change, self._shrink, TEMPLATE_SIZE)
        if change.mean() > 255 * MIN_CHANGED:
            return True
        # A die of the table's own colour changes little but its ink. Its edges are new, though.
        number = face.scale.bit_length() - 1
        now, before = (
            edge_strengths(levels[number], face.scale, face.outline)
            for levels in (self._levels, self._empty)
        )
        old_edges = np.count_nonzero(before > np.maximum(0.6 * now, 4))
        return bool(
            old_edges < 2
            and face.outline.closure > MIN_CLOSURE
            and change[face.ink > 128].mean() > 255 * MIN_INK_CHANGED
        )


def _marks_on(face: Face, marks: list[Mark], scale: int) -> list[Mark]:
    """Those smaller than the face: a larger one could be a letter that has the "face" as a hole."""
    return [
        mark
        for mark in marks
        if mark.radius * scale < 0.5 * face.outline.size
        and face.outline.depth((mark.x * scale, mark.y * scale)) < OWN_DEPTH
    ]
