"""Turns a group of marks into a face: an outline, and its ink seen squarely."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.dice_set import TEMPLATE_SIZE
from vision.finding.edges import REACH, fit_outline, squareness
from vision.finding.marks import Mark
from vision.finding.outline import Outline
from vision.finding.shades import Shade
from vision.frames import Image

MIN_CLARITY = 0.6  # of an outline; raising it loses pale dice on a pale table
MIN_ASPECT = 0.42  # a narrower face is the side of a die
MIN_SIZE = 16  # pixels across a face
MAX_ROUGHNESS = 0.22  # raising it admits more strongly marbled dice, and carpet
MIN_INK_SPAN = 0.12  # of the face's width; smaller ink is a crumb
MAX_INK_COVER = 0.48  # of the face's area; more is a whole die or chip, with the table as its body
WIDE_SPAN = 0.62  # of the face's width; the dot of a die is narrower
MIN_SQUARENESS = 0.025  # of a silhouette that is not round; raising it loses well-worn dice

# A step in colour counts as an edge when it exceeds the sum of these three.
FAINT_EDGE = 1.0  # grey levels
FAINT_EDGE_OF_INK = 0.006  # share of the ink's contrast
FAINT_EDGE_OF_TEXTURE = 0.6  # share of the body's own spread, for marbled dice

INK_FROM = 0.2  # share of the contrast below which a pixel is body; lowering it lets shading in
INK_FULL = 0.7  # and above which it is ink; less than 1, so that glare leaves a shape whole
SPOT_FILL = 0.76  # share of a round mark that is ink, if its gaps are only glints
OWN_BLUR = 1.3  # pixels of any copy that an edge takes because of the copy's own coarseness
SOLID = 0.88  # share of its hull that a blob fills
SIDE_STRAY = 0.25  # weight of stray ink that lies at one edge, where a side face would show
COMPLETED_STRAY = 0.1  # charged to a face whose stray ink has been taken as its own

_PATCH = (2 * REACH + 1, 2 * REACH + 1)
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_HALO = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
_LEVELS = np.arange(256, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Face:
    outline: Outline  # in the whole picture
    ink: Image  # like a template: the face seen squarely, 0 for body and 255 for ink
    contrast: float  # grey levels between body and ink
    stray: float  # other ink on the face, in units of the group's mean mark
    roughness: float  # how much the body's shade varies, over the contrast
    blur: float  # pixels of the whole picture across the sharpest edge of its ink
    squareness: float  # of its silhouette
    spot: bool  # its ink is one solid blob
    wide: bool  # its ink is a wide blob or ring: a large C, but also a chip or a check of cloth
    scale: int  # pixels of the whole picture to one of the copy that it was found on

    @property
    def round(self) -> bool:
        return self.squareness < MIN_SQUARENESS

    @property
    def likeness(self) -> float:
        """How much this looks like a die's face, whatever it says: 3 at best."""
        edges = self.outline.clarity + 0.5 * self.outline.closure
        return edges - 7 * self.roughness - min(self.stray, 1)


@dataclass(frozen=True, eq=False)
class Copy:
    """The picture at one scale, and the shade in which its ink is being sought."""

    picture: Image
    scale: int
    shade: Shade


def examine(copy: Copy, group: Sequence[Mark], others: Sequence[Mark], usual: float) -> list[Face]:
    """The face on which a group of marks lies, if it lies in the middle of one.

    A face with more ink than the group's is given twice, without that ink and with it. `others`
    are the like marks nearby, and `usual` is the width of the dice found so far.
    """
    patch = _Patch(copy, group)
    bare, texture = patch.without_ink(others)
    faint = FAINT_EDGE + FAINT_EDGE_OF_INK * patch.contrast + FAINT_EDGE_OF_TEXTURE * texture
    outline = fit_outline(bare, patch.hull, faint, usual / copy.scale)
    span = patch.width / outline.size
    cover = sum(mark.area + cv2.contourArea(mark.hull) for mark in group) / 2 / outline.size**2
    if outline.clarity < MIN_CLARITY or outline.size < MIN_SIZE or outline.aspect < MIN_ASPECT:
        return []
    if span < MIN_INK_SPAN or cover > MAX_INK_COVER:
        return []
    body = copy.shade(outline.seen_squarely(bare, 1, 24, 0.75))
    roughness = cv2.meanStdDev(body)[1].item() / patch.contrast
    if roughness > MAX_ROUGHNESS:
        return []
    ink, rest = patch.ink_within(outline)
    ringed = span > WIDE_SPAN and _is_ellipse(patch.hull)
    filled = cv2.mean(ink)[0] / 255 * outline.size**2 > SOLID * cv2.contourArea(patch.hull)
    if ink.max() <= 128 or (ringed and filled):  # the disc on a chip would fit a dot perfectly
        return []

    stray = len(group) * cv2.sumElems(rest)[0] / cv2.sumElems(ink)[0]
    spot = group[0].area > SOLID * cv2.contourArea(patch.hull)
    face = Face(
        outline=outline.moved(copy.scale, patch.corner * copy.scale + (copy.scale - 1) / 2),
        ink=ink,
        contrast=patch.contrast,
        stray=stray * SIDE_STRAY if stray and _is_at_one_edge(rest) else stray,
        roughness=roughness,
        blur=(patch.blur() - OWN_BLUR) * copy.scale + OWN_BLUR,
        squareness=squareness(bare, outline),
        spot=spot,
        wide=ringed or (spot and span > WIDE_SPAN),
        scale=copy.scale,
    )
    if stray < 2 * COMPLETED_STRAY:
        return [face]
    return [face, replace(face, ink=cv2.max(ink, rest), stray=COMPLETED_STRAY, spot=False)]


