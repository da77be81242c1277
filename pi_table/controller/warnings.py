"""The warnings at the foot of the screen."""

import math

from pi_table.camera.messages import CameraState
from pi_table.i18n import joined, translatable
from pi_table.i18n.rolls import flaw_warning
from pi_table.ui.inputs import ButtonStatus
from pi_table.ui.state import KioskState

SHOWING_SECONDS = 7.0  # each warning's turn, and how long a refusal stays


class WarningBanner:
    def __init__(self, problems: tuple[str, ...]) -> None:
        self._has_button = False
        self._problems = problems  # found at start-up
        self._flash, self._flashed_at = "", -math.inf

    @property
    def remark(self) -> str:
        return "" if self._has_button else translatable("The space bar is the button.")

    def wired(self, wiring: ButtonStatus) -> None:
        self._has_button = wiring.has_button
        self._problems += tuple(joined(each, self.remark) for each in wiring.problems)

    def standing(self, kiosk: KioskState, button_is_stuck: bool) -> tuple[str, ...]:
        """What is wrong now, the gravest first."""
        warnings = (
            kiosk.table.warning,
            translatable("The button is stuck, or something is standing on it.")
            if button_is_stuck
            else "",
            kiosk.camera.why if kiosk.camera.state is CameraState.FAILED else "",
            flaw_warning(kiosk.flaw) if kiosk.flaw else "",
            kiosk.phones.trouble,
            *self._problems,
        )
        return tuple(filter(None, warnings))

    def flash(self, text: str, now: float) -> None:
        """Says why something that was just asked for has not happened."""
        self._flash, self._flashed_at = text, now

    def showing(self, standing: tuple[str, ...], now: float) -> str:
        if now - self._flashed_at < SHOWING_SECONDS:
            return self._flash
        return standing[int(now / SHOWING_SECONDS) % len(standing)] if standing else ""
