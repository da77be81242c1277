"""Runs the small networks, which `tools/fitting` fits to rendered dice."""

import gzip
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from vision.frames import Image

MODELS = Path(__file__).parent / "models"
FLAT = 4  # grey levels of contrast below which a patch is not amplified, since it is only noise

_LOGARITHM = (1.5 * np.log((np.arange(256) + 20) / 100)).astype(np.float32)


def run(name: str, batch: Image) -> Image:
    """The network's answers to pictures, which are in floating point with their channels first."""
    network = _load(name)
    network.setInput(np.ascontiguousarray(batch))
    answers: Image = network.forward()
    return answers


def run_one(name: str, picture: Image) -> Image:
    answer: Image = run(name, picture.transpose(2, 0, 1)[None])[0]
    return answer


def sigmoid(log_odds: Image) -> Image:
    probabilities: Image = 0.5 + 0.5 * np.tanh(log_odds / 2)
    return probabilities


def logarithmic(picture: Image) -> Image:
    """So that an edge is the same step in a shadow as in full light."""
    return cv2.LUT(picture, _LOGARITHM)


def standardised(patch: Image) -> Image:
    """So that neither the light's strength nor its colour counts."""
    mean, deviation = cv2.meanStdDev(patch)
    gain = 1 / (float(deviation.max()) + FLAT)
    return cv2.transform(patch.astype(np.float32), np.hstack([np.eye(3), -mean]) * gain)


@cache
def _load(name: str) -> cv2.dnn.Net:
    model = gzip.decompress((MODELS / f"{name}.onnx.gz").read_bytes())
    return cv2.dnn.readNetFromONNX(np.frombuffer(model, np.uint8))
