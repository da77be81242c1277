"""What each phone shows, made from the same scene and pages as the kiosk's screen."""

import re
from functools import cached_property

from msgspec.structs import replace

from pi_table.game import rules
from pi_table.game.state import TO_THE_LEFT, TO_THE_RIGHT, EffectKind, Player, State
from pi_table.i18n import _, ngettext, retranslated
from pi_table.i18n.amounts import held, percent
from pi_table.i18n.money import money
from pi_table.i18n.rolls import announcement, drink_call, summary
from pi_table.table.guests import colour_names
from pi_table.ui.scenes import Column
from pi_table.ui.screens import maintenance, wifi
from pi_table.ui.screens.home import at_the_table
from pi_table.ui.screens.money import debt_rows, debts_of, standing_rows, when_owed
from pi_table.ui.screens.players import note_on
from pi_table.ui.screens.result import outcome
from pi_table.ui.state import KioskState
from pi_table.ui.table_scene import drinks_due, table_scene_of
from pi_table.web import messages as m
from pi_table.web import seats
from pi_table.web.panels import PhonePages, column_of, panel_of
from pi_table.web.sessions import Session
from pi_table.web.settings_form import settings_form

LATEST_ROLLS = 6
MOST_NETWORKS = 12  # any other can be typed
_NEWS = (EffectKind.SIP, EffectKind.OUT, EffectKind.COMEBACK)


def owing(kiosk: KioskState, guest: str) -> list[str]:
    """What a guest has still to pay or to get, from any evening."""
    guest, lines = kiosk.table.roster.current_id(guest), []
    for debt in debts_of(kiosk, guest):
        amount, when = money(debt.cents, debt.currency), when_owed(kiosk, debt)
        if debt.payer.guest == guest:
            line = _("You pay {name} {amount}", name=debt.payee.name, amount=amount)
        else:
            line = _("{name} pays you {amount}", name=debt.payer.name, amount=amount)
        lines.append(f"{line} ({when})" if when else line)
    latest = kiosk.table.evenings[-1:]
    played_for_money = any(each.currencies and each.standing(guest).games for each in latest)
    return lines or [_("Nothing to pay")] * played_for_money


