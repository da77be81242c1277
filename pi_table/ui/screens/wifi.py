"""The kiosk's Wi-Fi: its country, its own hotspot, and joining a network."""

import re
import unicodedata
from collections import defaultdict
from functools import cache

from anyascii import anyascii

from pi_table.errors import PiTableError
from pi_table.i18n import _, languages, retranslated
from pi_table.ui import commands as c
from pi_table.ui.inputs import WifiNetwork
from pi_table.ui.page import LONG_TIMEOUT, Action, Page, PageLifetime, Viewer, go_back, route
from pi_table.ui.scenes import Headline, TextScene
from pi_table.ui.state import KioskState

_LONGEST_NAME = 32  # bytes
_PASSWORD = re.compile(r".{8,63}|[0-9a-fA-F]{64}")


def opener(kiosk: KioskState, viewers: Viewer) -> Action:
    wifi = kiosk.wifi
    value = _("Hotspot") if wifi.hotspot else wifi.network
    return Action(_("Wi-Fi"), to=_wifi, value=value, viewers=viewers)


def country_opener(kiosk: KioskState) -> Action:
    if name := _names().get(kiosk.wifi.country):
        return Action(_("Country"), to=_countries, value=name)
    return Action(_("Choose the country"), to=_countries)


def needs_a_country(kiosk: KioskState) -> bool:
    wifi = kiosk.wifi
    return wifi.has_adapter and not (wifi.country or wifi.network or wifi.hotspot or wifi.is_busy)


def state_lines(kiosk: KioskState) -> tuple[str, ...]:
    """Any trouble comes first."""
    wifi = kiosk.wifi
    if wifi.is_busy:
        state = _("One moment…")
    elif wifi.hotspot:
        state = _("The kiosk is on its own hotspot, which takes about eight phones.")
    elif wifi.network:
        state = _("The kiosk is on the Wi-Fi “{name}”.", name=wifi.network)
    elif needs_a_country(kiosk):
        state = _("The Wi-Fi needs to know which country it is in.")
    elif kiosk.settings.phones and not kiosk.phones.has_network:
        state = _("Looking for a known Wi-Fi. Without one, the kiosk makes its own.")
    else:
        state = _("The kiosk is on no Wi-Fi.")
    return (str(retranslated(wifi.trouble)), state) if wifi.trouble else (state,)


def join_command(kiosk: KioskState, name: str, password: str) -> c.JoinWifi:
    """For the form on the host's phone. Raises PiTableError."""
    if needs_a_country(kiosk):
        raise PiTableError(_("The Wi-Fi needs to know which country it is in."))
    listed = (each for each in kiosk.wifi.in_range if each.name == name)
    network = next(listed, WifiNetwork(name, name.encode(), not password, is_hidden=True))
    if not 0 < len(network.ssid) <= _LONGEST_NAME or _has_control_characters(name):
        raise PiTableError(_("That is not the name of a network."))
    is_usable = _PASSWORD.fullmatch(password) or (network.needs_wpa3 and password)
    if not network.is_open and (not is_usable or _has_control_characters(password)):
        raise PiTableError(_("A Wi-Fi password has 8 to 63 characters."))
    return c.JoinWifi(network, "" if network.is_open else password)


def _has_control_characters(text: str) -> bool:
    return any(unicodedata.category(letter) == "Cc" for letter in text)


def _wifi(kiosk: KioskState) -> Page:
    wifi, rows = kiosk.wifi, [go_back()]
    if not (needs_a_country(kiosk) or wifi.is_busy):
        about = _("The hotspot stops meanwhile. A known network is joined.") if wifi.hotspot else ""
        rows.append(Action(_("Look for networks"), (c.FindNetworks(),), help=about))
        if kiosk.settings.phones and wifi.country and not wifi.hotspot:
            about = _("For a Wi-Fi that keeps devices apart. Every phone must scan again.")
            rows.append(Action(_("Use the hotspot"), (c.StartHotspot(),), close=1, help=about))
    if not wifi.is_busy:
        rows.append(country_opener(kiosk))
    advice = _("The host’s phone can choose a Wi-Fi, under Settings.")
    return _page(_("Wi-Fi"), (*state_lines(kiosk), advice), *rows)


def _countries(kiosk: KioskState) -> Page:
    """That of the time zone, and then every first letter."""
    likely = [_country(code, close=1) for code in [kiosk.wifi.likely_country] if code in _names()]
    letters = (
        Action(f"{letter}…", to=route(_countries_under, letter=letter))
        for letter in _by_letter(languages.current())
    )
    return _country_page(*likely, *letters)


def _countries_under(kiosk: KioskState, letter: str) -> Page:
    codes = _by_letter(languages.current()).get(letter, [])
    return _country_page(*(_country(code, close=2) for code in codes))


def _country(code: str, close: int) -> Action:
    return Action(_names()[code], (c.SetWifiCountry(code),), close=close)


def _country_page(*rows: Action) -> Page:
    lines = (_("Each country allows its own radio channels."),)
    return _page(_("Which country is the kiosk in?"), lines, go_back(), *rows)


def _names() -> dict[str, str]:
    return _names_in(languages.current())


@cache
def _names_in(language: str) -> dict[str, str]:
    """By code, of every country that has a time zone."""
    from babel.core import get_global

    names = languages.locale_of(language).territories
    codes = set(get_global("zone_territories").values())
    return {code: names.get(code, code) for code in codes if code.isalpha()}


@cache
def _by_letter(language: str) -> dict[str, list[str]]:
    groups, names = defaultdict(list), _names_in(language)
    for name, code in sorted((anyascii(name).upper(), code) for code, name in names.items()):
        groups[name[0]].append(code)
    return dict(groups)


def _page(title: str, lines: tuple[str, ...], *menu: Action) -> Page:
    return Page(
        Headline(title), TextScene(lines), menu, timeout=LONG_TIMEOUT, lifetime=PageLifetime.ALWAYS
    )
