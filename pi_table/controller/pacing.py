"""How long a virtual roll takes to land. The roll itself is saved before any of it is shown."""

from typing import Any

from pi_table.game import rules
from pi_table.game.state import Roll, State
from pi_table.table.drama import is_deciding
from pi_table.ui import inputs
from pi_table.ui.scenes import FIRST_DIE_SECONDS, NEXT_DIE_SECONDS, TUMBLE_SECONDS
from pi_table.ui.state import KioskState, ResultStage

# The fields of the state once the ledger has changed, unless a roll then sets them going.
AT_REST: dict[str, Any] = {
    "rolled_at": None,
    "tumble": 0.0,
    "announcement": "",
    "odds_before": None,
    "chances": (),
    "epilogue": ResultStage.VICTORY,
}


def tumble_seconds(before: State, roll: Roll) -> float:
    if is_deciding(before, rules.before_the_throw(before, roll.picks)):
        return FIRST_DIE_SECONDS + NEXT_DIE_SECONDS * (len(roll.faces) - 1)
    return TUMBLE_SECONDS


def skips_the_suspense(kiosk: KioskState, event: inputs.Input, now: float) -> bool:
    """A tap lands slow dice at once, and does nothing else."""
    is_in_the_air = kiosk.tumble > TUMBLE_SECONDS and now < (kiosk.landed_at or 0)
    is_a_tap = event == inputs.Choose() or (isinstance(event, inputs.Tap) and not event.hasty)
    return is_in_the_air and is_a_tap
