"""The computer players' faces."""

from functools import lru_cache

from pygame import Surface

from pi_table.display.palette import CREAM, GOLD, INK, mix
from pi_table.display.shapes import Sketch, arc

_METAL = {"lefty": (120, 178, 250), "righty": (250, 150, 110), "robot": (190, 198, 212)}
_GLANCE = {"lefty": -1, "righty": 1, "robot": 0}


@lru_cache(maxsize=32)
def face(who: str, mood: int, size: int) -> Surface:
    """Lefty looks left, and Righty right. The mood is -1, 0 or 1."""
    sketch, metal, glance = Sketch(size), _METAL[who], _GLANCE[who]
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
