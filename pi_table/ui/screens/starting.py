"""Starting the next game, and what may stand in its way."""

from dataclasses import replace

from pi_table.i18n import _
from pi_table.table.commands import StartGame
from pi_table.ui.page import ALL, Action, confirm
from pi_table.ui.screens.players import objection, players
from pi_table.ui.state import KioskState
from pi_table.ui.table_scene import seating_plan


def start(kiosk: KioskState, label: str) -> Action:
    """Starts the next game, or leads to whatever stands in its way."""
    draft = kiosk.draft
    if reason := objection(kiosk):
        return Action(_("Change the players"), to=players, help=reason)
    begin = StartGame(
        replace(draft, adults=draft.needs_adults).setup(kiosk.table.match, kiosk.settings)
    )
    if draft.adults or not draft.needs_adults:
        return Action(label, (begin,), close=ALL, guard=0)
    detail = _("This game has drinking in it. Any drink will do, and anyone may stop.")
    yes = Action(_("Yes, all adults"), (begin,), close=ALL)
    ask = confirm(_("Is every player an adult?"), detail, seating_plan, yes)
    return Action(label, to=ask, guard=0)
