"""A seat's plate: its name on its colour, and what it holds."""

from functools import lru_cache

import pygame
from pygame import Rect, Surface

from pi_table.display import fonts, palette, pieces, shapes
from pi_table.display.palette import CREAM, INK, MUTED, PANEL, Colour, mix
from pi_table.game.base import Tokens
from pi_table.ui.scenes import Seat


@lru_cache(maxsize=96)
def plate(
    seat: Seat, tokens: Tokens, size: tuple[int, int], has_won: bool = False, is_small: bool = False
) -> Surface:
    """A small plate gives more of its height to the name."""
    width, height = size
    colour = palette.seat_colour(seat.colour)
    surface = shapes.card(size, _radius(size), palette.PLATE).copy()
    band = Rect(0, 0, width, round(height * (0.5 if is_small else 0.42)))
    # A seat with nothing is dimmed, so that the table can see at a glance who is in the running.
    shade = colour if seat.count else mix(colour, PANEL, 0.88 if seat.out else 0.68)
    surface.blit(shapes.card(size, _radius(size), shade), band, band)
    ink = INK if seat.count else MUTED if seat.out else CREAM
    badge = None
    if seat.face:
        badge = pieces.robot_face(seat.face, _mood(seat, has_won), round(band.height * 0.96))
    elif has_won:
        badge = pieces.crown(round(band.height * 0.95), INK)
    if badge:
        surface.blit(badge, badge.get_rect(midleft=(round(width * 0.03), band.centery)))
    room = round(width * (0.54 if badge else 0.74 if seat.on_a_phone else 0.92))
    name = fonts.line(seat.name, round(band.height * 0.82), ink, room)
    surface.blit(name, name.get_rect(center=band.center))
    if seat.on_a_phone:
        phone = pieces.phone(round(width * 0.07), ink, shade)
        surface.blit(phone, phone.get_rect(center=(round(width * 0.925), band.centery)))

    body = Rect(0, band.bottom, width, height - band.bottom).inflate(-width * 0.12, -height * 0.09)
    held = _holding(seat.count, tokens, body.height)
    number = fonts.line(str(seat.count), round(height * 0.5), CREAM if seat.count else MUTED)
    gap = round(width * 0.05)
    used = held.get_width() + gap + number.get_width()
    left = body.x if seat.note else body.centerx - used // 2
    surface.blit(held, held.get_rect(midleft=(left, body.centery)))
    surface.blit(number, number.get_rect(midright=(left + used, body.centery)))

    notes = seat.note.split("\n") if seat.note else []
    type_size = round(height * (0.21 if len(notes) > 1 else 0.25))
    for row, note in enumerate(notes):
        ink = palette.GOOD if note.startswith("+") else MUTED
        words = fonts.line(note, type_size, ink, max(gap, body.width - used - gap))
        y = body.centery + (row - (len(notes) - 1) / 2) * type_size * 1.1
        surface.blit(words, words.get_rect(midright=(body.right, round(y))))
    return surface


@lru_cache(maxsize=8)
def crowd(more: str, held: str, size: tuple[int, int]) -> Surface:
    """Stands for the seats that are far from the turn."""
    width, height = size
    surface = shapes.card(size, _radius(size), mix(palette.FELT_SHADE, INK, 0.4)).copy()
    for text, share, y in ((more, 0.32, 0.33), (held, 0.24, 0.7)):
        words = fonts.line(text, round(height * share), palette.FELT_TEXT, round(width * 0.9))
        surface.blit(words, words.get_rect(center=(width // 2, round(height * y))))
    return surface


@lru_cache(maxsize=8)
def halo(size: tuple[int, int], edge: int, colour: Colour) -> Surface:
    """A bright frame, set off by a dark line so that it shows round a seat of any colour."""
    frame = (size[0] + 2 * edge + edge // 2 * 2, size[1] + 2 * edge + edge // 2 * 2)
    surface = shapes.glow(frame, 3 * edge, colour, 190).copy()
    for inset, shade in (0, colour), (edge, palette.BACKDROP):
        outline = (frame[0] - 2 * inset, frame[1] - 2 * inset)
        card = shapes.card(outline, _radius(size) + edge * 3 // 2 - inset, shade)
        surface.blit(card, card.get_rect(center=surface.get_rect().center))
    return surface


@lru_cache(maxsize=8)
def outline(size: tuple[int, int], edge: int) -> Surface:
    """Marks the seat that is next, and covers none of it."""
    return shapes.card((size[0] + 2 * edge, size[1] + 2 * edge), _radius(size) + edge, CREAM)


@lru_cache(maxsize=8)
def call(words: str, height: int) -> Surface:
    line = fonts.line(words, round(height * 0.7), INK, 8 * height)
    surface = shapes.card((line.get_width() + height, height), height // 2, palette.GOLD).copy()
    surface.blit(line, line.get_rect(center=surface.get_rect().center))
    return surface


def turned(picture: Surface, degrees: int) -> Surface:
    return _turned(picture, degrees) if degrees else picture


_turned = lru_cache(maxsize=96)(pygame.transform.rotate)


def _mood(seat: Seat, has_won: bool) -> int:
    return 1 if has_won or seat.count > 3 else 0 if seat.count > 1 else -1


def _radius(size: tuple[int, int]) -> int:
    return round(min(size) * 0.18)


def _holding(count: int, tokens: Tokens, height: int) -> Surface:
    if tokens.look == "chips":
        return pieces.stack(count, round(height * 0.76))
    full, rest = divmod(count, tokens.per_bottle)
    fills = [1.0] * full + ([rest / tokens.per_bottle] if rest or not full else [])
    bottles = [pieces.bottle(fill, round(height * 1.08)) for fill in fills]
    step = round(bottles[0].get_width() * 1.15)
    surface = shapes.blank(step * len(bottles), bottles[0].get_height())
    for place, bottle in enumerate(bottles):
        surface.blit(bottle, (place * step, 0))
    return surface
