"""Turns the keyboard, the mouse and the touch screen into the controller's inputs."""

import math
from collections.abc import Iterator

import pygame

from pi_table.display.display import Display
from pi_table.ui import inputs
from pi_table.ui.inputs import QUIET_SECONDS, Key, KeyEvent

_KEYS: dict[int, inputs.Input] = {
    pygame.K_RETURN: inputs.Choose(),
    pygame.K_KP_ENTER: inputs.Choose(),
    pygame.K_ESCAPE: inputs.Escape(),
    pygame.K_DOWN: inputs.MoveCursor(1),
    pygame.K_RIGHT: inputs.MoveCursor(1),
    pygame.K_TAB: inputs.MoveCursor(1),
    pygame.K_UP: inputs.MoveCursor(-1),
    pygame.K_LEFT: inputs.MoveCursor(-1),
}


class Controls:
    def __init__(self, display: Display) -> None:
        self._display = display
        self._clicked_at = -math.inf
        self._uses_letter_keys = False
        self._finger: int | None = None  # the first one down; any others are ignored

    def poll(self, now: float) -> Iterator[inputs.Input]:
        shown = self._display.snapshot
        # Someone who spells with the space bar as their button needs it to stay one.
        typing = self._uses_letter_keys = self._uses_letter_keys and bool(shown and shown.is_typing)
        for event in pygame.event.get(exclude=pygame.AUDIODEVICEREMOVED):  # the speaker's
            if getattr(event, "touch", False):
                continue  # a desktop reports each touch as a mouse too; the console does not
            match event.type:
                case pygame.QUIT:
                    yield inputs.Quit()
                case pygame.WINDOWEXPOSED:
                    self._display.repaint()
                case pygame.KEYDOWN:
                    yield from self._key(event, now, typing)
                case pygame.KEYUP if event.key == pygame.K_SPACE:
                    yield KeyEvent(Key.SPACE, False, now)
                case pygame.TEXTINPUT if typing or event.text != " ":
                    self._uses_letter_keys = True
                    yield inputs.Typed(event.text)
                case pygame.MOUSEMOTION if any(event.rel):
                    pygame.mouse.set_visible(True)
                case pygame.MOUSEWHEEL if event.y:
                    yield inputs.MoveCursor(-event.y)
                case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_RIGHT:
                    yield inputs.Escape()
                case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_LEFT:
                    yield from self._click(event.pos, now)
                case pygame.MOUSEBUTTONUP if event.button == pygame.BUTTON_LEFT:
                    yield KeyEvent(Key.POINTER, False, now)
                case pygame.FINGERDOWN if self._finger in (None, event.finger_id):
                    self._finger = event.finger_id
                    width, height = pygame.display.get_surface().get_size()
                    yield from self._click((int(event.x * width), int(event.y * height)), now)
                case pygame.FINGERUP if event.finger_id == self._finger:
                    self._finger = None
                    yield KeyEvent(Key.POINTER, False, now)

    def _key(self, event: pygame.event.Event, now: float, typing: bool) -> Iterator[inputs.Input]:
        control = event.mod & pygame.KMOD_CTRL
        if event.key == pygame.K_SPACE and not typing:
            yield KeyEvent(Key.SPACE, True, now)
        elif event.key == pygame.K_BACKSPACE:
            yield inputs.Typed(inputs.BACKSPACE)
        elif control and event.key == pygame.K_z:
            yield inputs.UndoPress()
        elif control and event.key == pygame.K_q:
            yield inputs.Quit()
        elif event.key in _KEYS:
            yield _KEYS[event.key]

    def _click(self, position: tuple[int, int], now: float) -> Iterator[inputs.Input]:
        """Anywhere but on a row or a hint, the screen is one big button."""
        target = self._display.target_at(position)
        is_mashed, self._clicked_at = now - self._clicked_at < QUIET_SECONDS, now
        if target is None or isinstance(target, inputs.Tap):
            yield KeyEvent(Key.POINTER, True, now)
        elif not is_mashed or isinstance(target, inputs.Typed):  # a double click would choose twice
            yield target
