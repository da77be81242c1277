"""The kiosk's menu rows for settings, made from their schema."""

from dataclasses import replace

from pi_table.i18n import _, gettext
from pi_table.i18n.games import on_or_off
from pi_table.settings.schema import SETTINGS, Group, Menu, Setting
from pi_table.ui.commands import ChangeSettings
from pi_table.ui.page import ALL, Action, Page, go_back, pick_one, route
from pi_table.ui.scenes import Headline
from pi_table.ui.state import KioskState
from pi_table.ui.table_scene import table_scene_of


def settings_menu(kiosk: KioskState) -> Page:
    rows = setting_rows(kiosk, Menu.SETTINGS)
    return Page(Headline(_("Settings")), table_scene_of(kiosk), (go_back(), *rows))


def setting_rows(kiosk: KioskState, menu: Menu) -> list[Action]:
    listed = (each for each in SETTINGS.values() if each.menu is menu)
    return [_row(kiosk, s) for s in listed if kiosk.has_camera or s.group is not Group.CAMERA]


def _row(kiosk: KioskState, setting: Setting) -> Action:
    value, row = setting.get(kiosk.settings), Action(gettext(setting.title))
    if isinstance(value, bool):
        row = _change(kiosk, setting, not value, row.label)
        return replace(row, value=on_or_off(value), help=gettext(setting.help))
    name = setting.offered(kiosk.settings, kiosk.installed)[value]
    return replace(row, to=route(_choices, key=setting.key), value=name)


def _choices(kiosk: KioskState, key: str) -> Page:
    setting, scene = SETTINGS[key], table_scene_of(kiosk)
    offered, present = setting.offered(kiosk.settings, kiosk.installed), setting.get(kiosk.settings)
    rows = {value: _change(kiosk, setting, value, name) for value, name in offered.items()}
    page = pick_one(Headline(gettext(setting.title), gettext(setting.help)), scene, rows, present)
    if setting.is_heard:
        return Page(page.headline, scene, (go_back(), *(replace(r, close=0) for r in page.menu)))
    return page


def _change(kiosk: KioskState, setting: Setting, value: object, label: str) -> Action:
    changed = setting.set(kiosk.settings, value)
    locks = changed.child_lock and not kiosk.settings.child_lock
    return Action(label, (ChangeSettings(changed),), close=ALL if locks else 0)
