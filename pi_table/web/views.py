"""What each phone shows, made from the same scene and pages as the kiosk's screen."""

from functools import cached_property
from typing import Literal

from msgspec.structs import replace

from pi_table.game import rules
from pi_table.game.state import Player, State
from pi_table.i18n import _, ngettext
from pi_table.i18n.amounts import held, money, percent
from pi_table.i18n.rolls import summary
from pi_table.table.guests import colour_names
from pi_table.ui.scenes import Column
from pi_table.ui.screens.money import payment_rows, standing_rows
from pi_table.ui.screens.turn import turn, uses_real_dice
from pi_table.ui.state import KioskState
from pi_table.ui.table_scene import table_scene_of
from pi_table.web import messages as m
from pi_table.web import seats
from pi_table.web.panels import PhonePages, column_of, panel_of
from pi_table.web.sessions import Session
from pi_table.web.settings_form import settings_form

LATEST_ROLLS = 6

Mood = Literal["", "turn", "next", "won"]


class ViewBuilder:
    """For one state and one language. What the phones share is worked out once."""

    def __init__(self, kiosk: KioskState, guests_on_phones: frozenset[str]) -> None:
        self._kiosk, self._scene, self._on_phones = kiosk, table_scene_of(kiosk), guests_on_phones
        shown = kiosk.draft.players if self._scene.pot is None else kiosk.match.setup.players
        current = kiosk.table.roster.current
        self._seats = {current(each.guest, "")[0]: seat for seat, each in enumerate(shown)}
        self._next_game = {each.guest: each for each in kiosk.draft.players}
        self._payments = kiosk.table.evening.payments

    def view(self, session: Session, pages: PhonePages, approval: int | None) -> m.PhoneView:
        roster = self._kiosk.table.roster
        guest, name = roster.current(session.guest, session.name)
        me, plain = self._own_seat(guest), seats.without_emoji(name)
        return m.PhoneView(
            pages.guard.revision,
            self._table,
            self._results,
            me,
            None if me else replace(self._join_form, name=plain, emoji=name[len(plain) :].strip()),
            self._owing(guest),
            roster.say_as(guest),
            approval,
            {name: panel_of(page) for name, page in pages.pages.items()},
            self._host if session.is_host else None,
        )

    @cached_property
    def _table(self) -> m.TableView:
        scene, kiosk = self._scene, self._kiosk
        pot, rolls, tumble = None, [], None
        if scene.pot is not None:
            title = _("The pot") if scene.tokens.look == "chips" else _("The glass")
            worth = money(scene.pot * scene.stake, scene.currency) if scene.stake else ""
            pot, colours = m.Pot(title, scene.pot, worth), kiosk.match.setup.colours
            rolls = [
                (each.player, colours[each.seat], each.faces, summary(each.before, each.effects))
                for each in reversed(kiosk.match.rolls[-LATEST_ROLLS:])
            ]
        if (last := scene.last) and last.tumble and last.at is not None:
            tumble = m.Tumble(last.at, last.tumble, last.roll.name, len(last.roll.faces))
        seated = [(each.name, each.colour, each.count, each.note) for each in scene.seats]
        about = scene.about or scene.legend
        return m.TableView(
            scene.title,
            about,
            scene.announcement,
            kiosk.in_play,
            scene.lit,
            seated,
            rolls,
            pot,
            tumble,
        )

    @cached_property
    def _results(self) -> list[m.ListColumn]:
        evening, currency = self._kiosk.table.evening, self._kiosk.settings.currency
        if not evening.standings:
            return []
        columns = [Column(_("Standings"), tuple(standing_rows(evening.standings, currency)))]
        if evening.has_money:
            payments = tuple(payment_rows(evening, self._payments, currency))
            columns.append(Column(_("Who pays whom"), payments, _("All settled")))
        return [column_of(each) for each in columns]

    @cached_property
    def _headline(self) -> str:
        kiosk = self._kiosk
        return turn(kiosk).headline.detail if kiosk.in_play and not kiosk.pending.faces else ""

    @cached_property
    def _join_form(self) -> m.JoinForm:
        kiosk, taken = self._kiosk, seats.colours_taken(self._kiosk)
        choices = [
            m.SeatChoice(
                each.guest,
                each.name,
                each.colour,
                kiosk.table.roster.is_nameless(each),
                each.computer,
                each.guest in self._on_phones,
            )
            for each in seats.everyone_seated(kiosk)
        ]
        colours = [(name, colour in taken) for colour, name in enumerate(colour_names())]
        return m.JoinForm(choices, colours, seats.EMOJI)

    @cached_property
    def _host(self) -> m.HostView:
        kiosk = self._kiosk
        about = _("Changes count from the next game.") if kiosk.in_play else ""
        editors = [self._seat_editor(each) for each in seats.everyone_seated(kiosk)]
        return m.HostView(about, editors, settings_form(kiosk))

    def _seat_editor(self, player: Player) -> m.SeatEditor:
        kiosk, guest = self._kiosk, player.guest
        playing = self._seats.get(guest) if kiosk.in_play else None
        if has_left := guest not in self._next_game:
            note = _("away")
        elif kiosk.in_play and playing is None:
            note = _("waiting")
        else:
            note = _("computer") if player.computer else ""
        can_return = playing is not None and playing in kiosk.match.away
        say_as, on_phone = kiosk.table.roster.say_as(guest), guest in self._on_phones
        return m.SeatEditor(
            guest, player.name, player.colour, note, say_as, has_left, can_return, on_phone
        )

    def _own_seat(self, guest: str) -> m.OwnSeat | None:
        seat, scene = self._seats.get(guest), self._scene
        if not (guest in self._next_game or (seat is not None and self._kiosk.in_play)):
            return None
        if seat is None:
            player = self._next_game[guest]
            return m.OwnSeat(player.name, player.colour, _("You join the next game"))
        own, (mood, status, detail) = scene.seats[seat], self._status(seat)
        left, right = (self._neighbour(seat, step) for step in (1, -1))
        odds = self._kiosk.odds.now if self._kiosk.in_play else None
        return m.OwnSeat(
            own.name,
            own.colour,
            status,
            detail,
            self._headline,
            mood,
            seat,
            own.count,
            held(scene.tokens, own.count),
            _("{chance} to win", chance=percent(odds.win[seat])) if odds else own.note,
            (left, right) if left and right else None,
        )

    def _owing(self, guest: str) -> list[str]:
        evening, currency = self._kiosk.table.evening, self._kiosk.settings.currency
        lines = []
        for each in self._payments:
            if each.payer == guest:
                name, amount = evening.standing(each.payee).name, money(each.cents, currency)
                lines.append(_("You pay {name} {amount}", name=name, amount=amount))
            elif each.payee == guest:
                name, amount = evening.standing(each.payer).name, money(each.cents, currency)
                lines.append(_("{name} pays you {amount}", name=name, amount=amount))
        return lines

    def _neighbour(self, seat: int, step: int) -> m.Neighbour | None:
        ring = self._scene.seats
        others = (ring[(seat + step * far) % len(ring)] for far in range(1, len(ring)))
        return next((m.Neighbour(e.name, e.colour, e.count) for e in others if not e.out), None)

    def _status(self, seat: int) -> tuple[Mood, str, str]:
        """With a title, and a line beneath it."""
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
