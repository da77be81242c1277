"""Starting the next game, and what may stand in its way."""

from dataclasses import replace

from pi_table.flow.page import ALL, Action, confirm
from pi_table.flow.screens.players import objection, players
from pi_table.flow.state import KioskState
from pi_table.flow.table_scene import seating_plan
from pi_table.table.commands import Start
from pi_table.wording import say


def start(kiosk: KioskState, label: str) -> Action:
    """Starts the next game, or leads to whatever stands in its way."""
    draft = kiosk.draft
    if reason := objection(kiosk):
        return Action(say("Change the players"), to=players, help=reason)
    begin = Start(
        replace(draft, adults=draft.needs_adults).setup(kiosk.table.match, kiosk.settings)
    )
    if draft.adults or not draft.needs_adults:
        return Action(label, (begin,), close=ALL, guard=0)
    detail = say("This game has drinking in it. Any drink will do, and anyone may stop.")
    yes = Action(say("Yes, all adults"), (begin,), close=ALL)
    ask = confirm(say("Is every player an adult?"), detail, seating_plan, yes)
    return Action(label, to=ask, guard=0)
