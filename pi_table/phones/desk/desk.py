"""Answers the phones' calls, and makes a bulletin of each snapshot that is news to them."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from msgspec import structs

from pi_table.clock import Clock, now
from pi_table.controller.remote import Remote
from pi_table.controller.snapshot import Snapshot
from pi_table.errors import PiTableError
from pi_table.i18n import _, languages
from pi_table.phones import messages as m
from pi_table.phones.desk import joining, pages, preferences, seats
from pi_table.phones.desk import register as books
from pi_table.phones.desk.door import Door
from pi_table.phones.desk.keeping import for_the_server, restored_seating, seating_to_keep
from pi_table.phones.desk.visit import Visit
from pi_table.storage.phone_file import Phone, Register
from pi_table.ui.commands import Approve, NewLink
from pi_table.ui.page import ALL, Action, Page
from pi_table.ui.scenes import CameraScene
from pi_table.ui.state import KioskState

_NOBODY = Phone()
_UNASKED = -1  # the ticket of a call that the desk makes on a phone's behalf


@dataclass
class _Outcome:
    """What remains to be done once the kiosk has carried out a request."""

    phone: Phone | None = None  # what the caller becomes
    then: Callable[[KioskState], str] | None = None  # gives the tab to turn to
    is_question: bool = False


class Desk:
    """It runs on the controller's thread, and reaches it only through `post` and `follow`."""

    def __init__(
        self,
        register: Register,
        post: Callable[[Remote], None],
        send: Callable[[m.Reply | m.Bulletin], None],
        clock: Clock = now,
    ) -> None:
        self.register = register
        self._post, self._send, self._clock = post, send, clock
        # Drawn by lot, so that no page from before a restart can have the right one.
        self._first_revision = secrets.randbelow(2**40)
        self._visits: dict[str, Visit] = {}
        self._door = Door()
        self._snapshot: Snapshot | None = None
        self._has_news = True
        self.guests: frozenset[str] = frozenset()  # those who are on a phone

    def take(self, call: m.Call) -> None:
        with languages.speaking(call.language):
            self._take(call)
        self._note_language(call)

    def _note_language(self, call: m.Call) -> None:
        if self._phone(call.phone).tonight:
            visit = self._visits.setdefault(call.phone, Visit(self._first_revision + 1))
            self._has_news |= visit.language != call.language
            visit.language = call.language

    def _take(self, call: m.Call) -> None:
        if call.secret != self.register.secret:
            self._send(m.Reply(call.ticket, _("This link has ended. Scan the code again.")))
        elif isinstance(call.wish, m.Hello):
            self._greet(call)
        elif isinstance(call.wish, m.Look):
            self._show_picture(call, call.wish.panel)
        else:
            outcome = _Outcome()
            decide = languages.speaking(call.language)(
                partial(self._decide, call.phone, call.wish, outcome)
            )
            self._post(Remote(decide, partial(self._answer, call, outcome)))

    def follow(self, snapshot: Snapshot) -> None:
        before, self._snapshot, kiosk = self._snapshot, snapshot, snapshot.state
        if before is None and (restore := restored_seating(self.register, kiosk)):
            self._post(Remote(lambda *__: restore, lambda *__: None))
            return
        is_lapsed = books.has_lapsed(self.register, kiosk.table, self._clock())
        if is_lapsed or NewLink() in snapshot.news:
            self._keep(books.with_new_link(self.register, kiosk.table))
            self._first_revision, self._visits, self._door = secrets.randbelow(2**40), {}, Door()
        is_played = before is not None and before.revision != snapshot.revision
        if is_played and not books.use_is_noted(self.register, self._clock()):
            self._keep(self.register)
        if self._door.asker:
            self._watch_the_door(snapshot)
        if self._has_news or before is None or kiosk is not before.state:
            if (seating := seating_to_keep(kiosk)) != self.register.seating:
                self.register = structs.replace(self.register, seating=seating)
            bulletin = self._bulletin(kiosk, snapshot.page)
            self.guests = frozenset(each.phone.guest for each in bulletin.callers.values()) - {""}
            self._send(bulletin)
            self._has_news = False

    def _keep(self, register: Register) -> None:
        self.register = books.used(register, self._clock())
        self._has_news = True

    def _phone(self, key: str) -> Phone:
        return self.register.phones.get(key, _NOBODY)

    def _greet(self, call: m.Call) -> None:
        """A phone from another evening stands for its guest again."""
        phone, refusal = self._phone(call.phone), ""
        try:
            if phone.guest and not phone.tonight:
                self._keep(books.with_phone(self.register, call.phone, phone))
        except PiTableError as error:
            refusal = str(error)
        self._send(m.Reply(call.ticket, refusal))

    def _show_picture(self, call: m.Call, panel: str) -> None:
        visit = self._visits.get(call.phone)
        scene = visit.pages[panel].scene if visit and panel in visit.pages else None
        if not (
            self._phone(call.phone).is_host and isinstance(scene, CameraScene) and self._snapshot
        ):
            self._send(m.Reply(call.ticket, _("Only the host can do that.")))
            return
        still = scene.seen.jpeg if scene.seen and scene.seen.jpeg else scene.kept
        self._send(m.Reply(call.ticket, picture=self._snapshot.preview if still is None else still))

    def _visit(self, key: str, kiosk: KioskState, page: Page) -> Visit:
        """Up to date with this state. Only phones in the register are kept."""
        phone = self._phone(key)
        if not phone.tonight:
            return Visit(self._first_revision)
        visit = self._visits.get(key) or self._visits.setdefault(
            key, Visit(self._first_revision + 1)
        )
        visit.refresh(kiosk, page, rolls=_is_roller(kiosk, phone.guest), hosts=phone.is_host)
        return visit

    def _decide(
        self, key: str, request: m.Request, outcome: _Outcome, kiosk: KioskState, page: Page
    ) -> Action:
        phone, visit = self._phone(key), self._visit(key, kiosk, page)
        if isinstance(request, m.HostRequest) and not phone.is_host:
            raise PiTableError(_("Only the host can do that."))
        if request.revision != visit.revision:
            raise PiTableError(_("The table has moved on. Look again."))
        match request:
            case m.Join():
                return self._join(key, request, outcome, kiosk, page)
            case m.AskToHost():
                outcome.phone = self._admissible(key, phone)
                return self._door.knock(key, phone.name, request, kiosk, page, self._now)
            case m.SignOut():
                outcome.phone = structs.replace(phone, guest="", name="")
            case m.Unlink(guest=guest):
                if holder := books.holder_of(self.register, guest):
                    self._keep(books.with_phone(self.register, holder, _NOBODY))
            case m.Choose():
                return self._choose(visit, request, outcome, kiosk, page)
            case m.SayAs():
                guest = (phone.is_host and request.guest) or phone.guest
                if request.guest not in ("", guest):
                    raise PiTableError(_("Only the host can do that."))
                return seats.say_as(kiosk, guest, request.text)
            case m.Change():
                return preferences.change(kiosk, request.key, request.text)
            case _:
                return Action(commands=seats.change_seats(kiosk, request).commands)
        return Action()

    def _join(
        self,
        key: str,
        request: m.Join,
        outcome: _Outcome,
        kiosk: KioskState,
        page: Page | None,  # None once the kiosk's button has allowed it
    ) -> Action:
        phone = self._admissible(key, self._phone(key))
        if phone.tonight and phone.guest in (each.guest for each in joining.everyone_seated(kiosk)):
            raise PiTableError(_("You have a seat already."))
        try:
            action, player = joining.join(kiosk, request, phone.guest)
        except joining.MaybeRegularError:
            outcome.is_question = True
            raise
        holders = {books.holder_of(self.register, player.guest)}
        if request.place == "seat of":
            holders.add(books.holder_of(self.register, request.guest))
        if page and holders - {None, key}:
            outcome.phone = phone if phone.tonight else _NOBODY  # so that it is sent the number
            return self._door.knock(key, player.name, request, kiosk, page, self._now)
        outcome.phone = structs.replace(phone, guest=player.guest, name=player.name)
        return Action(commands=action.commands)

    def _admissible(self, key: str, phone: Phone) -> Phone:
        """Raises PiTableError if the register is full, before anything has changed."""
        books.with_phone(self.register, key, phone)
        return phone

    def _choose(
        self, visit: Visit, request: m.Choose, outcome: _Outcome, kiosk: KioskState, page: Page
    ) -> Action:
        action = visit.action(request.panel, request.row)
        if request.panel == "turn":
            is_roll = action is visit.pages["turn"].tap
            if is_roll and kiosk.reads_dice and kiosk.camera.busy:
                raise PiTableError(_("Something is moving in the tray. Let it land."))
        elif request.panel == "prompt" and pages.uses_the_camera(page):
            return action
        else:
            outcome.then = partial(self._go, visit, action, request.panel == "menu")
        return Action(commands=action.commands)

    def _go(self, visit: Visit, action: Action, from_the_menu: bool, kiosk: KioskState) -> str:
        if not visit.go(action, kiosk, from_the_menu):
            self._post(Remote(lambda *__: Action(to=action.to, close=ALL), lambda *__: None))
            return "table"
        return "menu" if visit.is_in_a_menu or not action.commands else "table"

    def _answer(self, call: m.Call, outcome: _Outcome, kiosk: KioskState, refusal: str) -> None:
        tab = ""
        if not refusal:
            if outcome.phone is not None:
                self._keep(books.with_phone(self.register, call.phone, outcome.phone))
            if call.ticket != _UNASKED:
                self._note_language(call)
            if visit := self._visits.get(call.phone):
                visit.revision += 1
            tab = outcome.then(kiosk) if outcome.then else ""
            self._has_news = True
        self._send(m.Reply(call.ticket, refusal, outcome.is_question, tab))

    def _watch_the_door(self, snapshot: Snapshot) -> None:
        asker = self._door.asker
        if not (asker and self._door.is_answered(snapshot)):
            return
        self._has_news = True
        if Approve(asker.number) not in snapshot.news:
            return
        if isinstance(request := asker.request, m.Join):
            outcome, call = _Outcome(), m.Call(_UNASKED, self.register.secret, asker.phone, request)
            self._post(
                Remote(
                    lambda kiosk, __: self._join(asker.phone, request, outcome, kiosk, None),
                    partial(self._answer, call, outcome),
                )
            )
        else:
            host = structs.replace(self._phone(asker.phone), is_host=True)
            self._keep(books.with_phone(self.register, asker.phone, host))

    def _bulletin(self, kiosk: KioskState, page: Page) -> m.Bulletin:
        callers, asker = {}, self._door.asker
        for key, phone in self.register.phones.items():
            if phone.tonight:
                visit = self._visit(key, kiosk, page)
                knock = asker.number if asker and asker.phone == key else None
                callers[key] = m.Caller(phone, visit.revision, visit.panels, knock)
        newcomer = m.Caller(_NOBODY, self._first_revision)
        return m.Bulletin(self.register.secret, for_the_server(kiosk), callers, newcomer)

    @property
    def _now(self) -> float:
        return self._snapshot.now if self._snapshot else 0.0


def _is_roller(kiosk: KioskState, guest: str) -> bool:
    if not (guest and kiosk.in_play) or kiosk.match.is_computer(turn := kiosk.match.state.turn):
        return False
    return kiosk.table.roster.current(kiosk.match.setup.players[turn].guest, "")[0] == guest
