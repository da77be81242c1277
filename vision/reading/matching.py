"""Decides what a face says, by template matching.

Ink is first normalised by its moments, which takes out its place, size, width and foreshortening,
and leaves only its angle. A cheap correlation round the circle finds each face's most promising
template and angle, and `cv2.matchTemplate` then scores those.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import PIL.Image

from vision.frames import Image
from vision.reading.dice_set import TEMPLATE_SIZE, DiceSet

SIZE = 32  # pixels across normalised ink
SPREAD = 6.2  # its standard deviation, in pixels
BLUR = 0.9  # pixels; raising it forgives more typefaces and tells fewer symbols apart
SURROUND = 3.0  # pixels round each point that it is compared with
SURROUND_WEIGHT = 0.85  # without it, any solid blob would resemble a bold letter
HAZE = 40  # of 255; fainter ink is dropped, since it would pull the moments about
BLANK = 0.004  # share of a face; with less ink it is blank. The smallest pip covers 0.011.
SHIFT = 1  # pixels by which a template may slide
ROUNDING = 0.02  # share of the long spread added to the short, so that a line stays a line
FREE_STRETCH = 1.3  # how unlike its template's proportions ink may be, at no cost
FREE_SCALE = 1.35  # the same for its size on the face
MISFIT_COST = 0.5  # score lost for each unit of log ratio beyond those

NEAR = 0.6  # score against a face, from which a distractor competes; lowering it costs time
SAME = 0.95  # the same, from which it is that face; raising it doubts taught letters
DISTRACTORS_FILE = Path(__file__).with_name("distractors.png")  # drawn by tools/draw_dice_sets.py

_ANGLES = 96
_TURNS = np.array(
    [cv2.getRotationMatrix2D((0, 0), -360 * n / _ANGLES, 1)[:, :2] for n in range(_ANGLES)]
)
_HARMONICS = 20
_RADII = np.arange(1, SIZE / 2, 1.3)
_POLAR = _RADII[:, None] * np.exp(2j * np.pi * np.arange(_ANGLES) / _ANGLES)
_MIDDLE = (SIZE - 1) / 2
_POLAR_X, _POLAR_Y = ((_MIDDLE + part).astype(np.float32) for part in (_POLAR.real, _POLAR.imag))
_WEIGHTS = (_RADII[:, None] / _RADII.sum() / _ANGLES).astype(np.float32)
# Fourier transforms round the circle, as products: quicker than an FFT at this size.
_WAVES = np.exp(-2j * np.pi * np.outer(np.arange(_ANGLES), np.arange(_HARMONICS)) / _ANGLES)
_TO_HARMONICS = _WAVES.astype(np.complex64).view(np.float32)
_FROM_HARMONICS = (
    _TO_HARMONICS * np.array([1, 1] + [2, 2] * (_HARMONICS - 1), np.float32) / _ANGLES
).T.copy()


@dataclass(frozen=True)
class FaceMatch:
    face: str
    score: float  # normalised correlation, less the cost of wrong proportions
    runner_up: str
    runner_up_score: float
    distractor_score: float  # of the best mark that is not in the set, and at least NEAR
    offset: float  # face widths by which the ink is further from the middle than its template's
    ink: Image = field(repr=False, compare=False)


def is_blank(ink: Image) -> bool:
    return cv2.mean(_without_haze(ink))[0] < 255 * BLANK


def _without_haze(ink: Image) -> Image:
    return cv2.threshold(ink, HAZE, 0, cv2.THRESH_TOZERO)[1]


class _Shape:
    """Ink in normal form."""

    def __init__(self, ink: Image) -> None:
        ink = _without_haze(ink)
        self.blank = is_blank(ink)
        moments = cv2.moments(np.ones_like(ink) if self.blank else ink)
        xx, xy, yy = (moments[key] / moments["m00"] for key in ("mu20", "mu11", "mu02"))
        _, variances, axes = cv2.eigen(np.array([[xx, xy], [xy, yy]]))
        deviations = np.sqrt(variances + (ROUNDING * variances[0, 0] + 0.25))
        self.to_ink: Image = axes.T @ (axes * deviations / SPREAD)
        centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
        self.offset = math.hypot(*(centre + 0.5) / len(ink) - 0.5)
        warp = np.column_stack([self.to_ink, centre - self.to_ink.sum(axis=1) * _MIDDLE])
        smooth = cv2.GaussianBlur(ink.astype(np.float32), (3, 3), 0.7)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        normal = cv2.warpAffine(smooth, warp, (SIZE, SIZE), flags=flags)
        surround = cv2.GaussianBlur(normal, (17, 17), SURROUND)
        self.picture = cv2.GaussianBlur(normal, (5, 5), BLUR) - SURROUND_WEIGHT * surround
        rings = cv2.remap(self.picture, _POLAR_X, _POLAR_Y, cv2.INTER_LINEAR)
        rings = (rings - (rings * _WEIGHTS).sum()) * np.sqrt(_WEIGHTS)
        self.spectrum = (rings @ _TO_HARMONICS / (cv2.norm(rings) + 1e-6)).view(np.complex64)


class _Gallery:
    """Shapes that ink is compared with all at once, by the cheap correlation."""

    def __init__(self, shapes: Sequence[_Shape]) -> None:
        self.shapes = shapes
        spectra = np.array([shape.spectrum for shape in shapes]).conj()
        self._spectra = np.ascontiguousarray(spectra.transpose(2, 0, 1))
        self._blanks = np.array([shape.blank for shape in shapes])
        self._from_ink = np.linalg.inv([shape.to_ink for shape in shapes])

    def survey(self, shape: _Shape) -> tuple[Image, Image, Image]:
        """For each template: a rough score, the angle at which it fits best, and its misfit."""
        cross = (self._spectra @ shape.spectrum.T[..., None])[..., 0].T
        correlations = np.ascontiguousarray(cross).view(np.float32) @ _FROM_HARMONICS
        steps = correlations.argmax(axis=1)
        costs = _misfit(shape.to_ink @ _TURNS[steps] @ self._from_ink)
        scores = correlations[np.arange(len(steps)), steps] - costs
        # A blank has nothing to correlate. It matches another blank, and nothing else.
        scores = np.where(self._blanks | shape.blank, self._blanks & shape.blank, scores)
        return scores, steps * (360 / _ANGLES), costs


class Matcher:
    def __init__(self, dice_set: DiceSet) -> None:
        shapes: list[_Shape] = []
        self._rows: dict[str, slice] = {}
        for face, templates in dice_set.templates.items():
            self._rows[face] = slice(len(shapes), len(shapes) + len(templates))
            shapes += map(_Shape, templates)
        own, self._distractors = _Gallery(shapes), slice(len(shapes), None)
        # Letters that other dice have compete too, unless these dice have them as well.
        nearness = [own.survey(distractor)[0].max() for distractor in _distractors()]
        kept = [s for s, near in zip(_distractors(), nearness, strict=True) if NEAR < near < SAME]
        self._gallery = _Gallery(shapes + kept)

    def match(self, ink: Image) -> FaceMatch:
        shape = _Shape(ink)
        promise, angles, costs = self._gallery.survey(shape)

        def best_of(rows: slice) -> int:
            return int(rows.start + promise[rows].argmax())

        def fit(row: int) -> float:
            template = self._gallery.shapes[row]
            if shape.blank or template.blank:
                return float(promise[row])
            return float(_correlation(shape.picture, template.picture, angles[row]) - costs[row])

        rows = {face: best_of(each) for face, each in self._rows.items()}
        fits = {face: fit(rows[face]) for face in sorted(rows, key=lambda f: -promise[rows[f]])[:2]}
        best, second = sorted(fits, key=fits.__getitem__, reverse=True)
        distractor = fit(best_of(self._distractors)) if len(promise[self._distractors]) else NEAR
        offset = abs(shape.offset - self._gallery.shapes[rows[best]].offset)
        return FaceMatch(best, fits[best], second, fits[second], max(distractor, NEAR), offset, ink)


def resemblances(inks: Sequence[Image]) -> Image:
    """The score of every ink against every other, by the cheap correlation alone."""
    gallery = _Gallery([_Shape(ink) for ink in inks])
    return np.array([gallery.survey(shape)[0] for shape in gallery.shapes])


@cache
def _distractors() -> list[_Shape]:
    column = np.asarray(PIL.Image.open(DISTRACTORS_FILE))
    return [_Shape(ink) for ink in column.reshape(-1, TEMPLATE_SIZE, TEMPLATE_SIZE)]


def _misfit(maps: Image) -> Image:
    """The cost of the stretch and scale that take each template to the ink."""
    a, b, c, d = maps.reshape(-1, 4).T
    even, uneven = np.hypot(a + d, c - b) / 2, np.hypot(a - d, c + b) / 2
    long, short = even + uneven, even - uneven
    stretch = np.maximum(np.log(long / short / FREE_STRETCH), 0)
    scale = np.maximum(abs(np.log(long * short)) / 2 - np.log(FREE_SCALE), 0)
    cost: Image = MISFIT_COST * (stretch + scale)
    return cost


def _correlation(picture: Image, template: Image, degrees: float) -> float:
    turn = cv2.getRotationMatrix2D((_MIDDLE, _MIDDLE), float(degrees), 1)
    turn[:, 2] += SHIFT
    upright = cv2.warpAffine(picture, turn, (SIZE + 2 * SHIFT, SIZE + 2 * SHIFT))
    return float(cv2.matchTemplate(upright, template, cv2.TM_CCOEFF_NORMED).max())
