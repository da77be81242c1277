"""Draws the built-in dice sets into `assets/dice/`: `python -m tools.draw_dice_sets`.

The letters are strokes of our own, in a spread of weights, widths and serifs. No font is used, so
the templates favour no typeface and are the same under every version of OpenCV.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise, product

import cv2
import numpy as np

from pi_table.paths import bundled
from vision.frames import Image
from vision.reading.dice_set import TEMPLATE_SIZE, DiceSet, encode_dice_set
from vision.reading.matching import DISTRACTORS_FILE

CANVAS = 8 * TEMPLATE_SIZE  # drawn large and shrunk, for smooth edges

Point = tuple[float, float]
Stroke = list[Point]


def arc(x: float, y: float, rx: float, ry: float, start: float, end: float) -> Stroke:
    angles = np.radians(np.linspace(start, end, 24))
    return list(zip(x + rx * np.cos(angles), y + ry * np.sin(angles), strict=True))


# Each letter's width beside a height of 1, and its strokes in a unit box with y downwards.
STEM: Stroke = [(0, 0), (0, 1)]
BOWL: Stroke = [(0, 0), *arc(0.5, 0.27, 0.42, 0.27, -90, 90), (0, 0.54)]
LETTERS: dict[str, tuple[float, list[Stroke]]] = {
    "C": (0.72, [arc(0.56, 0.5, 0.56, 0.5, 42, 318)]),
    "D": (0.70, [STEM, [(0, 0), *arc(0.4, 0.5, 0.6, 0.5, -90, 90), (0, 1)]]),
    "E": (0.56, [STEM, [(0, 0), (1, 0)], [(0, 0.49), (0.9, 0.49)], [(0, 1), (1, 1)]]),
    "F": (0.52, [STEM, [(0, 0), (1, 0)], [(0, 0.5), (0.9, 0.5)]]),
    "G": (0.76, [arc(0.54, 0.5, 0.54, 0.5, 35, 315), [(0.6, 0.53), (1, 0.53), (1, 0.8)]]),
    "H": (0.68, [STEM, [(1, 0), (1, 1)], [(0, 0.49), (1, 0.49)]]),
    "I": (0.0, [STEM]),
    "L": (0.52, [STEM, [(0, 1), (1, 1)]]),
    "R": (0.64, [STEM, BOWL, [(0.5, 0.54), (1, 1)]]),
    "T": (0.66, [[(0, 0), (1, 0)], [(0.5, 0), (0.5, 1)]]),
    "W": (1.15, [[(0, 0), (0.25, 1)], [(0.25, 1), (0.5, 0)], [(0.5, 0), (0.75, 1)],
                 [(0.75, 1), (1, 0)]]),
}  # fmt: skip
BARRED_I: list[Stroke] = [[(0.5, 0), (0.5, 1)], [(0.1, 0), (0.9, 0)], [(0.1, 1), (0.9, 1)]]
# Other shapes that common typefaces give to a lone letter.
OTHER_SHAPES: dict[str, list[list[Stroke]]] = {
    "C": [
        [arc(0.62, 0.5, 0.62, 0.5, 58, 302)],
        [arc(0.5, 0.5, 0.5, 0.5, 27, 333)],
        [[*arc(0.5, 0.72, 0.5, 0.28, 0, 180), *arc(0.5, 0.28, 0.5, 0.28, 180, 360)]],
    ],
    "L": [[STEM, [(0, 1), (0.8, 1)]]],
    "R": [
        [STEM, BOWL, [*arc(0.55, 0.76, 0.35, 0.22, -90, 0), (0.95, 1)]],
        [STEM, [(0, 0), *arc(0.4, 0.26, 0.38, 0.26, -90, 90), (0, 0.52)], [(0.35, 0.52), (1, 1)]],
    ],
}
SERIFS: dict[str, list[Stroke]] = {
    "C": [[(0.96, 0.08), (0.97, 0.24)]],
    "D": [[(-0.18, 0), (0, 0)], [(-0.18, 1), (0, 1)]],
    "E": [[(-0.2, 0), (1, 0), (1, 0.2)], [(-0.2, 1), (1, 1), (1, 0.78)]],
    "F": [[(-0.2, 0), (1, 0), (1, 0.2)], [(-0.2, 1), (0.3, 1)]],
    "L": [[(-0.3, 0), (0.32, 0)], [(-0.3, 1), (1.02, 1), (1.1, 0.82)]],
    "R": [[(-0.22, 0), (0, 0)], [(-0.22, 1), (0.24, 1)], [(0.95, 1), (1.12, 1)]],
    "T": [[(0, 0), (0, 0.2)], [(1, 0), (1, 0.2)], [(0.3, 1), (0.7, 1)]],
}

# What other dice have on them, and a reader could take for L, C or R. All are 0.7 wide.
RING = arc(0.5, 0.5, 0.5, 0.5, 0, 360)
HOOK: Stroke = [(1, 0), *arc(0.5, 0.7, 0.5, 0.3, 0, 180)]
STRANGERS: list[list[Stroke]] = [
    *(LETTERS[letter][1] for letter in "DEFGHT"),
    [arc(0.54, 0.5, 0.54, 0.5, 45, 315), [(0.58, 0.55), (0.95, 0.55), (0.95, 0.88)]],  # G
    [RING],  # O
    [RING, [(0.6, 0.7), (1.05, 1.1)]],  # Q
    [STEM, BOWL],  # P
    [STEM, BOWL, [*arc(0.55, 0.77, 0.45, 0.23, -90, 90), (0, 1)]],  # B
    [STEM, [(0.95, 0), (0, 0.62)], [(0.3, 0.42), (1, 1)]],  # K
    [[(-0.1, 1), (0.5, 0), (1.1, 1)], [(0.1, 0.7), (0.9, 0.7)]],  # A
    [STEM, [(0, 0), (1, 1), (1, 0)]],  # N
    [[(-0.1, 0), (0.5, 1), (1.1, 0)]],  # V
    [[(0, 0), (0.85, 0), (0.3, 1)]],  # 7
    [[*HOOK, (0, 0)]],  # U
    [[(0.8, 0), *arc(0.4, 0.75, 0.4, 0.25, 0, 165)]],  # J
    [arc(0.45, 0.25, 0.4, 0.25, -160, 90), arc(0.45, 0.75, 0.45, 0.25, -90, 160)],  # 3
    [arc(0.45, 0.68, 0.45, 0.32, 0, 360), arc(0.55, 0.55, 0.55, 0.55, 165, 300)],  # 6
]

CORNERS = [(-1, -1), (1, 1), (-1, 1), (1, -1)]
PIPS = {
    "2": CORNERS[:2],
    "3": [*CORNERS[:2], (0, 0)],
    "4": CORNERS,
    "5": [*CORNERS, (0, 0)],
    "6": [*CORNERS, (-1, 0), (1, 0)],
}


@dataclass(frozen=True)
class Pen:
    """Stroke widths, as shares of the letter's height. Serif faces have thin level strokes."""

    upright: float
    level: float
    serifs: bool = False
    typewriter: bool = False  # every letter is as wide as any other


