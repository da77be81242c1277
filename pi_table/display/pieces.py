"""The things on the table: dice, chips, bottles and the glass. Each is drawn once for a size."""

import math
import random
from functools import lru_cache

import pygame
from pygame import Surface

from pi_table.display import fonts, palette
from pi_table.display.palette import CREAM, GOLD, INK, Colour, mix
from pi_table.display.shapes import Drawing, arc, blank

_LETTER_COLOURS = {"L": (30, 104, 214), "C": (214, 44, 56), "R": (16, 138, 88)}
_WILD_COLOUR = (136, 62, 208)
# Where the pips stand on a grid of three by three, counted along its rows.
_PIPS = {"1": "4", "2": "26", "3": "246", "4": "0268", "5": "02468", "6": "023568"}

_CHIP_FACE = 0.52  # a chip's face, seen from a chair, as a share of its width
_CHIP_EDGE = 0.15
_TALLEST_STACK = 5
_MOST_IN_POT = 60  # the pile stops growing here; its number goes on


@lru_cache(maxsize=96)
def die(face: str, size: int) -> Surface:
    """A die from above. Any face that is not a letter, a dot or a number shows as a question."""
    sketch = Drawing(size)
    sketch.box((176, 166, 150), (0.02, 0.04, 0.96, 0.96), 0.22)
    sketch.box((236, 229, 214), (0.02, 0.0, 0.96, 0.93), 0.22)
    sketch.box((255, 253, 246), (0.07, 0.04, 0.86, 0.83), 0.19)
    if face == "dot":
        sketch.dot(INK, (0.5, 0.46), 0.135)
    for place in map(int, _PIPS.get(face, "")):
        sketch.dot(INK, (0.27 + place % 3 * 0.23, 0.23 + place // 3 * 0.23), 0.088)
    surface = sketch.finish()
    if face and face != "dot" and face not in _PIPS:
        letter, colour = ("W", _WILD_COLOUR) if face == "wild" else ("?", palette.MUTED)
        if face in _LETTER_COLOURS:
            letter, colour = face, _LETTER_COLOURS[face]
        mark = fonts.line(letter, round(size * (0.6 if face == "wild" else 0.72)), colour)
        mark = mark.subsurface(mark.get_bounding_rect())
        surface.blit(mark, mark.get_rect(center=(size // 2, round(size * 0.46))))
    return surface


def turned_die(face: str, size: int, degrees: float, scale: float = 1.0) -> Surface:
    """With a clear margin first, or its straight sides would come out jagged."""
    padded = blank(size + 4, size + 4)
    padded.blit(die(face, size), (2, 2))
    return pygame.transform.rotozoom(padded, degrees, scale)


@lru_cache(maxsize=8)
def tilted_die(face: str, size: int, degrees: int) -> Surface:
    return turned_die(face, 2 * size, degrees, 0.5)


@lru_cache(maxsize=64)
def chip(width: int, twist: int = 0, colour: Colour = palette.CHIP) -> Surface:
    """A chip lying flat. Those in a stack differ in twist, so that their stripes do not line up."""
    sketch = Drawing(width, _CHIP_FACE + _CHIP_EDGE)
    middle, radii = (0.5, _CHIP_FACE / 2), (0.5, _CHIP_FACE / 2)
    below = (0.5, middle[1] + _CHIP_EDGE - 0.03)
    stripes = [(index + twist * 0.37) / 6 % 1 for index in range(6)]
    sketch.oval(mix(colour, INK, 0.75), (0, _CHIP_EDGE, 1, _CHIP_FACE))
    side = arc(middle, radii, 0.25, 0.75, 16) + arc(below, radii, 0.75, 0.25, 16)
    sketch.polygon(mix(colour, INK, 0.25), side)
    for at in stripes:
        if 0.25 < at < 0.69:
            band = arc(middle, radii, at, at + 0.06) + arc(below, radii, at + 0.06, at)
            sketch.polygon(mix(CREAM, INK, 0.18), band)
    sketch.oval(colour, (0, 0, 1, _CHIP_FACE))
    for at in stripes:
        sketch.polygon(CREAM, [middle, *arc(middle, radii, at, at + 0.06)])
    for share, shade in ((0.74, colour), (0.56, CREAM), (0.48, mix(colour, CREAM, 0.12))):
        inset = (1 - share) / 2
        sketch.oval(shade, (inset, inset * _CHIP_FACE, share, share * _CHIP_FACE))
    return sketch.finish()


@lru_cache(maxsize=64)
def stack(count: int, width: int) -> Surface:
    """A seat's chips, in one stack or two. With none, the ring where they stood."""
    if count == 0:
        sketch = Drawing(width, _CHIP_FACE)
        sketch.oval(mix(palette.PANEL, palette.MUTED, 0.4), (0, 0, 1, _CHIP_FACE))
        sketch.oval(palette.PLATE, (0.07, 0.06, 0.86, _CHIP_FACE - 0.12))
        return sketch.finish()
    front = min(count, _TALLEST_STACK)
    back = min(count - front, _TALLEST_STACK)
    return _pile([(0.42, -0.14, back), (0, 0, front)] if back else [(0, 0, front)], width)


@lru_cache(maxsize=16)
def pot(count: int, width: int) -> Surface:
    """A pile that spreads and rises as the pot grows."""
    spots = [(0.0, 0.0), (-0.98, 0.1), (0.98, 0.12), (-0.48, 0.52), (0.52, 0.55)]
    spots += [(-0.55, -0.42), (0.55, -0.4)]
    heights = [0] * len(spots)
    chance = random.Random(4)  # the same pile every time, one chip higher
    for placed in range(min(count, _MOST_IN_POT)):
        open_spots = range(min(len(spots), 1 + (placed + 1) // 2))
        heights[min(open_spots, key=lambda spot: heights[spot] + chance.random() * 2.5)] += 1
    stacks = [(x, y, height) for (x, y), height in zip(spots, heights, strict=True) if height]
    return _pile(sorted(stacks, key=lambda each: each[1]), width) if stacks else blank(1, 1)


def _pile(stacks: list[tuple[float, float, int]], width: int) -> Surface:
    """Stacks as (x, y, chips), in chip widths, from the back to the front."""
    chips = [
        (chip(width, level % 4), chip(width).get_rect(x=round(x * width), y=round(top * width)))
        for x, y, height in stacks
        for level in range(height)
        for top in [y - level * _CHIP_EDGE]
    ]
    bounds = chips[0][1].unionall([place for _, place in chips])
    surface = blank(*bounds.size)
    for picture, place in chips:
        surface.blit(picture, place.move(-bounds.x, -bounds.y))
    return surface


@lru_cache(maxsize=64)
def bottle(fill: float, height: int) -> Surface:
    def drawn(colour: Colour) -> Surface:
        sketch = Drawing(round(height / 2.2), 2.2)
        sketch.box(colour, (0, 0.95, 1, 1.25), 0.2)
        sketch.oval(colour, (0, 0.6, 1, 0.95))
        sketch.polygon(colour, [(0.34, 0.1), (0.66, 0.1), (0.74, 0.8), (0.26, 0.8)])
        sketch.box(mix(colour, CREAM, 0.5), (0.16, 1.05, 0.13, 0.9), 0.06)
        sketch.box(CREAM, (0.28, 0, 0.44, 0.17), 0.05)
        return sketch.finish()

    return _filled(drawn(palette.BOTTLE), drawn(palette.DRINK), fill * 0.8)


@lru_cache(maxsize=16)
def glass(fill: float, height: int) -> Surface:
    """The glass in the centre, with a head on whatever it holds."""
    aspect, base = 1.35, 1.24
    level = base - fill * 1.02

    def between(top: float, bottom: float, wall: float) -> list[tuple[float, float]]:
        upper, lower = wall + 0.11 * top, wall + 0.11 * bottom
        return [(upper, top), (1 - upper, top), (1 - lower, bottom), (lower, bottom)]

    sketch = Drawing(round(height / aspect), aspect)
    sketch.polygon(mix(palette.FELT, CREAM, 0.75), between(0, aspect, 0))
    sketch.polygon(mix(palette.FELT, CREAM, 0.12), between(0.025, base, 0.035))
    if fill:
        sketch.polygon(palette.DRINK, between(level, base, 0.035))
        sketch.polygon(CREAM, between(level - 0.1, level, 0.035))
        for index in range(round(fill * 9)):
            spot = (0.55 + 0.17 * math.sin(index * 2.4), base - 0.07 - index * 0.1)
            sketch.dot(mix(palette.DRINK, CREAM, 0.6), spot, 0.02)
    sketch.polygon(CREAM, [(0.15, 0.2), (0.19, 0.2), (0.27, 1.1), (0.25, 1.1)])
    return sketch.finish()


@lru_cache(maxsize=4)
def drop(width: int) -> Surface:
    """A swig on its way."""
    sketch = Drawing(width, 1.1)
    sketch.dot(palette.DRINK, (0.5, 0.72), 0.36)
    sketch.polygon(palette.DRINK, [(0.5, 0), (0.82, 0.56), (0.18, 0.56)])
    sketch.dot(CREAM, (0.38, 0.72), 0.08)
    return sketch.finish()


@lru_cache(maxsize=8)
def crown(width: int, colour: Colour = palette.GOLD) -> Surface:
    sketch = Drawing(width, 0.75)
    peaks = [(0.08, 0.22), (0.5, 0.08), (0.92, 0.22)]
    outline = [peaks[0], (0.31, 0.42), peaks[1], (0.69, 0.42), peaks[2], (0.82, 0.7), (0.18, 0.7)]
    sketch.polygon(colour, outline)
    sketch.box(mix(colour, palette.WOOD, 0.4), (0.16, 0.63, 0.68, 0.12), 0.04)
    for peak in peaks:
        sketch.dot(CREAM, peak, 0.07)
    return sketch.finish()


@lru_cache(maxsize=2)
def globe(width: int) -> Surface:
    sketch, sea = Drawing(width), _LETTER_COLOURS["L"]
    for across in 1.0, 0.5:
        sketch.oval(CREAM, ((1 - across) / 2, 0, across, 1))
        sketch.oval(sea, ((1 - across) / 2 + 0.07, 0.07, across - 0.14, 0.86))
    for y in 0.31, 0.62:
        sketch.box(CREAM, (0.05, y, 0.9, 0.07))
    return sketch.finish()


@lru_cache(maxsize=32)
def phone(width: int, case: Colour, screen: Colour) -> Surface:
    sketch = Drawing(width, 1.7)
    sketch.box(case, (0, 0, 1, 1.7), 0.22)
    sketch.box(screen, (0.16, 0.2, 0.68, 1.14), 0.05)
    return sketch.finish()


@lru_cache(maxsize=256)
def confetti(colour: Colour, size: int, angle: int) -> Surface:
    scrap = blank(size, size / 2)
    scrap.fill(colour)
    return pygame.transform.rotozoom(scrap, angle, 1)


def _filled(empty: Surface, full: Surface, share: float) -> Surface:
    width, height = empty.get_size()
    top = round(height * (1 - share))
    empty.blit(full, (0, top), (0, top, width, height))
    return empty


@lru_cache(maxsize=4)
def arrow(width: int, colour: Colour) -> Surface:
    """Points down. Fonts cannot be relied on for symbols."""
    sketch = Drawing(width, 0.6)
    sketch.polygon(colour, [(0, 0), (1, 0), (0.5, 0.6)])
    return sketch.finish()


_METAL = {"lefty": (120, 178, 250), "righty": (250, 150, 110), "robot": (190, 198, 212)}
_GLANCE = {"lefty": -1, "righty": 1, "robot": 0}


@lru_cache(maxsize=32)
def robot_face(who: str, mood: int, size: int) -> Surface:
    """Lefty looks left, and Righty right. The mood is -1, 0 or 1."""
    sketch, metal, glance = Drawing(size), _METAL[who], _GLANCE[who]
    tip = 0.5 + 0.18 * glance
    sketch.polygon(INK, [(0.45, 0.24), (0.55, 0.24), (tip + 0.03, 0.09), (tip - 0.03, 0.09)])
    sketch.dot(INK, (tip, 0.09), 0.09)
    sketch.dot(GOLD, (tip, 0.09), 0.06)
    sketch.box(INK, (0, 0.45, 1, 0.28), 0.06)
    sketch.box(mix(metal, INK, 0.3), (0.03, 0.48, 0.94, 0.22), 0.04)
    sketch.box(INK, (0.08, 0.2, 0.84, 0.78), 0.22 if glance < 0 else 0.12)
    sketch.box(metal, (0.115, 0.235, 0.77, 0.71), 0.19 if glance < 0 else 0.09)
    for x in 0.34, 0.66:
        sketch.dot(INK, (x, 0.49), 0.145)
        sketch.dot(CREAM, (x, 0.49), 0.12)
        sketch.dot(INK, (x + 0.05 * glance, 0.49 - 0.02 * mood), 0.062)
    if mood > 0:
        sketch.polygon(INK, arc((0.5, 0.7), (0.22, 0.18), 0.25, 0.75, 12))
        sketch.box(CREAM, (0.34, 0.72, 0.32, 0.055))
    elif mood < 0:
        sketch.polygon(INK, arc((0.5, 0.86), (0.16, 0.13), -0.25, 0.25, 12))
    else:
        sketch.box(INK, (0.34, 0.75, 0.32, 0.07), 0.03)
    return sketch.finish()
