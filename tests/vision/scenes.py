"""Sets the simulator's tables, dice and chips out as a test wants them.

The letters come from a real font, so they owe nothing to the templates. Lengths are in die widths,
with the origin in the middle of the view. Colours are as a screen shows them.
"""

import math
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tools.simulator import tables
from tools.simulator.bodies import BODY, rotation
from tools.simulator.physics import Tray
from tools.simulator.printings import Printing, relief
from tools.simulator.rasteriser import CLOTH_PIXELS, Exposed, Rasteriser, pose_of
from tools.simulator.sensor import GAMMA, Developer, Sensor
from vision.reading.dice_set import TEMPLATE_SIZE

FONT = str(Path(find_spec("pygame").origin).with_name("freesansbold.ttf"))
WHITE, BLACK, RED, BLUE = (235, 238, 240), (22, 20, 20), (35, 30, 200), (180, 60, 25)
YELLOW, FELT = (40, 215, 240), (55, 115, 35)
TEXTURE = 128
CLOTH = 560  # pixels across it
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
class Table:
    cloth: str = "plain"  # or another kind that `_cloth` knows
    colour: tuple = FELT
    tilt: float = 0  # degrees off vertical
    pixels: float = 40  # across a die
    light: tuple = (1, 1, 1)
    shadow: float = 0.3  # its length
    noise: float = 2  # grey levels
    shift: tuple = (0, 0)  # pixels
    size: tuple = (480, 360)
    random: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))

    def photograph(self, *things):
        marks = [_mark("", Style())]
        bodies = [_body(thing, marks) for thing in things]
        table = self._simulated(bodies, marks, Tray(wall=0))
        light, _ = Rasteriser(table).draw([Exposed(body, pose_of(body)[None]) for body in bodies])
        light = np.roll(light, self.shift[::-1], (0, 1))
        return Developer(table.sensor, self.size, self.random).develop(light, 0)

    def for_films(self, faces=("L", "C", "R", "dot", "dot", "dot"), style=Style(), **sensor):
        """With three dice and a chip, in a tray that fills the view."""
        marks = [_mark("", style)]
        die = _body(Cube(faces[0], style=style, sides=faces[1:5]), marks)
        marks.append(_mark(faces[5], style))
        die["marks"] = range(1, 7)
        tray = Tray(*(side / self.pixels / 2 - 0.7 for side in self.size))
        chips = [_body(Chip(0, 0, RED), marks)]
        return self._simulated([die] * 3, marks, tray, faces, chips, **sensor)

    def _simulated(self, dice, marks, tray, faces=(), chips=(), **sensor):
        way = (-self.shadow, -self.shadow / 2, 1)
        sensor = {"tint": np.power(self.light, GAMMA), "grain": self.noise / 100, **sensor}
        return tables.Table(
            dice,
            Printing("", list(faces), []),
            np.array(marks),
            _cloth(self.cloth, self.colour),
            tables.lamp(way, 0.6 * math.hypot(*way)),
            room_light=0.4,
            camera=tables.Camera(self.size, self.pixels, tilt=math.radians(self.tilt)),
            sensor=Sensor(**sensor),
            tray=tray,
            chips=list(chips),
        )


def _linear(colour):
    return (np.array(colour, np.float32) / 255) ** GAMMA


def _body(thing, marks):
    """Adds the marks that it needs to `marks`."""
    body = np.zeros(1, BODY)[0]
    body["axes"], body["reach"], body["polish"], body["edge"] = np.eye(3), 99, 100, 0.05
    match thing:
        case Cube(face, x, y, turn, lean, style, sides):
            turn, lean = np.radians([turn, lean])
            body["axes"] = (rotation((0, 0, turn)) @ rotation((lean, 0, 0))).T
            body["centre"], body["half"] = (x, y, (np.cos(lean) + abs(np.sin(lean))) / 2), 0.5
            body["colours"], body["inks"] = _linear(style.body), _linear(style.ink)
            body["edge"], body["engraving"], body["gloss"] = 0.08, style.glint, 2 * style.glint
            sides = sides or ("2536" if face in PIPS else ("dot", "L", "dot", "R"))
            body["marks"][[0, 2, 3, 4, 5]] = len(marks) + np.arange(5)
            marks += [_mark(text, style) for text in (face, *sides)]
        case Chip(x, y, colour, legend):
            body["centre"], body["half"], body["disc"] = (x, y, 0.05), (0.62, 0.62, 0.05), True
            body["colours"], body["inks"] = _linear(colour), _linear(BLACK)
            body["marks"][0] = len(marks)
            marks.append(
                0.55 * _mark("()", Style()) + _mark(legend and f"#{legend}", Style(height=0.19))
            )
        case Pen(x, y):
            body["centre"], body["half"] = (x + 3.25, y, 0.25), (3.5, 0.25, 0.25)
            body["colours"], body["edge"] = _linear(BLACK), 0.25
    return body


