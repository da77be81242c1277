"""Draws the pages that are for reading: columns of names and numbers, or a few sentences."""

from pygame import Rect

from pi_table.display import lettering, palette, pieces, shapes
from pi_table.display.canvas import Canvas
from pi_table.display.palette import CREAM, GOLD, MUTED, PANEL
from pi_table.display.panels import small_dice
from pi_table.flow.scenes import Column, Notes, Row, Sheet

_ROWS = 8  # a column always leaves room for this many


def sheet(canvas: Canvas, stage: Rect, scene: Sheet) -> None:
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


def notes(canvas: Canvas, stage: Rect, scene: Notes) -> None:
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
        paragraphs = [lettering.wrap(line, canvas.px(size), room) for line in scene.lines]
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
