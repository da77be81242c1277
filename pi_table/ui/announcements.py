"""Says what an undo or a correction means for the real chips, and closes the evening."""

from collections import Counter

from pi_table.events import Corrected, EveningEnded, Redone, ThrowsReplaced
from pi_table.game import rules
from pi_table.i18n import N_, _
from pi_table.i18n.amounts import hands_over, held
from pi_table.table.commands import Correction, TableChange, UpdateTurn
from pi_table.table.evening import handovers
from pi_table.table.state import TableState
from pi_table.ui.page import Page, Screen, more_or_back, paged_list, route, text_page
from pi_table.ui.scenes import Headline, Row
from pi_table.ui.screens.evening import podium
from pi_table.ui.state import Announcement, KioskState

_LONGEST = 56  # letters that fit in the middle of the table


def announce(
    command: TableChange, before: TableState, after: TableState
) -> tuple[Announcement | None, Screen | None]:
    """Words for the middle of the table, and a page if they are too many for it."""
    if isinstance(command, EveningEnded):
        return None, podium if before.awards is not None and before.evening.standings else None
    drops_a_roll = (
        isinstance(command, UpdateTurn) and before.pending.faces and not after.pending.faces
    )
    if not (isinstance(command, Correction) or drops_a_roll) or not after.match:
        return None, None
    brief, tokens = Announcement(_title(command)), rules.tokens(after.match.setup)
    if tokens.look != "chips":  # a swig cannot be handed back
        return brief, None
    old, new = _holdings(before), _holdings(after)
    if old.keys() != new.keys() or old.total() != new.total():  # it is another game's table
        rows = [Row(name or _("The pot"), held(tokens, count)) for name, count in new.items()]
        return brief, route(
            _list, title=brief.text, heading=_("Lay the chips out again"), rows=rows
        )
    moves = tuple(handovers({key: new[key] - old[key] for key in new}))
    if len((full := Announcement(brief.title, moves)).text) <= _LONGEST:
        return full, None
    rows = [Row(hands_over(*each)) for each in moves]
    return brief, route(_list, title=brief.text, heading=_("Move these chips"), rows=rows)


def _title(command: TableChange) -> str:
    if isinstance(command, Corrected | ThrowsReplaced):
        return N_("Corrected")
    return N_("Redone") if isinstance(command, Redone) else N_("Undone")


def _holdings(view: TableState) -> Counter[str | None]:
    """By name, as the screen shows them. The pot is None, and a winner has collected it."""
    state = view.state_so_far
    holdings: Counter[str | None] = Counter(dict(zip(state.setup.names, state.chips, strict=True)))
    holdings[None] = 0
    holdings[None if state.winner is None else state.setup.names[state.winner]] += state.pot
    return holdings


def _list(kiosk: KioskState, title: str, heading: str, rows: list[Row], page: int = 0) -> Page:
    sheet, has_more = paged_list(heading, rows, page)
    more = route(_list, title=title, heading=heading, rows=rows, page=page + 1)
    return text_page(Headline(title), sheet, more_or_back(has_more, more))
