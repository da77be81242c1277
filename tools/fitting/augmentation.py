"""Random changes to examples, so that a network sees more than was rendered."""

import cv2
import numpy as np

from tools.simulator.sampling import Rng, log_uniform, noise, pick
from vision.frames import Image
from vision.reading import segmenter

_GREY = np.full((3, 3), 1 / 3)


def colour_mix(rng: Rng) -> Image:
    vividness = 0 if rng.random() < 0.07 else rng.uniform(0.6, 1.3)
    swap = np.eye(3)[rng.permutation(3)] if rng.random() < 0.4 else np.eye(3)
    mix: Image = (vividness * swap + (1 - vividness) * _GREY) * log_uniform(rng, 0.75, 1.25)
    return mix


def square_symmetry(rng: Rng) -> Image:
    x, y = pick(rng, (1, -1)), pick(rng, (1, -1))
    return np.array(pick(rng, ([[x, 0], [0, y]], [[0, x], [y, 0]])), float)


def streaked(rng: Rng, patch: Image, ink: Image) -> Image:
    """With a marbled die's veins, or the glare on a rounded rim, which the renderers lack.

    They are fainter than the ink, and mostly of its colour.
    """
    size, kind = len(ink), rng.random()
    if kind < 0.25:
        middle, radius = rng.normal(8 * size, 16, 2).astype(int).tolist(), rng.uniform(5.1, 7.2)
        axes, arc = (round(radius * size),) * 2, (rng.uniform(0, 360), 0, rng.uniform(40, 260))
        rim = cv2.ellipse(np.zeros_like(ink), middle, axes, *arc, (1,), pick(rng, (2, 3)), shift=4)
        streaks = cv2.GaussianBlur(rim, (0, 0), rng.uniform(0.6, 1.4))
    else:
        waves = noise(rng, size, log_uniform(rng, 6, 24), log_uniform(rng, 1, 3))
        lines = np.exp(-((waves / log_uniform(rng, 0.15, 0.6)) ** 2)) if kind < 0.75 else waves
        streaks = cv2.blur(np.clip(lines, 0, 1), (2, 2)) * np.clip(noise(rng, size, 14) + 0.5, 0, 1)
    face = (slice(segmenter.MARGIN, -segmenter.MARGIN),) * 2
    colours, inked = patch[face].reshape(-1, 3), ink[face].ravel()
    body = np.average(colours, axis=0, weights=1.001 - inked)
    contrast = np.average(colours, axis=0, weights=inked**3 + 1e-6) - body
    tint = contrast * (1 + rng.normal(0, 0.25, 3)) * pick(rng, (1, 1, 1, -1))
    streaks = streaks * (1 - ink) * rng.uniform(0.2, 0.7)
    return np.clip(patch + streaks[..., None] * tint, 0, 255).astype(np.uint8)
