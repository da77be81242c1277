"""Draws the code that guests scan, with its link in words."""

from functools import lru_cache

import pygame
from pygame import Rect, Surface

from pi_table.display import lettering, pieces, shapes, sheets
from pi_table.display.canvas import Canvas
from pi_table.display.palette import CREAM, GOLD, INK, MUTED, PANEL
from pi_table.flow.scenes import Invitation, Notes

_MARGIN = 3  # modules of plain ground round the code, which scanners need


def on_stage(canvas: Canvas, stage: Rect, scene: Invitation) -> None:
    if scene.link:
        card(canvas, stage, scene, size=19)
    else:
        sheets.notes(canvas, stage, Notes(scene.lines))


def code(canvas: Canvas, area: Rect, link: str) -> None:
    canvas.card(area, 14, PANEL)
    canvas.put(_code(link, min(area.size) - canvas.px(12)), center=area.center)


def card(canvas: Canvas, area: Rect, scene: Invitation, size: int = 16) -> None:
    """The words stand beneath the code, or beside it if the area is low."""
    canvas.card(area, 14, PANEL)
    words = area.inflate(-canvas.px(16), -canvas.px(16))
    is_low = words.width > 1.6 * words.height
    if scene.link and is_low:
        code = canvas.put(_code(scene.link, words.height), midleft=words.midleft)
        words = Rect(code.right, words.y, words.right - code.right, words.height)
    rows = [
        (line, size, MUTED if place else CREAM)
        for place, sentence in enumerate(scene.lines)
        for line in lettering.wrap(sentence, canvas.px(size), words.width)
    ]
    if scene.link:
        rows += [(part, size - 1, GOLD) for part in _typed(canvas, scene.link, size, words.width)]
    step = canvas.px(size * 1.25)
    top = words.centery - step * len(rows) // 2
    if scene.link and not is_low:
        side = min(words.width, words.height - step * len(rows) - canvas.px(8))
        picture = _code(scene.link, side)
        spot = (words.centerx, top - picture.get_height() // 2 - canvas.px(4))
        top = canvas.put(picture, midtop=spot).bottom + canvas.px(8)
    elif not (scene.link or is_low):
        phone = pieces.phone(canvas.px(44), GOLD, PANEL)
        top = canvas.put(phone, midbottom=(words.centerx, top + step * 2)).bottom + step // 2
    for row, (line, type_size, colour) in enumerate(rows):
        canvas.text(line, type_size, colour, words.width, midtop=(words.centerx, top + row * step))


def _typed(canvas: Canvas, link: str, size: int, room: int) -> list[str]:
    """The link as someone would type it, on two lines if need be."""
    short = link.removeprefix("http://").rstrip("/")
    if lettering.measure(short, canvas.px(size)) <= room:
        return [short]
    address, _, secret = short.partition("/")
    return [address, f"/{secret}"]


@lru_cache(maxsize=3)
def _code(link: str, most: int) -> Surface:
    """Each module is a whole number of pixels, or it would scan badly."""
    import segno  # most evenings need no code

    matrix = segno.make(link, micro=False).matrix
    modules = len(matrix) + 2 * _MARGIN
    scale = max(1, most // modules)
    surface = shapes.card((modules * scale,) * 2, 2 * scale, CREAM).copy()
    for y, row in enumerate(matrix, _MARGIN):
        for x, is_dark in enumerate(row, _MARGIN):
            if is_dark:
                pygame.draw.rect(surface, INK, (x * scale, y * scale, scale, scale))
    return surface
