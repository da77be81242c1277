"""Random colours, noise and lettering, which every part of a scene needs."""

import colorsys
import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont

from vision.frames import Image

Rng = np.random.Generator
T = TypeVar("T")

FONT_FOLDER = Path("/usr/share/fonts/truetype")
FONT_FAMILIES = "dejavu", "lato", "liberation", "open-sans", "roboto"
UNLIKE_DICE = "Italic", "Oblique", "Thin", "Light", "Hairline", "Math"
SYMBOL_FONT = FONT_FOLDER / "dejavu" / "DejaVuSans.ttf"
ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


def pick(rng: Rng, among: Sequence[T]) -> T:
    return among[int(rng.integers(len(among)))]


def log_uniform(rng: Rng, low: float, high: float) -> float:
    """A number of which each doubling is as likely as the next."""
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def pale(rng: Rng) -> Image:
    return _linear(rng.uniform(0.05, 0.7), rng.uniform(0, 0.5) ** 2, rng.uniform(0.8, 0.98))


def dark(rng: Rng) -> Image:
    return _linear(rng.random(), rng.uniform(0, 0.5), rng.uniform(0.05, 0.25))


def vivid(rng: Rng) -> Image:
    return _linear(rng.random(), rng.uniform(0.45, 0.95), rng.uniform(0.35, 0.95))


def earthy(rng: Rng) -> Image:
    """Wood, cork or skin."""
    return _linear(rng.uniform(0.03, 0.12), rng.uniform(0.15, 0.7), rng.uniform(0.3, 0.95))


def any_colour(rng: Rng) -> Image:
    return pick(rng, (pale, dark, vivid, vivid, earthy))(rng)


def _linear(hue: float, saturation: float, value: float) -> Image:
    return np.array(colorsys.hsv_to_rgb(hue, saturation, value)[::-1], np.float32) ** np.float32(
        2.2
    )


def noise(rng: Rng, size: int, grain: float, stretch: float = 1) -> Image:
    """Smooth noise with a deviation of about 1, in features `grain` pixels across."""
    shape = max(round(size / grain), 2), max(round(size / grain / stretch), 2)
    coarse = rng.standard_normal(shape, np.float32)
    return cv2.resize(coarse, (size, size), interpolation=cv2.INTER_CUBIC)


@cache
def fonts() -> list[Path]:
    found = sorted(path for name in FONT_FAMILIES for path in (FONT_FOLDER / name).rglob("*.ttf"))
    return [path for path in found if not any(word in path.name for word in UNLIKE_DICE)]


def word(rng: Rng) -> str:
    return "".join(pick(rng, ALPHABET) for _ in range(rng.integers(2, 7)))


@cache
def _font(path: Path) -> PIL.ImageFont.FreeTypeFont:
    return PIL.ImageFont.truetype(path, 96)


def write(
    canvas: Image, text: str, font: Path, at: tuple[float, float], height: float, widest: float
) -> None:
    """Adds text to a mask, centred on `at`. All measures are shares of the canvas."""
    sheet = PIL.Image.new("L", (130 * len(text) + 60, 160))
    PIL.ImageDraw.Draw(sheet).text((20, 10), text, 255, _font(font))
    ink = np.asarray(sheet.crop(sheet.getbbox()))
    size = len(canvas)
    zoom = size * min(height / ink.shape[0], widest / ink.shape[1])
    shape = max(1, round(zoom * ink.shape[1])), max(1, round(zoom * ink.shape[0]))
    ink = cv2.resize(ink, shape, interpolation=cv2.INTER_AREA)
    shift = np.array([[1, 0, at[0] * size - shape[0] / 2], [0, 1, at[1] * size - shape[1] / 2]])
    np.maximum(canvas, cv2.warpAffine(ink, shift, (size, size)), out=canvas)
