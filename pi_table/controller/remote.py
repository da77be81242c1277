"""An input from someone who is not at the kiosk's own controls."""

from collections.abc import Callable
from dataclasses import dataclass

from pi_table.ui.page import Action, Page
from pi_table.ui.state import KioskState


@dataclass(frozen=True)
class Remote:
    """Both functions are called on the controller's thread, so they see the very latest state."""

    decide: Callable[[KioskState, Page], Action]  # raises PiTableError to refuse
    answer: Callable[[KioskState, str], None]  # gets the refusal, or ""
