"""The table before a game."""

from pi_table.camera.messages import CameraState
from pi_table.flow.page import Page
from pi_table.flow.scenes import Headline
from pi_table.flow.screens import seating
from pi_table.flow.screens.players import objection
from pi_table.flow.screens.starting import start
from pi_table.flow.state import KioskState
from pi_table.flow.table_scene import seating_plan
from pi_table.game.players import FEWEST_PLAYERS
from pi_table.wording import say, say_count


def lobby(kiosk: KioskState) -> Page:
    draft = kiosk.draft
    if len(draft.players) < FEWEST_PLAYERS:
        tap = seating.begin(kiosk, say("Take a seat"), draft)
        detail = say("Scan the code to take a seat, or tap.") if kiosk.phones.link else tap.help
        headline = Headline(say("Left, Center, Right"), detail)
        return Page(headline, seating_plan(kiosk), tap=tap, timeout=None)
    title = (
        say_count("{count} player, ready?", "{count} players, ready?", len(draft.players))
        if kiosk.table.changed_draft
        else say("Same table again?")
    )
    headline = Headline(title, objection(kiosk) or _dice_in_use(kiosk))
    return Page(headline, seating_plan(kiosk), tap=start(kiosk, say("Start")), timeout=None)


def _dice_in_use(kiosk: KioskState) -> str:
    if kiosk.reads_dice:
        return say("Tap to start. Then throw into the tray, and the camera keeps score.")
    if kiosk.camera.state is CameraState.STARTING:
        return say("Looking for the camera. The button can roll meanwhile.")
    return (
        say("The button rolls the dice.")
        if kiosk.has_camera
        else say("No camera, so the button rolls.")
    )
