"""The open screens, and what an input does on the topmost."""

from dataclasses import dataclass, replace
from itertools import takewhile

from pi_table.table.state import TableState
from pi_table.ui import inputs
from pi_table.ui.inputs import QUIET_SECONDS
from pi_table.ui.page import ALL, Action, Page, Route, Screen, ThrowHandling, go_back
from pi_table.ui.screens.home import home
from pi_table.ui.screens.rolls import undo_press
from pi_table.ui.state import KioskState


@dataclass(frozen=True)
class OpenScreen:
    screen: Screen
    cursor: int | None = None  # None until it has been moved


@dataclass(frozen=True)
class ScreenStack:
    """The open screens, the topmost last. The first is never closed."""

    layers: tuple[OpenScreen, ...] = (OpenScreen(home),)
    changed_at: float = 0.0  # when the page last changed its meaning
    touched_at: float = 0.0  # the same, or when anyone last did anything

    def page(self, kiosk: KioskState) -> Page:
        return self.layers[-1].screen(kiosk)

    def cursor(self, page: Page) -> int:
        cursor = self.layers[-1].cursor
        return min(page.cursor if cursor is None else cursor, max(0, len(page.menu) - 1))

    def is_ready(self, action: Action, at: float) -> bool:
        restless = action.lull and at < self.touched_at + action.lull
        return at >= max(self.changed_at + (action.guard or 0), action.not_before) and not restless

    def lit(self, row: int, now: float) -> "ScreenStack":
        layers = (*self.layers[:-1], OpenScreen(self.layers[-1].screen, row))
        return replace(self, layers=layers, touched_at=now)

    def reopened(self, now: float) -> "ScreenStack":
        """The same screen, whose content has changed."""
        return ScreenStack((*self.layers[:-1], OpenScreen(self.layers[-1].screen)), now, now)

    def after(self, action: Action, now: float) -> "ScreenStack":
        layers = self.layers[: max(1, len(self.layers) - action.close)]
        if len(layers) == 1:
            layers = (
                OpenScreen(layers[0].screen),
            )  # what it shows may change, so it keeps no cursor
        return ScreenStack((*layers, OpenScreen(action.to)) if action.to else layers, now, now)

    def overtaken(
        self, page: Page, before: TableState, after: TableState, now: float
    ) -> "ScreenStack":
        """Closes the screens that no longer hold, now that someone else has changed the table."""
        outlasts_a_turn = page.stays_open or page.throws is not ThrowHandling.SCORED
        if not after.follows_on(before) or (after.turn != before.turn and not outlasts_a_turn):
            return self.after(Action(close=ALL), now)
        if after.arrangements != before.arrangements:
            # A route's arguments, such as a seat's number, were true of the old arrangements.
            plain = takewhile(lambda layer: not isinstance(layer.screen, Route), self.layers)
            return self.after(Action(close=len(self.layers) - len(list(plain))), now)
        return self


def navigate(
    flow: ScreenStack, page: Page, kiosk: KioskState, event: inputs.Input, now: float
) -> tuple[ScreenStack, Action | None]:
    """Moves the lit row, or gives the action that the input has chosen on `page`."""
    if page.menu and isinstance(event, inputs.MoveCursor | inputs.Tap):
        steps = event.steps if isinstance(event, inputs.MoveCursor) else 1
        return flow.lit((flow.cursor(page) + steps) % len(page.menu), now), None
    action = _action(flow, page, kiosk, event, now)
    if action and isinstance(event, inputs.Choose) and event.index is not None:
        return flow.lit(event.index, now), action
    return replace(flow, touched_at=now), action


def _action(
    flow: ScreenStack, page: Page, kiosk: KioskState, event: inputs.Input, now: float
) -> Action | None:
    at_home = len(flow.layers) == 1
    match event:
        case inputs.Tap(began, hasty):
            return _tapped(flow, page.tap, began, hasty)
        case inputs.Hold(began) if page.menu:
            return page.menu[flow.cursor(page)] if began >= flow.changed_at else None
        case inputs.Hold():
            return page.hold
        case inputs.Choose(index) if page.menu:
            index = flow.cursor(page) if index is None else index
            return page.menu[index] if index < len(page.menu) else None
        case inputs.Choose(None):
            return _tapped(flow, page.tap, now, hasty=now - flow.touched_at < QUIET_SECONDS)
        case inputs.Escape():
            return page.hold if at_home else go_back()
        case inputs.UndoPress():
            return undo_press(kiosk) if at_home else go_back()
        case _:
            return None


def _tapped(flow: ScreenStack, tap: Action | None, began: float, hasty: bool) -> Action | None:
    """A press that began on an earlier page was meant for that page."""
    if tap is None or not flow.is_ready(tap, began):
        return None
    return None if hasty and tap.guard is not None else tap
