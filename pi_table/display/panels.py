"""Draws what surrounds the stage: the headline, the menu or the rolls, and the button's hints."""

import math

from pygame import Rect

from pi_table.controller.snapshot import Snapshot
from pi_table.display import fonts, palette, pieces, shapes
from pi_table.display.canvas import Canvas
from pi_table.display.palette import CREAM, GOLD, INK, MUTED, PANEL, RAISED, Colour
from pi_table.i18n import _
from pi_table.ui.inputs import Choose, Hold, MoveCursor, Tap
from pi_table.ui.page import Action
from pi_table.ui.scenes import Endgame, Headline, Seat, ShownRoll

_ROW = 43  # units; a menu's row is a target for a finger
_RING_STEPS = 24
_NARROW = 600  # units; a narrower header or footer takes two lines


def header(canvas: Canvas, area: Rect, headline: Headline) -> None:
    """The aside ends the title's line, or in a narrow header the line below."""
    area = area.inflate(-canvas.px(12), 0)
    narrow = area.width < canvas.px(_NARROW)
    line = Rect(area.topleft, (area.width, canvas.px(58 if headline.detail else 76 - 8 * narrow)))
    below = Rect(area.x, line.bottom - canvas.px(7), area.width, area.bottom - line.bottom)
    if headline.aside:
        shared = below if narrow else line
        spot = (area.right, shared.centery + canvas.px(3))
        room = area.width // (2 if narrow else 4)
        if headline.aside_is_chosen:
            aside = canvas.tag(headline.aside, 26 if narrow else 32, GOLD, room, midright=spot)
        else:
            aside = canvas.text(headline.aside, 24, MUTED, room, midright=spot)
        shared.width -= aside.width + canvas.px(16)
    size, colour = (22, GOLD) if headline.is_urgent or headline.is_question else (19, MUTED)
    for words in fonts.wrap(headline.detail, canvas.px(size), below.width, most=1 + narrow):
        below.y = canvas.text(words, size, colour, below.width, topleft=below.topleft).bottom
    line.width //= 1 + len(headline.also)
    for each in headline, *headline.also:
        _title(
            canvas,
            line,
            each,
            38 + 6 * headline.is_question if headline.detail else 44 if narrow else 54,
        )
        line.x = line.right


def _title(canvas: Canvas, line: Rect, headline: Headline, size: float) -> None:
    """A name on its colour, what is asked of it, and that many dice."""
    middle = line.centery + canvas.px(1)
    if headline.colour is None:
        dice = canvas.px((size + 3) * len(headline.faces) + 14 * bool(headline.faces))
        spot = (line.x, middle)
        title = canvas.text(headline.title, min(size, 44), CREAM, line.width - dice, midleft=spot)
        small_dice(canvas, headline.faces, size, (title.right + dice, middle - canvas.px(2)))
        return
    die, gap = canvas.px(size * 0.72), canvas.px(size * 0.26)
    name_width = fonts.measure(headline.title, canvas.px(size * 0.8)) + canvas.px(size)
    room = line.width - min(name_width, round(line.width * 0.45)) - gap
    call = fonts.line(headline.call, canvas.px(size), CREAM, room)
    room = line.width - call.get_width() - gap
    colour = palette.seat_colour(headline.colour)
    name = canvas.tag(headline.title, size * 0.8, colour, room, midleft=(line.x, middle))
    left = canvas.put(call, midleft=(name.right + gap, middle - canvas.px(2))).right + gap
    step = die + gap // 2
    if left + headline.dice * step <= line.right:  # else the call says as much
        for place in range(headline.dice):
            canvas.put(pieces.die("", die), midleft=(left + place * step, middle))


def question(canvas: Canvas, stage: Rect, words: str) -> None:
    """Across the middle of the table, large enough to be read from two metres."""
    room, size = min(stage.width - canvas.px(48), canvas.px(320)), 48  # between the seats
    lines = fonts.wrap(words, canvas.px(size), room, most=3)
    step = canvas.px(size * 1.1)
    card = Rect(0, 0, room + canvas.px(20), step * max(len(lines), 3) + canvas.px(20))
    card.center = stage.center
    canvas.card(card, 22, GOLD)
    for row, line in enumerate(lines):
        centre = (card.centerx, card.centery + round((row - (len(lines) - 1) / 2) * step))
        canvas.text(line, size, INK, room, center=centre)


