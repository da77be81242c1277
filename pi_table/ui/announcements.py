"""Announces an undo or a correction, and closes the evening."""

from pi_table.events import EveningEnded, Redone
from pi_table.game import rules
from pi_table.i18n import N_
from pi_table.table.commands import Correction, Edit, TableChange, UpdateTurn
from pi_table.table.state import TableState
from pi_table.ui.page import Screen, route
from pi_table.ui.scenes import MOST_SEATS_IN_RING
from pi_table.ui.screens.evening import everyone, podium
from pi_table.ui.state import Announcement


def announce(
    command: TableChange, before: TableState, after: TableState
) -> tuple[Announcement | None, Screen | None]:
    """Words for the middle of the table, and a page if the table cannot show enough."""
    if isinstance(command, EveningEnded):
        return None, podium if before.awards is not None and before.evening.standings else None
    drops_a_roll = (
        isinstance(command, UpdateTurn) and before.pending.faces and not after.pending.faces
    )
    if not (isinstance(command, Correction) or drops_a_roll) or not after.match:
        return None, None
    setup = after.match.setup
    has_chips = rules.tokens(setup).look == "chips" and after.match.in_play
    is_crowded = has_chips and len(setup.players) > MOST_SEATS_IN_RING
    page = route(everyone, after_correction=True) if is_crowded else None
    return Announcement(_title(command), has_chips), page


def _title(command: TableChange) -> str:
    if isinstance(command, Edit):
        return N_("Corrected")
    return N_("Redone") if isinstance(command, Redone) else N_("Undone")
