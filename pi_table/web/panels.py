"""The kiosk's own pages on one phone, which moves between them without disturbing the kiosk."""

from collections.abc import Hashable
from dataclasses import astuple, replace

from pi_table.game.players import FEWEST_PLAYERS
from pi_table.table.commands import StartGame
from pi_table.table.state import TableState
from pi_table.ui.navigation import OpenScreen, ScreenStack
from pi_table.ui.page import Action, Page, ThrowHandling, Viewer, go_back
from pi_table.ui.scenes import CameraScene, Column, ListScene, TextScene
from pi_table.ui.screens import camera, home, menus, turn_order
from pi_table.ui.staleness import StalenessGuard, meaning_of
from pi_table.ui.state import KioskState
from pi_table.web import messages as m

FORM = "form"  # the control for every request that is no button
_ROOTS = {
    "table": ScreenStack((OpenScreen(home.at_the_table),)),
    "menu": ScreenStack((OpenScreen(menus.main_menu),)),
}


class PhonePages:
    """The table's page is "turn" for the roller and "prompt" for a question. A host has "menu"."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.guard = StalenessGuard()
        self.pages: dict[str, Page] = {}
        self.requests_done = 0  # so that a form cannot be sent twice
        self._stacks = dict(_ROOTS)
        self._topmost: dict[str, Page] = {}
        self._true_of: dict[str, TableState] = {}  # for each stack's open screens

    def refresh(
        self, kiosk: KioskState, on_the_kiosk: Page, is_roller: bool, is_host: bool
    ) -> None:
        viewer = Viewer.HOST if is_host else Viewer.GUEST
        is_offered = {"table": is_roller or (is_host and _host_is_needed(kiosk)), "menu": is_host}
        topmost = {}
        for name, stack in self._stacks.items():
            if not (is_offered[name] and name in self._topmost):
                stack = _ROOTS[name]
            else:
                stack = stack.without_outdated(
                    self._topmost[name], self._true_of[name], kiosk.table, 0
                )
            self._stacks[name], self._true_of[name] = stack, kiosk.table
            if is_offered[name]:
                topmost[name] = stack.page(kiosk, viewer)
        self._topmost = topmost
        is_question = kiosk.table.throw_in_question or (
            "table" in topmost and topmost["table"].turn_query
        )
        place = "turn" if is_roller and not is_question else "prompt"
        self.pages = {place if name == "table" else name: page for name, page in topmost.items()}
        if is_host and needs_the_kiosk(on_the_kiosk) and not on_the_kiosk.takes_text:
            self.pages["prompt"] = on_the_kiosk
        meanings: dict[Hashable, object] = {
            (name, row): meaning_of(action, kiosk.table)
            for name, page in self.pages.items()
            for row, action in enumerate(buttons_of(page))
        }
        self.guard.update(meanings | {FORM: self.requests_done})

    def action(self, panel: str, row: int) -> Action | None:
        buttons = buttons_of(self.pages[panel]) if panel in self.pages else ()
        return buttons[row] if row < len(buttons) else None

    def navigate(self, panel: str, action: Action, kiosk: KioskState) -> bool:
        """Once the action's commands are done. False if it leads where no phone can go."""
        name = "menu" if panel == "menu" else "table"
        is_for_the_kiosk = action.to is not None and needs_the_kiosk(action.to(kiosk))
        self._stacks[name] = (
            _ROOTS[name] if is_for_the_kiosk else self._stacks[name].after(action, 0)
        )
        self._true_of[name] = kiosk.table
        return not is_for_the_kiosk

    @property
    def is_in_a_submenu(self) -> bool:
        return not self._stacks["menu"].is_at_root


def needs_the_kiosk(page: Page) -> bool:
    """It directs the camera, or takes typing."""
    return page.throws is not ThrowHandling.SCORED or page.takes_text


def _host_is_needed(kiosk: KioskState) -> bool:
    """To answer the camera, to stand in for someone, or to start a game."""
    if kiosk.in_play:
        match, is_asking = (
            kiosk.match,
            kiosk.table.throw_in_question or turn_order.missed_turn(kiosk),
        )
        is_wanted = is_asking or match.state.turn in match.stand_ins
        return bool(is_wanted) and not match.is_computer(match.state.turn)
    return len(kiosk.draft.players) >= FEWEST_PLAYERS and not camera.is_new(kiosk)


def buttons_of(page: Page) -> tuple[Action, ...]:
    hold = page.hold if page.hold != page.tap else None
    return page.phone_buttons or (*page.menu, *filter(None, (page.tap, hold)))


def panel_of(page: Page) -> m.Panel:
    """A player's name and call are left out, since the phone's own status gives them."""
    headline, scene, buttons = page.headline, page.scene, buttons_of(page)
    if headline.colour is not None:
        title = headline.call[:1].upper() + headline.call[1:] if page.menu else ""
        headline = replace(headline, title=title, detail="")
    if headline.aside and needs_the_kiosk(page):  # the step that it has come to
        headline = replace(headline, title=f"{headline.title} ({headline.aside})")
    picture = scene if isinstance(scene, CameraScene) else None
    repeats_the_menu = any(row.scene for row in page.menu)
    columns = scene.columns if isinstance(scene, ListScene) and not repeats_the_menu else ()
    return m.Panel(
        headline.title,
        headline.detail,
        picture.faces if picture else headline.faces,
        [_button(each, each is _main_button(page)) for each in buttons],
        _picture(picture) if picture else None,
        scene.lines if isinstance(scene, TextScene) else (picture.caption,) if picture else (),
        [column_of(each) for each in columns],
    )


def column_of(column: Column) -> m.ListColumn:
    rows = [m.ListRow(r.label, r.value, r.note, r.colour, r.faces) for r in column.rows]
    return m.ListColumn(column.heading, rows, column.when_empty)


def _main_button(page: Page) -> Action | None:
    if page.menu:  # the suggested starter
        lit = page.menu[min(page.cursor, len(page.menu) - 1)]
        return lit if any(isinstance(each, StartGame) for each in lit.commands) else None
    main = page.phone_buttons[-1] if page.phone_buttons else page.tap
    return main if page.wants_press and main != go_back() else None


def _button(action: Action, is_main: bool) -> m.Button:
    is_back = bool(action.close) and not (action.commands or action.to)
    return m.Button(
        action.label,
        action.value,
        action.help,
        action.faces,
        is_main,
        action.is_chosen,
        is_back,
        action.download,
    )


def _picture(scene: CameraScene) -> m.PanelPicture | None:
    if scene.seen and scene.seen.jpeg:
        width, height = scene.seen.frame_size
        marks = tuple(
            m.DieMark(
                float(die.x / width),
                float(die.y / height),
                float(die.size / width),
                bool(die.doubt) or place == scene.lit,
            )
            for place, die in enumerate(scene.seen.throw.dice)
        )
        return m.PanelPicture(str(hash(scene.seen.jpeg)), marks)
    if scene.kept is not None:
        return m.PanelPicture(scene.kept) if scene.kept else None
    return m.PanelPicture(
        "", region=tuple(map(float, astuple(scene.region))) if scene.region else None
    )
