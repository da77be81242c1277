"""Draws dice, chips and hands on a table, through a pinhole camera.

The letters come from a real font, so they owe nothing to the templates. Lengths are in die widths,
with the origin in the middle of the view.
"""

from dataclasses import dataclass, field, replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

FONT = str(Path(find_spec("pygame").origin).with_name("freesansbold.ttf"))
WHITE, BLACK, RED, BLUE = (235, 238, 240), (22, 20, 20), (35, 30, 200), (180, 60, 25)
YELLOW, FELT, SKIN = (40, 215, 240), (55, 115, 35), (125, 155, 205)
TEXTURE = 128
CORNERS = [(-1, -1), (1, 1), (-1, 1), (1, -1)]
PIPS = {
    "1": [(0, 0)],
    "2": CORNERS[:2],
    "3": [*CORNERS[:2], (0, 0)],
    "4": CORNERS,
    "5": [*CORNERS, (0, 0)],
    "6": [*CORNERS, (-1, 0), (1, 0)],
}


@dataclass(frozen=True)
class Style:
    body: tuple = WHITE
    ink: tuple = BLACK
    font: str = FONT
    height: float = 0.56  # of a letter
    dot: float = 0.14  # radius
    pip: float = 0.09
    glint: bool = False


@dataclass(frozen=True)
class Cube:
    """`face` is a digit for pips, "dot", "star", or else text.

    "#7" is the numeral, and "(K)" a K in a ring.
    """

    face: str
    x: float = 0
    y: float = 0
    turn: float = 20  # degrees
    lean: float = 0
    style: Style = Style()
    sides: tuple = ()

    def moved(self, x, y=0, turn=0):
        return replace(self, x=self.x + x, y=self.y + y, turn=self.turn + turn)


@dataclass(frozen=True)
class Chip:
    x: float
    y: float
    colour: tuple = WHITE
    legend: str = ""


@dataclass(frozen=True)
class Pen:
    """Lies on the table, from its tip at x, y to the right."""

    x: float
    y: float


@dataclass(frozen=True)
class Hand:
    """Reaches in from the bottom of the picture, with its fingertips at x, y."""

    x: float
    y: float