def menu(canvas: Canvas, area: Rect, rows: tuple[Action, ...], cursor: int) -> None:
    """Long menus scroll so that the row after the lit one can be seen coming."""
    canvas.card(area, 16, PANEL)
    inner, step = area.inflate(-canvas.px(12), -canvas.px(12)), canvas.px(_ROW)
    fitting = inner.height // step
    if len(rows) > fitting:
        fitting = (inner.height - canvas.px(28)) // step
        more = Rect(inner.x, inner.y + fitting * step, inner.width, inner.height - fitting * step)
        canvas.text(
            _("{place} of {total}", place=cursor + 1, total=len(rows)),
            15,
            MUTED,
            midright=more.center,
        )
        canvas.put(
            pieces.arrow(canvas.px(16), MUTED), midleft=(more.centerx + canvas.px(10), more.centery)
        )
        at_end = cursor + 2 >= len(rows)
        onward = min(len(rows) - 1, max(cursor, fitting - 2) + fitting - 1)
        canvas.targets.append((more, MoveCursor((0 if at_end else onward) - cursor)))
    first = max(0, min(cursor + 2, len(rows)) - fitting)
    for index in range(first, min(first + fitting, len(rows))):
        place = Rect(inner.x, inner.y + (index - first) * step, inner.width, step)
        canvas.targets.append((place, Choose(index)))
        _row(canvas, place, rows[index], index == cursor)


