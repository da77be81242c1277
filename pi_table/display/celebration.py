"""Draws the win and the podium, `time` seconds in. Infinity gives the still picture."""

import math
import random
from functools import cache, lru_cache

import pygame
from pygame import Rect, Surface

from pi_table.display import fonts, palette, pieces, shapes
from pi_table.display.canvas import Canvas
from pi_table.display.palette import BACKDROP, CREAM, GOLD, INK, MUTED, PANEL, Colour, mix
from pi_table.ui.scenes import AwardCard, Headline, PodiumPlace, PodiumScene, TableScene

_SCRAPS = 110
_LATEST_START, _SLOWEST_FALL = 3.6, 2.8  # seconds


def paint_confetti(canvas: Canvas, area: Rect, time: float, with_chips: bool = False) -> None:
    if time < 0 or canvas.has_come(_LATEST_START + _SLOWEST_FALL, time):
        return
    size, inner = canvas.px(17), area.inflate(-canvas.px(50), -canvas.px(14))
    for scrap, (across, start, seconds) in enumerate(_confetti_pieces()):
        if 0 < (fallen := (time - start) / seconds) < 1:
            x = inner.x + inner.width * across + size * math.sin(time * 4 + scrap)
            spot = (int(x), int(inner.y + inner.height * fallen))
            if with_chips and scrap % 6 == 0:
                canvas.put(pieces.chip(2 * size, scrap % 4), center=spot)
            else:
                colour, angle = palette.seat_colour(scrap % 8), int(time * 14 + scrap) % 6 * 30
                canvas.put(pieces.confetti(colour, size, angle), center=spot)


@cache
def _confetti_pieces() -> list[tuple[float, float, float]]:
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


_RAYS = 14
_DROP_SECONDS = 0.7


def paint_victory(
    canvas: Canvas, size: tuple[int, int], headline: Headline, scene: TableScene, time: float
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
        canvas.put(
            pieces.robot_face(face, 1, canvas.px(170)), center=at(-130 - _bounce(canvas, time))
        )
        canvas.tag(headline.title, 50, colour, room, center=at(5))
        canvas.text(headline.call, 44, CREAM, room, center=at(78))
        canvas.text(scene.victory.remark, 26, MUTED, room, center=at(134))
        return
    has_chips = scene.tokens.look == "chips"
    if has_chips and whole.width > whole.height:
        for side in -1, 1:
            pile = pieces.pot(scene.seats[scene.winner].count, canvas.px(48))
            canvas.put(pile, midbottom=at(186, 300 * side))
    paint_confetti(canvas, Rect(0, 0, size[0], size[1] - canvas.px(50)), time, with_chips=has_chips)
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


_METALS = {1: GOLD, 2: (206, 214, 226), 3: (214, 150, 104)}
_HEIGHTS = {1: 0.56, 2: 0.43, 3: 0.32}  # shares of the area
_STEP_SECONDS, _RISE_SECONDS = 0.7, 0.45


def paint_podium(canvas: Canvas, stage: Rect, scene: PodiumScene, time: float) -> None:
    steps, awards, gap = stage.copy(), stage.copy(), canvas.px(8)
    if scene.awards and stage.width > stage.height:
        awards.width = stage.width * 2 // 5
        steps.width -= awards.width + gap
    elif scene.awards:
        awards.height = stage.height * 9 // 20
        steps.height -= awards.height + gap
    awards.bottomright = stage.bottomright

    canvas.card(steps, 16, PANEL)
    canvas.put(shapes.halo(min(steps.size), GOLD, 70), center=steps.center)
    crowned_at = _STEP_SECONDS * (len(scene.places) - 1) + _RISE_SECONDS
    paint_confetti(canvas, steps, time - crowned_at)
    inner = steps.inflate(-2 * gap, -2 * gap)
    count = len(scene.places)
    width = min(inner.width // max(1, count), canvas.px(190))
    best_in_the_middle = [*reversed(range(1, count, 2)), *range(0, count, 2)]
    for column, order in enumerate(best_in_the_middle):
        place = Rect(
            inner.centerx + (2 * column - count) * width // 2, inner.y, width, inner.height
        )
        _step(canvas, place, scene.places[order], time - _STEP_SECONDS * (count - 1 - order))

    awards.height = (awards.height + gap) // max(2, len(scene.awards)) - gap
    for order, award in enumerate(scene.awards, start=1):
        if canvas.has_come(crowned_at + order * _STEP_SECONDS, time):
            _award(canvas, awards, award)
        else:
            canvas.card(awards, 16, PANEL)
        awards = awards.move(0, awards.height + gap)


def _step(canvas: Canvas, column: Rect, place: PodiumPlace, time: float) -> None:
    has_risen = canvas.has_come(_RISE_SECONDS, time)
    share = 1.0 if has_risen else 1 - (1 - max(0.0, time) / _RISE_SECONDS) ** 3
    full = round(column.height * _HEIGHTS[place.rank])
    block = Rect(0, 0, column.width - canvas.px(6), max(canvas.px(10), round(full * share)))
    block.midbottom = column.midbottom
    metal, room = _METALS[place.rank], block.width - canvas.px(8)
    canvas.card(block, 10, mix(metal, PANEL, 0.62))
    canvas.card(Rect(block.topleft, (block.width, canvas.px(10))), 5, metal)
    if not has_risen:
        return
    size = min(1.0, column.height / canvas.px(340))
    medal = shapes.disc(canvas.px(44 * size), metal)
    disc = canvas.put(medal, midtop=(block.centerx, block.y + canvas.px(15)))
    canvas.text(str(place.rank), 30 * size, INK, center=disc.center)
    wins = canvas.text(place.wins, 20 * size, CREAM, room, midtop=disc.midbottom)
    ink = palette.GOOD if place.money.startswith("+") else CREAM
    canvas.text(place.money, 20 * size, ink, room, midtop=wins.midbottom)
    colour, spot = palette.seat_colour(place.colour), (block.centerx, block.y - canvas.px(6))
    name = canvas.tag(place.name, 32 * size, colour, block.width, midbottom=spot)
    if place.rank == 1:
        canvas.put(pieces.crown(min(block.width, canvas.px(84 * size))), midbottom=name.midtop)


def _award(canvas: Canvas, area: Rect, award: AwardCard) -> None:
    canvas.card(area, 16, PANEL)
    scale, room = min(1.0, area.height / canvas.px(112)), area.width - canvas.px(20)
    colour = palette.seat_colour(award.colour)
    middle = (area.centerx, area.centery - canvas.px(2))
    name = canvas.tag(award.name, 26 * scale, colour, room, center=middle)
    above = (name.centerx, name.y - canvas.px(4))
    canvas.text(award.title, 21 * scale, GOLD, room, midbottom=above)
    size = 17 * scale if fonts.measure(award.why, canvas.px(14)) < room else 13 * scale
    top = name.bottom + canvas.px(3)
    for line in fonts.wrap(award.why, canvas.px(size * 0.8), room, most=2):
        top = canvas.text(line, size, MUTED, room, midtop=(name.centerx, top)).bottom - canvas.px(2)
