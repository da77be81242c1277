"""Every setting, as text for the host's form and back."""

from dataclasses import replace

from pi_table.errors import PiTableError
from pi_table.game.players import clean_name
from pi_table.i18n import _, languages
from pi_table.i18n.settings import caller_levels, setting_words
from pi_table.settings import Settings, shared_pins
from pi_table.settings_rules import RULES, read_value
from pi_table.ui.page import Action
from pi_table.ui.screens import camera, choices
from pi_table.ui.state import KioskState


def as_text(settings: Settings, key: str) -> str:
    value = RULES[key].write(getattr(settings, key))
    if isinstance(value, list):
        return ("\n" if key == "names" else ", ").join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def offered(kiosk: KioskState, key: str) -> dict[str, str]:
    """The values of a setting that has only a few, each with its name."""
    match key:
        case "dice":
            names = [kiosk.settings.dice, *(each.name.lower() for each in kiosk.dice_sets)]
            return {name: camera.dice_set_title(name) for name in names}
        case "language":
            return {each: languages.own_name(each) for each in languages.available()}
        case "caller":
            return caller_levels()
        case "voice":
            return choices.voice_names(kiosk)
        case "speaker":
            return choices.speaker_names(kiosk)
        case "rotation":
            return {str(each): f"{each}°" for each in choices.ROTATIONS}
        case "mains_hz":
            return {"auto": _("Automatic"), "50": "50", "60": "60"}
    return {}


def change(kiosk: KioskState, key: str, text: str) -> Action:
    if key not in RULES:
        raise PiTableError(_("There is no such setting."))
    try:
        value = read_value(key, _parts(kiosk.settings, key, text))
        if (values := offered(kiosk, key)) and text not in values:
            raise PiTableError
    except PiTableError:
        about = setting_words()[key].about
        raise PiTableError(_("That is not allowed. {advice}", advice=about)) from None
    if shared_pins(replace(kiosk.settings, **{key: value})):
        raise PiTableError(_("That pin is in use already."))
    return Action(commands=choices.configure(kiosk, key, value))


def _parts(settings: Settings, key: str, text: str) -> str | list[str]:
    if key == "names":
        return [clean_name(line) for line in text.splitlines() if line.strip()]
    if isinstance(RULES[key].write(getattr(settings, key)), list):
        return text.replace(",", " ").split()
    return text.replace(",", ".") if key == "hold_seconds" else text
