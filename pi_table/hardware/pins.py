"""Opens the GPIO chip behind the Pi's header."""

import contextlib
import os
import tempfile
from pathlib import Path
from typing import Any

from pi_table.errors import PiTableError
from pi_table.wording import say

DEVICES = Path("/dev")


def open_pins(chip: int | None) -> Any:
    """A gpiozero pin factory: lgpio, unless another was chosen on purpose.

    Left to itself, gpiozero falls back on libraries that cannot work on a Pi 5, with a warning.
    """
    chosen = "GPIOZERO_PIN_FACTORY" in os.environ
    chips = sorted(int(path.name[8:]) for path in DEVICES.glob("gpiochip[0-9]*"))
    if not chips and not chosen:
        raise PiTableError(say("This computer has no GPIO pins."))
    try:
        if chosen:
            from gpiozero import Device

            Device.pin_factory = Device.pin_factory or Device._default_pin_factory()
            return Device.pin_factory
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
            _, _, _, label = lgpio.gpio_get_chip_info(handle)
            lgpio.gpiochip_close(handle)
            if label.startswith("pinctrl-"):
                return chip
    if not opened:
        raise PiTableError("The GPIO pins are closed to this user. Add it to the group gpio.")
    raise PiTableError("No GPIO chip is a Raspberry Pi's. Set gpio_chip in config.toml.")


def _factory(lgpio: Any, chip: int) -> Any:
    from gpiozero.pins.lgpio import LGPIOFactory, LGPIOPin
    from gpiozero.pins.local import LocalPiFactory

    # LGPIOFactory(chip) in all but name: gpiozero 2.0.1 ignores that argument, and guesses.
    handle = lgpio.gpiochip_open(chip)
    factory = LGPIOFactory.__new__(LGPIOFactory)
    LocalPiFactory.__init__(factory)
    factory._handle, factory._chip, factory.pin_class = handle, chip, LGPIOPin
    return factory
