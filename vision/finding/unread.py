"""A last check for dice whose ink was not found, so that a miss is a doubt and not a miscount."""

import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from vision.dice_set import TEMPLATE_SIZE
from vision.finding.edges import REACH, fit_outline, squareness
from vision.finding.faces import Face
from vision.finding.outline import Outline
from vision.finding.shades import brightness
from vision.frames import Image

DIE_DEPTH = 1.3  # half widths that a die covers, with little of its sides
MIN_RADIUS = 0.4  # face widths: of the largest circle that fits within a die's silhouette
SIZE_SPREAD = 1.2  # by which it may be larger or smaller than the other dice
MIN_CLARITY = 1.2  # of its outline
MIN_SQUARENESS = 0.065  # lowering it asks about chips of the dice's colour
MAX_COLOUR_GAP = 0.2  # from the other dice, as a share of their brightness
MIN_INK = 0.12  # likewise: blank things are not dice


def unread_faces(
    picture: Image, change: Image, shrink: int, tops: Sequence[Face]
) -> Iterator[Face]:
    """New things that have the size, shape and colour of the dice that were found.

    `change` marks what differs from the empty view, and is `shrink` times smaller than the picture.
    """
    size = float(np.median([top.outline.size for top in tops]))
    left_over = cv2.morphologyEx(change, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    for top in tops:
        cv2.fillConvexPoly(
            left_over, (top.outline.corners(DIE_DEPTH) / shrink).astype(np.int32), (0,)
        )
    room = cv2.distanceTransform(left_over, cv2.DIST_L2, 3)
    for _ in range(len(tops) + 3):
        _, radius, _, place = cv2.minMaxLoc(room)
        if radius * shrink < MIN_RADIUS * size:
            return
        cv2.circle(room, place, round(radius + size / shrink / 2), (0,), cv2.FILLED)
        outline = _outline_at(picture, (np.array(place) + 0.5) * shrink, size)
        sized = 1 / SIZE_SPREAD < outline.size / size < SIZE_SPREAD
        if (
            not sized
            or outline.clarity < MIN_CLARITY
            or squareness(picture, outline) < MIN_SQUARENESS
        ):
            continue
        body = _body(picture, outline)
        grey = brightness(outline.seen_squarely(picture, 1, TEMPLATE_SIZE, 0.6))
        ink = abs(grey - np.median(grey))
        gap = min(abs(_body(picture, top.outline) - body).max() for top in tops)
        if gap < MAX_COLOUR_GAP * body.max() and ink.max() > MIN_INK * body.max():
            guess = (255 * ink / ink.max()).astype(np.uint8)
            yield Face(outline, guess, float(ink.max()), 1, 0, MIN_SQUARENESS, False, False, 1)


def _outline_at(picture: Image, centre: Image, size: float) -> Outline:
    zoom = size / 48
    patch = Outline(centre, np.eye(2) * zoom * (REACH + 0.5), 0, 0).seen_squarely(
        picture, 1, 2 * REACH + 1
    )
    middle = patch[REACH - 16 : REACH + 17, REACH - 16 : REACH + 17]
    cv2.circle(patch, (REACH, REACH), 18, np.median(middle, axis=(0, 1)).tolist(), cv2.FILLED)
    inside = REACH + 15 * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
    return fit_outline(patch, inside, 4, math.inf).moved(zoom, centre - zoom * REACH)


def _body(picture: Image, outline: Outline) -> Image:
    colour: Image = np.median(outline.seen_squarely(picture, 1, 12, 0.7), axis=(0, 1))
    return colour
