"""Turns a group of marks into a face: an outline, and its ink seen squarely."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.dice_set import TEMPLATE_SIZE
from vision.finding.marks import Mark
from vision.finding.outline import REACH, Outline, fit_outline, is_round
from vision.frames import Image

MIN_CLARITY = 0.6  # of an outline; raising it loses pale dice on a pale table
MIN_ASPECT = 0.42  # a narrower face is the side of a die
MIN_SIZE = 16  # pixels across a face
MAX_ROUGHNESS = 0.22  # raising it admits more strongly marbled dice, and carpet
MIN_INK_SPAN = 0.12  # of the face's width; smaller ink is a crumb
MAX_INK_COVER = 0.52  # of the face's area; more is a whole die or chip, with the table as its body
RING_SPAN = 0.68  # of the face's width; one round mark so wide is the ring on a chip
FAINT_EDGE = 1.0  # grey levels that an edge must exceed to count
FAINT_EDGE_SHARE = 0.006  # and this share of the ink's contrast besides
INK_FROM = 0.2  # share of the contrast below which a pixel is body; lowering it lets shading in
INK_FULL = 0.7  # and above which it is ink; less than 1, so that glare leaves a shape whole

_PATCH = (2 * REACH + 1, 2 * REACH + 1)
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_HALO = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
_INNER = slice(TEMPLATE_SIZE // 8, -TEMPLATE_SIZE // 8)


@dataclass(frozen=True, eq=False)
class Face:
    outline: Outline  # in the whole picture
    ink: Image  # like a template: the face seen squarely, 0 for body and 255 for ink
    contrast: float  # grey levels between body and ink
    span: float  # the width of the ink, as a share of the face's
    stray: float  # other ink on the face, in units of the group's mean mark
    roughness: float  # how much the body's brightness varies, over the contrast
    round: bool  # shaped or ringed like a chip
    scale: int  # pixels of the whole picture to one of the copy that it was found on

    @property
    def likeness(self) -> float:
        """How much this looks like a die's face, whatever it says: 3 at best."""
        edges = self.outline.clarity + 0.5 * self.outline.closure
        return edges - 7 * self.roughness - min(self.stray, 1)


def examine(picture: Image, scale: int, group: tuple[Mark, ...], marks: list[Mark]) -> Face | None:
    """The face on which these marks lie, if they lie in the middle of one."""
    points = np.concatenate([mark.rim for mark in group])
    middle, radius = cv2.minEnclosingCircle(points)
    corner = np.rint(middle).astype(np.int32) - REACH
    patch = cv2.getRectSubPix(picture, _PATCH, (corner + REACH).tolist())
    hulls = [cv2.convexHull(mark.rim - corner) for mark in group]
    whole_hull = cv2.convexHull(points - corner).reshape(-1, 2)
    strongest = max(group, key=lambda mark: abs(mark.contrast))
    contrast = abs(strongest.contrast)

    marked = np.zeros(_PATCH, np.uint8)
    for hull in hulls:
        cv2.fillConvexPoly(marked, hull, (255,))
    marked = cv2.dilate(marked, _HALO)
    body = cv2.mean(patch, cv2.dilate(marked, _NEIGHBOURS) ^ marked)[:3]
    bare = patch.copy()
    for mark in marks:
        if (
            mark not in group
            and abs(mark.x - middle[0]) < REACH
            and abs(mark.y - middle[1]) < REACH
            and mark.contrast * strongest.contrast > 0
            and abs(mark.body - strongest.body) < 0.25 * contrast
            and mark.radius < 2.5 * strongest.radius
        ):
            hull = cv2.convexHull(mark.rim - corner)
            cv2.fillConvexPoly(bare, hull, body)
            cv2.polylines(bare, [hull], True, body, 3)
    bare[marked > 0] = body
    outline = fit_outline(bare, whole_hull, FAINT_EDGE + FAINT_EDGE_SHARE * contrast)
    if outline.clarity < MIN_CLARITY or outline.size < MIN_SIZE or outline.aspect < MIN_ASPECT:
        return None
    span = (2 * radius + 1) / outline.size
    blank = outline.seen_squarely(cv2.cvtColor(bare, cv2.COLOR_BGR2GRAY), 1, TEMPLATE_SIZE)[
        _INNER, _INNER
    ]
    roughness = float(cv2.meanStdDev(blank)[1].item() / contrast)
    cover = sum(cv2.contourArea(mark.rim) for mark in group) / outline.size**2
    if span < MIN_INK_SPAN or roughness > MAX_ROUGHNESS or cover > MAX_INK_COVER:
        return None

    inkiness = _inkiness(patch, body, strongest.ink, hulls)
    claimed = cv2.dilate(cv2.fillConvexPoly(marked, whole_hull, (255,)), _NEIGHBOURS)
    ink = outline.seen_squarely(inkiness & claimed, 1, TEMPLATE_SIZE)
    if ink.max() < 128:
        return None
    stray = _islands(outline.seen_squarely(inkiness & ~claimed, 1, TEMPLATE_SIZE))
    ringed = span > RING_SPAN and _is_ellipse(whole_hull)
    return Face(
        outline.moved(scale, corner * scale + (scale - 1) / 2),
        ink,
        contrast,
        span,
        stray * len(group) / cv2.countNonZero(ink),
        roughness,
        ringed or is_round(patch, outline),
        scale,
    )


def _inkiness(patch: Image, body: tuple[float, ...], ink: float, hulls: list[Image]) -> Image:
    """How much each pixel is ink rather than body, from 0 to 255."""
    level = 0.114 * body[0] + 0.587 * body[1] + 0.299 * body[2]
    shares = ((np.arange(256) - level) / (ink - level or 1) - INK_FROM) / (INK_FULL - INK_FROM)
    grey = cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY)
    inkiness = cv2.LUT(grey, (255 * shares.clip(0, 1)).astype(np.uint8))
    for hull in filter(_is_ellipse, hulls):
        spot = cv2.fillConvexPoly(np.zeros_like(inkiness), hull, (255,))
        if cv2.mean(inkiness, spot)[0] > 0.76 * 255:  # a drilled spot, whose gaps are glints
            inkiness |= spot
    return inkiness


def _is_ellipse(hull: Image) -> bool:
    """No other shape has so much area for its spread."""
    moments = cv2.moments(hull)
    spread = max(moments["mu20"] * moments["mu02"] - moments["mu11"] ** 2, 0) ** 0.5
    return bool(moments["m00"] >= 12 and moments["m00"] ** 2 > 0.99 * 4 * np.pi * spread)


def _islands(ink: Image) -> float:
    """The area of the ink that stays clear of the edge. The rest is table or shadow."""
    framed = np.full_like(ink, 255)
    framed[1:-1, 1:-1] = 255 * (ink[1:-1, 1:-1] > 160)
    cv2.floodFill(framed, None, (0, 0), (0,))
    return float(cv2.countNonZero(framed))
