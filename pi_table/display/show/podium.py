"""The podium, which fills from third place up, and then the awards."""

from pygame import Rect

from pi_table.display import lettering, palette, pieces, shapes
from pi_table.display.canvas import Canvas
from pi_table.display.palette import CREAM, GOLD, INK, MUTED, PANEL, mix
from pi_table.display.show import confetti
from pi_table.flow.scenes import Honour, Place, Podium

_METALS = {1: GOLD, 2: (206, 214, 226), 3: (214, 150, 104)}
_HEIGHTS = {1: 0.56, 2: 0.43, 3: 0.32}  # shares of the area
_STEP_SECONDS, _RISE_SECONDS = 0.7, 0.45


def paint(canvas: Canvas, stage: Rect, scene: Podium, time: float) -> None:
    steps, awards, gap = stage.copy(), stage.copy(), canvas.px(8)
    if scene.honours and stage.width > stage.height:
        awards.width = stage.width * 2 // 5
        steps.width -= awards.width + gap
    elif scene.honours:
        awards.height = stage.height * 9 // 20
        steps.height -= awards.height + gap
    awards.bottomright = stage.bottomright

    canvas.card(steps, 16, PANEL)
    canvas.put(shapes.halo(min(steps.size), GOLD, 70), center=steps.center)
    crowned_at = _STEP_SECONDS * (len(scene.places) - 1) + _RISE_SECONDS
    confetti.paint(canvas, steps, time - crowned_at)
    inner = steps.inflate(-2 * gap, -2 * gap)
    count = len(scene.places)
    width = min(inner.width // max(1, count), canvas.px(190))
    best_in_the_middle = [*reversed(range(1, count, 2)), *range(0, count, 2)]
    for column, order in enumerate(best_in_the_middle):
        place = Rect(
            inner.centerx + (2 * column - count) * width // 2, inner.y, width, inner.height
        )
        _step(canvas, place, scene.places[order], time - _STEP_SECONDS * (count - 1 - order))

    awards.height = (awards.height + gap) // max(2, len(scene.honours)) - gap
    for order, honour in enumerate(scene.honours, start=1):
        if canvas.has_come(crowned_at + order * _STEP_SECONDS, time):
            _award(canvas, awards, honour)
        else:
            canvas.card(awards, 16, PANEL)
        awards = awards.move(0, awards.height + gap)


def _step(canvas: Canvas, column: Rect, place: Place, time: float) -> None:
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


def _award(canvas: Canvas, area: Rect, honour: Honour) -> None:
    canvas.card(area, 16, PANEL)
    scale, room = min(1.0, area.height / canvas.px(112)), area.width - canvas.px(20)
    colour = palette.seat_colour(honour.colour)
    middle = (area.centerx, area.centery - canvas.px(2))
    name = canvas.tag(honour.name, 26 * scale, colour, room, center=middle)
    above = (name.centerx, name.y - canvas.px(4))
    canvas.text(honour.title, 21 * scale, GOLD, room, midbottom=above)
    size = 17 * scale if lettering.measure(honour.why, canvas.px(14)) < room else 13 * scale
    top = name.bottom + canvas.px(3)
    for line in lettering.wrap(honour.why, canvas.px(size * 0.8), room, most=2):
        top = canvas.text(line, size, MUTED, room, midtop=(name.centerx, top)).bottom - canvas.px(2)
