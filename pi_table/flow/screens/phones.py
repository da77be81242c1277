"""Turning phones on, the code to scan, and what only the kiosk's own button may grant."""

from pi_table.flow.commands import Admit, Configure, NewLink
from pi_table.flow.page import ALL, PATIENT, Action, Page, confirm, go_back
from pi_table.flow.scenes import Headline, Invitation, Notes
from pi_table.flow.state import KioskState
from pi_table.wording import say, say_count
from pi_table.wording.games import on_or_off


def opener(kiosk: KioskState) -> Action:
    about = say("Guests join and play on their own phones.")
    return Action(say("Phones"), to=_phones, value=on_or_off(kiosk.settings.phones), help=about)


def knock(kiosk: KioskState) -> Page:
    asked = kiosk.knock
    assert asked  # it is set before this page is opened
    if not asked.wants_to_host:
        title = say("A new phone for {name}?", name=asked.name)
        grants = say("It would take the place of the phone that they have now.")
    else:
        grants = say("A host can change the game, the money and the settings, and see the camera.")
        title = (
            say("Make {name} the host?", name=asked.name)
            if asked.name
            else say("Make this phone the host?")
        )
    check = say("Say yes only if their phone shows {number}.", number=asked.number)
    menu = Action(say("No"), close=ALL), Action(say("Yes"), (Admit(asked.number),), close=ALL)
    headline = Headline(title, aside=str(asked.number), aside_is_chosen=True)
    return Page(headline, Notes((check, grants)), menu, stays_open=True)


def _phones(kiosk: KioskState) -> Page:
    status, is_on = kiosk.phones, kiosk.settings.phones
    scene = Invitation(status.link, _advice(kiosk))
    if is_on:
        menu = [Action(say("Back to the table"), close=ALL)]
        menu.append(Action(say("Turn phones off"), (Configure({"phones": False}),)))
    else:
        turn_on = Action(say("Turn phones on"), (Configure({"phones": True}),), _phones, close=1)
        menu = [go_back(), turn_on]
    if status.link:
        detail = say("Every phone must scan it again, and nobody is host.")
        yes = Action(say("Yes, a new code"), (NewLink(),), close=1)
        menu.append(Action(say("New code"), to=confirm(say("A new code?"), detail, scene, yes)))
    visitors = say_count("{count} phone", "{count} phones", len(status.guests))
    headline = Headline(say("Phones"), aside=visitors if status.guests else "")
    return Page(headline, scene, tuple(menu), timeout=PATIENT, stays_open=True)


def _advice(kiosk: KioskState) -> tuple[str, ...]:
    status = kiosk.phones
    if status.link:
        wifi = (
            say("Join the Wi-Fi “{name}”, and scan the code.", name=status.wifi)
            if status.wifi
            else say("Join the kiosk’s network, and scan the code.")
        )
        hint = say("Nothing opens? A guest Wi-Fi often keeps devices apart. Use the main one.")
        return (wifi,) if status.guests else (wifi, hint)
    if not status.has_network:
        remedy = say("Connect the kiosk to the Wi-Fi or by cable. The game works without phones.")
        return say("There is no network."), remedy
    if kiosk.settings.phones:
        return (status.trouble or say("Starting…"),)
    return (
        say("Guests scan a code to take a seat, and to roll and follow the game."),
        say("They need no app and no internet, only the same Wi-Fi."),
    )
