"""Pages that are only read, and lists that run over several of them."""

from pi_table.flow.page import PATIENT, Action, Page, Screen, go_back
from pi_table.flow.scenes import Column, Headline, Row, Scene, Sheet
from pi_table.wording import say

ROWS = 8  # to a column


def reading(
    headline: Headline, scene: Scene, tap: Action | None = None, hold: Action | None = None
) -> Page:
    return Page(headline, scene, tap=tap or go_back(), hold=hold or go_back(), timeout=PATIENT)


def onward(has_more: bool, next_page: Screen) -> Action:
    return Action(say("More"), to=next_page, close=1) if has_more else go_back()


def column(heading: str, rows: list[Row], page: int, when_empty: str = "") -> Column:
    return Column(heading, tuple(rows[page * ROWS : (page + 1) * ROWS]), "" if rows else when_empty)


def flowing(heading: str, rows: list[Row], page: int, when_empty: str = "") -> tuple[Sheet, bool]:
    """Up to two columns of one list, and whether more follows."""
    first, second = column(heading, rows, 2 * page, when_empty), column("", rows, 2 * page + 1)
    return Sheet((first, second) if second.rows else (first,)), len(rows) > (page + 1) * 2 * ROWS
