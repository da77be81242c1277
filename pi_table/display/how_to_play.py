"""How to play, without a word: for each face, a chip that follows an arrow."""

import math
from functools import lru_cache

import pygame
from pygame import Rect, Surface, Vector2

from pi_table.display import palette, pieces, shapes
from pi_table.display.canvas import Canvas
from pi_table.display.palette import CREAM, FELT, FELT_SHADE, GOLD, GOOD, INK, PANEL, Colour, mix
from pi_table.game.state import DRUNK, POT
from pi_table.ui.scenes import ExampleRoll, HowToPlayScene

EXAMPLE_SECONDS = 1.8
# Across and down a table, from its middle: the roller, their left and right, and the pot.
_SPOTS = {0: (0, 0.33), 1: (-0.33, -0.12), 2: (0.33, -0.12), POT: (0, -0.3)}


def paint(canvas: Canvas, stage: Rect, scene: HowToPlayScene, time: float) -> None:
    gap, count = canvas.px(8), len(scene.examples)
    strip = Rect(stage.x, stage.y, stage.width, canvas.px(74))
    _dice_and_the_win(canvas, strip, scene)
    columns = count if stage.width > stage.height else 2
    rows = math.ceil(count / columns)
    width = (stage.width + gap) // columns
    height = (stage.height - strip.height) // rows
    canvas.is_moving = time < math.inf
    turn, share = divmod(time / EXAMPLE_SECONDS, 1) if canvas.is_moving else (-1, 1)
    for place, example in enumerate(scene.examples):
        corner = (stage.x + place % columns * width, strip.bottom + gap + place // columns * height)
        card = Rect(corner, (width - gap, height - gap))
        is_lit = canvas.is_moving and turn % count == place
        _example(canvas, card, example, scene, min(1, share * 1.4) if is_lit else None)


def _dice_and_the_win(canvas: Canvas, strip: Rect, scene: HowToPlayScene) -> None:
    """So many chips roll so many dice, and the last chip takes the crown."""
    is_chips = scene.tokens.look == "chips"
    size = min(canvas.px(34), strip.width // 22)
    arrow = _arrow((round(size * 0.9), 0), size // 5)
    rules = [
        [pieces.stack(held, size), arrow, *[pieces.die("", size)] * dice]
        for held, dice in enumerate(scene.dice, start=1)
        if is_chips
    ]
    last, none = (
        (pieces.stack(1, size), pieces.stack(0, size))
        if is_chips
        else (pieces.bottle(1, round(size * 1.5)), pieces.bottle(0, round(size * 1.5)))
    )
    rules.append([none, last, none, arrow, pieces.crown(round(size * 1.5))])
    step = size // 6
    widths = [sum(each.get_width() + step for each in rule) - step for rule in rules]
    spare = (strip.width - canvas.px(8) * (len(rules) - 1) - sum(widths)) // len(rules)
    left = strip.x
    for rule, width in zip(rules, widths, strict=True):
        canvas.card(Rect(left, strip.y, width + spare, strip.height), 14, PANEL)
        x = left + spare // 2
        for picture in rule:
            x = canvas.put(picture, midleft=(x, strip.centery)).right + step
        left += width + spare + canvas.px(8)


def _example(
    canvas: Canvas, card: Rect, example: ExampleRoll, scene: HowToPlayScene, share: float | None
) -> None:
    """With no `share` of its animation, it shows the end."""
    if share is not None:
        canvas.card(card.inflate(canvas.px(6), canvas.px(6)), 19, GOLD)
    canvas.card(card, 16, mix(FELT, FELT_SHADE, 0.55))
    die = min(card.height // 4, round(card.width / (len(example.faces) + 0.6)))
    for place, face in enumerate(example.faces):
        x = card.centerx + round((place - (len(example.faces) - 1) / 2) * die * 1.08)
        canvas.put(pieces.die(face, die), midtop=(x, card.y + die // 5))
    table = Rect(card.x, card.y + die * 5 // 4, card.width, card.height - die * 5 // 4)
    size = min(table.size) // 4
    spots = {
        place: Vector2(table.center) + Vector2(x * table.width, y * table.height)
        for place, (x, y) in _SPOTS.items()
    }
    is_chips = scene.tokens.look == "chips"
    canvas.put(shapes.disc(round(size * 1.25), FELT_SHADE), center=spots[POT])
    canvas.put(pieces.pot(4, size // 2) if is_chips else pieces.glass(0.5, size), center=spots[POT])
    for seat in range(3):
        canvas.put(
            _person(size, palette.seat_colour(2 * seat - 1) if seat else CREAM), center=spots[seat]
        )

    token = pieces.chip(round(size * 0.8)) if is_chips else pieces.drop(round(size * 0.6))
    if not (move := example.move):
        hop = size * abs(math.sin(2 * math.pi * (share or 0))) / 2
        canvas.put(token, center=spots[0] + Vector2(size, size / 4 - hop))
        canvas.put(_tick(size), center=spots[0] + Vector2(0, -size * 1.2))
        return
    source, target = move.source, move.target
    if target == DRUNK:  # the arrow points at whoever drinks
        source, target = (POT, 0) if source == POT else (0, source)
    way = (spots[target] - spots[source]).normalize() * size * 0.72
    start, end = spots[source] + way, spots[target] - way
    arrow = _arrow((round(end.x - start.x), round(end.y - start.y)), size // 6)
    canvas.put(arrow, center=(start + end) / 2)
    along = 1 if share is None else share * share * (3 - 2 * share)
    canvas.put(token, center=spots[source].lerp(spots[target], along) + Vector2(0, size / 5))


@lru_cache(maxsize=8)
def _person(size: int, colour: Colour) -> Surface:
    sketch = shapes.Drawing(size)
    sketch.polygon(colour, shapes.arc((0.5, 1), (0.46, 0.5), -0.25, 0.25, 12))
    sketch.dot(mix(colour, INK, 0.35), (0.5, 0.29), 0.28)
    sketch.dot(colour, (0.5, 0.27), 0.26)
    return sketch.finish()


@lru_cache(maxsize=2)
def _tick(size: int) -> Surface:
    sketch = shapes.Drawing(size)
    sketch.polygon(
        GOOD, [(0.05, 0.55), (0.2, 0.4), (0.4, 0.6), (0.82, 0.12), (0.97, 0.27), (0.4, 0.9)]
    )
    return sketch.finish()


@lru_cache(maxsize=16)
def _arrow(reach: tuple[int, int], thickness: int) -> Surface:
    way = Vector2(reach)
    length, head = max(1, way.length()), 3 * thickness
    sketch = shapes.Drawing(round(length), head / length)
    neck, half, shaft = 1 - 0.85 * head / length, head / length / 2, thickness / length
    sketch.box(CREAM, (0, half - shaft / 2, neck + 0.02, shaft))
    sketch.polygon(CREAM, [(neck, 0), (1, half), (neck, 2 * half)])
    return pygame.transform.rotozoom(sketch.finish(), way.angle_to((1, 0)), 1)
