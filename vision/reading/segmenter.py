"""Lifts the ink off a top face, leaving behind glints, veins, side faces and the die's colour."""

import cv2
import numpy as np

from vision.frames import Image
from vision.networks import run_one, sigmoid, standardised
from vision.reading.dice_set import TEMPLATE_SIZE
from vision.reading.geometry import Outline, Pyramid

PIXELS = 48
MARGIN = 6  # of those pixels on each side, beyond the face
WIDTHS = PIXELS / (PIXELS - 2 * MARGIN)
STROKE = 2.1  # pixels of a template, over which ink is judged as one
FAINT, BOLD = 0.2, 0.5  # shares of the main ink's contrast; raising them loses more lines


def segment_ink(pyramid: Pyramid, outline: Outline, careful: bool = False) -> Image:
    """The face as a template: each pixel's chance of being ink, from 0 to 255.

    With `careful`, the network sees it all four ways up, and its slips average out.
    """
    patch = standardised(pyramid.cut(outline, WIDTHS, PIXELS))
    turns = range(4 if careful else 1)
    log_odds = np.mean([np.rot90(_log_odds(np.rot90(patch, n)), -n) for n in turns], axis=0)
    ink = sigmoid(log_odds[MARGIN:-MARGIN, MARGIN:-MARGIN])
    return cv2.convertScaleAbs(cv2.resize(ink, (TEMPLATE_SIZE,) * 2), alpha=255)


def clarity(ink: Image) -> float:
    """From 0 to 1. Where glare hides a face, the network draws a haze of all that it might be."""
    total = cv2.norm(ink, cv2.NORM_L1)
    return cv2.norm(ink, cv2.NORM_L2SQR) / (255 * total) if total else 1.0


def without_hairlines(pyramid: Pyramid, outline: Outline, ink: Image) -> Image:
    """Drops the strokes that are much fainter than the rest, which a taught template may lack."""
    face, share = pyramid.cut(outline, 1, TEMPLATE_SIZE).astype(np.float32), ink / 255
    colours, inked, bare = face.reshape(-1, 3), share.ravel() ** 3 + 1e-6, 1.001 - share.ravel()
    body = bare @ colours / bare.sum()
    contrast = inked @ colours / inked.sum() - body
    strength = (face - body) @ contrast / (contrast @ contrast + 1e-6)
    # Each stroke is judged as a whole, so that a glint leaves no hole in a pip.
    around = cv2.GaussianBlur(np.dstack([strength * share, share + 1e-6]), (0, 0), STROKE)
    kept = np.clip((around[..., 0] / around[..., 1] - FAINT) / (BOLD - FAINT), 0, 1)
    bold: Image = cv2.convertScaleAbs(ink * kept)
    return bold


def _log_odds(patch: Image) -> Image:
    # The network works at half size, with one map for each pixel of a block of 2 × 2.
    quarters = run_one("segmenter", patch).reshape(2, 2, PIXELS // 2, -1)
    return quarters.transpose(2, 0, 3, 1).reshape(PIXELS, -1)
