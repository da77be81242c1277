"""The page's own words. Its scripts hold none, so that one catalogue translates everything."""

from typing import Any

from pi_table.game.dice import SYMBOLS
from pi_table.wording import languages, say
from pi_table.wording.games import face_name

_NAME = "{name}"  # for the page to fill in


def page_words() -> dict[str, Any]:
    return {
        "language": languages.current().replace("_", "-"),
        "title": say("Left, Center, Right"),
        "faces": {face: face_name(face) for face in SYMBOLS},
        "reconnecting": say("Reconnecting…"),
        "offline": say("The kiosk cannot be reached. Check the Wi-Fi."),
        "ended": say("This link has ended. Scan the code again."),
        "takeSeat": say("Take a seat"),
        "welcomeBack": say("Welcome back, {name}", name=_NAME),
        "alreadySeated": say("Is one of these seats yours?"),
        "otherPhone": say("I was on another phone"),
        "yourName": say("Your name"),
        "colour": say("Colour"),
        "emoji": say("Emoji"),
        "none": say("None"),
        "where": say("Where do you sit?"),
        "anywhere": say("Anywhere"),
        "leftOf": say("{name} is on my right", name=_NAME),
        "rightOf": say("{name} is on my left", name=_NAME),
        "seatOf": say("In the seat marked {name}", name=_NAME),
        "join": say("Join"),
        "thatIsMe": say("Yes, that is me"),
        "rolling": say("Rolling now: {name}", name=_NAME),
        "you": say("You have"),
        "left": say("On your left"),
        "right": say("On your right"),
        "rolls": say("The last rolls"),
        "everyone": say("Everyone"),
        "save": say("Save the results"),
        "sayAs": say("Say it like"),
        "sayAsHelp": say("A spelling that the caller says properly."),
        "signOut": say("This is not my seat"),
        "askToHost": say("I am the host"),
        "knock": say("Choose “Yes” on the kiosk, with its button. It shows this number."),
        "tabs": {
            "table": say("Table"),
            "seats": say("Seats"),
            "menu": say("Menu"),
            "settings": say("Settings"),
        },
        "picture": say("The camera’s picture"),
        "dragHelp": say("In playing order, clockwise. Drag a seat to move it."),
        "edit": say("Change {name}", name=_NAME),
        "earlier": say("Move up"),
        "later": say("Move down"),
        "name": say("Name"),
        "rename": say("Rename"),
        "remove": say("Take this seat away"),
        "back": say("They are back"),
        "unlink": say("Sign their phone out"),
        "addPlayer": say("Add a player"),
        "add": say("Add"),
        "keep": say("Save"),
        "saved": say("Saved"),
        "history": say("Download the history"),
    }
