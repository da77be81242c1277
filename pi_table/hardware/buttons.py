"""The button, the optional undo button and the optional lamp, on GPIO pins."""

import logging
import time
from collections.abc import Callable
from typing import Any

from pi_table.errors import PiTableError
from pi_table.flow.inputs import Edge, Key
from pi_table.hardware.pins import open_pins
from pi_table.settings import Settings

# lgpio reports an edge only once the level has held this long, so raising it swallows quick taps.
BOUNCE_SECONDS = 0.02

log = logging.getLogger(__name__)


class Buttons:
    """Calls `enqueue` with every edge, on another thread. What is missing is in `problems`."""

    def __init__(
        self,
        settings: Settings,
        enqueue: Callable[[Edge], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.problems: list[str] = []
        self._enqueue = enqueue
        self._clock = clock
        self._buttons: dict[Key, Any] = {}  # a button that nothing refers to stops firing
        self._lamp: Any = None
        self._lit = False
        if {settings.button_pin, settings.undo_pin, settings.lamp_pin} == {None}:
            return
        try:
            self._pins = open_pins(settings.gpio_chip)
        except PiTableError as error:
            self.problems.append(str(error))
            return

        from gpiozero import LED, Button

        for key, pin in ((Key.MAIN, settings.button_pin), (Key.UNDO, settings.undo_pin)):
            if button := self._claim(Button, pin, bounce_time=BOUNCE_SECONDS):
                button.when_pressed = self._reporter(key, pressed=True)
                button.when_released = self._reporter(key, pressed=False)
                self._buttons[key] = button
        self._lamp = self._claim(LED, settings.lamp_pin)

    def has(self, key: Key) -> bool:
        return key in self._buttons

    def is_down(self, key: Key) -> bool:
        return self.has(key) and bool(self._buttons[key].is_pressed)

    def set_lamp(self, lit: bool) -> None:
        if self._lamp is None or lit == self._lit:
            return
        self._lit = lit
        try:
            self._lamp.value = lit
        except Exception:
            log.exception("The lamp cannot be switched")

    def close(self) -> None:
        for device in filter(None, (*self._buttons.values(), self._lamp)):
            device.close()
        self._buttons, self._lamp = {}, None

    def _claim(self, device: Callable[..., Any], pin: int | None, **options: float) -> Any:
        if pin is None:
            return None
        try:
            return device(pin, pin_factory=self._pins, **options)
        except Exception as error:  # lgpio's errors share no base class with gpiozero's
            self.problems.append(f"GPIO {pin} cannot be used: {error}.")
            return None

    def _reporter(self, key: Key, pressed: bool) -> Callable[[], None]:
        def report() -> None:
            try:
                self._enqueue(Edge(key, pressed, self._clock()))
            except Exception:  # one that escaped would end lgpio's only thread for good
                log.exception("A button press was lost")

        return report
