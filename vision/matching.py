"""Decides what a face says, by template matching.

Ink is first normalised by its moments, which takes out its place, size, width and foreshortening,
and leaves only its angle. A cheap correlation round the circle finds each face's most promising
template and angle, and `cv2.matchTemplate` then scores those.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.dice_set import DiceSet
from vision.frames import Image

SIZE = 32  # pixels across normalised ink
SPREAD = 6.2  # its standard deviation, in pixels
BLUR = 0.9  # pixels; raising it forgives more typefaces and tells fewer symbols apart
SURROUND = 3.0  # pixels round each point that it is compared with
SURROUND_WEIGHT = 0.85  # without it, any solid blob would resemble a bold letter
SHIFT = 1  # pixels by which a template may slide
ROUNDING = 0.02  # share of the long spread added to the short, so that a line stays a line
FREE_STRETCH = 1.3  # how unlike its template's proportions ink may be, at no cost
FREE_SCALE = 1.35  # the same for its size on the face
MISFIT_COST = 0.5  # score lost for each unit of log ratio beyond those

_ANGLES = 96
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
class Match:
    face: str
    score: float  # normalised correlation, less the cost of wrong proportions


class _Shape:
    """Ink in normal form."""

    def __init__(self, ink: Image) -> None:
        moments = cv2.moments(ink)
        xx, xy, yy = (moments[key] / moments["m00"] for key in ("mu20", "mu11", "mu02"))
        _, variances, axes = cv2.eigen(np.array([[xx, xy], [xy, yy]]))
        deviations = np.sqrt(variances + (ROUNDING * variances[0, 0] + 0.25))
        self.to_ink: Image = axes.T @ (axes * deviations / SPREAD)
        centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
        warp = np.column_stack([self.to_ink, centre - self.to_ink.sum(axis=1) * _MIDDLE])
        smooth = cv2.GaussianBlur(ink.astype(np.float32), (3, 3), 0.7)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        normal = cv2.warpAffine(smooth, warp, (SIZE, SIZE), flags=flags)
        surround = cv2.GaussianBlur(normal, (17, 17), SURROUND)
        self.picture = cv2.GaussianBlur(normal, (5, 5), BLUR) - SURROUND_WEIGHT * surround
        rings = cv2.remap(self.picture, _POLAR_X, _POLAR_Y, cv2.INTER_LINEAR)
        rings = (rings - (rings * _WEIGHTS).sum()) * np.sqrt(_WEIGHTS)
        self.spectrum = (rings @ _TO_HARMONICS / (cv2.norm(rings) + 1e-6)).view(np.complex64)


class Matcher:
    def __init__(self, dice_set: DiceSet) -> None:
        self.shapes: list[_Shape] = []
        self._rows: dict[str, slice] = {}
        for face, templates in dice_set.templates.items():
            self._rows[face] = slice(len(self.shapes), len(self.shapes) + len(templates))
            self.shapes += map(_Shape, templates)
        spectra = np.array([shape.spectrum for shape in self.shapes]).conj()
        self._spectra = np.ascontiguousarray(spectra.transpose(2, 0, 1))
        self._from_ink = np.linalg.inv([shape.to_ink for shape in self.shapes])

    def match(self, ink: Image) -> list[Match]:
        """The two faces that fit the ink best, the better first."""
        shape = _Shape(ink)
        promise, angles, costs = self.survey(shape)
        rows = {face: each.start + int(promise[each].argmax()) for face, each in self._rows.items()}
        matches = []
        for face, row in sorted(rows.items(), key=lambda each: -promise[each[1]])[:2]:
            degrees = float(np.degrees(angles[row]))
            score = _score(shape.picture, self.shapes[row].picture, degrees) - costs[row]
            matches.append(Match(face, float(score)))
        return sorted(matches, key=lambda match: -match.score)

    def survey(self, shape: _Shape) -> tuple[Image, Image, Image]:
        """For each template: a rough score, the angle at which it fits best, and its misfit."""
        cross = (self._spectra @ shape.spectrum.T[..., None])[..., 0].T
        correlations = np.ascontiguousarray(cross).view(np.float32) @ _FROM_HARMONICS
        angles = correlations.argmax(axis=1) * 2 * np.pi / _ANGLES
        cos, sin = np.cos(angles), np.sin(angles)
        turns = np.array([[cos, -sin], [sin, cos]]).transpose(2, 0, 1)
        costs = _misfit(shape.to_ink @ turns @ self._from_ink)
        return correlations.max(axis=1) - costs, angles, costs


def resemblances(inks: Sequence[Image]) -> Image:
    """The score of every ink against every other, by the cheap correlation alone."""
    matcher = Matcher(DiceSet({"dot": tuple(inks)}))
    return np.array([matcher.survey(shape)[0] for shape in matcher.shapes])


def _misfit(maps: Image) -> Image:
    """The cost of the stretch and scale that take each template to the ink."""
    a, b, c, d = maps.reshape(-1, 4).T
    even, uneven = np.hypot(a + d, c - b) / 2, np.hypot(a - d, c + b) / 2
    long, short = even + uneven, even - uneven
    stretch = np.maximum(np.log(long / short / FREE_STRETCH), 0)
    scale = np.maximum(abs(np.log(long * short)) / 2 - np.log(FREE_SCALE), 0)
    cost: Image = MISFIT_COST * (stretch + scale)
    return cost


def _score(picture: Image, template: Image, degrees: float) -> float:
    turn = cv2.getRotationMatrix2D((_MIDDLE, _MIDDLE), degrees, 1)
    turn[:, 2] += SHIFT
    upright = cv2.warpAffine(picture, turn, (SIZE + 2 * SHIFT, SIZE + 2 * SHIFT))
    scores = cv2.matchTemplate(upright, template, cv2.TM_CCOEFF_NORMED)
    return cv2.minMaxLoc(scores)[1]
