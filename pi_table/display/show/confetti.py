"""Confetti, with a few chips among it."""

import math
import random
from functools import cache

from pygame import Rect

from pi_table.display import palette, pieces
from pi_table.display.canvas import Canvas

_SCRAPS = 110
_LATEST_START, _SLOWEST_FALL = 3.6, 2.8  # seconds


def paint(canvas: Canvas, area: Rect, time: float, with_chips: bool = False) -> None:
    if time < 0 or canvas.has_come(_LATEST_START + _SLOWEST_FALL, time):
        return
    size, inner = canvas.px(17), area.inflate(-canvas.px(50), -canvas.px(14))
    for scrap, (across, start, seconds) in enumerate(_scraps()):
        if 0 < (fallen := (time - start) / seconds) < 1:
            x = inner.x + inner.width * across + size * math.sin(time * 4 + scrap)
            spot = (int(x), int(inner.y + inner.height * fallen))
            if with_chips and scrap % 6 == 0:
                canvas.put(pieces.chip(2 * size, scrap % 4), center=spot)
            else:
                colour, angle = palette.seat_colour(scrap % 8), int(time * 14 + scrap) % 6 * 30
                canvas.put(pieces.confetti(colour, size, angle), center=spot)


@cache
def _scraps() -> list[tuple[float, float, float]]:
    """Many are on their way from the first frame."""
    chance = random.Random(0)
    return [
        (
            chance.random(),
            chance.triangular(-1, _LATEST_START, -0.5),
            chance.uniform(2, _SLOWEST_FALL),
        )
        for _ in range(_SCRAPS)
    ]
