"""The page's own text. Its scripts hold none, so that one catalogue translates everything."""

from typing import Any

from pi_table.game.dice import SYMBOLS
from pi_table.i18n import _, languages
from pi_table.i18n.games import face_name

_NAME = "{name}"  # for the page to fill in


def page_words() -> dict[str, Any]:
    return {
        "language": languages.current().replace("_", "-"),
        "title": _("Left, Center, Right"),
        "faces": {face: face_name(face) for face in SYMBOLS},
        "reconnecting": _("Reconnecting…"),
        "offline": _("The kiosk cannot be reached. Check that it is on, and check the Wi-Fi."),
        "stalled": _("The kiosk has stopped answering. Your Wi-Fi is fine."),
        "off": _("Phones have been turned off."),
        "leave": _("Go back again to leave the game."),
        "placeGone": _("That seat has gone. Choose another place."),
        "ended": _("This link has ended. Scan the code again."),
        "takeSeat": _("Take a seat"),
        "welcomeBack": _("Welcome back, {name}", name=_NAME),
        "alreadySeated": _("Is one of these seats yours?"),
        "otherPhone": _("I was on another phone"),
        "yourName": _("Your name"),
        "colour": _("Colour"),
        "emoji": _("Emoji"),
        "none": _("None"),
        "where": _("Where do you sit?"),
        "anywhere": _("Anywhere"),
        "leftOf": _("{name} is on my right", name=_NAME),
        "rightOf": _("{name} is on my left", name=_NAME),
        "seatOf": _("In the seat marked {name}", name=_NAME),
        "join": _("Join"),
        "thatIsMe": _("Yes, that is me"),
        "rolling": _("Rolling now: {name}", name=_NAME),
        "you": _("You have"),
        "left": _("On your left"),
        "right": _("On your right"),
        "rolls": _("The last rolls"),
        "everyone": _("Everyone"),
        "save": _("Save the results"),
        "sayAs": _("Pronunciation"),
        "sayAsHelp": _("A spelling that the caller says properly."),
        "signOut": _("This is not my seat"),
        "askToHost": _("I am the host"),
        "approval": _("Choose “Yes” on the kiosk, with its button. It shows this number."),
        "tabs": {
            "table": _("Table"),
            "seats": _("Seats"),
            "menu": _("Menu"),
            "settings": _("Settings"),
        },
        "picture": _("The camera’s picture"),
        "dragHelp": _("Round the table, clockwise. Drag a seat to move it."),
        "edit": _("Change {name}", name=_NAME),
        "earlier": _("Move up"),
        "later": _("Move down"),
        "name": _("Name"),
        "rename": _("Rename"),
        "remove": _("Take this seat away"),
        "goesHome": _("Goes home"),
        "away": _("Is away for a while"),
        "back": _("Is back"),
        "unlink": _("Sign their phone out"),
        "addPlayer": _("Add a player"),
        "add": _("Add"),
        "keep": _("Save"),
        "saved": _("Saved"),
        "wifi": _("Wi-Fi"),
        "network": _("Network"),
        "password": _("Password"),
        "joinWifi": _("Connect"),
        "joinWifiHelp": _(
            "Then put this phone on that Wi-Fi too, and scan the kiosk’s new code. "
            "If it fails, the kiosk comes back here."
        ),
        "setClock": _("Use this phone’s date and time zone"),
        "history": _("Download the history"),
        "backUp": _("Download a backup"),
        "wait": _("One moment…"),
        "restore": _("Restore a backup"),
    }
