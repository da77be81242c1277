"""Marks are patches of ink with an even colour all round. Groups of them may be a face."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.frames import Image

MIN_CONTRAST = 16  # grey levels between ink and body; lowering it lets noise in
MIN_RELATIVE_CONTRAST = 0.15  # the same, as a share of the brighter of the two
MIN_INK_CONTRAST = 0.24  # the same, on average round a mark; shadows and grain have less
MIN_ENCLOSED = 0.9  # share of a mark's rim that must border on the body
MAX_UNEVENNESS = 0.22  # spread of the body's brightness round a mark, over the contrast
MAX_CLUTTER = 0.2  # how far most of the ground near a mark may stray from the body, likewise
MAX_GROUP = 12
MIN_RIM = 7  # pixels round the smallest mark
MAX_RADIUS = 38  # pixels; larger ink is found on a smaller copy of the picture
MAX_SPAN = 54
MAX_MARKS = 250  # the strongest are kept, so that a busy carpet cannot stall the reader
MAX_SPACING = 14  # mark radii between two marks of one face, as on a two with small pips

_WINDOW = np.ones((7, 7), np.uint8)
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_ROUND = np.exp(2j * np.pi * np.arange(16) / 16)
_ALONG = np.linspace(0, 1, 12)[:, None]


@dataclass(frozen=True, eq=False)
class Mark:
    rim: Image  # points, n × 2
    x: float
    y: float
    radius: float
    body: float  # grey level round the mark
    ink: float  # grey level within it

    @property
    def contrast(self) -> float:
        """Negative for dark ink."""
        return self.ink - self.body


def find_marks(grey: Image, origin: tuple[int, int]) -> list[Mark]:
    """The marks in a crop whose top left corner is at `origin`, strongest first.

    Every edge is cut halfway between the brightest and darkest pixel near it, so that no one
    threshold has to suit every die and shadow.
    """
    smooth = cv2.GaussianBlur(grey, (3, 3), 0.7)
    high, low = cv2.dilate(smooth, _WINDOW), cv2.erode(smooth, _WINDOW)
    needed = np.maximum(cv2.convertScaleAbs(high, alpha=MIN_RELATIVE_CONTRAST), MIN_CONTRAST)
    near_edge = cv2.compare(cv2.subtract(high, low), needed, cv2.CMP_GT)
    light = near_edge & cv2.compare(smooth, cv2.addWeighted(high, 0.5, low, 0.5, 0), cv2.CMP_GT)
    dark = near_edge ^ light
    marks = _enclosed(dark, light, low, high, origin) + _enclosed(light, dark, high, low, origin)
    return _on_plain_ground(marks, smooth, origin)[:MAX_MARKS]


def _on_plain_ground(marks: list[Mark], grey: Image, origin: tuple[int, int]) -> list[Mark]:
    """Leaves out the specks of carpet, cork and noise, which have only more specks round them."""
    if not marks:
        return []
    x, y, radius, body, contrast = np.array(
        [(m.x, m.y, m.radius, m.body, m.contrast) for m in marks]
    ).T
    ring = (x + 1j * y - complex(*origin))[:, None] + (radius[:, None] + 2) * _ROUND
    maps = ring.real.astype(np.float32), ring.imag.astype(np.float32)
    ground = cv2.remap(grey, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    clutter = np.sort(abs(ground - body[:, None]), axis=1)[:, len(_ROUND) // 2] / abs(contrast)
    order = np.argsort((clutter + 0.1) / abs(contrast))
    return [marks[index] for index in order if clutter[index] < MAX_CLUTTER]


def _enclosed(
    inside: Image, outside: Image, ink: Image, body: Image, origin: tuple[int, int]
) -> list[Mark]:
    contours, hierarchy = cv2.findContours(inside, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    if not contours:
        return []
    outer = np.flatnonzero(hierarchy.reshape(-1, 4)[:, 3] < 0)
    rims = [contours[index] for index in outer if len(contours[index]) >= MIN_RIM]
    if not rims:
        return []
    lengths = np.array([len(rim) for rim in rims])
    starts = np.cumsum(lengths) - lengths
    xs, ys = np.concatenate(rims).reshape(-1, 2).T

    def round_rims(values: Image) -> Image:
        means: Image = np.add.reduceat(values.astype(np.float64), starts) / lengths
        return means

    bodies = body[ys, xs].astype(np.float64)
    body_levels, ink_levels = round_rims(bodies), round_rims(ink[ys, xs])
    spread = np.sqrt(np.maximum(round_rims(bodies**2) - body_levels**2, 0))
    enclosed = round_rims(cv2.dilate(outside, _NEIGHBOURS)[ys, xs]) >= 255 * MIN_ENCLOSED
    contrast = abs(body_levels - ink_levels)
    strong = contrast > MIN_INK_CONTRAST * np.maximum(body_levels, ink_levels) + MIN_CONTRAST / 2
    marks = []
    for index in np.flatnonzero(enclosed & strong & (spread < MAX_UNEVENNESS * contrast)):
        rim = rims[index].reshape(-1, 2) + np.array(origin, np.int32)
        (x, y), radius = cv2.minEnclosingCircle(rim)
        if radius <= MAX_RADIUS:
            marks.append(Mark(rim, x, y, radius + 0.5, body_levels[index], ink_levels[index]))
    return marks


def group_marks(marks: list[Mark], grey: Image, origin: tuple[int, int]) -> list[tuple[Mark, ...]]:
    """The sets of marks that could make one face, the largest first.

    A face's ink lies within the circle through its two farthest marks, so each pair proposes the
    like marks within its circle.
    """
    if not marks:
        return []
    x, y, radius, body, ink = np.array([(m.x, m.y, m.radius, m.body, m.ink) for m in marks]).T
    at, contrast = x + 1j * y, ink - body
    distance = abs(at[:, None] - at)
    stronger = np.maximum.outer(abs(contrast), abs(contrast))
    alike = (abs(body[:, None] - body) < 0.4 * stronger) & (
        abs(ink[:, None] - ink) < 0.55 * stronger
    )
    alike &= np.outer(contrast, contrast) > 0
    span = (distance + radius[:, None] + radius) / 2
    near = (span <= MAX_SPAN) & (distance < MAX_SPACING * np.maximum.outer(radius, radius))
    first, second = np.nonzero(np.triu(alike & near, 1))

    # Between two marks of one face lies nothing but body and ink.
    path = at[first] + _ALONG * (at[second] - at[first]) - complex(*origin)
    inkiness = grey[path.imag.round().astype(int), path.real.round().astype(int)] - body[first]
    joined = (inkiness / contrast[first] > -0.35).all(axis=0)
    first, second = first[joined], second[joined]

    towards = (at[second] - at[first]) / np.maximum(distance[first, second], 1e-6)
    centre = (at[first] + at[second] + towards * (radius[second] - radius[first])) / 2
    reach = abs(centre[:, None] - at) / span[first, second, None]
    members = np.vstack([alike[first] & (reach < limit) for limit in (1, 1.3)])
    sets = {tuple(np.flatnonzero(row)) for row in members} | {(i,) for i in range(len(marks))}
    ordered = sorted(
        (each for each in sets if 0 < len(each) <= MAX_GROUP), key=lambda each: (-len(each), each)
    )
    return [tuple(marks[index] for index in each) for each in ordered]
