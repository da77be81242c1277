"""Draws what surrounds the stage: the headline, the menu or the rolls, and the button's hints."""

import math

from pygame import Rect

from pi_table.display import lettering, palette, pieces, shapes
from pi_table.display.canvas import Canvas
from pi_table.display.palette import CREAM, GOLD, INK, MUTED, PANEL, RAISED
from pi_table.display.view import View
from pi_table.flow.inputs import Choose, Hold, Move, Tap
from pi_table.flow.page import Action
from pi_table.flow.scenes import Headline, ShownRoll

_ROW = 43  # units; a menu's row is a target for a finger
_RING_STEPS = 24
_NARROW = 600  # units; a narrower header or footer takes two lines


def header(canvas: Canvas, area: Rect, headline: Headline) -> None:
    area = area.inflate(-canvas.px(12), 0)
    narrow = area.width < canvas.px(_NARROW)
    line = Rect(area.topleft, (area.width, canvas.px(58 if headline.detail else 78)))
    size = 38 if headline.detail or narrow else 54
    if headline.aside:
        spot = (area.right, area.y + canvas.px(92) if narrow else line.centery + canvas.px(4))
        aside = canvas.text(
            headline.aside, 24, MUTED, area.width // (2 if narrow else 4), midright=spot
        )
        shortened = area if narrow else line
        shortened.width -= aside.width + canvas.px(16)
    if headline.detail:
        lines = lettering.wrap(headline.detail, canvas.px(19), area.width) if narrow else ()
        rows = (lines[0], " ".join(lines[1:])) if lines else (headline.detail,)
        for row, words in enumerate(rows):
            top = line.bottom - canvas.px(7 - 23 * row if not narrow else 2 - 23 * row)
            canvas.text(words, 19, MUTED, area.width, topleft=(area.x, top))
    _title(canvas, line, headline, size)


