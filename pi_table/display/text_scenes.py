"""Draws the scenes that are mostly text: lists, notes, the keyboard and the code to scan."""

from functools import lru_cache

import pygame
from pygame import Rect, Surface

from pi_table.display import fonts, palette, pieces, shapes
from pi_table.display.canvas import Canvas
from pi_table.display.palette import BACKDROP, CREAM, GOLD, INK, MUTED, PANEL, RAISED
from pi_table.display.panels import small_dice
from pi_table.i18n import _
from pi_table.ui.inputs import Hotspot, Typed
from pi_table.ui.scenes import Column, JoinScene, KeyboardScene, ListScene, Row, TextScene

_ROWS = 8  # a column always leaves room for this many


def sheet(canvas: Canvas, stage: Rect, scene: ListScene) -> None:
    gap, count = canvas.px(8), len(scene.columns)
    place = stage.copy()
    if upright := stage.height > stage.width:
        place.height = (stage.height - gap * (count - 1)) // count
    else:
        place.width = (stage.width - gap * (count - 1)) // count
    for column in scene.columns:
        _column(canvas, place, column)
        place = place.move(0, place.height + gap) if upright else place.move(place.width + gap, 0)


def _column(canvas: Canvas, area: Rect, column: Column) -> None:
    canvas.card(area, 16, PANEL)
    inner = area.inflate(-canvas.px(32), -canvas.px(14))
    step = min(canvas.px(52), inner.height // (_ROWS + 1))
    size = min(step / canvas.unit * 0.64, inner.width / canvas.unit / 12)
    canvas.text(
        column.heading, size * 0.8, GOLD, inner.width, midleft=(inner.x, inner.y + step // 2)
    )
    if not column.rows:
        canvas.text(column.when_empty, 22, MUTED, inner.width, center=inner.center)
    for index, row in enumerate(column.rows):
        line = Rect(inner.x, inner.y + (index + 1) * step, inner.width, step)
        if index % 2 == 0:
            canvas.card(
                line.inflate(canvas.px(16), 0), 10, palette.mix(PANEL, palette.RAISED, 0.55)
            )
        _row(canvas, line, row, size, any(each.note for each in column.rows))


def _row(canvas: Canvas, line: Rect, row: Row, size: float, with_notes: bool) -> None:
    colour = MUTED if row.colour is None else palette.seat_colour(row.colour)
    left = canvas.put(shapes.disc(canvas.px(size * 0.7), colour), midleft=line.midleft).right
    left += canvas.px(size * 0.4)
    right = small_dice(canvas, row.faces[:3], size * 1.25, line.midright)
    if with_notes:
        ink = palette.GOOD if row.note.startswith("+") else MUTED
        canvas.text(row.note, size, ink, canvas.px(size * 3.6), midright=line.midright)
        right -= canvas.px(size * 4)
    right = canvas.text(row.value, size, CREAM, line.width // 3, midright=(right, line.centery)).x
    canvas.text(row.label, size, CREAM, right - left - canvas.px(8), midleft=(left, line.centery))


def notes(canvas: Canvas, stage: Rect, scene: TextScene) -> None:
    canvas.card(stage, 16, PANEL)
    inner = stage.inflate(-canvas.px(48), -canvas.px(28))
    for place, face in enumerate(scene.faces):
        canvas.put(
            pieces.die(face, canvas.px(52)), topleft=(inner.x + canvas.px(62 * place), inner.y)
        )
    top = inner.y + canvas.px(66) * bool(scene.faces)
    indent = canvas.px(22)
    room = inner.width - indent
    for size in range(28, 11, -1):  # the largest type in which it all fits
        paragraphs = [fonts.wrap(line, canvas.px(size), room) for line in scene.lines]
        if (
            sum(len(each) + 0.35 for each in paragraphs) * canvas.px(size * 1.22)
            <= inner.bottom - top
        ):
            break
    step = canvas.px(size * 1.22)
    for paragraph in paragraphs:
        canvas.put(shapes.disc(canvas.px(9), GOLD), midleft=(inner.x, top + step // 2))
        for words in paragraph:
            canvas.text(words, size, CREAM, room, topleft=(inner.x + indent, top))
            top += step
        top += round(step * 0.35)


_SHOWN_LETTERS = 22  # the end of a long name matters more than its beginning


def keyboard(canvas: Canvas, stage: Rect, scene: KeyboardScene) -> None:
    canvas.card(stage, 16, PANEL)
    inner, gap = stage.inflate(-canvas.px(16), -canvas.px(16)), canvas.px(6)
    height = inner.height // (len(scene.keys) + 1)
    field = Rect(inner.topleft, (inner.width, height)).inflate(-gap, -gap)
    canvas.card(field, 10, BACKDROP)
    canvas.text(f"{scene.typed[-_SHOWN_LETTERS:]}_", 32, CREAM, field.width, center=field.center)
    for row, keys in enumerate(scene.keys):
        width = inner.width // len(keys)
        for column, key in enumerate(keys):
            place = Rect(inner.x + column * width, inner.y + (row + 1) * height, width, height)
            canvas.targets.append((place, Typed(key.text)))
            is_lit = row == scene.row and scene.column in (None, column)
            canvas.card(place.inflate(-gap, -gap), 10, GOLD if is_lit else RAISED)
            size, ink = 28 if len(key.label) == 1 else 20, INK if is_lit else CREAM
            canvas.text(key.label, size, ink, width - 2 * gap, center=place.center)


_MARGIN = 3  # modules of plain ground round the code, which scanners need


def on_stage(canvas: Canvas, stage: Rect, scene: JoinScene) -> None:
    if scene.link:
        card(canvas, stage, scene, size=19)
    else:
        notes(canvas, stage, TextScene(scene.lines))


def code(canvas: Canvas, area: Rect, link: str) -> None:
    canvas.card(area, 14, PANEL)
    canvas.put(_code(link, min(area.size) - canvas.px(12)), center=area.center)


def card(canvas: Canvas, area: Rect, scene: JoinScene, size: int = 16) -> None:
    """The words stand beneath the code, or beside it if the area is low."""
    canvas.card(area, 14, PANEL)
    if scene.link and scene.hotspot:
        _two_codes(canvas, area, scene.link, scene.hotspot, size)
        return
    words = area.inflate(-canvas.px(16), -canvas.px(16))
    is_low = words.width > 1.6 * words.height
    if scene.link and is_low:
        code = canvas.put(_code(scene.link, words.height), midleft=words.midleft)
        words = Rect(code.right, words.y, words.right - code.right, words.height)
    rows = [
        (line, size, MUTED if place else CREAM)
        for place, sentence in enumerate(scene.lines)
        for line in fonts.wrap(sentence, canvas.px(size), words.width)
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


def _two_codes(canvas: Canvas, area: Rect, link: str, hotspot: Hotspot, size: int) -> None:
    """In opposite corners, so that a camera takes one at a time."""
    from segno.helpers import make_wifi_data

    steps = (
        (
            make_wifi_data(hotspot.name, hotspot.password, "WPA"),
            (_("1. Join this Wi-Fi"), hotspot.name, _("Password"), hotspot.password),
            (CREAM, GOLD, MUTED, GOLD),
        ),
        (link, (_("2. Scan to play"), *_typed(canvas, link, size, room=0)), (CREAM, GOLD, GOLD)),
    )
    inner, step = area.inflate(-canvas.px(16), -canvas.px(16)), canvas.px(size * 1.25)
    is_wide = inner.width > 2 * inner.height
    width, height = inner.width // (1 + is_wide), inner.height // (2 - is_wide)
    corners = inner.topleft, (inner.right - width, inner.bottom - height)
    for place, (data, lines, colours) in enumerate(steps):
        half = Rect(corners[place], (width, height))
        picture = _code(data, min(height - canvas.px(8), width * 9 // 20))
        words = Rect(half.x, half.y, width - picture.get_width() - canvas.px(6), height)
        if place:
            canvas.put(picture, midright=half.midright)
        else:
            canvas.put(picture, midleft=half.midleft)
            words.right = half.right
        top = words.centery - step * len(lines) // 2
        for row, (line, colour) in enumerate(zip(lines, colours, strict=True)):
            canvas.text(line, size, colour, words.width, midtop=(words.centerx, top + row * step))


def _typed(canvas: Canvas, link: str, size: int, room: int) -> list[str]:
    """The link as someone would type it, on two lines if need be."""
    short = link.removeprefix("http://").rstrip("/")
    if fonts.measure(short, canvas.px(size)) <= room:
        return [short]
    address, __, secret = short.partition("/")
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
