"""The parts of the kiosk's state that go to the server, and to the disk."""

from dataclasses import replace

from pi_table.storage.phone_file import Register, Seating
from pi_table.table.commands import PlanNextGame
from pi_table.table.seating import NextGame
from pi_table.ui.page import Action
from pi_table.ui.state import KioskState

LATEST_ROLLS = 6


def for_the_server(kiosk: KioskState) -> KioskState:
    """Without pictures or the past, so that sending it costs the same all evening."""
    table, match = kiosk.table, kiosk.table.match
    latest = match and replace(match, throws=match.rolls[-LATEST_ROLLS:], undone=(), bets={})
    pending = replace(table.pending, seen=None)
    table = replace(table, match=latest, pending=pending, match_before=None, earlier_games=None)
    return replace(kiosk, table=table, shown=(), chances=())


def seating_to_keep(kiosk: KioskState) -> Seating | None:
    if (draft := kiosk.table.changed_draft) is None:
        return None
    return Seating(_next_game(kiosk), draft.players, draft.game, dict(draft.options))


def restored_seating(register: Register, kiosk: KioskState) -> Action | None:
    kept = register.seating
    if kept is None or kept.for_game != _next_game(kiosk) or kiosk.table.changed_draft:
        return None
    return Action(commands=(PlanNextGame(NextGame(kept.players, kept.game, kept.options)),))


def _next_game(kiosk: KioskState) -> int:
    return kiosk.table.match.number + 1 if kiosk.table.match else 1