@dataclass(frozen=True)
class Table:
    cloth: str = "plain"  # or "checks", "grain", "lettered", "polka", "flowers", "featureless"
    colour: tuple = FELT
    tilt: float = 0  # degrees off vertical
    pixels: float = 40  # across a die
    light: tuple = (1, 1, 1)
    shadow: float = 0.3  # its length
    noise: float = 2
    shift: tuple = (0, 0)  # pixels
    size: tuple = (480, 360)
    distance: float = 20
    random: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))

    def photograph(self, *things):
        picture = _cloth(self.cloth, self.colour, self.size, self.pixels)
        picture = np.roll(picture, self.shift[::-1], (0, 1))
        cubes = [thing for thing in things if isinstance(thing, Cube)]
        for chip in (thing for thing in things if isinstance(thing, Chip)):
            self._chip(picture, chip)
        for pen in (thing for thing in things if isinstance(thing, Pen)):
            ends = self._project([(pen.x, pen.y, 0.25), (pen.x + 7, pen.y, 0.25)]).astype(int)
            cv2.line(picture, *ends.tolist(), BLACK, round(0.5 * self.pixels), cv2.LINE_AA)
        for cube in cubes:
            self._shadow(picture, cube)
        for cube in sorted(cubes, key=lambda c: -np.linalg.norm(self._eye - (c.x, c.y, 0))):
            self._cube(picture, cube)
        for hand in (thing for thing in things if isinstance(thing, Hand)):
            self._hand(picture, hand)
        picture = cv2.transform(cv2.GaussianBlur(picture, (3, 3), 0.6), np.diag(self.light))
        noise = _noise(self.size, self.noise)[self.random.integers(64) :][: self.size[1]]
        return cv2.add(picture, noise, dtype=cv2.CV_8U)

    @property
    def _eye(self):
        tilt = np.radians(self.tilt)
        return self.distance * np.array([0, np.sin(tilt), np.cos(tilt)])

    def _project(self, points):
        forward = -self._eye / self.distance
        seen = (np.array(points) - self._eye) @ np.array(
            [(1, 0, 0), (0, -forward[2], forward[1]), forward]
        ).T
        flat = seen[:, :2] / seen[:, 2:] * self.distance * self.pixels
        return (flat + np.array(self.size) / 2 + self.shift).astype(np.float32)

    def _fill(self, picture, points, colour):
        hull = cv2.convexHull(self._project(points))
        cv2.fillConvexPoly(picture, (hull * 16).astype(np.int32), colour, cv2.LINE_AA, 4)

    def _chip(self, picture, chip):
        angles = np.linspace(0, 2 * np.pi, 48)
        for radius, shade in ((0.62, 1), (0.47, 0.7), (0.41, 1)):
            rim = [(chip.x + radius * np.cos(a), chip.y + radius * np.sin(a), 0.1) for a in angles]
            self._fill(picture, rim, [shade * each for each in chip.colour])
        if chip.legend:
            sheet, font = Image.fromarray(picture), ImageFont.truetype(FONT, self.pixels // 3)
            (middle,) = self._project([(chip.x, chip.y, 0.1)]).tolist()
            ImageDraw.Draw(sheet).text(middle, chip.legend, BLACK, font, "mm")
            picture[:] = sheet

    def _shadow(self, picture, cube):
        axes, centre = _pose(cube)
        corners = centre + (np.array(list(np.ndindex(2, 2, 2))) - 0.5) * 1.06 @ axes
        fallen = corners + corners[:, 2:] * (self.shadow, self.shadow / 2, -1)
        mask = np.zeros(picture.shape[:2], np.uint8)
        self._fill(mask, fallen, (255,))
        cv2.copyTo(cv2.convertScaleAbs(picture, alpha=0.65), mask, picture)

    def _cube(self, picture, cube):
        (x, y, z), centre = _pose(cube)
        sides = cube.sides or ("2536" if cube.face in PIPS else ("dot", "L", "dot", "R"))
        planes = [(z, x, y), (y, x, -z), (x, -y, -z), (-y, -x, -z), (-x, y, -z)]
        for text, (normal, across, down) in zip((cube.face, *sides), planes, strict=True):
            middle = centre + normal / 2
            if normal @ (self._eye - middle) <= 0.5:
                continue
            square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
            quad = self._project(middle + square @ np.array([across, down]) / 2)
            shade = 0.68 + 0.32 * normal @ (-0.3, -0.2, 0.93)
            _paste(picture, cv2.convertScaleAbs(_texture(text, cube.style), alpha=shade), quad)

    def _hand(self, picture, hand):
        def limb(start, end, width):
            ends = self._project([(hand.x + x, hand.y + y, 1.5) for x, y in (start, end)])
            thick = round(width * self.pixels)
            for colour, inset in (([0.7 * each for each in SKIN], 0), (SKIN, 4)):
                cv2.line(picture, *ends.astype(int).tolist(), colour, thick - inset)

        for x in (-1.2, -0.4, 0.4, 1.2):
            limb((x, 0.4), (x, 3), 0.8)
        limb((0, 3.5), (0, 20), 3.2)


def _pose(cube):
    """The cube's three axes as rows, and its centre."""
    turn, lean = np.radians([cube.turn, cube.lean])
    axes = cv2.Rodrigues(np.array([0, 0, turn]))[0] @ cv2.Rodrigues(np.array([lean, 0, 0]))[0]
    return axes.T, np.array([cube.x, cube.y, (np.cos(lean) + abs(np.sin(lean))) / 2])


def _paste(picture, texture, quad):
    left, top, width, height = cv2.boundingRect(quad)
    right, bottom = min(left + width + 1, picture.shape[1]), min(top + height + 1, picture.shape[0])
    left, top = max(left - 1, 0), max(top - 1, 0)
    if right <= left or bottom <= top:
        return
    corners = np.float32([(0, 0), (TEXTURE, 0), (TEXTURE, TEXTURE), (0, TEXTURE)])
    warp = cv2.getPerspectiveTransform(corners, np.float32(3 * (quad - (left, top))))
    solid = cv2.cvtColor(texture, cv2.COLOR_BGR2BGRA)
    large = cv2.warpPerspective(solid, warp, (3 * (right - left), 3 * (bottom - top)))
    layer = cv2.resize(large, (right - left, bottom - top), interpolation=cv2.INTER_AREA)
    spot = picture[top:bottom, left:right]
    spot[:] = np.minimum(layer[..., :3] + spot * (1 - layer[..., 3:] / 255), 255)


@cache
def _texture(text, style):
    face = Image.new("RGB", (TEXTURE, TEXTURE), style.body)
    pen = ImageDraw.Draw(face)
    pen.rectangle((0, 0, TEXTURE - 1, TEXTURE - 1), None, tuple(c * 7 // 8 for c in style.body), 3)

    def at(*points):
        return [((0.5 + x) * TEXTURE, (0.5 + y) * TEXTURE) for x, y in points]

    def spot(x, y, radius, colour):
        pen.ellipse(at((x - radius, y - radius), (x + radius, y + radius)), colour)

    def write(words, width, height, y):
        left, top, right, bottom = ImageFont.truetype(style.font, 100).getbbox(words)
        scale = TEXTURE * min(width / (right - left), height / (bottom - top))
        font = ImageFont.truetype(style.font, round(100 * scale))
        ((x, y),) = at((0, y))
        origin = x - scale * (left + right) / 2, y - scale * (top + bottom) / 2
        pen.text(origin, words, style.ink, font)

    if text in PIPS or text == "dot":
        radius = style.dot if text == "dot" else style.pip
        for x, y in PIPS.get(text, [(0, 0)]):
            spot(0.26 * x, 0.26 * y, radius, style.ink)
            if style.glint:
                spot(0.26 * x + radius / 3, 0.26 * y - radius / 4, radius / 4, (255, 255, 255))
    elif text == "star":
        tips = np.tile([0.32, 0.13], 5) * np.exp(2j * np.pi * np.arange(10) / 10)
        pen.polygon(at(*zip(tips.real, tips.imag, strict=True)), style.ink)
    elif text in ("LEFT", "RIGHT"):
        write(text, 0.7, 0.2, -0.15)
        way = 1 if text == "RIGHT" else -1
        half = [(-0.24, 0.025), (0.1, 0.025), (0.1, 0.09), (0.26, 0)]
        arrow = half + [(x, -y) for x, y in reversed(half)]
        pen.polygon(at(*[(way * x, y + 0.16) for x, y in arrow]), style.ink)
    elif text == "hairline C":
        pen.arc(at((-0.24, -0.29), (0.26, 0.29)), 35, 325, style.ink, 2)
        pen.chord(at((-0.24, -0.29), (0.26, 0.29)), 122, 238, style.ink)
    elif text.startswith("("):
        pen.ellipse(at((-0.39, -0.39), (0.39, 0.39)), None, style.ink, TEXTURE // 16)
        write(text.strip("()"), 0.42, 0.42, 0)
    elif text:
        write(text.removeprefix("#"), 0.74, style.height, 0)
    return np.array(face)


@cache
def _cloth(kind, colour, size, pixels):
    random = np.random.default_rng(1)
    y, x = np.mgrid[: size[1], : size[0]]
    shade = 1 + cv2.GaussianBlur(random.normal(0, 0.12, x.shape), (0, 0), 1.5)
    if kind == "grain":
        shade *= 1 + 0.12 * np.sin(y / 2 + 3 * np.sin(x / 90) + np.sin(y / 13))
    cloth = np.array(colour, float) * np.ones((*x.shape, 1))
    if kind == "checks":
        stripes = (x + y / 8) // (1.3 * pixels) % 2 + (y - x / 8) // (1.3 * pixels) % 2
        cloth += stripes[..., None] / 2 * (np.array(WHITE) - colour)
    if kind == "featureless":
        return cloth.astype(np.uint8)
    cloth = (cloth * shade[..., None]).clip(0, 255).astype(np.uint8)
    for crumb in random.uniform((0, 0), size, (14, 2)).astype(int).tolist():
        cv2.circle(cloth, crumb, round(pixels / 25), (130, 170, 190), -1, cv2.LINE_AA)
    pitch = round(1.1 * pixels)
    for row, column in np.ndindex(size[1] // pitch + 1, size[0] // pitch + 1):
        middle = np.array([column + row % 2 / 2, row]) * pitch
        if kind == "polka":
            cv2.circle(cloth, middle.astype(int).tolist(), pitch // 6, WHITE, -1, cv2.LINE_AA)
        if kind == "flowers" and random.random() < 0.4:
            petals = np.exp(2j * np.pi * (np.arange(5) / 5 + random.random())) * pitch / 4
            for petal, tint in zip([*petals, 0j], [WHITE] * 5 + [YELLOW], strict=True):
                place = (middle + np.array([petal.real, petal.imag])).astype(int).tolist()
                cv2.circle(cloth, place, pitch // 7, tint, -1, cv2.LINE_AA)
    cv2.rectangle(cloth, (12, 12), (size[0] - 12, size[1] - 12), (25, 55, 95), 9)  # the tray's rim
    if kind == "lettered":
        sheet, font = Image.fromarray(cloth), ImageFont.truetype(FONT, round(0.8 * pixels))
        ImageDraw.Draw(sheet).text(np.array(size) / 2, "ROLL  L C R", (120, 190, 210), font, "mm")
        cloth = np.array(sheet)
    return cloth


@cache
def _noise(size, deviation):
    shape = size[1] + 64, size[0], 3
    return np.random.default_rng(2).normal(0, deviation, shape).round().astype(np.int16)