def _row(canvas: Canvas, place: Rect, row: Action, lit: bool) -> None:
    if lit:
        canvas.card(place.inflate(0, -canvas.px(2)), 12, GOLD)
    inner = place.inflate(-canvas.px(24), 0)
    if row.has_globe:
        globe = canvas.put(pieces.globe(canvas.px(30)), midleft=inner.midleft)
        inner = Rect(globe.right + canvas.px(8), inner.y, inner.width - canvas.px(38), inner.height)
    right = small_dice(canvas, row.faces, 28, inner.midright)
    if row.value:
        colour = palette.mix(INK, GOLD, 0.2) if lit else GOLD
        spot = (right, inner.centery)
        right = canvas.text(row.value, 18, colour, inner.width // 2, midright=spot).x
    room = right - inner.x - canvas.px(8) * (right < inner.right)
    _one_or_two_lines(canvas, row.label, 22, INK if lit else CREAM, room, inner.midleft)


def _one_or_two_lines(
    canvas: Canvas, text: str, size: float, colour: Colour, room: int, left: tuple[int, int]
) -> int:
    """Long words, as translations often have, take two smaller lines. Returns where they end."""
    if fonts.fits(text, canvas.px(size), room) or " " not in text:
        return canvas.text(text, size, colour, room, midleft=left).right
    size *= 0.75
    lines = fonts.wrap(text, canvas.px(size), room, most=2)
    rows = ((row - (len(lines) - 1) / 2) * size * canvas.unit for row in range(len(lines)))
    return max(
        canvas.text(words, size, colour, room, midleft=(left[0], left[1] + round(down))).right
        for words, down in zip(lines, rows, strict=True)
    )


def small_dice(canvas: Canvas, faces: tuple[str, ...], size: float, right: tuple[int, int]) -> int:
    """Small dice that end at a point. Returns where they begin."""
    x, y = right
    for face in reversed(faces):
        x = canvas.put(pieces.die(face, canvas.px(size)), midright=(x, y)).x - canvas.px(3)
    return x


def queue(canvas: Canvas, area: Rect, newcomers: tuple[Seat, ...]) -> int:
    """At the top of the area. Returns the height that it takes."""
    card = Rect(area.topleft, (area.width, canvas.px(52)))
    canvas.card(card, 14, PANEL)
    room = card.width - canvas.px(18)
    canvas.text(_("Waiting"), 15, MUTED, room, midtop=(card.centerx, card.y + canvas.px(4)))
    first, spot = newcomers[0], (card.centerx, card.bottom - canvas.px(5))
    names = first.name + (f" +{len(newcomers) - 1}" if newcomers[1:] else "")
    canvas.tag(names, 16, palette.seat_colour(first.colour), room, midbottom=spot)
    return card.height


def finalists(canvas: Canvas, area: Rect, endgame: Endgame) -> None:
    """Takes the place of the rolls."""
    canvas.card(area, 14, palette.ENDGAME_SHADE)
    lines = 2.4 + len(endgame.finalists) * 1.5 + 2.2 * bool(endgame.prize)
    size = min(24, area.height / canvas.unit / (lines + 0.4))
    room, top = area.width - canvas.px(16), area.centery - canvas.px(size * lines / 2)
    title = canvas.text(endgame.title, size * 1.15, CREAM, room, midtop=(area.centerx, top))
    top = title.bottom + canvas.px(size * 0.3)
    for name, colour in endgame.finalists:
        tag = canvas.tag(name, size, palette.seat_colour(colour), room, midtop=(area.centerx, top))
        top = tag.bottom + canvas.px(size * 0.2)
    canvas.text(endgame.prize, size * 1.9, GOLD, room, midtop=(area.centerx, top))


def history(canvas: Canvas, area: Rect, rolls: tuple[ShownRoll, ...], legend: str) -> None:
    canvas.card(area, 14, PANEL)
    inner, step = area.inflate(-canvas.px(18), -canvas.px(12)), canvas.px(29)
    if legend:
        inner.height -= canvas.text(
            legend, 15, MUTED, inner.width, midbottom=inner.midbottom
        ).height
    if not rolls:
        canvas.text(_("No rolls yet"), 15, MUTED, inner.width, center=inner.center)
    for row, roll in enumerate(rolls[: inner.height // step]):
        y = inner.y + row * step + step // 2
        left = small_dice(canvas, roll.faces, 22, (inner.right, y))
        if roll.note:
            left = canvas.text(roll.note, 13, GOLD, inner.width // 3, midright=(left, y)).x
        colour = MUTED if roll.colour is None else palette.seat_colour(roll.colour)
        room = left - inner.x - canvas.px(2)
        if roll.colour is None:
            _one_or_two_lines(canvas, roll.name, 17, colour, room, (inner.x, y))
        else:
            canvas.text(roll.name, 17, colour, room, midleft=(inner.x, y))


def footer(canvas: Canvas, area: Rect, snapshot: Snapshot) -> None:
    page, narrow = snapshot.page, area.width < canvas.px(_NARROW)
    if page.menu:
        row = page.menu[snapshot.cursor].label
        tap, hold = _("Next"), _("Choose") if narrow else _("Choose “{row}”", row=row)
    else:
        tap, hold = (action.label if action else "" for action in (page.tap, page.hold))
    line = Rect(area.x + canvas.px(6), 0, area.width - canvas.px(12), canvas.px(44))
    line.bottom = area.bottom
    room = line.width // 2 - canvas.px(88) if narrow else canvas.px(240)
    left = line.x
    if tap:
        icon = canvas.put(shapes.disc(canvas.px(28), RAISED), midleft=(left, line.centery))
        dot = canvas.px(14 if snapshot.press is None else 26)
        canvas.put(shapes.disc(dot, GOLD if snapshot.tap_is_ready else MUTED), center=icon.center)
        words = _("Tap or hold") if tap == hold and not narrow else _("Tap")
        left = _hint(canvas, icon, words, tap, room, snapshot.tap_is_ready)
        canvas.targets.append((Rect(icon.x, line.y, left - icon.x, line.height), Tap()))
    if hold and (narrow or hold != tap):
        icon = canvas.put(shapes.ring(canvas.px(28), 0.2, RAISED), midleft=(left, line.centery))
        filled = shapes.ring(canvas.px(28), 0.2, GOLD, _in_steps(snapshot.press or 0.2))
        canvas.put(filled, center=icon.center)
        left = _hint(canvas, icon, _("Hold"), hold, room, True)
        canvas.targets.append((Rect(icon.x, line.y, left - icon.x, line.height), Hold()))
    if narrow:
        _notice(canvas, Rect(line.x, area.y + canvas.px(4), line.width, line.y - area.y), snapshot)
    else:
        _notice(canvas, Rect(left, line.y, line.right - left, line.height), snapshot)


def _hint(canvas: Canvas, icon: Rect, gesture: str, label: str, room: int, ready: bool) -> int:
    word = canvas.text(
        gesture, 18, GOLD if ready else MUTED, midleft=(icon.right + canvas.px(7), icon.centery)
    )
    spot = (word.right + canvas.px(7), icon.centery)
    end = _one_or_two_lines(canvas, label, 18, CREAM if ready else MUTED, room, spot)
    return end + canvas.px(20)


def _notice(canvas: Canvas, area: Rect, snapshot: Snapshot) -> None:
    room, colour = area.width - canvas.px(26), palette.ALERT if snapshot.warning else MUTED
    lines = fonts.wrap(snapshot.warning or snapshot.remark, canvas.px(14), room, most=2)
    lines = lines if room >= canvas.px(120) else ()  # the menu has every warning in full
    left = area.right
    for row, words in enumerate(lines):
        y = area.centery + round((row - (len(lines) - 1) / 2) * canvas.px(16))
        left = min(left, canvas.text(words, 14, colour, room, midright=(area.right, y)).x)
    if snapshot.warning:
        spot = (left - canvas.px(6), area.centery)
        badge = canvas.put(shapes.disc(canvas.px(18), colour), midright=spot)
        canvas.text("!", 14, INK, center=badge.center)


def hold_ring(canvas: Canvas, stage: Rect, press: float) -> None:
    """A large ring that fills, for those who are not looking at the hints."""
    diameter = canvas.px(96)
    canvas.put(shapes.disc(diameter + canvas.px(16), palette.BACKDROP), center=stage.center)
    canvas.put(shapes.ring(diameter, 0.13, RAISED), center=stage.center)
    canvas.put(shapes.ring(diameter, 0.13, GOLD, _in_steps(press)), center=stage.center)
    canvas.text(_("Hold"), 22, CREAM, center=stage.center)


def _in_steps(share: float) -> float:
    """So that a few pictures of the ring serve every press."""
    return math.ceil(share * _RING_STEPS) / _RING_STEPS
