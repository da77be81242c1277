"""Marks are patches of ink with a plain colour all round them."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.frames import Image

MIN_STEP = 16  # grey levels across an edge; lowering it lets noise in
MIN_STEP_SHARE = 0.15  # the same, as a share of the brighter side
MIN_CONTRAST_SHARE = 0.18  # on average round a mark; shadows and wood grain have less
MIN_ENCLOSED = 0.9  # share of a mark's rim that must border on the body
# Rim lengths, and the clutter allowed round each: a word's letters crowd each other. Raising it
# admits the specks of carpet and cork.
MAX_CLUTTER = (20, 50), (0.15, 0.24)
MIN_RIM = 7  # pixels round the smallest mark
MAX_RADIUS = 38  # pixels; larger ink is found on a smaller copy of the picture
MAX_MARKS = 200  # the best are kept, so that a busy cloth cannot stall the reader

_WINDOW = np.ones((7, 7), np.uint8)
_NEIGHBOURS = np.ones((3, 3), np.uint8)
# Pixels outside a rim at which the ground is seen: near, for crowded ink, and far, for blurred.
_GROUND = np.array([[2.3j], [4.0j]], np.complex64)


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
    near_edge: Image = cv2.compare(cv2.subtract(high, low), needed, cv2.CMP_GT)
    light = near_edge & cv2.compare(smooth, cv2.addWeighted(high, 0.5, low, 0.5, 0), cv2.CMP_GT)
    dark = near_edge ^ light
    dark_rims, light_rims = _outer_rims(dark), _outer_rims(light)
    rims = dark_rims + light_rims
    if not rims:
        return []

    measure = _Rims(rims, grey.shape)
    is_dark = np.arange(len(rims)) < len(dark_rims)
    highs, lows = measure.mean(high), measure.mean(low)
    bodies, spans = np.where(is_dark, highs, lows), highs - lows
    clutters = measure.clutter(smooth, bodies, spans)
    enclosed = (
        measure.mean(cv2.min(cv2.dilate(light, _NEIGHBOURS), cv2.dilate(dark, _NEIGHBOURS))) / 255
    )
    strong = spans > MIN_CONTRAST_SHARE * highs + MIN_STEP / 2
    chosen = (
        strong & (enclosed >= MIN_ENCLOSED) & (clutters < np.interp(measure.lengths, *MAX_CLUTTER))
    ).nonzero()[0]
    chosen = chosen[((clutters[chosen] + 0.05) / spans[chosen]).argsort()[:MAX_MARKS]]

    marks = []
    levels = np.column_stack([bodies, np.where(is_dark, -spans, spans), clutters])
    for index in chosen.tolist():
        hull = cv2.convexHull(rims[index]).reshape(-1, 2) + np.array(origin, np.int32)
        (x, y), radius = cv2.minEnclosingCircle(hull)
        if radius <= MAX_RADIUS:
            area = cv2.contourArea(rims[index])
            marks.append(Mark(hull, area, x, y, radius + 0.5, *levels[index].tolist()))
    return marks


def _outer_rims(mask: Image) -> list[Image]:
    """They run anticlockwise, which OpenCV reports as a negative area. Those of holes do not."""
    return [
        rim
        for rim in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
        if MIN_RIM <= len(rim) <= 20 * MAX_RADIUS and cv2.contourArea(rim, oriented=True) <= 0
    ]


class _Rims:
    """Measures every rim at once, since a busy picture has thousands."""

    def __init__(self, rims: list[Image], shape: tuple[int, ...]) -> None:
        self.lengths = np.array([len(rim) for rim in rims])
        self._starts = self.lengths.cumsum() - self.lengths
        xs, ys = np.concatenate(rims).reshape(-1, 2).T
        self._flat = ys * shape[1] + xs
        self._points = (xs + 1j * ys).astype(np.complex64)

    def mean(self, picture: Image) -> Image:
        return self._means(picture.take(self._flat))

    def clutter(self, grey: Image, bodies: Image, spans: Image) -> Image:
        padded = np.concatenate([self._points[-2:], self._points, self._points[:2]])
        along = padded[4:] - padded[:-4]
        ground = self._points + _GROUND * (along / np.maximum(abs(along), 1))
        xs = np.minimum(np.maximum(ground.real + 0.5, 0), grey.shape[1] - 1).astype(np.int32)
        ys = np.minimum(np.maximum(ground.imag + 0.5, 0), grey.shape[0] - 1).astype(np.int32)
        strays = abs(grey.take(ys * grey.shape[1] + xs) - bodies.repeat(self.lengths)).min(axis=0)
        return self._means(np.minimum(strays / (spans + 1).repeat(self.lengths), 0.4))

    def _means(self, values: Image) -> Image:
        means: Image = np.add.reduceat(values, self._starts, dtype=np.float32) / self.lengths
        return means
