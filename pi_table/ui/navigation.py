"""The open screens, and what an input does on the topmost."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from itertools import takewhile

from pi_table.table.state import TableState
from pi_table.ui import inputs
from pi_table.ui.inputs import QUIET_SECONDS
from pi_table.ui.page import ALL, Action, Page, PageLifetime, Route, Screen, Viewer, go_back
from pi_table.ui.screens.home import home
from pi_table.ui.screens.rolls import undo_press
from pi_table.ui.staleness import StalenessGuard, meaning_of
from pi_table.ui.state import KioskState

TAP, HOLD, UNDO = "tap", "hold", "undo"  # the kiosk's controls, besides a menu's rows by number


@dataclass(frozen=True)
class OpenScreen:
    screen: Screen
    cursor: int | None = None  # None until it has been moved


@dataclass(frozen=True)
class ScreenStack:
    """The open screens of the kiosk or of a phone, the topmost last. The first is never closed."""

    screens: tuple[OpenScreen, ...] = (OpenScreen(home),)
    changed_at: float = 0.0  # when the page last changed
    touched_at: float = 0.0  # the same, or when anyone last did anything

    @property
    def is_at_root(self) -> bool:
        return len(self.screens) == 1

    def page(self, kiosk: KioskState, viewer: Viewer = Viewer.KIOSK) -> Page:
        return self.screens[-1].screen(kiosk).seen_by(viewer)

    def cursor(self, page: Page) -> int:
        cursor = self.screens[-1].cursor
        return min(page.cursor if cursor is None else cursor, max(0, len(page.menu) - 1))

    def is_ready(self, action: Action, at: float) -> bool:
        too_soon = action.quiet_before and at < self.touched_at + action.quiet_before
        guarded = action.guard and at < self.changed_at + action.guard
        return at >= action.not_before and not (too_soon or guarded)

    def with_cursor(self, row: int, now: float) -> "ScreenStack":
        screens = (*self.screens[:-1], OpenScreen(self.screens[-1].screen, row))
        return replace(self, screens=screens, touched_at=now)

    def reopened(self, now: float) -> "ScreenStack":
        """The same screen, whose content has changed."""
        return ScreenStack((*self.screens[:-1], OpenScreen(self.screens[-1].screen)), now, now)

    def after(self, action: Action, now: float) -> "ScreenStack":
        screens = self.screens[: max(1, len(self.screens) - action.close)]
        if len(screens) == 1:  # what the first shows may change, so it keeps no cursor
            screens = (OpenScreen(screens[0].screen),)
        return ScreenStack((*screens, OpenScreen(action.to)) if action.to else screens, now, now)

    def without_outdated(
        self, page: Page, before: TableState, after: TableState, now: float
    ) -> "ScreenStack":
        """Closes the screens that no longer hold, now that someone else has changed the table."""
        has_passed = {
            PageLifetime.TURN: not after.follows_on(before) or after.turn != before.turn,
            PageLifetime.GAME: not after.follows_on(before),
            PageLifetime.ALWAYS: False,
        }
        if has_passed[page.lifetime]:
            return self.after(Action(close=ALL), now)
        if after.arrangements != before.arrangements:
            # A route's arguments, such as a seat's number, were true of the old arrangements.
            plain = takewhile(lambda each: not isinstance(each.screen, Route), self.screens)
            return self.after(Action(close=len(self.screens) - len(list(plain))), now)
        return self


def control_meanings(page: Page, table: TableState) -> dict[Hashable, object]:
    """What each of the kiosk's controls would do, for its `StalenessGuard`."""
    actions = [(TAP, page.tap), (HOLD, page.hold), *enumerate(page.menu)]
    meanings: dict[Hashable, object] = {UNDO: table.turn}
    return meanings | {control: meaning_of(each, table) for control, each in actions if each}


def navigate(
    stack: ScreenStack,
    page: Page,
    kiosk: KioskState,
    event: inputs.Input,
    guard: StalenessGuard,
    now: float,
) -> tuple[ScreenStack, Action | None]:
    """Moves the cursor, or gives the action that the input has chosen on `page`."""
    if page.menu and isinstance(event, inputs.MoveCursor | inputs.Tap):
        steps = event.steps if isinstance(event, inputs.MoveCursor) else 1
        return stack.with_cursor((stack.cursor(page) + steps) % len(page.menu), now), None
    control: Hashable = None
    action, row = None, stack.cursor(page)
    match event:
        case inputs.Hold() | inputs.Choose(None) if page.menu:
            control, action = row, page.menu[row]
        case inputs.Choose(int(row)) if row < len(page.menu):
            control, action, stack = row, page.menu[row], stack.with_cursor(row, now)
        case inputs.Tap(began, is_mashed):
            control, action = TAP, _tapped(stack, page.tap, began, is_mashed)
        case inputs.Choose(None):
            is_mashed = now - stack.touched_at < QUIET_SECONDS
            control, action = TAP, _tapped(stack, page.tap, now, is_mashed)
        case inputs.Hold():
            control, action = HOLD, page.hold
        case inputs.UndoPress():
            control, action = UNDO, undo_press(kiosk) if stack.is_at_root else go_back()
        case inputs.Escape():
            action = page.hold if stack.is_at_root else go_back()
    is_stale = guard.is_stale(control, getattr(event, "revision", None))
    return replace(stack, touched_at=now), None if is_stale else action


def _tapped(stack: ScreenStack, tap: Action | None, began: float, is_mashed: bool) -> Action | None:
    if tap is None or not stack.is_ready(tap, began):
        return None
    return None if is_mashed and tap.guard is not None else tap
