"""The guests who have given a name, and hiding one from the lists."""

from pi_table.flow.page import PATIENT, Action, Page, go_back
from pi_table.flow.scenes import Headline
from pi_table.flow.state import KioskState
from pi_table.flow.table_scene import seating_plan
from pi_table.table.commands import ChangeRoster
from pi_table.wording import say


def everyone(kiosk: KioskState) -> Page:
    roster = kiosk.table.roster
    rows = (
        Action(
            guest.name,
            (ChangeRoster(roster.hiding(guest, not guest.hidden)),),
            value=say("hidden") if guest.hidden else "",
        )
        for guest in roster.guests
    )
    detail = say("Choose one to hide them from the lists, or to show them again. Their games stay.")
    headline = Headline(say("The regulars"), detail)
    return Page(headline, seating_plan(kiosk), (go_back(), *rows), timeout=PATIENT)
