"""Turning phones on, the code to scan, and what only the kiosk's own button may grant."""

from dataclasses import replace

from pi_table.i18n import _, ngettext
from pi_table.i18n.games import on_or_off
from pi_table.ui.commands import Approve, ChangeSettings, NewLink
from pi_table.ui.page import ALL, LONG_TIMEOUT, Action, Page, PageLifetime, Viewer, confirm, go_back
from pi_table.ui.scenes import Headline, JoinScene, TextScene
from pi_table.ui.screens import wifi
from pi_table.ui.state import KioskState


def opener(kiosk: KioskState) -> Action:
    about = _("Guests join and play on their own phones.")
    return Action(_("Phones"), to=_phones, value=on_or_off(kiosk.settings.phones), help=about)


def approval(kiosk: KioskState) -> Page:
    asked = kiosk.approval
    assert asked  # it is set before this page is opened
    if not asked.wants_to_host:
        title = _("A new phone for {name}?", name=asked.name)
        grants = _("It would take the place of the phone that they have now.")
    else:
        grants = _("A host can change the game, the money and the settings, and see the camera.")
        title = (
            _("Make {name} the host?", name=asked.name)
            if asked.name
            else _("Make this phone the host?")
        )
    check = _("Say yes only if their phone shows {number}.", number=asked.number)
    menu = Action(_("No"), close=1), Action(_("Yes"), (Approve(asked.number),), close=1)
    headline = Headline(title, aside=str(asked.number), aside_is_chosen=True)
    return Page(headline, TextScene((check, grants)), menu, lifetime=PageLifetime.ALWAYS)


def _phones(kiosk: KioskState) -> Page:
    status, is_on = kiosk.phones, kiosk.settings.phones
    scene = JoinScene(status.link, _advice(kiosk), kiosk.wifi.hotspot)
    if is_on:
        menu = [Action(_("Back to the table"), close=ALL)]
        if wifi.needs_a_country(kiosk) and not status.has_network:
            menu.append(wifi.country_opener(kiosk))
        elif kiosk.wifi.has_adapter:  # in the same place, since the cursor comes back to it
            menu.append(wifi.opener(kiosk, Viewer.KIOSK))
        menu.append(
            Action(_("Turn phones off"), (ChangeSettings(replace(kiosk.settings, phones=False)),))
        )
    else:
        turn_on = Action(
            _("Turn phones on"),
            (ChangeSettings(replace(kiosk.settings, phones=True)),),
            _phones,
            close=1,
        )
        menu = [go_back(), turn_on]
    if status.link:
        detail = _("Every phone must scan it again, and nobody is host.")
        yes = Action(_("Yes, a new code"), (NewLink(),), close=1)
        menu.append(Action(_("New code"), to=confirm(_("A new code?"), detail, scene, yes)))
    visitors = ngettext("{count} phone", "{count} phones", len(status.guests))
    detail = wifi.state_lines(kiosk)[0] if kiosk.wifi.hotspot else ""
    headline = Headline(_("Phones"), detail, aside=visitors if status.guests else "")
    return Page(headline, scene, tuple(menu), timeout=LONG_TIMEOUT, lifetime=PageLifetime.ALWAYS)


def _advice(kiosk: KioskState) -> tuple[str, ...]:
    status = kiosk.phones
    if status.link:
        join = (
            _("Join the Wi-Fi “{name}”, and scan the code.", name=status.wifi)
            if status.wifi
            else _("Join the kiosk’s network, and scan the code.")
        )
        hint = _("Nothing opens? A guest Wi-Fi often keeps devices apart. Use the main one.")
        return (join,) if status.guests else (join, hint)
    if kiosk.settings.phones and kiosk.wifi.has_adapter and not status.has_network:
        return wifi.state_lines(kiosk)
    if not kiosk.can_have_phones:
        remedy = _("Connect the kiosk to the Wi-Fi or by cable. The game works without phones.")
        return _("There is no network."), remedy
    if kiosk.settings.phones:
        return (status.trouble or _("Starting…"),)
    return (
        _("Guests scan a code to take a seat, and to roll and follow the game."),
        _("They need no app and no internet, only the same Wi-Fi."),
    )