PENS = [Pen(0.09, 0.09), Pen(0.15, 0.13), Pen(0.22, 0.19), Pen(0.31, 0.25),
        Pen(0.14, 0.06, True), Pen(0.24, 0.08, True), Pen(0.22, 0.16, True),
        Pen(0.2, 0.03, True)]  # fmt: skip

TYPEWRITER = Pen(0.17, 0.15, typewriter=True)


def blank() -> Image:
    return np.zeros((CANVAS, CANVAS), np.uint8)


def fill(canvas: Image, points: Iterable[Point] | Image) -> None:
    """Fills a polygon given in face widths from the centre."""
    pixels = (np.array(list(points)) + 0.5) * CANVAS
    cv2.fillPoly(canvas, [pixels.round().astype(np.int32)], (255,))


def lettering(text: str, pen: Pen, shape: list[Stroke] | None = None) -> list[Image]:
    """The polygons of a word whose letters are one unit high."""
    nib = np.array([(-1, -0.7), (-0.7, -1), (0.7, -1), (1, -0.7)]) * (pen.upright, pen.level) / 2
    nib = np.vstack([nib, -nib])
    serif_nib = nib * (0.5, 1)
    polygons, left = [], 0.0
    for letter in text:
        width, strokes = LETTERS[letter]
        if pen.typewriter:
            width, strokes = 0.55, BARRED_I if letter == "I" else strokes
        parts = [(stroke, nib) for stroke in shape or strokes]
        parts += [(stroke, serif_nib) for stroke in SERIFS.get(letter, []) if pen.serifs]
        for stroke, tip in parts:
            path = np.array(stroke) * (width, 1 - pen.level) + (left, 0)
            for start, end in pairwise(path):
                swept = np.vstack([start + tip, end + tip]).astype(np.float32)
                polygons.append(cv2.convexHull(swept).reshape(-1, 2))
        left += width + pen.upright + (0.26 if pen.serifs else 0.17 if "I" in text else 0.13)
    return polygons


