"""Marks are patches of ink with a plain colour all round them."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.frames import Image

MIN_STEP = 16  # grey levels across an edge; lowering it lets noise in
MIN_STEP_SHARE = 0.15  # the same, as a share of the brighter side
MIN_CONTRAST_SHARE = 0.24  # on average round a mark; shadows and wood grain have less
MIN_ENCLOSED = 0.9  # share of a mark's rim that must border on the body
MAX_CLUTTER = 0.18  # of the ground round a mark; raising it admits the specks of carpet and cork
MIN_RIM = 7  # pixels round the smallest mark
MAX_RADIUS = 38  # pixels; larger ink is found on a smaller copy of the picture
MAX_MARKS = 200  # the best are kept, so that a busy cloth cannot stall the reader

_WINDOW = np.ones((7, 7), np.uint8)
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_GROUND = 2.5  # pixels outside a rim, where its blur has ended


@dataclass(frozen=True, eq=False)
class Mark:
    hull: Image  # points, n × 2
    area: float
    x: float
    y: float
    radius: float
    body: float  # grey level round the mark
    contrast: float  # from there to the ink: negative for dark ink
    clutter: float  # how far the ground round it strays from the body, over the contrast


def find_marks(grey: Image, origin: tuple[int, int]) -> list[Mark]:
    """The marks in a crop whose top left corner is at `origin`, the best first.

    Every edge is cut halfway between the brightest and darkest pixel near it, so that no one
    threshold has to suit every die and shadow.
    """
    smooth = cv2.GaussianBlur(grey, (3, 3), 0.7)
    high, low = cv2.dilate(smooth, _WINDOW), cv2.erode(smooth, _WINDOW)
    needed = np.maximum(cv2.convertScaleAbs(high, alpha=MIN_STEP_SHARE), MIN_STEP)
    near_edge = cv2.compare(cv2.subtract(high, low), needed, cv2.CMP_GT)
    light = near_edge & cv2.compare(smooth, cv2.addWeighted(high, 0.5, low, 0.5, 0), cv2.CMP_GT)
    dark = near_edge ^ light
    marks = _enclosed(smooth, dark, light, low, high, origin)
    marks += _enclosed(smooth, light, dark, high, low, origin)
    return sorted(marks, key=lambda mark: (mark.clutter + 0.05) / abs(mark.contrast))[:MAX_MARKS]


def _enclosed(
    grey: Image, inside: Image, outside: Image, ink: Image, body: Image, origin: tuple[int, int]
) -> list[Mark]:
    """Measures every rim at once, since a busy picture has thousands."""
    contours = cv2.findContours(inside, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    # Outer rims run anticlockwise, which OpenCV reports as a negative area.
    rims = [
        rim
        for rim in contours
        if MIN_RIM <= len(rim) <= 20 * MAX_RADIUS and cv2.contourArea(rim, oriented=True) <= 0
    ]
    if not rims:
        return []
    lengths = np.array([len(rim) for rim in rims])
    starts = lengths.cumsum() - lengths
    points = np.concatenate(rims).reshape(-1, 2)
    flat = points[:, 1] * grey.shape[1] + points[:, 0]

    def round_rims(values: Image) -> Image:
        means: Image = np.add.reduceat(values, starts, dtype=np.float32) / lengths
        return means

    bodies = round_rims(body.take(flat))
    contrasts = round_rims(ink.take(flat)) - bodies
    strong = abs(contrasts) > MIN_CONTRAST_SHARE * (bodies + contrasts.clip(0)) + MIN_STEP / 2
    enclosed = round_rims(cv2.dilate(outside, _NEIGHBOURS).take(flat)) >= 255 * MIN_ENCLOSED

    along = (np.roll(points, -2, axis=0) - np.roll(points, 2, axis=0)).astype(np.float32)
    outwards = _GROUND / np.maximum(np.hypot(along[:, 0], along[:, 1]), 1)
    xs = np.rint(points[:, 0] - along[:, 1] * outwards).astype(int).clip(0, grey.shape[1] - 1)
    ys = np.rint(points[:, 1] + along[:, 0] * outwards).astype(int).clip(0, grey.shape[0] - 1)
    strays = abs(grey[ys, xs] - bodies.repeat(lengths)) / np.maximum(abs(contrasts), 1).repeat(lengths)
    clutters = round_rims(np.minimum(strays, 0.4))

    chosen = np.flatnonzero(strong & enclosed & (clutters < MAX_CLUTTER))
    marks = []
    for index in chosen[np.argsort((clutters[chosen] + 0.05) / abs(contrasts[chosen]))][:MAX_MARKS]:
        hull = cv2.convexHull(rims[index]).reshape(-1, 2) + np.array(origin, np.int32)
        (x, y), radius = cv2.minEnclosingCircle(hull)
        if radius <= MAX_RADIUS:
            levels = float(bodies[index]), float(contrasts[index]), float(clutters[index])
            marks.append(Mark(hull, cv2.contourArea(rims[index]), x, y, radius + 0.5, *levels))
    return marks