@cache
def _mark(text, style):
    face = Image.new("L", (TEXTURE, TEXTURE))
    pen = ImageDraw.Draw(face)

    def at(*points):
        return [((0.5 + x) * TEXTURE, (0.5 + y) * TEXTURE) for x, y in points]

    def spot(x, y, radius):
        pen.ellipse(at((x - radius, y - radius), (x + radius, y + radius)), 255)

    def write(words, width, height, y):
        left, top, right, bottom = ImageFont.truetype(FONT, 100).getbbox(words)
        scale = TEXTURE * min(width / (right - left), height / (bottom - top))
        font = ImageFont.truetype(FONT, round(100 * scale))
        ((x, y),) = at((0, y))
        origin = x - scale * (left + right) / 2, y - scale * (top + bottom) / 2
        pen.text(origin, words, 255, font)

    if text in PIPS or text == "dot":
        radius = style.dot if text == "dot" else style.pip
        for x, y in PIPS.get(text, [(0, 0)]):
            spot(0.26 * x, 0.26 * y, radius)
    elif text == "star":
        tips = np.tile([0.32, 0.13], 5) * np.exp(2j * np.pi * np.arange(10) / 10)
        pen.polygon(at(*zip(tips.real, tips.imag, strict=True)), 255)
    elif text in ("LEFT", "RIGHT"):
        write(text, 0.7, 0.2, -0.15)
        way = 1 if text == "RIGHT" else -1
        half = [(-0.24, 0.025), (0.1, 0.025), (0.1, 0.09), (0.26, 0)]
        arrow = half + [(x, -y) for x, y in reversed(half)]
        pen.polygon(at(*[(way * x, y + 0.16) for x, y in arrow]), 255)
    elif text == "hairline C":
        pen.arc(at((-0.24, -0.29), (0.26, 0.29)), 35, 325, 255, 2)
        pen.chord(at((-0.24, -0.29), (0.26, 0.29)), 122, 238, 255)
    elif text in ("canopy", "umbrella"):
        pen.chord(at((-0.3, -0.28), (0.3, 0.22)), 180, 360, 255)
        pen.line(at((0, -0.03), (0, 0.34), (-0.1, 0.34)), 255 * (text == "umbrella"), 3)
    elif text.startswith("("):
        pen.ellipse(at((-0.39, -0.39), (0.39, 0.39)), None, 255, TEXTURE // 16)
        if text != "()":
            write(text.strip("()"), 0.42, 0.42, 0)
    elif text:
        write(text.removeprefix("#"), 0.74, style.height, 0)
    return relief(cv2.resize(np.array(face), (TEMPLATE_SIZE,) * 2, interpolation=cv2.INTER_AREA))


@cache
def _cloth(kind, colour):
    random, size, pixels = np.random.default_rng(1), (CLOTH, CLOTH), CLOTH_PIXELS
    y, x = np.mgrid[: size[1], : size[0]]
    shade = 1 + cv2.GaussianBlur(random.normal(0, 0.12, x.shape), (0, 0), 1.5)
    if kind == "grain":
        shade *= 1 + 0.12 * np.sin(y / 2 + 3 * np.sin(x / 90) + np.sin(y / 13))
    cloth = np.array(colour, float) * np.ones((*x.shape, 1))
    if kind == "checks":
        stripes = (x + y / 8) // (1.3 * pixels) % 2 + (y - x / 8) // (1.3 * pixels) % 2
        cloth += stripes[..., None] / 2 * (np.array(WHITE) - colour)
    if kind == "small checks":
        cloth += ((x // 12 + y // 12) % 2)[..., None] * (np.array(WHITE) - colour)
    if kind == "featureless":
        return _linear(cloth)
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
    if kind == "lettered":
        sheet, font = Image.fromarray(cloth), ImageFont.truetype(FONT, round(0.8 * pixels))
        ImageDraw.Draw(sheet).text(np.array(size) / 2, "ROLL  L C R", (120, 190, 210), font, "mm")
        cloth = np.array(sheet)
    return _linear(cloth)