class _Patch:
    """The pixels round a group of marks."""

    def __init__(self, copy: Copy, group: Sequence[Mark]) -> None:
        points = np.concatenate([mark.hull for mark in group])
        (x, y), radius = cv2.minEnclosingCircle(points)
        self.corner = np.array([round(x) - REACH, round(y) - REACH], np.int32)
        self.width = 2 * radius + 1
        self.hull = cv2.convexHull(points - self.corner).reshape(-1, 2)
        self._hulls = [mark.hull - self.corner for mark in group]
        self._spanned = _mask([self.hull])
        self._pixels = _cut_out(copy.picture, *self.corner.tolist())
        model = max(group, key=lambda mark: abs(mark.contrast))
        self.contrast = abs(model.contrast)
        shares = ((_LEVELS - model.body) / model.contrast - INK_FROM) / (INK_FULL - INK_FROM)
        table = (255 * np.minimum(np.maximum(shares, 0), 1)).astype(np.uint8)
        self._grey = copy.shade(self._pixels)
        self._inkiness = cv2.LUT(self._grey, table)

    def blur(self) -> float:
        left, top, width, height = cv2.boundingRect(self.hull)
        box = np.s_[max(top - 2, 0) : top + height + 2, max(left - 2, 0) : left + width + 2]
        across, down = cv2.spatialGradient(self._grey[box])
        slopes = cv2.magnitude(across.astype(np.float32), down.astype(np.float32))
        near = cv2.dilate(self._spanned[box], _NEIGHBOURS)
        darkest, lightest, *_ = cv2.minMaxLoc(self._grey[box], near)
        steepest = cv2.minMaxLoc(slopes, near)[1] / 8  # Sobel's weights sum to 8
        return max(lightest - darkest, self.contrast) / max(steepest, 1)

    def without_ink(self, others: Sequence[Mark]) -> tuple[Image, float]:
        """The patch with ink painted in the body's colour, and how much that colour varies."""
        solid = cv2.threshold(self._inkiness, 128, 255, cv2.THRESH_BINARY)[1]
        own = self._spanned if len(self._hulls) == 1 else _mask(self._hulls) | solid & self._spanned
        inked: Image = cv2.dilate(own, _HALO)
        border = (cv2.dilate(inked, _NEIGHBOURS) > inked).ravel().nonzero()[0]
        ring = np.sort(self._pixels.reshape(-1, 3).take(border, axis=0), axis=0, kind="stable")
        lower, body, upper = (ring[len(ring) * eighths // 8].tolist() for eighths in (3, 4, 5))
        if others:
            inked |= cv2.dilate(_mask(mark.hull - self.corner for mark in others), _HALO)
        paint = cv2.rectangle(np.empty_like(self._pixels), (0, 0), _PATCH, body, cv2.FILLED)
        return cv2.copyTo(paint, inked, self._pixels.copy()), (sum(upper) - sum(lower)) / 3

    def ink_within(self, outline: Outline) -> tuple[Image, Image]:
        """The group's ink and the face's other ink, both seen squarely."""
        inkiness: Image = self._inkiness
        for spot in (_mask([hull]) for hull in self._hulls if _is_ellipse(hull)):
            if cv2.mean(inkiness, spot)[0] > SPOT_FILL * 255:
                inkiness = inkiness | spot
        claimed: Image = cv2.dilate(self._spanned, _HALO)
        own, rest = (
            outline.seen_squarely(inkiness & part, 1, TEMPLATE_SIZE) for part in (claimed, ~claimed)
        )
        return own, _islands(rest)


def _cut_out(picture: Image, left: int, top: int) -> Image:
    inside = picture[max(top, 0) : top + _PATCH[1], max(left, 0) : left + _PATCH[0]]
    above, before = max(-top, 0), max(-left, 0)
    below, after = _PATCH[1] - inside.shape[0] - above, _PATCH[0] - inside.shape[1] - before
    return cv2.copyMakeBorder(inside, above, below, before, after, cv2.BORDER_REPLICATE)


def _mask(hulls: Iterable[Image]) -> Image:
    mask = np.zeros(_PATCH, np.uint8)
    for hull in hulls:
        cv2.fillConvexPoly(mask, hull, (255,))
    return mask


def _is_ellipse(hull: Image) -> bool:
    """No other shape has so much area for its spread."""
    moments = cv2.moments(hull)
    spread = max(moments["mu20"] * moments["mu02"] - moments["mu11"] ** 2, 0) ** 0.5
    return bool(moments["m00"] >= 12 and moments["m00"] ** 2 > 0.99 * 4 * np.pi * spread)


def _islands(ink: Image) -> Image:
    """The ink that stays clear of the edge. The rest is table or shadow."""
    solid = cv2.threshold(ink, 160, 255, cv2.THRESH_BINARY)[1]
    cv2.rectangle(solid, (0, 0), (TEMPLATE_SIZE - 1, TEMPLATE_SIZE - 1), (255,))
    cv2.floodFill(solid, None, (0, 0), (0,))
    islands: Image = ink & cv2.dilate(solid, _NEIGHBOURS)
    return islands


def _is_at_one_edge(ink: Image) -> bool:
    moments = cv2.moments(ink)
    return any(
        abs(moments[m] / moments["m00"] / TEMPLATE_SIZE - 0.5) > 0.27 for m in ("m10", "m01")
    )
