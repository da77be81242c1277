"""Shows views on the open window, turned as the screen is mounted, and plays their sounds."""

import math
from pathlib import Path

import pygame
from pygame import Rect, Surface

from pi_table.display.canvas import Canvas
from pi_table.display.compose import compose, playing
from pi_table.display.sound import Speaker
from pi_table.display.view import View
from pi_table.errors import PiTableError
from pi_table.flow.inputs import Input
from pi_table.flow.scenes import Tabletop
from pi_table.settings import Settings

_SMALLEST = (320, 240)  # a smaller window shows a part of this


class Display:
    def __init__(self, settings: Settings) -> None:
        self.speaker = Speaker()
        self.configure(settings)
        self._surface = Surface(_SMALLEST)  # upright, as the guests see it
        self._shape: tuple[tuple[int, int], int] | None = None
        self._canvas: Canvas | None = None
        self._view: View | None = None
        self._moving = False
        self._heard: tuple[float | None, float] = (None, 0.0)  # a roll, and how far into it

    def configure(self, settings: Settings) -> None:
        self._rotation = settings.rotation  # degrees clockwise
        self.speaker.volume = 0 if settings.mute else settings.volume

    def show(self, view: View, now: float) -> bool:
        """Returns whether anything had to be painted."""
        window = pygame.display.get_surface()
        if self._shape != (window.get_size(), self._rotation):
            self._reshape(window)
        if self._canvas and view == self._view and not self._moving:
            return False
        animation, time = playing(view, now)
        self._view, self._moving = view, time < animation.end
        self._sound(view, now)
        canvas = compose(view, self._surface.get_size(), now)
        patches = canvas.paint(self._surface, self._canvas)
        self._canvas = canvas
        if patches:
            pygame.display.update([self._copy(patch, window) for patch in patches])
        return bool(patches)

    def repaint(self) -> None:
        """Paints everything next time, for a window that has lost its contents."""
        self._canvas = None

    def target_at(self, position: tuple[int, int]) -> Input | None:
        """What a click means, if it is on a menu's row or a hint."""
        (x, y), (width, height) = position, self._surface.get_size()
        upright = {
            0: (x, y),
            90: (y, height - x),
            180: (width - x, height - y),
            270: (width - y, x),
        }
        targets = self._canvas.targets if self._canvas else []
        point = upright[self._rotation]
        return next((meaning for place, meaning in targets if place.collidepoint(point)), None)

    def save(self, path: Path) -> None:
        try:
            pygame.image.save(pygame.display.get_surface(), str(path))
        except (pygame.error, OSError) as error:
            raise PiTableError(f"The screenshot cannot be saved as {path}: {error}") from None

    def _reshape(self, window: Surface) -> None:
        self._shape, self._canvas = (window.get_size(), self._rotation), None
        width, height = window.get_size()[:: -1 if self._rotation % 180 else 1]
        self._surface = Surface((max(width, _SMALLEST[0]), max(height, _SMALLEST[1])), 0, 32)

    def _copy(self, patch: Rect, window: Surface) -> Rect:
        if not self._rotation:
            return window.blit(self._surface, patch, patch)
        width, height = self._surface.get_size()
        corner = {
            90: (height - patch.bottom, patch.x),
            180: (width - patch.right, height - patch.bottom),
            270: (patch.y, width - patch.right),
        }
        turned = pygame.transform.rotate(self._surface.subsurface(patch), -self._rotation)
        return window.blit(turned, corner[self._rotation])

    def _sound(self, view: View, now: float) -> None:
        """Plays the cues that have fallen due since the last frame."""
        scene = view.scene
        if not isinstance(scene, Tabletop) or scene.last is None or scene.last.at is None:
            return
        animation, time = playing(view, now)
        roll, heard = self._heard
        heard = heard if roll == scene.last.at else -math.inf
        self._heard = (scene.last.at, time)
        cues = animation.sounds("chip" if scene.tokens.look == "chips" else "swig")
        for name in {name for at, name in cues if max(heard, time - 1) < at <= time}:
            self.speaker.play(name)
