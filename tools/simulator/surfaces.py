"""What dice are thrown on, as textures in linear light. A die is about 40 pixels wide on them."""

from collections.abc import Callable

import cv2
import numpy as np

from tools.simulator.sampling import (
    Rng,
    any_colour,
    earthy,
    fonts,
    log_uniform,
    noise,
    pale,
    pick,
    word,
    write,
)
from vision.frames import Image

SIZE = 320
_Y, _X = np.mgrid[:SIZE, :SIZE].astype(np.float32)


def surface(rng: Rng) -> Image:
    texture = pick(rng, SURFACES)(rng)
    if rng.random() < 0.25:  # the edge of a mat or a sheet of paper
        texture = _mixed(texture, pick(rng, SURFACES)(rng), _slanted(rng)[0] > rng.uniform(0, 110))
    for _ in range(pick(rng, (0, 0, 3, 12))):  # crumbs, stains and scratches
        _scatter_shape(rng, texture, log_uniform(rng, 1, 8), any_colour(rng))
    return texture


def with_coaster(rng: Rng, texture: Image, centre: Image) -> Image:
    """A mat or a dish with a die in its middle, which looks much like a larger die or a chip."""
    if rng.random() < 0.35:
        gaps, radius = np.hypot(_X - centre[0], _Y - centre[1]), rng.uniform(35, 90)
        ridges = np.sin(gaps / log_uniform(rng, 1, 6)) * (gaps > 0.7 * radius) * rng.uniform(0, 0.5)
        return _mixed(texture, _shaded(any_colour(rng), ridges), gaps < radius)
    side, angle = rng.uniform(60, 170), pick(rng, (0, rng.uniform(0, 90)))
    corners = cv2.boxPoints((tuple(centre), (side, side * rng.uniform(0.85, 1.15)), angle))
    mask = cv2.fillPoly(np.zeros((SIZE, SIZE), np.uint8), [corners.astype(np.int32)], (1,))
    return _mixed(_plain(rng), texture, mask)


def _plain(rng: Rng) -> Image:
    colour = pick(rng, (pale, any_colour, any_colour))(rng)
    return _shaded(colour, 0.01 * noise(rng, SIZE, 2) + 0.03 * noise(rng, SIZE, 80))


def _fibrous(rng: Rng) -> Image:
    """Felt, cork, carpet or stone."""
    shade = sum(
        log_uniform(rng, 0.02, 0.25) * noise(rng, SIZE, log_uniform(rng, low, 4 * low))
        for low in (1.2, 4)
    )
    return _shaded(any_colour(rng), shade + 0.05 * noise(rng, SIZE, 50))


