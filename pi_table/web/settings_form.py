"""The host's form for every setting, made from their schema."""

from pi_table.errors import PiTableError
from pi_table.game.players import visible_name
from pi_table.i18n import _, gettext
from pi_table.settings.schema import SETTINGS, Group, Setting
from pi_table.ui.commands import ChangeSettings
from pi_table.ui.state import KioskState
from pi_table.web.messages import SettingField


def settings_form(kiosk: KioskState) -> list[tuple[str, list[SettingField]]]:
    return [
        (gettext(group), [_field(kiosk, each) for each in SETTINGS.values() if each.group is group])
        for group in Group
    ]


def change_setting(kiosk: KioskState, key: str, text: str) -> ChangeSettings:
    """Raises PiTableError."""
    if not (setting := SETTINGS.get(key)):
        raise PiTableError(_("There is no such setting."))
    try:
        if (choices := _choices(kiosk, setting)) and text not in choices:
            raise ValueError
        changed = setting.set(kiosk.settings, setting.rule.from_toml(_parse(kiosk, setting, text)))
    except (PiTableError, ValueError):
        raise PiTableError(_("That is not allowed. {advice}", advice=_about(setting))) from None
    if changed.shared_pins():
        raise PiTableError(_("That pin is in use already."))
    return ChangeSettings(changed)


def _field(kiosk: KioskState, setting: Setting) -> SettingField:
    value = setting.get(kiosk.settings)
    return SettingField(
        setting.key,
        gettext(setting.title),
        _about(setting),
        _as_text(setting, value),
        is_switch=isinstance(value, bool),
        has_lines=setting.has_lines,
        values=list(_choices(kiosk, setting).items()),
    )


def _about(setting: Setting) -> str:
    about = gettext(setting.help)
    return _("{about} It counts after a restart.", about=about) if setting.needs_restart else about


def _choices(kiosk: KioskState, setting: Setting) -> dict[str, str]:
    offered = (
        {} if setting.choices_are_examples else setting.offered(kiosk.settings, kiosk.installed)
    )
    return {_as_text(setting, value): name for value, name in offered.items()}


def _as_text(setting: Setting, value: object) -> str:
    if isinstance(value := setting.rule.to_toml(value), list):
        return ("\n" if setting.has_lines else ", ").join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _parse(kiosk: KioskState, setting: Setting, text: str) -> str | list[str]:
    if setting.has_lines:
        return [visible_name(line) for line in text.splitlines() if line.strip()]
    present = setting.rule.to_toml(setting.get(kiosk.settings))
    if isinstance(present, list):
        return text.replace(",", " ").split()
    return text.replace(",", ".") if isinstance(present, float) else text
