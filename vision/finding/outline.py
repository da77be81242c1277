"""Fits the outline of a face round its ink.

Ink sits in the middle of its face, so the outline is a parallelogram centred on it. Of two opposite
edges at least one is part of the die's silhouette. That is why the fit holds where a side face is
as bright as the top, or where another die touches.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.frames import Image

REACH = 62  # pixels from the centre of a patch to its edge
DIRECTIONS = 32
DISTANCES = 5.0 * 1.055 ** np.arange(45)  # pixels from the centre to a trial edge
MAX_SKEW = 2  # directions by which two edges may be off square
MAX_CLARITY = 2.0  # of one edge, so that one hard edge cannot stand for four

USUAL_REACH = 0.62
OVERSIZE_COST = 0.7
STRENGTH_WEIGHT = 0.3
_ANGLES = np.arange(DIRECTIONS) * 2 * np.pi / DIRECTIONS
_ALONG = np.linspace(-0.6, 0.6, 9)
_SAMPLES = np.exp(1j * _ANGLES)[:, None, None] * DISTANCES[:, None] * (1 + 1j * _ALONG)
_MAPS = cv2.convertMaps(
    (REACH + _SAMPLES.real).astype(np.float32).reshape(DIRECTIONS, -1),
    (REACH + _SAMPLES.imag).astype(np.float32).reshape(DIRECTIONS, -1),
    cv2.CV_16SC2,
)
_STEP = 3  # distances across which an edge is measured
_EDGES = np.sqrt(DISTANCES[_STEP:] * DISTANCES[:-_STEP])
_SLACK = 3  # distances by which opposite edges may differ
_HALF = DIRECTIONS // 2
_FIRST = np.arange(_HALF)[:, None]
_SECOND = _FIRST + _HALF // 2 + np.arange(-MAX_SKEW, MAX_SKEW + 1)
_SKEW_COST = 0.2 * np.arange(-MAX_SKEW, MAX_SKEW + 1) ** 2


@dataclass(frozen=True, eq=False)
class Outline:
    centre: Image  # x and y
    axes: Image  # 2 × 2; its columns lead from the centre to the middles of two adjacent edges
    clarity: float  # the mean log ratio of each edge to the strongest edge within it
    closure: float

    @cached_property
    def size(self) -> float:
        """The width of a square of the same area."""
        (a, b), (c, d) = self.axes
        return float(2 * abs(a * d - b * c) ** 0.5)

    @cached_property
    def aspect(self) -> float:
        """1 for a face seen squarely, and less the more it is foreshortened."""
        long, short = np.linalg.svd(self.axes, compute_uv=False)
        return float(short / long)

    @cached_property
    def _inverse(self) -> Image:
        return np.linalg.inv(self.axes)

    def depth(self, point: Image | tuple[float, float]) -> float:
        """0 at the centre, 1 on the outline and 2 at the centre of a touching die."""
        return float(abs(self._inverse @ (point - self.centre)).max())

    def depths(self, points: Image) -> Image:
        depths: Image = abs((points - self.centre) @ self._inverse.T).max(axis=-1)
        return depths

    def corners(self, depth: float = 1) -> Image:
        return self.centre + depth * np.array([(1, 1), (1, -1), (-1, -1), (-1, 1)]) @ self.axes.T

    def seen_squarely(self, picture: Image, scale: int, size: int, depth: float = 1) -> Image:
        """What lies within `depth`, from a copy of the picture that is `scale` times smaller."""
        linear = self.axes * (2 * depth / size / scale)
        centre = (self.centre - (scale - 1) / 2) / scale
        warp = np.column_stack([linear, centre - linear.sum(axis=1) * (size - 1) / 2])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(picture, warp, (size, size), None, flags, cv2.BORDER_REPLICATE)

    def edge_strength(self, picture: Image, scale: int) -> Image:
        """The strongest step in colour near each of the four edges."""
        square = self.seen_squarely(picture, scale, 40, 1.25)
        sides = np.array([np.rot90(square, turn)[:8, 12:-12].mean(axis=1) for turn in range(4)])
        strengths: Image = abs(sides[:, 2:] - sides[:, :-2]).max(axis=(1, 2))
        return strengths

    def moved(self, scale: float, shift: Image) -> "Outline":
        return Outline(self.centre * scale + shift, self.axes * scale, self.clarity, self.closure)


def fit_outline(patch: Image, ink: Image, faint: float, usual: float) -> Outline:
    """The clearest outline round the middle of a patch whose ink has been painted out.

    `ink` holds points that must lie inside. An edge weaker than `faint` counts for little.
    """
    samples = cv2.remap(patch, *_MAPS, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    size = (3 * len(DISTANCES), DIRECTIONS)
    thirds = cv2.resize(samples.astype(np.float32), size, interpolation=cv2.INTER_AREA)
    steps = thirds[:, 3 * _STEP :] - thirds[:, : -3 * _STEP]
    sizes = np.sqrt(cv2.transform(steps * steps, np.full((1, 3), 1 / 3)))
    a, b, c = sizes[:, 0::3], sizes[:, 1::3], sizes[:, 2::3]
    # An edge runs the whole length of its line. A pip or a crumb spoils only a part.
    strength = faint + np.minimum(np.minimum(a, b), c)
    within = np.full_like(strength, faint + strength[:, :2].mean())
    within[:, _STEP + 1 :] = np.maximum.accumulate(strength, axis=1)[:, : -_STEP - 1]
    clarity = np.log(strength / within).clip(-MAX_CLARITY, MAX_CLARITY)
    # A line that crosses an edge at a slant also sees a clear step, but a weaker one.
    fit = clarity + STRENGTH_WEIGHT * np.log(strength / strength.max()) * (
        clarity.clip(0) / MAX_CLARITY
    )

    fit[:, _EDGES > USUAL_REACH * usual] -= OVERSIZE_COST
    normals = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
    fit[_EDGES < ((ink - REACH) @ normals).max(axis=0)[:, None] + 1] = -2 * MAX_CLARITY
    nearby = cv2.dilate(fit, np.ones((1, 2 * _SLACK + 1), np.uint8))
    strips = 0.9 * (nearby[:_HALF] + nearby[_HALF:]) + 0.1 * (fit[:_HALF] + fit[_HALF:])
    best, where = strips.max(axis=1), strips.argmax(axis=1)
    totals = best[_FIRST] + best[_SECOND % _HALF] - _SKEW_COST
    first, skew = np.unravel_index(totals.argmax(), totals.shape)
    sides = [first, _SECOND[first, skew]]

    def edge(direction: int) -> float:
        middle = where[direction % _HALF]
        start = max(middle - _SLACK, 0)
        window = fit[direction % DIRECTIONS, start : middle + _SLACK + 1]
        return float(_EDGES[start + window.argmax() if window.max() > 0.4 else middle])

    ahead = np.array([edge(side) for side in sides])
    behind = np.array([edge(side + _HALF) for side in sides])
    to_patch = np.linalg.inv(normals[:, sides].T)
    return Outline(
        REACH + to_patch @ (ahead - behind) / 2,
        to_patch * (ahead + behind) / 2,
        np.mean(
            [
                clarity[
                    d % DIRECTIONS,
                    max(where[d % _HALF] - _SLACK, 0) : where[d % _HALF] + _SLACK + 1,
                ].max()
                for side in sides
                for d in (side, side + _HALF)
            ]
        ),
        min(
            clarity[d % DIRECTIONS, max(where[d % _HALF] - _SLACK, 0) : where[d % _HALF] + 13].max()
            for side in sides
            for d in (side, side + _HALF)
        ),
    )


_RAYS = np.exp(1j * _ANGLES)[:, None] * np.linspace(0.75, 1.6, 35)


def is_round(picture: Image, outline: Outline) -> bool:
    """Whether the thing's silhouette is an ellipse, as that of a chip, a coin or a pip is."""
    x, y = outline.axes @ [_RAYS.real.ravel(), _RAYS.imag.ravel()] + outline.centre[:, None]
    maps = [each.reshape(_RAYS.shape).astype(np.float32) for each in (x, y)]
    rays = cv2.remap(picture, maps[0], maps[1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    steps = rays[:, 4:].astype(np.float32) - rays[:, :-4]
    radii = abs(_RAYS[0, 2:-2])[np.einsum("adc,adc->ad", steps, steps).argmax(axis=1)]
    # An ellipse a little off centre has only the first two harmonics; corners add the fourth.
    basis = np.stack([f(n * _ANGLES) for n in (0, 1, 2) for f in (np.cos, np.sin)], axis=1)
    kept = np.argsort(abs(radii - np.median(radii)))[: DIRECTIONS * 7 // 8]
    errors = abs(basis @ np.linalg.lstsq(basis[kept], radii[kept], rcond=None)[0] - radii)
    return bool(np.quantile(errors, 0.75) < 0.025 * np.median(radii))
