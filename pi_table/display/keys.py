"""Draws the on-screen keyboard, with what has been typed above it."""

from pygame import Rect

from pi_table.display.canvas import Canvas
from pi_table.display.palette import BACKDROP, CREAM, GOLD, INK, PANEL, RAISED
from pi_table.flow.inputs import Typed
from pi_table.flow.scenes import Keyboard

_SHOWN_LETTERS = 22  # the end of a long name matters more than its beginning


def keyboard(canvas: Canvas, stage: Rect, scene: Keyboard) -> None:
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
