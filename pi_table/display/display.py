"""Shows snapshots on the open window, turned as the screen is mounted."""

from pathlib import Path

import pygame
from pygame import Rect, Surface

from pi_table.controller.snapshot import Snapshot
from pi_table.display.canvas import Canvas
from pi_table.display.compose import compose
from pi_table.errors import PiTableError
from pi_table.ui.inputs import Input

_SMALLEST = (320, 240)  # a smaller window shows a part of this


class Display:
    def __init__(self) -> None:
        self.snapshot: Snapshot | None = None  # the latest
        self.painted = False  # whether that changed anything
        self._rotation = 0  # degrees clockwise
        self._surface = Surface(_SMALLEST)  # upright, as the guests see it
        self._shape: tuple[tuple[int, int], int] | None = None
        self._canvas: Canvas | None = None

    def show(self, snapshot: Snapshot) -> None:
        window, self._rotation = pygame.display.get_surface(), snapshot.settings.rotation
        if self._shape != (window.get_size(), self._rotation):
            self._reshape(window)
        before, self.snapshot, self.painted = self.snapshot, snapshot, False
        is_same = before and (snapshot, snapshot.opened_at) == (before, before.opened_at)
        if self._canvas and is_same and not self._canvas.is_moving:
            return
        canvas = compose(snapshot, self._surface.get_size())
        patches = canvas.paint(self._surface, self._canvas)
        self._canvas, self.painted = canvas, bool(patches)
        if patches:
            pygame.display.update([self._copy(patch, window) for patch in patches])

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
