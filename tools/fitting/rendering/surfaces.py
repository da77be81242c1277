"""What dice are thrown on, as textures in linear light. A die is about 40 pixels wide on them."""

from collections.abc import Callable

import cv2
import numpy as np

from tools.fitting.rendering.lots import (
    Lot,
    any_colour,
    earthy,
    fonts,
    noise,
    pale,
    pick,
    spread,
    word,
    write,
)
from vision.frames import Image

SIZE = 320
_Y, _X = np.mgrid[:SIZE, :SIZE].astype(np.float32)


def surface(lot: Lot) -> Image:
    texture = pick(lot, SURFACES)(lot)
    if lot.random() < 0.25:  # the edge of a mat or a sheet of paper
        texture = _mixed(texture, pick(lot, SURFACES)(lot), _slanted(lot)[0] > lot.uniform(0, 110))
    for _ in range(pick(lot, (0, 0, 3, 12))):  # crumbs, stains and scratches
        _scatter_shape(lot, texture, spread(lot, 1, 8), any_colour(lot))
    return texture


def with_coaster(lot: Lot, texture: Image, centre: Image) -> Image:
    """A mat or a dish with a die in its middle, which looks much like a larger die or a chip."""
    if lot.random() < 0.35:
        gaps, radius = np.hypot(_X - centre[0], _Y - centre[1]), lot.uniform(35, 90)
        ridges = np.sin(gaps / spread(lot, 1, 6)) * (gaps > 0.7 * radius) * lot.uniform(0, 0.5)
        return _mixed(texture, _shaded(any_colour(lot), ridges), gaps < radius)
    side, angle = lot.uniform(60, 170), pick(lot, (0, lot.uniform(0, 90)))
    corners = cv2.boxPoints((tuple(centre), (side, side * lot.uniform(0.85, 1.15)), angle))
    mask = cv2.fillPoly(np.zeros((SIZE, SIZE), np.uint8), [corners.astype(np.int32)], (1,))
    return _mixed(_plain(lot), texture, mask)


def _plain(lot: Lot) -> Image:
    colour = pick(lot, (pale, any_colour, any_colour))(lot)
    return _shaded(colour, 0.01 * noise(lot, SIZE, 2) + 0.03 * noise(lot, SIZE, 80))


def _fibrous(lot: Lot) -> Image:
    """Felt, cork, carpet or stone."""
    shade = sum(
        spread(lot, 0.02, 0.25) * noise(lot, SIZE, spread(lot, low, 4 * low)) for low in (1.2, 4)
    )
    return _shaded(any_colour(lot), shade + 0.05 * noise(lot, SIZE, 50))


