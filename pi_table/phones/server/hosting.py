"""What only a host's phone is sent: the seats to arrange, and the settings."""

from typing import Any

from pi_table.game.state import Player
from pi_table.i18n import _
from pi_table.i18n.settings import setting_groups
from pi_table.phones.desk import joining, preferences, seats
from pi_table.ui.state import KioskState


def view(kiosk: KioskState, on_phones: set[str]) -> dict[str, Any]:
    return {
        "about": _("Changes count from the next game.") if kiosk.in_play else "",
        "seats": [_seat(kiosk, each, on_phones) for each in joining.everyone_seated(kiosk)],
        "settings": [
            (heading, [_setting(kiosk, key, *words) for key, words in group.items()])
            for heading, group in setting_groups().items()
        ],
    }


def _seat(kiosk: KioskState, player: Player, on_phones: set[str]) -> dict[str, Any]:
    playing = seats.seat_in_play(kiosk, player.guest)
    has_left = kiosk.draft.seat_of(player.guest) is None
    if has_left:
        note = _("away")
    elif kiosk.in_play and playing is None:
        note = _("waiting")
    else:
        note = _("computer") if player.computer else ""
    return {
        "guest": player.guest,
        "name": player.name,
        "colour": player.colour,
        "note": note,
        "sayAs": getattr(kiosk.table.roster.find(player.guest), "say_as", ""),
        "hasLeft": has_left,
        "canReturn": playing is not None and playing in kiosk.match.away,
        "onPhone": player.guest in on_phones,
    }


def _setting(kiosk: KioskState, key: str, title: str, about: str) -> dict[str, Any]:
    return {
        "key": key,
        "title": title,
        "about": about,
        "text": preferences.as_text(kiosk.settings, key),
        "isSwitch": isinstance(getattr(kiosk.settings, key), bool),
        "hasLines": key == "names",
        "values": list(preferences.offered(kiosk, key).items()),
    }
