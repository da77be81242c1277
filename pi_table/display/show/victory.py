"""The win, on the whole screen."""

import math
from functools import lru_cache

import pygame
from pygame import Rect, Surface

from pi_table.display import palette, pieces, robots, shapes
from pi_table.display.canvas import Canvas
from pi_table.display.palette import BACKDROP, CREAM, GOLD, MUTED, Colour, mix
from pi_table.display.show import confetti
from pi_table.flow.scenes import Headline, Tabletop

_RAYS = 14
_DROP_SECONDS = 0.7


def paint(
    canvas: Canvas, size: tuple[int, int], headline: Headline, scene: Tabletop, time: float
) -> None:
    assert scene.victory
    assert scene.winner is not None
    whole, face = Rect((0, 0), size), scene.victory.face
    colour, room = palette.seat_colour(headline.colour or 0), whole.width - canvas.px(50)

    def at(down: float, across: float = 0) -> tuple[int, int]:
        return whole.centerx + round(across * canvas.unit), whole.centery + round(
            down * canvas.unit
        )

    canvas.put(_backdrop(size, MUTED if face else colour, 0 if face else _RAYS), topleft=(0, 0))
    if face:
        canvas.put(robots.face(face, 1, canvas.px(170)), center=at(-130 - _bounce(canvas, time)))
        canvas.tag(headline.title, 50, colour, room, center=at(5))
        canvas.text(headline.call, 44, CREAM, room, center=at(78))
        canvas.text(scene.victory.remark, 26, MUTED, room, center=at(134))
        return
    has_chips = scene.tokens.look == "chips"
    if has_chips and whole.width > whole.height:
        for side in -1, 1:
            pile = pieces.pot(scene.seats[scene.winner].count, canvas.px(48))
            canvas.put(pile, midbottom=at(186, 300 * side))
    confetti.paint(canvas, Rect(0, 0, size[0], size[1] - canvas.px(50)), time, with_chips=has_chips)
    canvas.tag(headline.title, 88, colour, room, center=at(-28))
    canvas.put(pieces.crown(canvas.px(140)), midbottom=at(-86 - _bounce(canvas, time)))
    canvas.text(headline.call, 76, GOLD, min(room, canvas.px(440)), center=at(88))
    words = " · ".join(filter(None, (scene.victory.remark, headline.aside)))
    canvas.text(words, 22, CREAM, min(room, canvas.px(440)), center=at(154))


def _bounce(canvas: Canvas, time: float) -> float:
    """Units above its resting place."""
    if canvas.has_come(_DROP_SECONDS, time):
        return 0
    to_go = 1 - time / _DROP_SECONDS
    return 28 * to_go**2 * abs(math.cos((1 - to_go) * 2.5 * math.pi))


@lru_cache(maxsize=1)
def _backdrop(size: tuple[int, int], colour: Colour, rays: int) -> Surface:
    """It stays dark, because the screen also lights the tray."""
    surface = Surface(size, 0, 32)
    surface.fill(mix(BACKDROP, colour, 0.07))
    centre, reach = (size[0] / 2, size[1] * 0.44), (size[0] + size[1],) * 2
    for ray in range(rays):
        wedge = shapes.arc(centre, reach, (ray - 0.25) / rays, (ray + 0.25) / rays, steps=1)
        pygame.draw.polygon(surface, mix(BACKDROP, colour, 0.14), [centre, *wedge])
    light = pygame.transform.smoothscale(shapes.halo(64, colour, 76), size)
    surface.blit(light, (0, centre[1] - size[1] / 2))
    return surface