def _title(canvas: Canvas, line: Rect, headline: Headline, size: float) -> None:
    """A name on its colour, what is asked of it, and that many dice."""
    middle = line.centery + canvas.px(1)
    if headline.colour is None:
        canvas.text(headline.title, min(size, 44), CREAM, line.width, midleft=(line.x, middle))
        return
    die, gap = canvas.px(size * 0.72), canvas.px(size * 0.26)
    dice = headline.dice * (die + gap // 2)
    wanted = sum(
        lettering.measure(words, canvas.px(size)) for words in (headline.title, headline.call)
    )
    if wanted + dice + canvas.px(size * 1.7) > line.width:
        dice = 0  # the call says as much, and a name matters more
    call = lettering.line(headline.call, canvas.px(size), CREAM, round(line.width * 0.58))
    room = line.width - call.get_width() - dice - 2 * gap
    colour = palette.seat_colour(headline.colour)
    name = canvas.tag(headline.title, size * 0.8, colour, room, midleft=(line.x, middle))
    left = canvas.put(call, midleft=(name.right + gap, middle - canvas.px(2))).right + gap
    for place in range(headline.dice if dice else 0):
        canvas.put(pieces.die("", die), midleft=(left + place * (die + gap // 2), middle))


def menu(canvas: Canvas, area: Rect, rows: tuple[Action, ...], cursor: int) -> None:
    """Long menus scroll so that the row after the lit one can be seen coming."""
    canvas.card(area, 16, PANEL)
    inner, step = area.inflate(-canvas.px(12), -canvas.px(12)), canvas.px(_ROW)
    fitting = inner.height // step
    if len(rows) > fitting:
        fitting = (inner.height - canvas.px(28)) // step
        more = Rect(inner.x, inner.y + fitting * step, inner.width, inner.height - fitting * step)
        canvas.text(f"{cursor + 1} of {len(rows)}", 15, MUTED, midright=more.center)
        canvas.put(
            pieces.arrow(canvas.px(16), MUTED), midleft=(more.centerx + canvas.px(10), more.centery)
        )
        at_end = cursor + 2 >= len(rows)
        onward = min(len(rows) - 1, max(cursor, fitting - 2) + fitting - 1)
        canvas.targets.append((more, Move((0 if at_end else onward) - cursor)))
    first = max(0, min(cursor + 2, len(rows)) - fitting)
    for index in range(first, min(first + fitting, len(rows))):
        place = Rect(inner.x, inner.y + (index - first) * step, inner.width, step)
        canvas.targets.append((place, Choose(index)))
        _row(canvas, place, rows[index], index == cursor)


def _row(canvas: Canvas, place: Rect, row: Action, lit: bool) -> None:
    if lit:
        canvas.card(place.inflate(0, -canvas.px(2)), 12, GOLD)
    inner = place.inflate(-canvas.px(24), 0)
    right = _faces(canvas, row.faces, 28, inner.midright)
    if row.value:
        colour = palette.mix(INK, GOLD, 0.2) if lit else GOLD
        spot = (right, inner.centery)
        right = canvas.text(row.value, 18, colour, inner.width // 2, midright=spot).x
    room = right - inner.x - canvas.px(8) * (right < inner.right)
    canvas.text(row.label, 22, INK if lit else CREAM, room, midleft=inner.midleft)


def _faces(canvas: Canvas, faces: tuple[str, ...], size: float, right: tuple[int, int]) -> int:
    """Small dice that end at a point. Returns where they begin."""
    x, y = right
    for face in reversed(faces):
        x = canvas.put(pieces.die(face, canvas.px(size)), midright=(x, y)).x - canvas.px(3)
    return x


def history(canvas: Canvas, area: Rect, rolls: tuple[ShownRoll, ...]) -> None:
    canvas.card(area, 14, PANEL)
    inner, step = area.inflate(-canvas.px(18), -canvas.px(12)), canvas.px(29)
    if not rolls:
        canvas.text("No rolls yet", 15, MUTED, inner.width, center=inner.center)
    for row, roll in enumerate(rolls[: inner.height // step]):
        y = inner.y + row * step + step // 2
        left = _faces(canvas, roll.faces, 22, (inner.right, y))
        colour = palette.seat_colour(roll.colour)
        canvas.text(roll.name, 17, colour, left - inner.x - canvas.px(2), midleft=(inner.x, y))


def footer(canvas: Canvas, area: Rect, view: View) -> None:
    page = view.page
    if page.menu:
        tap, hold = "Next", page.menu[view.cursor].label
    else:
        tap, hold = (action.label if action else "" for action in (page.tap, page.hold))
    narrow = area.width < canvas.px(_NARROW)
    line = Rect(area.x + canvas.px(6), 0, area.width - canvas.px(12), canvas.px(44))
    line.bottom = area.bottom
    room = line.width // 2 - canvas.px(88) if narrow and tap and hold else canvas.px(230)
    left = line.x
    if tap:
        icon = canvas.put(shapes.disc(canvas.px(28), RAISED), midleft=(left, line.centery))
        pressed = view.press is not None
        colour = GOLD if view.tap_is_ready else MUTED
        canvas.put(shapes.disc(canvas.px(26 if pressed else 14), colour), center=icon.center)
        left = _hint(canvas, icon, "Tap", tap, room, view.tap_is_ready)
        canvas.targets.append((Rect(icon.x, line.y, left - icon.x, line.height), Tap()))
    if hold:
        icon = canvas.put(shapes.ring(canvas.px(28), 0.2, RAISED), midleft=(left, line.centery))
        share = math.ceil((view.press or 0.2) * _RING_STEPS) / _RING_STEPS
        canvas.put(shapes.ring(canvas.px(28), 0.2, GOLD, share), center=icon.center)
        left = _hint(canvas, icon, "Hold", hold, room, True)
        canvas.targets.append((Rect(icon.x, line.y, left - icon.x, line.height), Hold()))
    if view.notice and narrow:
        _notice(
            canvas, Rect(line.x, area.y + canvas.px(4), line.width, line.y - area.y), view.notice
        )
    elif view.notice:
        _notice(canvas, Rect(left, line.y, line.right - left, line.height), view.notice)


def _hint(canvas: Canvas, icon: Rect, gesture: str, label: str, room: int, ready: bool) -> int:
    word = canvas.text(
        gesture, 18, GOLD if ready else MUTED, midleft=(icon.right + canvas.px(7), icon.centery)
    )
    spot = (word.right + canvas.px(7), icon.centery)
    return canvas.text(label, 18, CREAM if ready else MUTED, room, midleft=spot).right + canvas.px(
        20
    )


def _notice(canvas: Canvas, area: Rect, notice: str) -> None:
    room = area.width - canvas.px(26)
    lines = lettering.wrap(notice, canvas.px(13), room)
    lines = (lines[0], " ".join(lines[1:])) if len(lines) > 1 else lines
    left = area.right
    for row, words in enumerate(lines):
        y = area.centery + round((row - (len(lines) - 1) / 2) * canvas.px(15))
        left = min(left, canvas.text(words, 13, palette.ALERT, room, midright=(area.right, y)).x)
    badge = canvas.put(
        shapes.disc(canvas.px(18), palette.ALERT), midright=(left - canvas.px(6), area.centery)
    )
    canvas.text("!", 14, INK, center=badge.center)


def hold_ring(canvas: Canvas, stage: Rect, press: float) -> None:
    """A large ring that fills, for those who are not looking at the hints."""
    diameter = canvas.px(96)
    canvas.put(shapes.disc(diameter + canvas.px(16), palette.BACKDROP), center=stage.center)
    canvas.put(shapes.ring(diameter, 0.13, RAISED), center=stage.center)
    share = math.ceil(press * _RING_STEPS) / _RING_STEPS
    canvas.put(shapes.ring(diameter, 0.13, GOLD, share), center=stage.center)
    canvas.text("Hold", 22, CREAM, center=stage.center)
