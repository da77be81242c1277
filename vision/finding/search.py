"""Looks through a picture for faces, at every scale that could hold one."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import TypeAlias

import cv2
import numpy as np

from vision.dice_set import TEMPLATE_SIZE
from vision.finding.changes import changed
from vision.finding.edges import edge_strengths, squareness
from vision.finding.faces import MIN_INK_SPAN, MIN_SQUARENESS, Copy, Face, examine
from vision.finding.groups import Group, group_marks, like_marks
from vision.finding.marks import Mark, find_marks
from vision.finding.outline import Outline
from vision.finding.shades import SHADES, USUAL_SHADES
from vision.finding.tops import MIN_CONTRAST, ODDLY_SMALL
from vision.frames import Image

BEST_WIDTH = 64  # pixels across a die, on the copy that is searched first
WIDTHS = 20, 130  # on a copy that is worth searching at all
MAX_SHARE = 0.75  # of the picture's shorter side; a wider square is the tray
MAX_FAILURES = 60  # groups examined in vain, in a row, before an area is given up on one copy
OWN_DEPTH = 1.25  # half widths to a die's last mark; a cocked side or a neighbour's pip is farther
DIE_DEPTH = 1.7  # half widths to the end of a die and its sides
CHIP_WIDTH = 0.9  # dice widths; a narrower disc may be the ink of a die in the table's colour
CHIP_SPAN = 2.4  # radii across a round change and its shadow
MIN_LEFT_OVER = 0.15  # dice' worth of change beside settled ones, which could hide another

COMPARE_WIDTH = 320  # pixels; the empty view is compared at no more than this
MIN_CHANGED = 0.6  # share of a face that differs from the empty view, unless it has its colour
MIN_INK_CHANGED = 0.3  # share of its ink that differs then
MIN_CLOSURE = 0.5  # of a dot's outline then; lowering it takes a chip by the rim for one

Pyramid: TypeAlias = list[Image]


def pyramid(picture: Image) -> Pyramid:
    """The picture at full, half, quarter size and so on."""
    levels = [picture]
    while min(levels[-1].shape[:2]) >= 100:
        height, width = (side // 2 for side in levels[-1].shape[:2])
        even = levels[-1][: 2 * height, : 2 * width]
        levels.append(cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA))
    return levels


@dataclass(frozen=True)
class _Area:
    """A patch that differs from the empty view."""

    box: tuple[int, int, int, int]  # left, top, right, bottom, in pixels of the comparison
    die_width: float  # a guess from its thickness, in pixels of the picture


class Search:
    """Iterating gives every likely face, overlapping ones included."""

    def __init__(self, picture: Image, empty: Pyramid | None, single_marks: bool = False) -> None:
        """`single_marks` says that every face is one piece of ink, so that groups can wait."""
        self._single_marks = single_marks
        self._levels = pyramid(picture)
        self._empty = empty
        self._settled: list[Face] = []
        self._widest = math.inf  # of the settled faces, once there is one
        small = sum(max(level.shape[:2]) > COMPARE_WIDTH for level in self._levels[:-1])
        self._shrink: int = 2**small
        if empty is None:
            self._change: Image = np.full(self._levels[small].shape[:2], 255, np.uint8)
        else:
            self._change = changed(self._levels[small], empty[small])
        self._unexplained = self._change.copy()

    def settle(self, face: Face) -> None:
        """Takes a face as beyond doubt, so that the marks on it need no other trial."""
        if self._settled and face.outline.size < ODDLY_SMALL * self._widest:
            return
        self._settled.append(face)
        self._widest = max(each.outline.size for each in self._settled)
        # Of a die in the table's own colour only the ink shows, and a neighbour's must be left.
        stands_out = cv2.mean(self._change_on(face))[0] > 255 * MIN_CHANGED
        corners = face.outline.corners(DIE_DEPTH if stands_out else 1.1) / self._shrink
        cv2.fillConvexPoly(self._unexplained, corners.round().astype(np.int32), (0,))

    def __iter__(self) -> Iterator[Face]:
        discs = {area: self._disc_width(area) for area in self._areas()}
        for area in sorted(discs, key=lambda area: discs[area] > 0):
            if discs[area] > CHIP_WIDTH * self._widest:
                continue
            guess = self._widest if self._settled else area.die_width
            numbers = sorted(
                range(len(self._levels)), key=lambda n: abs(math.log(guess / 2**n / BEST_WIDTH))
            )
            for number, shade in product(numbers, SHADES):
                if not (left_over := self._left_over(area)):
                    break
                copy = Copy(self._levels[number], 2**number, shade)
                if self._is_promising(copy, left_over):
                    yield from filter(self._is_new, self._faces_in(copy, area))

    def _areas(self) -> list[_Area]:
        """The largest first."""
        grown = cv2.dilate(self._change, np.ones((5, 5), np.uint8))
        contours = cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        areas = []
        for contour in sorted(contours, key=cv2.contourArea, reverse=True):
            x, y, width, height = cv2.boundingRect(contour)
            thickness = 4 * cv2.contourArea(contour) / cv2.arcLength(contour, closed=True) - 4
            # A die is smaller than its silhouette and shadow, and is seldom much of the view.
            die_width = min(0.8 * thickness, max(grown.shape) / 10)
            areas.append(_Area((x, y, x + width, y + height), max(die_width, 1) * self._shrink))
        return areas

    def _disc_width(self, area: _Area) -> float:
        """The width of an area that is one round thing, or else 0."""
        left, top, right, bottom = area.box
        moments = cv2.moments(self._change[top:bottom, left:right], binaryImage=True)
        radius = math.sqrt(moments["m00"] / math.pi)
        if radius < 4 or max(right - left, bottom - top) - 4 > CHIP_SPAN * radius:
            return 0
        centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"] + (left, top) + 0.5
        circle = Outline(centre * self._shrink, np.eye(2) * 0.9 * radius * self._shrink, 0, 0)
        return circle.size if squareness(self._levels[0], circle) < MIN_SQUARENESS else 0

    def _left_over(self, area: _Area) -> int:
        """The changed pixels that settled dice do not account for, or 0 if they are too few."""
        left, top, right, bottom = area.box
        whole, left_over = (
            cv2.countNonZero(mask[top:bottom, left:right]) * self._shrink**2
            for mask in (self._change, self._unexplained)
        )
        # A die of the table's own colour changes far less than its area.
        one_die = min(self._widest**2, (whole - left_over) / max(len(self._settled), 1))
        return left_over if left_over > max(16, MIN_LEFT_OVER * one_die) else 0

    def _is_promising(self, copy: Copy, left_over: int) -> bool:
        if copy.scale > 1 and min(self._widest, 2 * left_over**0.5) < WIDTHS[0] * copy.scale:
            return False
        if not self._settled:
            return True
        # The other shades are too rarely needed to be worth a pass over the whole picture.
        too_dear = copy.shade not in USUAL_SHADES and self._empty is None
        return not too_dear and self._widest < WIDTHS[1] * copy.scale

    def _faces_in(self, copy: Copy, area: _Area) -> Iterator[Face]:
        left, top, right, bottom = (edge * self._shrink // copy.scale for edge in area.box)
        grey = copy.shade(copy.picture[top:bottom, left:right])
        marks = find_marks(grey, (left, top))
        taken = _marks_on(self._settled, marks, copy.scale)
        known, failures = len(self._settled), 0
        free = [mark for mark in marks if mark not in taken]
        for group in group_marks(free, grey, (left, top), self._single_marks):
            if not taken.isdisjoint(group) or self._is_too_slight(group, copy.scale):
                continue
            yield from examine(copy, group, like_marks(group, marks), self._widest)
            if len(self._settled) > known:
                if not self._left_over(area):
                    return
                taken |= _marks_on(self._settled[known:], marks, copy.scale)
                known, failures = len(self._settled), 0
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

    def _change_on(self, face: Face) -> Image:
        return face.outline.seen_squarely(self._change, self._shrink, TEMPLATE_SIZE)

    def _is_new(self, face: Face) -> bool:
        """Whether a face is no part of the table, as its tray, lettering and checks are."""
        if face.outline.size > MAX_SHARE * min(self._levels[0].shape[:2]):
            return False
        if self._empty is None:
            return True
        change = self._change_on(face)
        if cv2.mean(change)[0] > 255 * MIN_CHANGED:
            return True
        # A die of the table's own colour changes little but its ink. Its edges are new, though.
        ink_changed = change[face.ink > 128].mean() > 255 * MIN_INK_CHANGED
        if not ink_changed or face.outline.closure < (MIN_CLOSURE if face.spot else 0):
            return False
        number = face.scale.bit_length() - 1
        now, before = (
            edge_strengths(levels[number], face.scale, face.outline)
            for levels in (self._levels, self._empty)
        )
        return bool(np.count_nonzero(before > np.maximum(0.6 * now, 4)) < 2)


def _marks_on(faces: list[Face], marks: list[Mark], scale: int) -> set[Mark]:
    """Those smaller than the face: a larger one could be a letter that has the "face" as a hole."""
    return {
        mark
        for face, mark in product(faces, marks)
        if mark.radius * scale < 0.5 * face.outline.size
        and face.outline.depth((mark.x * scale, mark.y * scale)) < OWN_DEPTH
    }