def place(canvas: Image, polygons: list[Image], width: float, height: float, y: float = 0) -> None:
    points = np.vstack(polygons)
    low, high = points.min(axis=0), points.max(axis=0)
    for polygon in polygons:
        fill(canvas, (polygon - (low + high) / 2) / (high - low) * (width, height) + (0, y))


def letters(letter: str) -> Iterator[Image]:
    shapes = [LETTERS[letter][1], *OTHER_SHAPES[letter]]
    for shape, pen, narrowing in product(shapes, PENS, (1.0, 0.72)):
        # A narrow face keeps its strokes' weight, which is heavier beside its width.
        narrow_pen = Pen(pen.upright / narrowing**0.7, pen.level, pen.serifs)
        polygons = lettering(letter, narrow_pen, shape)
        natural = float(np.ptp(np.vstack(polygons)[:, 0]))
        canvas = blank()
        place(canvas, polygons, 0.54 * natural * narrowing, 0.54)
        yield canvas


def distractors() -> Image:
    """All in one column."""
    canvases = []
    for shape, pen, narrowing in product(STRANGERS, (*PENS[1:4], PENS[5]), (1.0, 0.72)):
        polygons = lettering("D", Pen(pen.upright / narrowing**0.7, pen.level), shape)
        canvases.append(blank())
        place(canvases[-1], polygons, 0.54 * np.ptp(np.vstack(polygons)[:, 0]) * narrowing, 0.54)
    return np.vstack([shrink(canvas) for canvas in canvases])


def words(text: str) -> Iterator[Image]:
    for pen, height in product((*PENS[1:6], TYPEWRITER), (0.18, 0.27)):
        canvas = blank()
        place(canvas, lettering(text, pen), 0.74, height)
        yield canvas


def words_with_arrows(text: str, direction: int) -> Iterator[Image]:
    arrow = np.array([(-1, -0.3), (0.4, -0.3), (0.4, -1), (1, 0), (0.4, 1), (0.4, 0.3), (-1, 0.3)])
    pens = (*PENS[:3], *PENS[4:6], TYPEWRITER)
    for pen, (width, height), length, gap in product(
        pens, ((0.62, 0.2), (0.76, 0.18), (0.76, 0.24)), (0.42, 0.56), (0.28, 0.36)
    ):
        canvas = blank()
        place(canvas, lettering(text, pen), width, height, -gap / 2)
        place(canvas, [arrow * (direction, 1)], length, 0.18, gap / 2)
        yield canvas


def stars() -> Iterator[Image]:
    for waist in (0.38, 0.5):
        canvas = blank()
        angles = np.radians(np.arange(10) * 36 - 90)
        radii = 0.32 * np.tile([1, waist], 5)
        fill(canvas, zip(radii * np.cos(angles), radii * np.sin(angles), strict=True))
        yield canvas


def spots(centres: Iterable[Point], radius: float) -> Image:
    canvas = blank()
    for x, y in centres:
        fill(canvas, arc(x, y, radius, radius, 0, 360))
    return canvas


def dots() -> list[Image]:
    return [spots([(0, 0)], radius) for radius in (0.09, 0.14, 0.21)]


def pips(face: str) -> Iterator[Image]:
    squeezes = (
        (1.0, 0.8, 0.64) if face == "6" else (1.0,)
    )  # many sixes have their rows drawn closer
    for radius, squeeze in product((0.06, 0.08, 0.10, 0.125), squeezes):
        yield spots([(0.26 * squeeze * x, 0.26 * y) for x, y in PIPS[face]], radius)


def built_in_sets() -> dict[str, DiceSet]:
    lcr = {
        "L": [*letters("L")],
        "C": [*letters("C"), *stars()],
        "R": [*letters("R")],
        "dot": dots(),
    }
    drawings = {
        "lcr": lcr,
        "words": {
            "L": [*words("LEFT"), *words_with_arrows("LEFT", -1)],
            "C": [*stars()],
            "R": [*words("RIGHT"), *words_with_arrows("RIGHT", 1)],
            "dot": dots(),
        },
        "wild": {**lcr, "wild": [*words("WILD")]},
        "pips": {"1": dots(), **{face: [*pips(face)] for face in PIPS}},
    }
    return {
        name: DiceSet({face: tuple(map(shrink, each)) for face, each in faces.items()})
        for name, faces in drawings.items()
    }


def shrink(canvas: Image) -> Image:
    return cv2.resize(canvas, (TEMPLATE_SIZE, TEMPLATE_SIZE), interpolation=cv2.INTER_AREA)


if __name__ == "__main__":
    for set_name, dice_set in built_in_sets().items():
        bundled("assets", "dice", f"{set_name}.json").write_bytes(encode_dice_set(dice_set))
    cv2.imwrite(str(DISTRACTORS_FILE), distractors())
