"""The button, the optional undo button and the optional lamp, on GPIO pins."""

import contextlib
import logging
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pi_table.errors import PiTableError
from pi_table.i18n import translatable
from pi_table.settings import Settings
from pi_table.ui.inputs import Key, KeyEvent

# lgpio reports an edge only once the level has held this long, so raising it swallows quick taps.
BOUNCE_SECONDS = 0.02

log = logging.getLogger(__name__)


class Buttons:
    """Calls `enqueue` with every edge, on another thread. What is missing is in `problems`."""

    def __init__(
        self,
        settings: Settings,
        enqueue: Callable[[KeyEvent], None],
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

        from gpiozero import LED, DigitalInputDevice

        # Not gpiozero's Button, which polls for holds on a thread of its own.
        for key, pin in ((Key.MAIN, settings.button_pin), (Key.UNDO, settings.undo_pin)):
            if button := self._claim(
                DigitalInputDevice, pin, pull_up=True, bounce_time=BOUNCE_SECONDS
            ):
                button.when_activated = self._reporter(key, pressed=True)
                button.when_deactivated = self._reporter(key, pressed=False)
                self._buttons[key] = button
        self._lamp = self._claim(LED, settings.lamp_pin)

    def has(self, key: Key) -> bool:
        return key in self._buttons

    def is_down(self, key: Key) -> bool:
        return self.has(key) and bool(self._buttons[key].is_active)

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
                self._enqueue(KeyEvent(key, pressed, self._clock()))
            except Exception:  # one that escaped would end lgpio's only thread for good
                log.exception("A button press was lost")

        return report


DEVICES = Path("/dev")


def open_pins(chip: int | None) -> Any:
    """gpiozero's lgpio pin factory, or None if the environment names a factory.

    Left to itself, gpiozero falls back on libraries that cannot work on a Pi 5, with a warning.
    """
    if "GPIOZERO_PIN_FACTORY" in os.environ:
        return None
    chips = sorted(int(path.name[8:]) for path in DEVICES.glob("gpiochip[0-9]*"))
    if not chips:
        raise PiTableError(translatable("This computer has no GPIO pins."))
    try:
        lgpio = _import_lgpio()
        return _factory(lgpio, _header_chip(lgpio, chips) if chip is None else chip)
    except PiTableError:
        raise
    except Exception as error:  # lgpio's errors share no base class with gpiozero's
        raise PiTableError(f"The GPIO pins cannot be opened: {error}.") from error


def _import_lgpio() -> Any:
    # The import makes and opens a pipe in the working directory, which may be read-only, or
    # shared with another program that would then take our edges.
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        with contextlib.suppress(ImportError):
            import lgpio

            if hasattr(lgpio, "gpiochip_open"):  # PyPI's 0.0.0.2 is an empty module
                return lgpio
        raise PiTableError("The button needs lgpio. Run: sudo apt install python3-lgpio")


def _header_chip(lgpio: Any, chips: list[int]) -> int:
    """The chip's number changes with the board and the kernel. Its label does not."""
    opened = False
    for chip in chips:
        with contextlib.suppress(lgpio.error):
            handle = lgpio.gpiochip_open(chip)
            opened = True
            __, __, __, label = lgpio.gpio_get_chip_info(handle)
            lgpio.gpiochip_close(handle)
            if label.startswith("pinctrl-"):
                return chip
    if not opened:
        raise PiTableError("The GPIO pins are closed to this user. Add it to the group gpio.")
    raise PiTableError("No GPIO chip is a Raspberry Pi's. Set gpio_chip in config.toml.")


def _factory(lgpio: Any, chip: int) -> Any:
    from gpiozero.pins.lgpio import LGPIOFactory

    # gpiozero 2.0.1 ignores its `chip` argument, and guesses. So lgpio overrules the guess.
    open_chip = lgpio.gpiochip_open
    lgpio.gpiochip_open = lambda guess: open_chip(chip)
    try:
        return LGPIOFactory(chip)
    finally:
        lgpio.gpiochip_open = open_chip