class ViewBuilder:
    """For one state and one language. What the phones share is worked out once."""

    def __init__(self, kiosk: KioskState, guests_on_phones: frozenset[str]) -> None:
        self._kiosk, self._scene, self._on_phones = kiosk, table_scene_of(kiosk), guests_on_phones
        shown = kiosk.draft.players if self._scene.pot is None else kiosk.match.setup.players
        self._seats = {kiosk.table.roster.current_id(p.guest): seat for seat, p in enumerate(shown)}
        self._seated = {each.guest: each for each in kiosk.seated}

    def view(self, session: Session, pages: PhonePages, approval: int | None) -> m.PhoneView:
        roster = self._kiosk.table.roster
        guest, name = roster.current(session.guest, session.name)
        name = "" if roster.is_nameless(guest) else name
        me, plain = self._own_seat(guest), seats.without_emoji(name)
        return m.PhoneView(
            pages.guard.revision,
            self._table,
            self._results,
            me,
            None if me else replace(self._join_form, name=plain, emoji=name[len(plain) :].strip()),
            owing(self._kiosk, guest) if guest else [],
            roster.say_as(guest),
            approval,
            {name: panel_of(page) for name, page in pages.pages.items()},
            self._host if session.is_host else None,
            not self._kiosk.settings.phones,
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
        ring = map(scene.seats.__getitem__, scene.ring)
        return m.TableView(
            scene.title,
            scene.about or scene.legend,
            scene.announcement,
            self._headline,
            self._news,
            kiosk.in_play,
            None if scene.lit is None else scene.ring.index(scene.lit),
            [(each.name, each.colour, each.count, each.note) for each in ring],
            rolls,
            (last.roll.name, last.roll.faces, last.words) if last else None,
            pot,
            tumble,
        )

    @cached_property
    def _results(self) -> list[m.ListColumn]:
        evening = self._kiosk.table.evening
        if not evening.standings:
            return []
        columns = [Column(_("Standings"), tuple(standing_rows(evening.standings)))]
        if evening.currencies or evening.unpaid:
            debts = tuple(debt_rows(evening.unpaid))
            columns.append(Column(_("Who pays whom"), debts, _("Nothing to pay")))
        return [column_of(each) for each in columns]

    @cached_property
    def _headline(self) -> tuple[str, ...]:
        """Without the advice to a question, which is for whoever answers it."""
        if self._scene.pot is None:
            return ()
        headline = (
            at_the_table(self._kiosk).headline if self._kiosk.in_play else outcome(self._kiosk)
        )
        gap = ": " if self._kiosk.in_play else " "  # "Bo: roll 2 dice", but "Bo wins!"
        calls = (gap.join(filter(None, (e.title, e.call))) for e in (headline, *headline.also))
        detail = "" if headline.is_question else headline.detail
        return tuple(filter(None, (" · ".join(calls), detail, headline.aside)))

    @cached_property
    def _news(self) -> tuple[str, ...]:
        names, last = [each.name for each in self._scene.seats], self._scene.last
        told = (each for each in (last.effects if last else ()) if each.kind in _NEWS)
        return tuple(announcement(each, names) for each in told)

    @cached_property
    def _join_form(self) -> m.JoinForm:
        kiosk, taken = self._kiosk, seats.colours_taken(self._kiosk)
        choices = [
            m.SeatChoice(
                each.guest,
                each.name,
                each.colour,
                kiosk.table.roster.is_nameless(each.guest),
                each.computer,
                each.guest in self._on_phones,
            )
            for each in self._seated.values()
        ]
        colours = [(name, colour in taken) for colour, name in enumerate(colour_names())]
        return m.JoinForm(choices, colours, seats.EMOJI, kiosk.phones.stable_link)

    @cached_property
    def _host(self) -> m.HostView:
        kiosk = self._kiosk
        about = _("Newcomers join the next game.") if kiosk.in_play else ""
        editors = [self._seat_editor(each) for each in self._seated.values()]
        return m.HostView(
            about, editors, settings_form(kiosk), _wifi(kiosk), _clock(kiosk), maintenance.VERSION
        )

    def _seat_editor(self, player: Player) -> m.SeatEditor:
        kiosk, guest = self._kiosk, player.guest
        playing = kiosk.seat_in_play(guest)
        return m.SeatEditor(
            guest,
            player.name,
            player.colour,
            note_on(kiosk, player),
            kiosk.table.roster.say_as(guest),
            has_left=kiosk.draft.seat_of(guest) is None,
            is_playing=playing is not None and not player.computer,
            can_return=playing is not None and playing in kiosk.match.away,
            on_phone=guest in self._on_phones,
        )

    def _own_seat(self, guest: str) -> m.OwnSeat | None:
        seat, scene = self._seats.get(guest), self._scene
        if not (player := self._seated.get(guest)):
            return None
        if seat is None or (scene.pot is not None and seat in self._kiosk.match.state.gone):
            return m.OwnSeat(guest, player.name, player.colour, _("You join the next game"))
        own, (mood, status, detail) = scene.seats[seat], self._status(seat)
        left, right = (self._neighbour(seat, step) for step in (TO_THE_LEFT, TO_THE_RIGHT))
        odds = self._kiosk.odds.now if self._kiosk.in_play else None
        return m.OwnSeat(
            guest,
            player.name,
            own.colour,
            status,
            detail,
            mood,
            scene.ring.index(seat),
            own.count,
            held(scene.tokens, own.count),
            _("{chance} to win", chance=percent(odds.win[seat])) if odds else own.note,
            (left, right) if left and right else None,
        )

    def _neighbour(self, seat: int, step: int) -> m.Neighbour | None:
        ring, place = self._scene.ring, self._scene.ring.index(seat)
        others = (
            self._scene.seats[ring[(place + step * far) % len(ring)]] for far in range(1, len(ring))
        )
        return next((m.Neighbour(e.name, e.colour, e.count) for e in others if not e.out), None)

    def _status(self, seat: int) -> tuple[m.Mood, str, str]:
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
        drinks = drinks_due(self._kiosk)
        drink = _capitalised(drink_call(drinks[seat])) if seat in drinks else ""
        if seat == state.turn and not match.is_computer(seat):
            return (
                "turn",
                _("Your turn!"),
                f"{drink} {self._call(rules.dice_wanted(state))}".strip(),
            )
        if drink:
            return "drink", drink, ""
        if match.is_computer(seat):
            return "", _("The computer rolls for you"), ""
        if seat in state.out:
            return "", _("You are out"), ""
        if not state.chips[seat]:
            return "", _("No chips, but still in"), ""
        if (turns := _turns_until(state, seat)) == 1:
            return "next", _("You are next"), ""
        return "", ngettext("Up in {count} turn", "Up in {count} turns", turns), ""

    def _call(self, dice: int) -> str:
        if self._kiosk.pending.faces or self._kiosk.pending.seen:
            return ""
        if self._kiosk.uses_real_dice:
            return ngettext(
                "Throw {count} die into the tray", "Throw {count} dice into the tray", dice
            )
        return ngettext("Roll {count} die", "Roll {count} dice", dice)


def _wifi(kiosk: KioskState) -> m.WifiForm | None:
    if not (status := kiosk.wifi).has_adapter:
        return None
    names = [each.name for each in status.in_range[:MOST_NETWORKS]]
    return m.WifiForm(wifi.state_lines(kiosk), names, bool(status.hotspot or status.trouble))


def _clock(kiosk: KioskState) -> tuple[str, ...]:
    if kiosk.clock.is_set:
        return ()
    return (str(retranslated(kiosk.clock.trouble)) or _("The kiosk does not know the date."),)


def _capitalised(call: str) -> str:
    """In Spanish the first letter may follow a "¡"."""
    return re.sub(r"\w", lambda letter: letter[0].upper(), call, count=1)


def _turns_until(state: State, seat: int) -> int:
    in_turn = [each for each in state.seats_after(state.turn) if state.chips[each]]
    return in_turn.index(seat) + 1
