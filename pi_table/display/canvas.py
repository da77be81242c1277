"""A frame is a list of ready-made pictures. Only where two frames differ is anything painted."""

from typing import Any

from pygame import SRCALPHA, Rect, Surface

from pi_table.display import fonts, palette, shapes
from pi_table.display.palette import Colour
from pi_table.ui.inputs import Input

_MOST_CHANGES = 140  # beyond this many, painting everything once is quicker


class Canvas:
    """One frame. Lengths given as plain numbers are in units: 1/480 of a screen's short side."""

    def __init__(self, unit: float) -> None:
        self.unit = unit
        self.pictures: list[Surface] = []
        self.places: list[Rect] = []
        self.targets: list[tuple[Rect, Input]] = []  # what a click or a touch there means
        self.is_moving = False  # the next frame will differ, though nothing happens

    def px(self, units: float) -> int:
        return round(units * self.unit) or 1

    def put(self, picture: Surface, **anchor: Any) -> Rect:
        """The anchor is any attribute of a `Rect`, such as `center=(x, y)`."""
        place = picture.get_rect(**anchor)
        self.pictures.append(picture)
        self.places.append(place)
        return place

    def text(
        self, text: str, size: float, colour: Colour, room: int | None = None, **anchor: Any
    ) -> Rect:
        """One line, no wider than `room` pixels."""
        return self.put(fonts.line(text, self.px(size), colour, room), **anchor)

    def has_come(self, moment: float, time: float) -> bool:
        """Whether an animation has reached this moment."""
        self.is_moving |= time < moment
        return time >= moment

    def card(self, area: Rect, radius: float, colour: Colour) -> None:
        self.put(shapes.card(area.size, self.px(radius), colour), topleft=area.topleft)

    def tag(
        self, text: str, size: float, colour: Colour, room: int | None = None, **anchor: Any
    ) -> Rect:
        """Dark words on a coloured, rounded label."""
        padding = self.px(size * 1.1)
        words = fonts.line(text, self.px(size), palette.INK, room and room - padding)
        area = (words.get_width() + padding, self.px(size * 1.45))
        place = self.put(shapes.card(area, area[1] // 2, colour), **anchor)
        self.put(words, center=place.center)
        return place

    def paint(self, surface: Surface, before: "Canvas | None") -> list[Rect]:
        """Brings a surface that shows `before` up to this frame. Returns the patches painted."""
        whole = surface.get_rect()
        changes = self._sprites() ^ before._sprites() if before else set()
        patches = _joined(changes) if before and len(changes) <= _MOST_CHANGES else [whole]
        patches = [patch.clip(whole) for patch in patches if patch.colliderect(whole)]
        for patch in patches:
            surface.set_clip(patch)
            touching = patch.collidelistall(self.places)
            if not (touching and self._hides(touching[0], patch)):
                surface.fill(palette.BACKDROP)
            for index in touching:
                surface.blit(self.pictures[index], self.places[index])
        surface.set_clip(None)
        return patches

    def _hides(self, index: int, patch: Rect) -> bool:
        opaque = not self.pictures[index].get_flags() & SRCALPHA
        return opaque and self.places[index].contains(patch)

    def _sprites(self) -> set[tuple[Surface, tuple[int, int]]]:
        return set(zip(self.pictures, [place.topleft for place in self.places], strict=True))


def _joined(changes: set[tuple[Surface, tuple[int, int]]]) -> list[Rect]:
    patches: list[Rect] = []
    for picture, place in changes:
        patch = picture.get_rect(topleft=place)
        while (touching := patch.collidelist(patches)) >= 0:
            patch.union_ip(patches.pop(touching))
        patches.append(patch)
    return patches
