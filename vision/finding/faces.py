"""Turns a group of marks into a face: an outline, and its ink seen squarely."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.dice_set import TEMPLATE_SIZE
from vision.finding.marks import Mark
from vision.finding.outline import REACH, Outline, fit_outline, is_round
from vision.finding.shades import Shade
from vision.frames import Image

MIN_CLARITY = 0.6  # of an outline; raising it loses pale dice on a pale table
MIN_ASPECT = 0.42  # a narrower face is the side of a die
MIN_SIZE = 16  # pixels across a face
MAX_ROUGHNESS = 0.22  # raising it admits more strongly marbled dice, and carpet
MIN_INK_SPAN = 0.12  # of the face's width; smaller ink is a crumb
MAX_INK_COVER = 0.48  # of the face's area; more is a whole die or chip, with the table as its body
RING_SPAN = 0.62  # of the face's width; one round mark so wide may be the ring on a chip
FAINT_EDGE = 1.0  # grey levels that an edge must exceed to count
FAINT_EDGE_SHARE = 0.006  # and this share of the ink's contrast besides
INK_FROM = 0.2  # share of the contrast below which a pixel is body; lowering it lets shading in
INK_FULL = 0.7  # and above which it is ink; less than 1, so that glare leaves a shape whole
SIDE_STRAY = 0.25
COMPLETED = 0.1
TEXTURE = 0.6
SPOT_FILL = 0.76  # share of a round mark that is ink, if its gaps are only glints

_PATCH = (2 * REACH + 1, 2 * REACH + 1)
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_HALO = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
_LEVELS = np.arange(256, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Face:
    outline: Outline  # in the whole picture
    ink: Image  # like a template: the face seen squarely, 0 for body and 255 for ink
    contrast: float  # grey levels between body and ink
    span: float  # the width of the ink, as a share of the face's
    stray: float  # other ink on the face, in units of the group's mean mark
    roughness: float  # how much the body's shade varies, over the contrast
    round: bool  # its silhouette is, like a chip's
    ringed: bool  # its ink is, like the ring on a chip or a large C
    scale: int  # pixels of the whole picture to one of the copy that it was found on

    @property
    def likeness(self) -> float:
        """How much this looks like a die's face, whatever it says: 3 at best."""
        edges = self.outline.clarity + 0.5 * self.outline.closure
        return edges - 7 * self.roughness - min(self.stray, 1)


def examine(
    picture: Image, scale: int, shade: Shade, group: Sequence[Mark], others: Sequence[Mark], usual: float
) -> list[Face]:
    """The face on which a group of marks lies, if it lies in the middle of one.

    `others` are the like marks near it, which must not be taken for the face's edges.
    """
    points = np.concatenate([mark.hull for mark in group])
    middle, radius = cv2.minEnclosingCircle(points)
    corner = np.rint(middle).astype(np.int32) - REACH
    patch = cv2.getRectSubPix(picture, _PATCH, (corner + REACH).tolist())
    hull = cv2.convexHull(points - corner).reshape(-1, 2)
    strongest = max(group, key=lambda mark: abs(mark.contrast))
    contrast = abs(strongest.contrast)

    grey = shade(patch)
    shares = ((_LEVELS - strongest.body) / strongest.contrast - INK_FROM) / (INK_FULL - INK_FROM)
    inkiness = cv2.LUT(grey, (255 * shares.clip(0, 1)).astype(np.uint8))
    claimed = cv2.dilate(_mask([hull]), _HALO)
    inked = _mask([mark.hull - corner for mark in group])
    inked |= cv2.threshold(inkiness, 128, 255, cv2.THRESH_BINARY)[1] & _mask([hull])
    inked = cv2.dilate(inked, _HALO)
    ring = np.sort(patch[cv2.dilate(inked, _NEIGHBOURS) > inked], axis=0)
    body = ring[len(ring) // 2].tolist()
    texture = float(np.mean(ring[len(ring) * 5 // 8] - ring[len(ring) * 3 // 8]))
    if others:
        inked |= cv2.dilate(_mask([mark.hull - corner for mark in others]), _HALO)
    bare = cv2.copyTo(cv2.rectangle(np.empty_like(patch), (0, 0), _PATCH, body, -1), inked, patch.copy())

    outline = fit_outline(bare, hull, FAINT_EDGE + FAINT_EDGE_SHARE * contrast + TEXTURE * texture, usual / scale)
    if outline.clarity < MIN_CLARITY or outline.size < MIN_SIZE or outline.aspect < MIN_ASPECT:
        return []
    span = (2 * radius + 1) / outline.size
    roughness = cv2.meanStdDev(shade(outline.seen_squarely(bare, 1, 24, 0.75)))[1].item() / contrast
    cover = sum(mark.area + cv2.contourArea(mark.hull) for mark in group) / 2 / outline.size**2
    if span < MIN_INK_SPAN or roughness > MAX_ROUGHNESS or cover > MAX_INK_COVER:
        return []

    for mark in group:
        if _is_ellipse(mark.hull):
            spot = _mask([mark.hull - corner])
            if cv2.mean(inkiness, spot)[0] > SPOT_FILL * 255:
                inkiness |= spot
    ink = outline.seen_squarely(inkiness & claimed, 1, TEMPLATE_SIZE)
    if ink.max() <= 128:
        return []
    face = Face(
        outline=outline.moved(scale, corner * scale + (scale - 1) / 2),
        ink=ink,
        contrast=contrast,
        span=span,
        stray=0.0,
        roughness=roughness,
        round=is_round(patch, outline),
        ringed=span > RING_SPAN and _is_ellipse(hull),
        scale=scale,
    )
    rest = _islands(outline.seen_squarely(inkiness & ~claimed, 1, TEMPLATE_SIZE))
    stray = float(rest.sum() / ink.sum()) * len(group)
    own = replace(face, stray=stray * (SIDE_STRAY if _is_at_one_side(rest) else 1))
    return [own, replace(face, ink=cv2.max(ink, rest), stray=COMPLETED)] if stray > 2 * COMPLETED else [own]


def _mask(hulls: Sequence[Image]) -> Image:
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
    solid = np.full_like(ink, 255)
    solid[1:-1, 1:-1] = cv2.threshold(ink, 160, 255, cv2.THRESH_BINARY)[1][1:-1, 1:-1]
    cv2.floodFill(solid, None, (0, 0), (0,))
    return ink & cv2.dilate(solid, _NEIGHBOURS)


def _is_at_one_side(ink: Image) -> bool:
    moments = cv2.moments(ink)
    middle = np.array([moments["m10"], moments["m01"]]) / max(moments["m00"], 1) / TEMPLATE_SIZE
    return bool(abs(middle - 0.5).max() > 0.27)
