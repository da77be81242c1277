"""What is printed on dice and chips. Most of it is no face of the game, so none is favoured."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from tools.simulator.sampling import ALPHABET, SYMBOL_FONT, Rng, fonts, pick, word, write
from vision.frames import Image
from vision.reading.dice_set import TEMPLATE_SIZE

CANVAS = 3 * TEMPLATE_SIZE
FOREIGN = "?"  # the name of a face that is in no built-in set
PIPS = {
    "1": [4], "2": [0, 8], "3": [0, 4, 8], "4": [0, 2, 6, 8], "5": [0, 2, 4, 6, 8],
    "6": [0, 2, 3, 5, 6, 8],
}  # fmt: skip
SYMBOLS = [chr(code) for code in (*range(0x2600, 0x2670), *range(0x2729, 0x274B))]
ARROW = np.array([(-1, -0.35), (0.35, -0.35), (0.35, -1), (1, 0), (0.35, 1), (0.35, 0.35),
                  (-1, 0.35)])  # fmt: skip

Faces = list[tuple[str, Image]]


@dataclass(frozen=True, eq=False)
class Printing:
    """One make of die."""

    dice_set: str  # the built-in set that a host would read it with
    names: list[str]
    marks: list[Image]  # each as a template


def printing(rng: Rng) -> Printing:
    dice_set, draw = pick(rng, MAKES)
    names, marks = zip(*draw(rng, pick(rng, fonts())), strict=True)
    return Printing(dice_set, list(names), [_shrunk(mark) for mark in marks])


def chip_mark(rng: Rng) -> Image:
    canvas = _blank()
    for _ in range(rng.integers(3)):
        _ring(canvas, rng.uniform(0.25, 0.45), rng.uniform(0.02, 0.07))
    if rng.random() < 0.4:
        count, width = rng.integers(4, 9), rng.uniform(8, 25)
        for start in np.arange(count) * 360 / count:
            middle, radius = (CANVAS // 2,) * 2, (round(CANVAS * 0.46),) * 2
            cv2.ellipse(canvas, middle, radius, start, 0, width, (255,), CANVAS // 9)
    if rng.random() < 0.75:
        text = pick(rng, ["LCR", word(rng), pick(rng, "LCR15"), str(rng.integers(101)), "●"])
        font = SYMBOL_FONT if text == "●" else pick(rng, fonts())
        write(canvas, text, font, (0.5, 0.5), rng.uniform(0.2, 0.5), 0.55)
    return _shrunk(canvas)


def relief(mark: Image) -> Image:
    """A mark as the tracer takes it: its ink, and the slope of its hollow across and down."""
    inside: Image = cv2.distanceTransform((mark > 127).view(np.uint8), cv2.DIST_L2, 5)
    deepest = max(float(inside.max()), 1)
    hollow = cv2.GaussianBlur(inside * (1 - inside / (2 * deepest)), (0, 0), 1)
    down, across = np.gradient(hollow)
    return np.dstack([mark / np.float32(255), across, down])


def _lcr(rng: Rng, font: Path) -> Faces:
    height, radius = rng.uniform(0.45, 0.75), rng.uniform(0.08, 0.27)
    faces = [(letter, _text(letter, font, height)) for letter in "LCR"]
    if rng.random() < 0.2:
        faces[1] = "C", _star(rng)
    return faces + [("dot", _spots([4], radius))] * 3


def _wild(rng: Rng, font: Path) -> Faces:
    return [*_lcr(rng, font)[:5], ("wild", _text("WILD", font, 0.3))]


def _words(rng: Rng, font: Path) -> Faces:
    faces, arrows, gap = [], rng.random() < 0.75, rng.uniform(0.26, 0.36)
    width, arrow = rng.uniform(0.64, 0.8), (rng.uniform(0.21, 0.3), rng.uniform(0.08, 0.12))
    for text, way in (("LEFT", -1), ("RIGHT", 1)):
        canvas = _blank()
        write(canvas, text, font, (0.5, 0.5 - arrows * gap / 2), 0.24, width)
        if arrows:
            _fill(canvas, ARROW * arrow * (way, 1) + (0, gap / 2))
        faces.append((text[0], canvas))
    return [*faces, ("C", _star(rng))] + [("dot", _spots([4], rng.uniform(0.08, 0.26)))] * 3


def _pips(rng: Rng, _: Path) -> Faces:
    pitch = rng.uniform(0.21, 0.3)
    radius = rng.uniform(0.06, min(0.13, 0.5 * pitch))
    radii = {"1": radius * pick(rng, (1, 1, 1, rng.uniform(1, 2.2)))}
    squeezes = {"6": pick(rng, (1, rng.uniform(0.68, 1)))}
    return [
        (name, _spots(cells, radii.get(name, radius), pitch, squeezes.get(name, 1)))
        for name, cells in PIPS.items()
    ]


def _other_letters(rng: Rng, font: Path) -> Faces:
    height = rng.uniform(0.45, 0.75)
    texts = [letter for letter in ALPHABET + "23456789" if letter not in "LCR"] + ["10", "12", "Qu"]
    return [(FOREIGN, _text(pick(rng, texts), font, height)) for _ in range(6)]


def _symbols(rng: Rng, _: Path) -> Faces:
    faces, ringed = [], rng.random() < 0.35
    for _side in range(6):
        canvas = _text(pick(rng, SYMBOLS), SYMBOL_FONT, rng.uniform(0.45, 0.62 if ringed else 0.8))
        if rng.random() < 0.4:
            canvas = cv2.dilate(canvas, np.ones((5, 5), np.uint8))
        if ringed:
            _ring(canvas, rng.uniform(0.35, 0.43), rng.uniform(0.03, 0.09))
        faces.append((FOREIGN, canvas if rng.random() < 0.9 else _blank()))
    return faces


MAKES: list[tuple[str, Callable[[Rng, Path], Faces]]] = [
    *[("lcr", _lcr)] * 3,
    ("wild", _wild),
    ("words", _words),
    *[("pips", _pips)] * 5,
    *[("lcr", _other_letters)] * 2,
    *[("lcr", _symbols)] * 2,
]


def _blank() -> Image:
    return np.zeros((CANVAS, CANVAS), np.uint8)


def _shrunk(canvas: Image) -> Image:
    return cv2.resize(canvas, (TEMPLATE_SIZE, TEMPLATE_SIZE), interpolation=cv2.INTER_AREA)


def _text(text: str, font: Path, height: float) -> Image:
    canvas = _blank()
    write(canvas, text, font, (0.5, 0.5), height, max(height, 0.78 if text[1:] else 0.7))
    return canvas


def _fill(canvas: Image, points: Image) -> None:
    cv2.fillPoly(canvas, [((points + 0.5) * CANVAS).round().astype(np.int32)], (255,))


def _ring(canvas: Image, radius: float, width: float) -> None:
    cv2.circle(canvas, (CANVAS // 2,) * 2, round(radius * CANVAS), (255,), round(width * CANVAS))


def _star(rng: Rng) -> Image:
    canvas, angles = _blank(), np.arange(10) * np.pi / 5
    radii = rng.uniform(0.27, 0.42) * np.tile([1, rng.uniform(0.38, 0.5)], 5)
    _fill(canvas, np.c_[radii * np.sin(angles), -radii * np.cos(angles)])
    return canvas


def _spots(cells: list[int], radius: float, pitch: float = 0, squeeze: float = 1) -> Image:
    canvas = _blank()
    for cell in cells:
        x, y = 0.5 + (cell % 3 - 1) * pitch * squeeze, 0.5 + (cell // 3 - 1) * pitch
        cv2.circle(
            canvas, (round(x * CANVAS), round(y * CANVAS)), round(radius * CANVAS), (255,), -1
        )
    return canvas
