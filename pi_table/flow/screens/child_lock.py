"""While the child lock is on, only rolls work. Opening it takes reading and counting."""

import random
from dataclasses import replace

from pi_table.flow.commands import Configure
from pi_table.flow.page import ALL, Action, Page, Timeout, route
from pi_table.flow.scenes import Headline, Notes
from pi_table.flow.state import KioskState
from pi_table.wording import say

STEPS = 4  # the luckiest way of pressing at random then opens it in one try of 20,000
PAUSE_SECONDS = 1.0  # between a child's taps, before one rolls


def unlock() -> Action:
    return Action(say("Unlock"), to=_step, close=ALL)


def _step(kiosk: KioskState, step: int = 0, taps: int = 0) -> Page:
    # The numbers are in words, and change with every roll, so watching an adult is no help.
    instructions = {
        3: say("Tap three times, and then hold."),
        4: say("Tap four times, and then hold."),
        5: say("Tap five times, and then hold."),
    }
    wanted = random.Random(kiosk.table.revision).choices(list(instructions), k=STEPS)[step]
    give_up = Action(close=ALL)
    tap = Action(to=route(_step, step=step, taps=taps + 1), close=1) if taps < wanted else give_up
    if taps != wanted:
        hold = give_up
    elif step + 1 < STEPS:
        hold = Action(to=route(_step, step=step + 1), close=1)
    else:
        hold = Action(commands=(Configure({"child_lock": False}),), close=ALL)
    # The hints never change, or they would give the right moment away.
    tap, hold = replace(tap, label=say("Count")), replace(hold, label=say("Go on"))
    place = say("{place} of {total}", place=step + 1, total=STEPS)
    headline = Headline(say("Child lock"), aside=place, faces=("dot",) * taps)
    return Page(headline, Notes((instructions[wanted],)), tap=tap, hold=hold, timeout=Timeout(10.0))
