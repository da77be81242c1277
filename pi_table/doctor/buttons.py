"""Checks the buttons and the lamp."""

import queue
from collections.abc import Iterator
from contextlib import closing

from pi_table.doctor.diagnosis import Diagnosis, bad, good, unchecked
from pi_table.flow.inputs import Edge, Key
from pi_table.hardware.buttons import Buttons
from pi_table.settings import Settings


def check_buttons(settings: Settings, wait_seconds: float | None) -> Iterator[Diagnosis]:
    """Asks for a press of each button, unless there is nobody to wait for."""
    edges: queue.SimpleQueue[Edge] = queue.SimpleQueue()
    with closing(Buttons(settings, edges.put)) as buttons:
        for problem in buttons.problems:
            yield bad(f'{problem} To play by keyboard instead, set button_pin = "none".')
        if settings.button_pin is None:
            yield unchecked('Switched off by button_pin = "none".')
        buttons.set_lamp(True)
        for key, pin in ((Key.MAIN, settings.button_pin), (Key.UNDO, settings.undo_pin)):
            name = f"{key} button on GPIO {pin}"
            if buttons.is_down(key):
                yield bad(f"The {name} is stuck down. Free it, and wire its NO contact, not NC.")
            elif buttons.has(key) and wait_seconds is None:
                yield good(f"The {name} is ready. Run this in a terminal to try a press.")
            elif buttons.has(key):
                lamp = "" if settings.lamp_pin is None else " The lamp should be lit."
                yield unchecked(f"Press the {name} now.{lamp}")
                if _pressed(key, edges, wait_seconds):
                    yield good("It works.")
                else:
                    yield bad(f"No press came. Wire the button between GPIO {pin} and ground.")


def _pressed(key: Key, edges: queue.SimpleQueue[Edge], seconds: float | None) -> bool:
    try:
        while edges.get(timeout=seconds).key is not key:
            pass
    except queue.Empty:
        return False
    return True