def _wood(lot: Lot) -> Image:
    rings = np.sin(_Y * spread(lot, 0.08, 0.7) + 2.2 * noise(lot, SIZE, 60, 5)) ** 6
    shade = lot.uniform(0.03, 0.2) * noise(lot, SIZE, 2, 25) - lot.uniform(0.1, 0.6) * rings
    plank = lot.uniform(50, 400)
    shade += 0.15 * np.sin(_Y // plank * 7) - 0.6 * (_Y % plank < 2)
    for x, y in lot.uniform(0, SIZE, (lot.integers(4), 2)):  # knots
        shade -= 0.8 * np.exp(-((_X - x) ** 2 / 2 + (_Y - y) ** 2) / spread(lot, 10, 150))
    return _spun(lot, _shaded(pick(lot, (earthy, earthy, pale))(lot), shade))


def _checked(lot: Lot) -> Image:
    """Gingham, stripes, tiles or a weave."""
    across, down = (each / spread(lot, 4, 110) for each in _slanted(lot))
    down = pick(lot, (down, down * np.ptp(across) / np.ptp(down)))
    width = pick(lot, (0.5, lot.uniform(0.05, 0.5)))
    one, other = across % 1 < width, down % 1 < width
    mask = pick(lot, (one / 2 + other / 2, one ^ other, one | other, one))
    return _mixed(_fibrous(lot), _plain(lot), mask)


def _woven(lot: Lot) -> Image:
    """A coarse cloth or a rug, whose lumps cast shadows the size of pips."""
    (across, down), pitch = _slanted(lot), spread(lot, 1.2, 5)
    wander, threads = lot.uniform(0.2, 1.5) * noise(lot, SIZE, 6 * pitch), lot.random()
    height = threads * np.sin(across / pitch + wander) * np.sin(down / pitch / spread(lot, 1, 2))
    height += (1 - threads) * noise(lot, SIZE, 3.5 * pitch)
    lit = pitch * np.gradient(height, axis=0) + lot.uniform(-1, 1) * height
    return _shaded(any_colour(lot), np.tanh(2 * lit) * spread(lot, 0.15, 1.2))


def _polka(lot: Lot) -> Image:
    (across, down), pitch = _slanted(lot), spread(lot, 12, 85)
    across += down // pitch % 2 * pitch * pick(lot, (0, 0.5))
    gaps = np.hypot(across % pitch - pitch / 2, down % pitch - pitch / 2)
    return _mixed(_plain(lot), _plain(lot), np.clip(pitch * lot.uniform(0.07, 0.3) - gaps, 0, 1))


def _lettered(lot: Lot) -> Image:
    mask, font, height = (
        np.zeros((SIZE, SIZE), np.uint8),
        pick(lot, fonts()),
        spread(lot, 0.04, 0.13),
    )
    for y in np.arange(0.1, 1, height * lot.uniform(1.5, 3.5)):
        text = pick(lot, (f"{word(lot)} {word(lot)}", "L  C  R", word(lot).lower()))
        write(mask, text, font, (lot.uniform(0.3, 0.7), y), height, 1)
    return _spun(lot, _mixed(_plain(lot), _plain(lot), mask / 255))


def _floral(lot: Lot) -> Image:
    texture = _mixed(_plain(lot), _plain(lot), noise(lot, SIZE, spread(lot, 12, 50)) > 0.7)
    colours, petals = [any_colour(lot).tolist() for _ in range(4)], lot.integers(4, 9)
    radius = spread(lot, 6, 20)
    for x, y, turn in lot.uniform(0, SIZE, (lot.integers(8, 30), 3)):
        colour = pick(lot, colours[1:])
        for angle in turn + np.arange(petals) * 2 * np.pi / petals:
            at = round(x + radius * np.cos(angle)), round(y + radius * np.sin(angle))
            cv2.circle(texture, at, round(radius * 3.4 / petals), colour, -1)
        cv2.circle(texture, (round(x), round(y)), round(radius / 2), colours[0], -1)
    return texture


def _jumble(lot: Lot) -> Image:
    """Shapes upon shapes, which stands for all that no one thought to draw."""
    texture, colours = _plain(lot), [any_colour(lot) for _ in range(lot.integers(2, 9))]
    largest = spread(lot, 12, 90)
    for _ in range(round(spread(lot, 15, 250))):
        _scatter_shape(lot, texture, spread(lot, 3, largest), pick(lot, colours))
    texture *= np.exp(lot.uniform(0, 0.3) * noise(lot, SIZE, spread(lot, 3, 40)))[..., None]
    return cv2.GaussianBlur(texture, (0, 0), spread(lot, 0.4, 2.5))


def _blotched(lot: Lot) -> Image:
    """Leather, terrazzo or a busy print."""
    texture = _fibrous(lot)
    for _ in range(lot.integers(1, 4)):
        blots = noise(lot, SIZE, spread(lot, 4, 35), spread(lot, 1, 3)) - lot.uniform(0, 1.5)
        texture = _mixed(texture, _plain(lot), np.clip(blots * spread(lot, 1, 8), 0, 1))
    return _spun(lot, texture)


SURFACES: list[Callable[[Lot], Image]] = [
    *(_plain, _fibrous, _wood, _jumble) * 2,
    *(_plain, _checked, _checked, _polka, _polka, _lettered, _floral, _blotched, _woven, _woven),
]


def _scatter_shape(lot: Lot, texture: Image, radius: float, colour: Image) -> None:
    centre, kind = lot.uniform(0, SIZE, 2), lot.integers(4)
    points = (centre + radius * lot.uniform(-1.5, 1.5, (lot.integers(3, 7), 2))).astype(np.int32)
    box = tuple(centre), (2 * radius, 2 * radius * lot.uniform(0.3, 1)), lot.uniform(0, 180)
    if kind == 0:
        cv2.ellipse(texture, box, colour.tolist(), pick(lot, (-1, -1, 2)))
    elif kind == 1:
        cv2.fillPoly(texture, [cv2.boxPoints(box).astype(np.int32)], colour.tolist())
    elif kind == 2:
        cv2.fillPoly(texture, [points], colour.tolist())
    else:
        cv2.polylines(texture, [points], False, colour.tolist(), int(lot.integers(1, 5)))


def _slanted(lot: Lot) -> tuple[Image, Image]:
    angle = lot.uniform(0, 2 * np.pi)
    cos, sin, x, y = np.float32(np.cos(angle)), np.float32(np.sin(angle)), _X - 160, _Y - 160
    return cos * x + sin * y, cos * y - sin * x


def _spun(lot: Lot, texture: Image) -> Image:
    turn = cv2.getRotationMatrix2D((SIZE / 2, SIZE / 2), lot.uniform(0, 360), 1)
    return cv2.warpAffine(texture, turn, (SIZE, SIZE), borderMode=cv2.BORDER_REFLECT)


def _shaded(colour: Image, shade: Image) -> Image:
    return cv2.merge([np.clip(1 + shade, 0.1, 2).astype(np.float32) * part for part in colour])


def _mixed(ground: Image, ink: Image, mask: Image) -> Image:
    share = mask.astype(np.float32)
    return cv2.blendLinear(ground, ink, 1 - share, share)
