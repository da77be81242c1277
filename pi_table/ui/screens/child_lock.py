"""While the child lock is on, only rolls work. Opening it takes reading and counting."""

import random
from dataclasses import replace

from pi_table.i18n import _
from pi_table.ui.commands import ChangeSettings
from pi_table.ui.page import ALL, Action, Page, Timeout, route
from pi_table.ui.scenes import Headline, TextScene
from pi_table.ui.state import KioskState

STEPS = 4  # the luckiest way of pressing at random then opens it in one try of 20,000
PAUSE_SECONDS = 1.0  # between a child's taps, before one rolls


def unlock() -> Action:
    return Action(_("Unlock"), to=_step, close=ALL)


def _step(kiosk: KioskState, step: int = 0, taps: int = 0) -> Page:
    # The numbers are in words, and change with every roll, so watching an adult is no help.
    instructions = {
        3: _("Tap three times, and then hold."),
        4: _("Tap four times, and then hold."),
        5: _("Tap five times, and then hold."),
    }
    wanted = random.Random(kiosk.table.revision).choices(list(instructions), k=STEPS)[step]
    give_up = Action(close=ALL)
    tap = Action(to=route(_step, step=step, taps=taps + 1), close=1) if taps < wanted else give_up
    if taps != wanted:
        hold = give_up
    elif step + 1 < STEPS:
        hold = Action(to=route(_step, step=step + 1), close=1)
    else:
        hold = Action(
            commands=(ChangeSettings(replace(kiosk.settings, child_lock=False)),), close=ALL
        )
    # The hints never change, or they would give the right moment away.
    tap, hold = replace(tap, label=_("Count")), replace(hold, label=_("Go on"))
    place = _("{place} of {total}", place=step + 1, total=STEPS)
    headline = Headline(_("Child lock"), aside=place, faces=("dot",) * taps)
    return Page(
        headline, TextScene((instructions[wanted],)), tap=tap, hold=hold, timeout=Timeout(10.0)
    )
