"""Where one guest stands: in the game, and in the evening's money."""

from typing import Any

from pi_table.game import rules
from pi_table.game.state import State
from pi_table.i18n import _, ngettext
from pi_table.i18n.amounts import held, money, percent
from pi_table.ui.scenes import Column, Seat, TableScene
from pi_table.ui.screens.money import payment_rows, standing_rows
from pi_table.ui.screens.turn import standing_picks, uses_real_dice
from pi_table.ui.state import KioskState
from pi_table.ui.table_scene import what_hangs_on


class Standings:
    def __init__(self, kiosk: KioskState, scene: TableScene) -> None:
        self._kiosk, self._scene, roster = kiosk, scene, kiosk.table.roster
        self._next_game = {each.guest: each for each in kiosk.draft.players}
        shown = kiosk.draft.players if scene.pot is None else kiosk.match.setup.players
        self._seats = {roster.current(each.guest, "")[0]: seat for seat, each in enumerate(shown)}
        is_rolling = kiosk.in_play and not kiosk.pending.faces
        self._suspense = is_rolling and what_hangs_on(kiosk.match.state, standing_picks(kiosk))
        self._payments = kiosk.table.evening.payments

    def of(self, guest: str) -> dict[str, Any] | None:
        """None for someone without a seat."""
        seat, scene = self._seats.get(guest), self._scene
        if not (guest in self._next_game or (seat is not None and self._kiosk.in_play)):
            return None
        if seat is None:
            player, status = self._next_game[guest], _("You join the next game")
            return {"name": player.name, "colour": player.colour, "status": status}
        own = scene.seats[seat]
        mood, status, detail = self._status(seat)
        left, right = (self._neighbour(seat, step) for step in (1, -1))
        return {
            "name": own.name,
            "colour": own.colour,
            "seat": seat,
            "count": own.count,
            "holds": held(scene.tokens, own.count),
            "note": self._note(seat),
            "mood": mood,
            "status": status,
            "detail": detail,
            "suspense": self._suspense,
            "neighbours": left and right and [left, right],
        }

    def owing(self, guest: str) -> list[str]:
        evening, currency = self._kiosk.table.evening, self._kiosk.settings.currency
        lines = []
        for each in self._payments:
            amount = money(each.cents, currency)
            if each.payer == guest:
                name = evening.standing(each.payee).name
                lines.append(_("You pay {name} {amount}", name=name, amount=amount))
            elif each.payee == guest:
                name = evening.standing(each.payer).name
                lines.append(_("{name} pays you {amount}", name=name, amount=amount))
        return lines

    def _note(self, seat: int) -> str:
        odds = self._kiosk.odds if self._kiosk.in_play else None
        if odds is None:
            return self._scene.seats[seat].note
        return _("{chance} to win", chance=percent(odds.win[seat]))

    def _neighbour(self, seat: int, step: int) -> Seat | None:
        seats = self._scene.seats
        round_the_table = (seats[(seat + step * far) % len(seats)] for far in range(1, len(seats)))
        return next((each for each in round_the_table if not each.out), None)

    def _status(self, seat: int) -> tuple[str, str, str]:
        """A mood for the page's style, a headline, and a line beneath it."""
        if self._scene.pot is None:
            return "", _("You are in"), _("The game starts soon.")
        match = self._kiosk.match
        state, names = match.state, match.setup.names
        if state.winner == seat:
            return "won", _("You win!"), ""
        if state.winner is not None:
            return "", _("Winner: {name}", name=names[state.winner]), ""
        if state.over:
            return "", _("Nobody wins"), ""
        rolling = _("Rolling now: {name}", name=names[state.turn])
        if match.is_computer(seat):
            return "", _("The computer rolls for you"), rolling
        if seat == state.turn:
            return "turn", _("Your turn!"), self._call(rules.dice_wanted(state))
        if seat in state.out:
            return "", _("You are out"), rolling
        if not state.chips[seat]:
            return "", _("No chips, but still in"), rolling
        if (turns := _turns_until(state, seat)) == 1:
            return "next", _("You are next"), rolling
        return "", ngettext("Up in {count} turn", "Up in {count} turns", turns), rolling

    def _call(self, dice: int) -> str:
        if self._kiosk.pending.faces:
            return ""
        if uses_real_dice(self._kiosk):
            return ngettext(
                "Throw {count} die into the tray", "Throw {count} dice into the tray", dice
            )
        return ngettext("Roll {count} die", "Roll {count} dice", dice)


def _turns_until(state: State, seat: int) -> int:
    seats = len(state.chips)
    steps = range((seat - state.turn) % seats)
    return sum(bool(state.chips[(state.turn + step) % seats]) for step in steps)


def results(kiosk: KioskState) -> list[Column]:
    evening, currency = kiosk.table.evening, kiosk.settings.currency
    if not evening.standings:
        return []
    columns = [Column(_("Standings"), tuple(standing_rows(evening.standings, currency)))]
    if evening.has_money:
        payments = tuple(payment_rows(evening, evening.payments, currency))
        columns.append(Column(_("Who pays whom"), payments, _("All settled")))
    return columns