def _wood(rng: Rng) -> Image:
    rings = np.sin(_Y * log_uniform(rng, 0.08, 0.7) + 2.2 * noise(rng, SIZE, 60, 5)) ** 6
    shade = rng.uniform(0.03, 0.2) * noise(rng, SIZE, 2, 25) - rng.uniform(0.1, 0.6) * rings
    plank = rng.uniform(50, 400)
    shade += 0.15 * np.sin(_Y // plank * 7) - 0.6 * (_Y % plank < 2)
    for x, y in rng.uniform(0, SIZE, (rng.integers(4), 2)):  # knots
        shade -= 0.8 * np.exp(-((_X - x) ** 2 / 2 + (_Y - y) ** 2) / log_uniform(rng, 10, 150))
    return _spun(rng, _shaded(pick(rng, (earthy, earthy, pale))(rng), shade))


def _checked(rng: Rng) -> Image:
    """Gingham, stripes, tiles or a weave."""
    across, down = (each / log_uniform(rng, 4, 110) for each in _slanted(rng))
    down = pick(rng, (down, down * np.ptp(across) / np.ptp(down)))
    width = pick(rng, (0.5, rng.uniform(0.05, 0.5)))
    one, other = across % 1 < width, down % 1 < width
    mask = pick(rng, (one / 2 + other / 2, one ^ other, one | other, one))
    return _mixed(_fibrous(rng), _plain(rng), mask)


def _woven(rng: Rng) -> Image:
    """A coarse cloth or a rug, whose lumps cast shadows the size of pips."""
    (across, down), pitch = _slanted(rng), log_uniform(rng, 1.2, 5)
    wander, threads = rng.uniform(0.2, 1.5) * noise(rng, SIZE, 6 * pitch), rng.random()
    height = (
        threads * np.sin(across / pitch + wander) * np.sin(down / pitch / log_uniform(rng, 1, 2))
    )
    height += (1 - threads) * noise(rng, SIZE, 3.5 * pitch)
    lit = pitch * np.gradient(height, axis=0) + rng.uniform(-1, 1) * height
    return _shaded(any_colour(rng), np.tanh(2 * lit) * log_uniform(rng, 0.15, 1.2))


def _polka(rng: Rng) -> Image:
    (across, down), pitch = _slanted(rng), log_uniform(rng, 12, 85)
    across += down // pitch % 2 * pitch * pick(rng, (0, 0.5))
    gaps = np.hypot(across % pitch - pitch / 2, down % pitch - pitch / 2)
    return _mixed(_plain(rng), _plain(rng), np.clip(pitch * rng.uniform(0.07, 0.3) - gaps, 0, 1))


def _lettered(rng: Rng) -> Image:
    mask, font, height = (
        np.zeros((SIZE, SIZE), np.uint8),
        pick(rng, fonts()),
        log_uniform(rng, 0.04, 0.13),
    )
    for y in np.arange(0.1, 1, height * rng.uniform(1.5, 3.5)):
        text = pick(rng, (f"{word(rng)} {word(rng)}", "L  C  R", word(rng).lower()))
        write(mask, text, font, (rng.uniform(0.3, 0.7), y), height, 1)
    return _spun(rng, _mixed(_plain(rng), _plain(rng), mask / 255))


def _floral(rng: Rng) -> Image:
    texture = _mixed(_plain(rng), _plain(rng), noise(rng, SIZE, log_uniform(rng, 12, 50)) > 0.7)
    colours, petals = [any_colour(rng).tolist() for _ in range(4)], rng.integers(4, 9)
    radius = log_uniform(rng, 6, 20)
    for x, y, turn in rng.uniform(0, SIZE, (rng.integers(8, 30), 3)):
        colour = pick(rng, colours[1:])
        for angle in turn + np.arange(petals) * 2 * np.pi / petals:
            at = round(x + radius * np.cos(angle)), round(y + radius * np.sin(angle))
            cv2.circle(texture, at, round(radius * 3.4 / petals), colour, -1)
        cv2.circle(texture, (round(x), round(y)), round(radius / 2), colours[0], -1)
    return texture


def _jumble(rng: Rng) -> Image:
    """Shapes upon shapes, which stands for all that no one thought to draw."""
    texture, colours = _plain(rng), [any_colour(rng) for _ in range(rng.integers(2, 9))]
    largest = log_uniform(rng, 12, 90)
    for _ in range(round(log_uniform(rng, 15, 250))):
        _scatter_shape(rng, texture, log_uniform(rng, 3, largest), pick(rng, colours))
    texture *= np.exp(rng.uniform(0, 0.3) * noise(rng, SIZE, log_uniform(rng, 3, 40)))[..., None]
    return cv2.GaussianBlur(texture, (0, 0), log_uniform(rng, 0.4, 2.5))


def _blotched(rng: Rng) -> Image:
    """Leather, terrazzo or a busy print."""
    texture = _fibrous(rng)
    for _ in range(rng.integers(1, 4)):
        blots = noise(rng, SIZE, log_uniform(rng, 4, 35), log_uniform(rng, 1, 3)) - rng.uniform(
            0, 1.5
        )
        texture = _mixed(texture, _plain(rng), np.clip(blots * log_uniform(rng, 1, 8), 0, 1))
    return _spun(rng, texture)


SURFACES: list[Callable[[Rng], Image]] = [
    *(_plain, _fibrous, _wood, _jumble) * 2,
    *(_plain, _checked, _checked, _polka, _polka, _lettered, _floral, _blotched, _woven, _woven),
]


def _scatter_shape(rng: Rng, texture: Image, radius: float, colour: Image) -> None:
    centre, kind = rng.uniform(0, SIZE, 2), rng.integers(4)
    points = (centre + radius * rng.uniform(-1.5, 1.5, (rng.integers(3, 7), 2))).astype(np.int32)
    box = tuple(centre), (2 * radius, 2 * radius * rng.uniform(0.3, 1)), rng.uniform(0, 180)
    if kind == 0:
        cv2.ellipse(texture, box, colour.tolist(), pick(rng, (-1, -1, 2)))
    elif kind == 1:
        cv2.fillPoly(texture, [cv2.boxPoints(box).astype(np.int32)], colour.tolist())
    elif kind == 2:
        cv2.fillPoly(texture, [points], colour.tolist())
    else:
        cv2.polylines(texture, [points], False, colour.tolist(), int(rng.integers(1, 5)))


def _slanted(rng: Rng) -> tuple[Image, Image]:
    angle = rng.uniform(0, 2 * np.pi)
    cos, sin, x, y = np.float32(np.cos(angle)), np.float32(np.sin(angle)), _X - 160, _Y - 160
    return cos * x + sin * y, cos * y - sin * x


def _spun(rng: Rng, texture: Image) -> Image:
    turn = cv2.getRotationMatrix2D((SIZE / 2, SIZE / 2), rng.uniform(0, 360), 1)
    return cv2.warpAffine(texture, turn, (SIZE, SIZE), borderMode=cv2.BORDER_REFLECT)


def _shaded(colour: Image, shade: Image) -> Image:
    return cv2.merge([np.clip(1 + shade, 0.1, 2).astype(np.float32) * part for part in colour])


def _mixed(ground: Image, ink: Image, mask: Image) -> Image:
    share = mask.astype(np.float32)
    return cv2.blendLinear(ground, ink, 1 - share, share)
