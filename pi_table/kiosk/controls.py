"""Gathers the buttons, the keyboard, the mouse and the touch screen into one stream of inputs."""

import math
import queue
from collections.abc import Callable, Iterator

import pygame

from pi_table.display.display import Display
from pi_table.flow import inputs
from pi_table.flow.gestures import QUIET_SECONDS, Gestures
from pi_table.hardware.buttons import Buttons, Edge, Key
from pi_table.settings import Settings

SPACE_BAR = "The space bar is the button."

_KEYS: dict[int, inputs.Input] = {
    pygame.K_RETURN: inputs.Choose(),
    pygame.K_KP_ENTER: inputs.Choose(),
    pygame.K_ESCAPE: inputs.Escape(),
    pygame.K_DOWN: inputs.Move(1),
    pygame.K_RIGHT: inputs.Move(1),
    pygame.K_TAB: inputs.Move(1),
    pygame.K_UP: inputs.Move(-1),
    pygame.K_LEFT: inputs.Move(-1),
}


class Controls:
    def __init__(self, settings: Settings, display: Display, clock: Callable[[], float]) -> None:
        self.wants_to_quit = False
        self._display = display
        self._edges: queue.SimpleQueue[Edge] = queue.SimpleQueue()
        self.buttons = Buttons(settings, self._edges.put, clock)
        # Each has its own, so that a stuck button leaves the others working.
        self._button, self._space, self._pointer = (Gestures(settings.hold_seconds) for _ in "123")
        self._down_from_the_start = self.buttons.is_down(Key.MAIN)  # which makes no edge
        self._undo_edge_at = -math.inf
        self._clicked_at = -math.inf

    @property
    def problems(self) -> tuple[str, ...]:
        instead = "" if self.buttons.has(Key.MAIN) else f" {SPACE_BAR}"
        return tuple(problem + instead for problem in self.buttons.problems)

    def poll(self, now: float, typing: Callable[[], bool]) -> Iterator[inputs.Input]:
        """Lazy, so that each input is dealt with before the next is interpreted."""
        while not self._edges.empty():
            edge = self._edges.get()
            if edge.key is Key.MAIN:
                self._down_from_the_start = False
                yield from self._button.edge(edge.pressed, edge.at)
                continue
            if edge.pressed and edge.at - self._undo_edge_at >= QUIET_SECONDS:
                yield inputs.UndoPress()
            self._undo_edge_at = edge.at
        for event in pygame.event.get():
            yield from self._translate(event, now, typing())
        for gestures in self._all():
            yield from gestures.poll(now)

    def press(self, now: float) -> float | None:
        """How far any press has come towards a hold."""
        shares = (gestures.progress(now) for gestures in self._all())
        return max((share for share in shares if share is not None), default=None)

    def is_stuck(self, now: float) -> bool:
        return self._down_from_the_start or self._button.is_stuck(now)

    def _all(self) -> tuple[Gestures, ...]:
        return self._button, self._space, self._pointer

    def _translate(
        self, event: pygame.event.Event, now: float, typing: bool
    ) -> Iterator[inputs.Input]:
        match event.type:
            case pygame.QUIT:
                self.wants_to_quit = True
            case pygame.WINDOWEXPOSED:
                self._display.repaint()
            case pygame.KEYDOWN:
                yield from self._key(event, now, typing)
            case pygame.KEYUP if event.key == pygame.K_SPACE:
                yield from self._space.edge(False, now)
            case pygame.TEXTINPUT if typing or event.text != " ":
                yield inputs.Typed(event.text)
            case pygame.MOUSEMOTION if any(event.rel) and not getattr(event, "touch", False):
                pygame.mouse.set_visible(True)
            case pygame.MOUSEWHEEL if event.y:
                yield inputs.Move(-event.y)
            case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_RIGHT:
                yield inputs.Escape()
            case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_LEFT:
                yield from self._click(event.pos, now)
            case pygame.MOUSEBUTTONUP if event.button == pygame.BUTTON_LEFT:
                yield from self._pointer.edge(False, now)

    def _key(self, event: pygame.event.Event, now: float, typing: bool) -> Iterator[inputs.Input]:
        control = event.mod & pygame.KMOD_CTRL
        if event.key == pygame.K_SPACE and not typing:
            yield from self._space.edge(True, now)
        elif event.key == pygame.K_BACKSPACE:
            yield inputs.Typed("\b")
        elif control and event.key == pygame.K_z:
            yield inputs.UndoPress()
        elif control and event.key == pygame.K_q:
            self.wants_to_quit = True
        elif event.key in _KEYS:
            yield _KEYS[event.key]

    def _click(self, position: tuple[int, int], now: float) -> Iterator[inputs.Input]:
        """Anywhere but on a row or a hint, the screen is one big button."""
        target = self._display.target_at(position)
        hasty, self._clicked_at = now - self._clicked_at < QUIET_SECONDS, now
        if target is None or isinstance(target, inputs.Tap):
            yield from self._pointer.edge(True, now)
        elif not hasty:  # a double click would also choose from the next page
            yield target
