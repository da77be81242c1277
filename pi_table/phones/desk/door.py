"""Puts one phone's question at a time on the kiosk's screen."""

import math
import secrets
from dataclasses import dataclass

from pi_table.controller.snapshot import Snapshot
from pi_table.errors import PiTableError
from pi_table.i18n import _
from pi_table.phones.messages import AskToHost, Join
from pi_table.ui.commands import Adjust, Approve
from pi_table.ui.page import ALL, Action, Page, ThrowHandling
from pi_table.ui.screens import phones
from pi_table.ui.state import ApprovalRequest, KioskState

PAUSE_SECONDS = 20.0  # after a question that got no yes, so that a joker cannot keep one up


@dataclass(frozen=True)
class Asker:
    phone: str
    number: int
    request: Join | AskToHost


class Door:
    def __init__(self) -> None:
        self.asker: Asker | None = None
        self._refused_at = -math.inf

    def knock(
        self,
        phone: str,
        name: str,
        request: Join | AskToHost,
        kiosk: KioskState,
        page: Page,
        now: float,
    ) -> Action:
        if kiosk.settings.child_lock:
            raise PiTableError(_("The child lock is on. Open it on the kiosk first."))
        is_setting_up = page.takes_text or (
            page.throws is not ThrowHandling.SCORED and page.timeout
        )
        if self.asker or is_setting_up or now - self._refused_at < PAUSE_SECONDS:
            raise PiTableError(_("The kiosk is busy. Try again in a moment."))
        self.asker = Asker(phone, 1000 + secrets.randbelow(9000), request)
        knock = ApprovalRequest(self.asker.number, name, isinstance(request, AskToHost))
        return Action(commands=(Adjust({"knock": knock}),), to=phones.knock, close=ALL)

    def is_answered(self, snapshot: Snapshot) -> bool:
        """True once, when the question has left the screen."""
        assert self.asker
        yes = Approve(self.asker.number)
        if any(yes in row.commands for row in snapshot.page.menu):
            return False
        self.asker = None
        if yes not in snapshot.news:
            self._refused_at = snapshot.now
        return True
