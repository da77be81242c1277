"""Fits the outline of a face round its ink, and measures the edges there.

Ink sits in the middle of its face, so the outline is a parallelogram centred on it. Of two opposite
edges at least one is part of the die's silhouette. That is why the fit holds where a side face is
as bright as the top, or where another die touches.
"""

import cv2
import numpy as np

from vision.finding.outline import Outline
from vision.frames import Image

REACH = 62  # pixels from the centre of a patch to its edge
DIRECTIONS = 32
DISTANCES = 5.0 * 1.055 ** np.arange(45)  # pixels from the centre to a trial edge
STEP = 3  # distances across which an edge is measured
SLACK = 3  # distances by which an edge may be nearer or farther than its opposite suggests
SILHOUETTE = 13  # distances beyond an edge within which the die must end
MAX_CLARITY = 2.0  # of one edge, so that one hard edge cannot stand for four
SLANT_COST = 0.15  # for a weaker step: a line that crosses an edge at a slant is clear too
SKEW_COSTS = np.array([0.8, 0.2, 0, 0.2, 0.8])  # for edges up to two directions off square
USUAL_REACH = 0.62  # widths of the other dice from the centre, beyond which an edge is unlikely
UNUSUAL_COST = 0.7

_HALF = DIRECTIONS // 2
_ANGLES = np.arange(DIRECTIONS) * 2 * np.pi / DIRECTIONS
_NORMALS = np.array([np.cos(_ANGLES), np.sin(_ANGLES)], np.float32)
_EDGES = np.sqrt(DISTANCES[STEP:] * DISTANCES[:-STEP]).astype(np.float32)
_ACROSS = (np.arange(_HALF)[:, None] + _HALF // 2 + np.arange(-2, 3)) % _HALF
_WINDOW = np.ones((1, 2 * SLACK + 1), np.uint8)
_MEAN_OF_CHANNELS = np.full((1, 3), 1 / 3)

# Each trial edge is sampled in thirds. These are the two points of each third.
_ALONG = np.array([(-0.55, -0.12, 0.32), (-0.32, 0.12, 0.55)])[:, None, None, :]
_POINTS = np.exp(1j * _ANGLES)[:, None, None] * DISTANCES[:, None] * (1 + 1j * _ALONG)
_POINTS = (REACH * (1 + 1j) + _POINTS.transpose(0, 3, 1, 2)).reshape(6 * DIRECTIONS, -1)
_MAPS = _POINTS.real.astype(np.float32), _POINTS.imag.astype(np.float32)

_RADII = np.linspace(0.65, 1.9, 51)
_RAYS = (_NORMALS[:, :, None] * _RADII).reshape(2, -1)


def fit_outline(patch: Image, ink: Image, faint: float, usual: float) -> Outline:
    """The clearest outline round the middle of a patch whose ink has been painted out.

    `ink` holds points that must lie inside. A step smaller than `faint` counts for little. `usual`
    is the width of the other dice, or infinite.
    """
    strength = np.log(_steps(patch) + faint)
    within = np.empty_like(strength)
    within[:, : STEP + 1] = cv2.mean(strength[:, :2])[0]
    within[:, STEP + 1 :] = np.maximum.accumulate(strength, axis=1)[:, : -STEP - 1]
    clarity = np.minimum(np.maximum(strength - within, -MAX_CLARITY), MAX_CLARITY)
    fit = clarity + SLANT_COST * (strength - strength.max()) * np.maximum(clarity, 0)
    fit[:, np.searchsorted(_EDGES, USUAL_REACH * usual) :] -= UNUSUAL_COST
    fit[((ink - REACH) @ _NORMALS).max(axis=0)[:, None] + 1 > _EDGES] = -2 * MAX_CLARITY

    tolerant = cv2.addWeighted(cv2.dilate(fit, _WINDOW), 0.9, fit, 0.1, 0)
    strips = tolerant[:_HALF] + tolerant[_HALF:]
    best = strips.max(axis=1)
    first, skew = divmod(int((best[:, None] + best[_ACROSS] - SKEW_COSTS).argmax()), 5)
    # The second direction is the one clockwise of the first, so that ink is never mirrored.
    sides = [first, (first + _HALF // 2 + skew - 2) % DIRECTIONS]

    distances, clarities, closures = [], [], []
    for side in (*sides, *((side + _HALF) % DIRECTIONS for side in sides)):
        middle = int(strips[side % _HALF].argmax())
        start, end = max(middle - SLACK, 0), middle + SLACK + 1
        fits, clear = fit[side, start:end].tolist(), clarity[side].tolist()
        distances.append(_EDGES[start + fits.index(max(fits)) if max(fits) > 0.4 else middle])
        clarities.append(max(clear[start:end]))
        closures.append(max(clear[start : middle + SILHOUETTE]))
    ahead, behind = np.array(distances, float).reshape(2, 2)
    to_patch = cv2.invert(_NORMALS.T[sides])[1]
    centre, axes = REACH + to_patch @ (ahead - behind) / 2, to_patch * (ahead + behind) / 2
    return Outline(centre, axes, sum(clarities) / 4, min(closures))


def _steps(patch: Image) -> Image:
    """The change of colour across each trial edge, by direction and distance.

    An edge runs the whole length of its line and a pip or crumb does not, so the least of the
    line's three thirds counts.
    """
    samples = cv2.remap(patch, *_MAPS, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    rows = 3 * DIRECTIONS
    thirds = cv2.addWeighted(samples[:rows], 0.5, samples[rows:], 0.5, 0, dtype=cv2.CV_32F)
    steps = cv2.subtract(thirds[:, STEP:], thirds[:, :-STEP])
    squares = cv2.transform(cv2.multiply(steps, steps), _MEAN_OF_CHANNELS)
    least: Image = np.sqrt(squares.reshape(3, DIRECTIONS, -1).min(axis=0))
    return least


def squareness(picture: Image, outline: Outline) -> float:
    """How far a thing's silhouette is from an ellipse: 0.01 for a chip, 0.1 for a sharp cube."""
    xs, ys = (
        (outline.axes @ _RAYS + outline.centre[:, None])
        .astype(np.float32)
        .reshape(2, DIRECTIONS, -1)
    )
    rays = cv2.remap(picture, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    steps = cv2.subtract(rays[:, 4:], rays[:, :-4], dtype=cv2.CV_32F)
    radii = _RADII[2 + cv2.transform(steps * steps, _MEAN_OF_CHANNELS).argmax(axis=1)]
    points = (_NORMALS * radii).T
    errors = _off_ellipse(points, np.arange(DIRECTIONS))
    errors = _off_ellipse(points, errors.argsort()[: DIRECTIONS * 7 // 8])  # things touch it
    return float(np.sort(errors)[DIRECTIONS * 3 // 4 - 1])


def _off_ellipse(points: Image, fitted: Image) -> Image:
    """How far each point is from the ellipse that fits some of them, as a share of its radius."""
    x, y = points.T
    terms = np.column_stack([x * x, x * y, y * y, x, y])
    solved = cv2.solve(terms[fitted], np.ones((len(fitted), 1)), flags=cv2.DECOMP_NORMAL)
    errors: Image = abs(terms @ solved[1].ravel() - 1) / 2
    return errors


def edge_strengths(picture: Image, scale: int, outline: Outline) -> Image:
    """The strongest step in colour near each of the outline's four edges."""
    square = outline.seen_squarely(picture, scale, 40, 1.25)
    sides = np.array([np.rot90(square, turn)[:8, 12:-12] for turn in range(4)]).mean(axis=2)
    strengths: Image = abs(sides[:, 2:] - sides[:, :-2]).max(axis=(1, 2))
    return strengths
