"""Everyone's chances from roll to roll, drawn from left to right.

Chances hardly move until the end, so each roll is as wide as it was eventful.
"""

from bisect import bisect_left
from functools import lru_cache
from itertools import accumulate, pairwise

import pygame
from pygame import Rect, Surface

from pi_table.display import fonts, palette, panels, pieces, shapes
from pi_table.display.canvas import Canvas
from pi_table.display.palette import CREAM, GOLD, MUTED, PANEL, RAISED, mix
from pi_table.i18n import _
from pi_table.ui.scenes import ChartScene

DRAWING_SECONDS = 3.0
_STRIPS = 90  # in which it appears, so that each frame paints only one
_WIDEST_MOVE = 0.2  # a greater change of chance gets no more room
_FEW_CURVES = 5
_OVERSAMPLING = 2
_MOST_POINTS = 300  # more could not be told apart


def paint(canvas: Canvas, stage: Rect, scene: ChartScene, time: float) -> None:
    canvas.card(stage, 16, PANEL)
    inner = stage.inflate(-canvas.px(28), -canvas.px(20))
    _legend(canvas, inner, scene)
    plot = Rect(inner.x + canvas.px(48), inner.y + canvas.px(30), 0, inner.height - canvas.px(76))
    plot.width = inner.right - canvas.px(18) - plot.x
    canvas.text(scene.measure, 16, MUTED, inner.width // 2, topleft=inner.topleft)
    for percent in 0, 50, 100:
        spot = (plot.x - canvas.px(6), _point(plot, 0, percent / 100, canvas.px(3))[1])
        canvas.text(_("{number}%", number=percent), 15, MUTED, canvas.px(50), midright=spot)

    alongs = _positions(scene)
    for roll in {bisect_left(alongs, quarter / 4) for quarter in range(5)}:
        spot = (_point(plot, alongs[roll], 0, canvas.px(3))[0], plot.bottom)
        if roll:
            canvas.text(str(roll), 13, MUTED, midtop=spot)
    canvas.text(_("Rolls"), 13, MUTED, canvas.px(80), topleft=plot.bottomleft)

    share = 1.0 if canvas.has_come(DRAWING_SECONDS, time) else time / DRAWING_SECONDS
    for strip in _strips(scene, plot.size, canvas.px(3))[: round(share * _STRIPS)]:
        canvas.put(strip, topleft=(plot.x + strip.get_offset()[0], plot.y))
    if share >= alongs[scene.marked]:
        _turning_point(canvas, plot, scene, alongs[scene.marked])
    if share == 1:
        canvas.put(pieces.crown(canvas.px(40)), midbottom=(plot.right - canvas.px(3), plot.y))


def _turning_point(canvas: Canvas, plot: Rect, scene: ChartScene, along: float) -> None:
    """Its label stands at the top, where few curves reach before the end."""
    x, y = _point(plot, along, scene.curves[0].values[scene.marked], canvas.px(3))
    top = plot.y + canvas.px(26)
    canvas.card(Rect(x - canvas.px(1), top, canvas.px(2), max(1, y - top)), 1, GOLD)
    canvas.put(shapes.disc(canvas.px(20), GOLD), center=(x, y))
    canvas.put(shapes.disc(canvas.px(10), PANEL), center=(x, y))
    words = fonts.line(_("Turning point"), canvas.px(20), GOLD, plot.width // 2)
    label = Rect(0, 0, words.get_width() + canvas.px(30 + 31 * len(scene.faces)), canvas.px(40))
    label.midright = (x + canvas.px(24), top)
    label.clamp_ip(plot.inflate(-canvas.px(30), 0))
    canvas.card(label, 12, RAISED)
    canvas.put(words, midleft=(label.x + canvas.px(12), label.centery))
    panels.small_dice(canvas, scene.faces, 28, (label.right - canvas.px(8), label.centery))


def _legend(canvas: Canvas, inner: Rect, scene: ChartScene) -> None:
    """Those who came nearest to winning, for as many as fit."""
    left, y = inner.x, inner.bottom - canvas.px(12)
    for place, curve in enumerate(scene.curves):
        colour = palette.seat_colour(curve.colour)
        name = fonts.line(curve.name, canvas.px(18), colour if place else CREAM, canvas.px(150))
        if left + canvas.px(18) + name.get_width() > inner.right:
            return
        left = canvas.put(shapes.disc(canvas.px(13), colour), midleft=(left, y)).right
        left = canvas.put(name, midleft=(left + canvas.px(5), y)).right + canvas.px(16)


@lru_cache(maxsize=1)
def _positions(scene: ChartScene) -> list[float]:
    """Where each position stands, from 0 to 1."""
    positions = zip(*(curve.values for curve in scene.curves), strict=True)
    moves = [max(abs(a - b) for a, b in zip(*two, strict=True)) for two in pairwise(positions)]
    moves = [min(each, _WIDEST_MOVE) ** 1.5 for each in moves]
    least = 0.3 * sum(moves) / len(moves) + 1e-9
    ends = [0.0, *accumulate(least + each for each in moves)]
    return [each / ends[-1] for each in ends]


def _point(plot: Rect, along: float, value: float, margin: int) -> tuple[int, int]:
    width, height = plot.width - 2 * margin, plot.height - 2 * margin
    return plot.x + margin + round(along * width), plot.bottom - margin - round(value * height)


@lru_cache(maxsize=1)
def _strips(scene: ChartScene, size: tuple[int, int], thickness: int) -> list[Surface]:
    large = Surface((size[0] * _OVERSAMPLING, size[1] * _OVERSAMPLING), 0, 32)
    large.fill(PANEL)
    whole, thickness = large.get_rect(), thickness * _OVERSAMPLING
    alongs = _positions(scene)
    steps = sorted({bisect_left(alongs, each / _MOST_POINTS) for each in range(_MOST_POINTS + 1)})
    lines = [
        [_point(whole, alongs[step], curve.values[step], thickness) for step in steps]
        for curve in scene.curves
    ]
    winners = palette.seat_colour(scene.curves[0].colour)
    ground = [_point(whole, along, 0, thickness) for along in (1, 0)]
    pygame.draw.polygon(large, mix(PANEL, winners, 0.16), lines[0] + ground)
    for level in 0, 0.25, 0.5, 0.75, 1:
        _stroke(large, RAISED, [_point(whole, along, level, thickness) for along in (0, 1)], 1)
    radius = thickness // 2 if len(lines) <= _FEW_CURVES else thickness // 3
    for curve, line in reversed([*zip(scene.curves, lines, strict=True)][1:]):
        _stroke(large, mix(palette.seat_colour(curve.colour), PANEL, 0.3), line, radius)
    _stroke(large, winners, lines[0], thickness * 5 // 6)
    picture = pygame.transform.smoothscale(large, size)
    edges = [size[0] * strip // _STRIPS for strip in range(_STRIPS + 1)]
    return [picture.subsurface(a, 0, b - a, size[1]) for a, b in pairwise(edges)]


def _stroke(
    surface: Surface, colour: palette.Colour, line: list[tuple[int, int]], radius: int
) -> None:
    """pygame's own thick lines grow thin on a slope, and have gaps at the joints."""
    for start, end in pairwise(map(pygame.Vector2, line)):
        side = (end - start).rotate(90).normalize() * radius if start != end else end * 0
        pygame.draw.polygon(surface, colour, [start + side, end + side, end - side, start - side])
        pygame.draw.circle(surface, colour, end, radius)
