"""One phone's pages. Its revision rises whenever a button of its comes to mean something else."""

from typing import Any

from pi_table.errors import PiTableError
from pi_table.i18n import _, languages
from pi_table.phones.desk import pages
from pi_table.phones.desk.panels import actions_of, panel
from pi_table.table.state import TableState
from pi_table.ui.navigation import OpenScreen, ScreenStack
from pi_table.ui.page import Action, Page
from pi_table.ui.state import KioskState

_MENU = ScreenStack((OpenScreen(pages.host_menu),))


class Visit:
    def __init__(self, revision: int) -> None:
        self.revision = revision
        self.language: str | None = None  # the kiosk's, until the phone has called
        self.pages: dict[str, Page] = {}
        self.panels: dict[str, Any] = {}
        self._flow = _MENU
        self._table: TableState | None = None  # that the flow is true of
        self._meanings: object = {}

    @property
    def is_in_a_menu(self) -> bool:
        return len(self._flow.layers) > 1

    def refresh(self, kiosk: KioskState, on_the_kiosk: Page, rolls: bool, hosts: bool) -> None:
        if not (rolls or hosts or self.pages):
            return
        with languages.speaking(self.language or kiosk.settings.language):
            self._offer(kiosk, on_the_kiosk, rolls, hosts)

    def _offer(self, kiosk: KioskState, on_the_kiosk: Page, rolls: bool, hosts: bool) -> None:
        offered = {"turn": pages.own_turn(kiosk) if rolls else None}
        if hosts:
            if self._table and "menu" in self.pages:
                self._flow = self._flow.overtaken(self.pages["menu"], self._table, kiosk.table, 0)
            offered["prompt"] = pages.host_prompt(kiosk, on_the_kiosk)
            offered["menu"] = self._flow.page(kiosk)
        else:
            self._flow = _MENU
        self._table = kiosk.table
        self.pages = {name: page for name, page in offered.items() if page}
        self.panels = {
            name: panel(page, marks_cursor=name == "turn" and page.tap is not None)
            for name, page in self.pages.items()
        }
        meanings = {
            name: (kiosk.table.turn, [(each.commands, each.to) for each in actions_of(page)])
            for name, page in self.pages.items()
        }
        if meanings != self._meanings:
            self._meanings = meanings
            self.revision += 1

    def action(self, name: str, row: int) -> Action:
        actions = actions_of(self.pages[name]) if name in self.pages else ()
        if row >= len(actions):
            raise PiTableError(_("That is not yours to do just now."))
        return actions[row]

    def go(self, action: Action, kiosk: KioskState, from_the_menu: bool) -> bool:
        """Once the action's commands are carried out. False if it leads where no phone can go."""
        flow = self._flow if from_the_menu else _MENU
        page = action.to(kiosk) if action.to else None
        is_for_the_kiosk = bool(page and (pages.uses_the_camera(page) or page.takes_text))
        self._flow = _MENU if is_for_the_kiosk else flow.after(action, 0)
        self._table = kiosk.table
        return not is_for_the_kiosk
