"""Lifts the ink off a top face, leaving behind glints, shadows, side faces and the die's colour."""

import cv2
import numpy as np

from vision.frames import Image
from vision.networks import run_one, standardised
from vision.reading.dice_set import TEMPLATE_SIZE
from vision.reading.geometry import Outline, Pyramid

PIXELS = 48
MARGIN = 6  # of those pixels on each side, beyond the face
WIDTHS = PIXELS / (PIXELS - 2 * MARGIN)
STROKE = 1.2  # pixels over which ink is judged as one
FAINT, CLEAR = 0.2, 0.5  # shares of the main ink's contrast; raising them loses fine lines
ALL_OF_IT = 0.9  # share of the ink, beside which the faint rest is ignored; raising it costs time


def segment_ink(pyramid: Pyramid, outline: Outline, careful: bool = False) -> list[Image]:
    """The face as a template: each pixel's chance of being ink, from 0 to 255.

    Where some ink is faint, it comes without that and with it. Only the matcher can tell a
    letter's hairlines from a marbled die's veins.

    With `careful`, the network sees it all four ways up, and its slips average out.
    """
    patch = standardised(pyramid.cut(outline, WIDTHS, PIXELS))
    turns = range(4 if careful else 1)
    log_odds = np.mean([np.rot90(_log_odds(np.rot90(patch, n)), -n) for n in turns], axis=0)
    face = (slice(MARGIN, -MARGIN),) * 2
    whole = 0.5 + 0.5 * np.tanh(log_odds[face] / 2)
    bold = _of_one_colour(whole, patch[face])
    inks = [bold] if bold.sum() > ALL_OF_IT * whole.sum() else [bold, whole]
    return [cv2.convertScaleAbs(cv2.resize(ink, (TEMPLATE_SIZE,) * 2), alpha=255) for ink in inks]


def clarity(ink: Image) -> float:
    """From 0 to 1. Where glare hides a face, the network draws a haze of all that it might be."""
    total = cv2.norm(ink, cv2.NORM_L1)
    return cv2.norm(ink, cv2.NORM_L2SQR) / (255 * total) if total else 1.0


def _log_odds(patch: Image) -> Image:
    # The network works at half size, with one map for each pixel of a block of 2 × 2.
    quarters = run_one("segmenter", patch).reshape(2, 2, PIXELS // 2, -1)
    return quarters.transpose(2, 0, 3, 1).reshape(PIXELS, -1)


def _of_one_colour(ink: Image, face: Image) -> Image:
    """Drops what is not of the main ink's colour."""
    colours, inked, bare = face.reshape(-1, 3), ink.ravel() ** 3 + 1e-6, 1.001 - ink.ravel()
    body = bare @ colours / bare.sum()
    contrast = inked @ colours / inked.sum() - body
    strength = (face - body) @ contrast / (contrast @ contrast + 1e-6)
    # Each stroke is judged as a whole, so that a glint leaves no hole in a pip.
    around = cv2.GaussianBlur(cv2.merge([strength * ink, ink + 1e-6]), (0, 0), STROKE)
    kept: Image = ink * np.clip((around[..., 0] / around[..., 1] - FAINT) / (CLEAR - FAINT), 0, 1)
    return kept
