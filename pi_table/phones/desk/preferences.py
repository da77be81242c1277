"""Every setting, as text for the host's form and back."""

from dataclasses import replace

from pi_table.errors import PiTableError
from pi_table.flow.page import Action
from pi_table.flow.screens import choices, dice
from pi_table.flow.state import KioskState
from pi_table.game.players import clean_name
from pi_table.settings import Settings, shared_pins
from pi_table.settings_rules import RULES, read_value
from pi_table.wording import languages, say
from pi_table.wording.settings import caller_levels, setting_words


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
            return {name: dice.title(name) for name in names}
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
            return {"auto": say("Automatic"), "50": "50", "60": "60"}
    return {}


def change(kiosk: KioskState, key: str, text: str) -> Action:
    if key not in RULES:
        raise PiTableError(say("There is no such setting."))
    try:
        value = read_value(key, _parts(kiosk.settings, key, text))
        if (values := offered(kiosk, key)) and text not in values:
            raise PiTableError
    except PiTableError:
        about = setting_words()[key].about
        raise PiTableError(say("That is not allowed. {advice}", advice=about)) from None
    if shared_pins(replace(kiosk.settings, **{key: value})):
        raise PiTableError(say("That pin is in use already."))
    return Action(commands=choices.configure(kiosk, key, value))


def _parts(settings: Settings, key: str, text: str) -> str | list[str]:
    if key == "names":
        return [clean_name(line) for line in text.splitlines() if line.strip()]
    if isinstance(RULES[key].write(getattr(settings, key)), list):
        return text.replace(",", " ").split()
    return text.replace(",", ".") if key == "hold_seconds" else text
