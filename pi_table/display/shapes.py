"""Shapes with smooth edges. pygame draws jagged ones, so these are computed or scaled down."""

import math
import random
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect, Surface

from pi_table.display import palette
from pi_table.display.palette import Colour, mix

Point = tuple[float, float]

_OVERSAMPLING = 3


def blank(width: float, height: float) -> Surface:
    return Surface((max(1, round(width)), max(1, round(height))), pygame.SRCALPHA)


class Drawing:
    """A small picture, drawn in units of its own width."""

    def __init__(self, width: int, aspect: float = 1.0) -> None:
        self._size = (max(1, width), max(1, round(width * aspect)))
        self._large = blank(self._size[0] * _OVERSAMPLING, self._size[1] * _OVERSAMPLING)
        self._scale = self._large.get_width()

    def box(self, colour: Colour, area: Sequence[float], radius: float = 0.0) -> None:
        corner = round(radius * self._scale)
        pygame.draw.rect(self._large, colour, self._rect(area), border_radius=corner)

    def oval(self, colour: Colour, area: Sequence[float]) -> None:
        pygame.draw.ellipse(self._large, colour, self._rect(area))

    def dot(self, colour: Colour, centre: Point, radius: float) -> None:
        self.oval(colour, (centre[0] - radius, centre[1] - radius, 2 * radius, 2 * radius))

    def polygon(self, colour: Colour, points: Sequence[Point]) -> None:
        scaled = [(x * self._scale, y * self._scale) for x, y in points]
        pygame.draw.polygon(self._large, colour, scaled)

    def finish(self) -> Surface:
        return pygame.transform.smoothscale(self._large, self._size)

    def _rect(self, area: Sequence[float]) -> Rect:
        left, top, width, height = (round(each * self._scale) for each in area)
        return Rect(left, top, width, height)


def arc(centre: Point, radii: Point, start: float, end: float, steps: int = 8) -> list[Point]:
    """Points along an ellipse. Angles are in turns, clockwise from the top."""
    angles = (math.tau * (start + (end - start) * step / steps) for step in range(steps + 1))
    return [
        (centre[0] + radii[0] * math.sin(angle), centre[1] - radii[1] * math.cos(angle))
        for angle in angles
    ]


@lru_cache(maxsize=128)
def disc(diameter: int, colour: Colour) -> Surface:
    """Computed, because scaling down darkens a colour enough to show in a card's corners."""
    across, down = _beyond_corners(diameter, diameter, diameter / 2)
    return _tinted(colour, 255 * np.clip(diameter / 2 + 0.3 - np.hypot(across, down), 0, 1))


@lru_cache(maxsize=96)
def card(size: tuple[int, int], radius: int, colour: Colour) -> Surface:
    """A rounded rectangle. Only its corners need smoothing, so large ones are cheap too."""
    surface = blank(*size)
    width, height = surface.get_size()
    radius = max(1, min(radius, width // 2, height // 2))
    surface.fill(colour, (radius, 0, width - 2 * radius, height))
    surface.fill(colour, (0, radius, width, height - 2 * radius))
    for x, from_x in ((0, 0), (width - radius, radius)):
        for y, from_y in ((0, 0), (height - radius, radius)):
            surface.blit(disc(2 * radius, colour), (x, y), (from_x, from_y, radius, radius))
    return surface


@lru_cache(maxsize=32)
def glow(size: tuple[int, int], blur: int, colour: Colour, opacity: int) -> Surface:
    """A soft patch that reaches `blur` pixels beyond a card of this size. In black, a shadow."""
    width, height = size[0] + 2 * blur, size[1] + 2 * blur
    across, down = _beyond_corners(width, height, 2 * blur)
    share = np.clip(1 - np.hypot(across, down) / (2 * blur), 0, 1)
    return _tinted(colour, opacity * share * share * (3 - 2 * share))


@lru_cache(maxsize=4)
def halo(diameter: int, colour: Colour, opacity: int) -> Surface:
    """A round light that fades out towards its rim."""
    across, down = _beyond_corners(diameter, diameter, diameter / 2)
    share = np.clip(1 - np.hypot(across, down) / (diameter / 2), 0, 1)
    return _tinted(colour, opacity * share * share * (3 - 2 * share))


@lru_cache(maxsize=96)
def ring(diameter: int, thickness: float, colour: Colour, share: float = 1.0) -> Surface:
    """A ring, filled clockwise from the top. Its thickness is a share of its diameter."""
    sketch = Drawing(diameter)
    outer = arc((0.5, 0.5), (0.49, 0.49), 0, share, steps=48)
    inner = arc((0.5, 0.5), (0.49 - thickness, 0.49 - thickness), share, 0, steps=48)
    sketch.polygon(colour, outer + inner)
    return sketch.finish()


@lru_cache(maxsize=4)
def felt(size: tuple[int, int], radius: int, rail: int, lit: Colour, shade: Colour) -> Surface:
    """The table: lamp-lit cloth inside a wooden rail, on the backdrop."""
    width, height = size
    # One quarter is computed and then mirrored, which a Pi notices.
    half = ((width + 1) // 2, (height + 1) // 2)
    across, down = _beyond_corners(width, height, radius, signed=True)
    across, down = across[: half[0]], down[:, : half[1]]
    outside = np.hypot(np.maximum(across, 0), np.maximum(down, 0))
    depth = (radius - outside - np.minimum(np.maximum(across, down), 0)) / rail

    cloth = mix(lit, shade, 0.45)
    profile = (
        (0.0, palette.BACKDROP),
        (1.5 / rail, mix(palette.WOOD, palette.INK, 0.55)),
        (0.4, mix(palette.WOOD, palette.CREAM, 0.1)),
        (0.8, mix(palette.WOOD, palette.INK, 0.3)),
        (0.9, mix(palette.GOLD, palette.WOOD, 0.4)),
        (1.0, mix(shade, palette.INK, 0.5)),
        (1.5, shade),
        (3.5, cloth),
    )
    x = np.linspace(1, 0, half[0], dtype=np.float32)[:, None]
    y = np.linspace(1, 0, half[1], dtype=np.float32)[None, :]
    lamp = np.clip(1 - (x * x + y * y), 0, 1) * np.clip(depth - 1, 0, 1)
    noise = np.frombuffer(random.Random(0).randbytes(half[0] * half[1]), np.int8).reshape(half)
    weave = noise // 64 * (depth > 1)
    quarter = np.empty((*half, 3), np.uint8)
    for channel in range(3):
        base = np.interp(depth, [at for at, _ in profile], [rgb[channel] for _, rgb in profile])
        quarter[..., channel] = base + lamp * (lit[channel] - cloth[channel]) + weave

    surface = Surface(size)
    corner = pygame.surfarray.make_surface(quarter)
    for right in (False, True):
        for bottom in (False, True):
            place = (right * (width - half[0]), bottom * (height - half[1]))
            surface.blit(pygame.transform.flip(corner, right, bottom), place)
    return surface


def _tinted(colour: Colour, opacities: NDArray[Any]) -> Surface:
    surface = blank(*opacities.shape)
    surface.fill(colour)
    pygame.surfarray.pixels_alpha(surface)[:] = opacities
    return surface


def _beyond_corners(
    width: int, height: int, radius: float, signed: bool = False
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """How far each column and each row lies beyond the centres of a card's corner circles."""

    def along(length: int) -> NDArray[np.float32]:
        beyond = np.abs(np.arange(length) - (length - 1) / 2) - (length / 2 - radius)
        return np.asarray(beyond if signed else np.maximum(beyond, 0), dtype=np.float32)

    return along(width)[:, None], along(height)[None, :]
