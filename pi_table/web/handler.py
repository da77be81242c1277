"""Turns the phones' requests into commands, and each new state into an update for the phones."""

import math
import secrets
from collections.abc import Callable
from dataclasses import dataclass

from msgspec import structs

from pi_table.controller.controller import Controller
from pi_table.controller.snapshot import Snapshot
from pi_table.errors import PiTableError
from pi_table.i18n import _, languages
from pi_table.table.commands import PlanNextGame, ScoreRoll, UpdateTurn
from pi_table.table.seating import NextGame
from pi_table.ui.commands import Approve, AskApproval, CheckUploadedBackup, NewLink, SetClock
from pi_table.ui.page import ALL, Action, Page, route
from pi_table.ui.scenes import CameraScene
from pi_table.ui.screens import maintenance, money, phones, wifi
from pi_table.ui.state import ApprovalRequest, KioskState
from pi_table.web import messages as m
from pi_table.web import seats
from pi_table.web.panels import FORM, PhonePages
from pi_table.web.sessions import Session, SessionStore
from pi_table.web.settings_form import change_setting
from pi_table.web.views import ViewBuilder, owing

APPROVAL_PAUSE_SECONDS = 20.0  # after one that got no yes, so that nobody can keep one on screen


@dataclass(frozen=True)
class _Decision:
    """What a request comes to. Nothing has changed yet."""

    commands: seats.Commands = ()
    session: Session | None = None  # what the phone becomes
    on_the_kiosk: Action | None = None  # to be done on the kiosk's own screen
    on_the_phone: Action | None = None  # a button, whose navigation follows the commands
    shows_account_of: str = ""  # a leaver


@dataclass(frozen=True)
class _AwaitedApproval:
    call: m.Call
    number: int


class RequestHandler:
    """Runs on the controller's thread."""

    def __init__(
        self,
        sessions: SessionStore,
        post: Callable[[Callable[[Controller], object]], None],
        send: Callable[[m.Reply | m.StateUpdate], None],
    ) -> None:
        self.sessions, self._post, self._send = sessions, post, send
        self.guests: frozenset[str] = frozenset()  # those who are on a phone
        self._pages: dict[str, PhonePages] = {}  # by phone, for those with a session
        self._visitors: dict[str, PhonePages] = {}  # by language, for all others
        self._awaited: _AwaitedApproval | None = None
        self._refused_at = -math.inf
        self._snapshot: Snapshot | None = None
        self._replies: list[m.Reply] = []
        self._has_changed = True

    def receive(self, call: m.Call) -> None:
        if isinstance(call.request, m.Ping):
            self._send(m.Reply(call.id))
        elif isinstance(call.request, m.StreamOpened) and call.secret == self.sessions.secret:
            self._greet(call)
        else:
            self._post(lambda controller: self._replies.append(self._handle(call, controller)))

    def follow(self, snapshot: Snapshot) -> None:
        before, self._snapshot, kiosk = self._snapshot, snapshot, snapshot.state
        if before is None:
            self._restore_earlier_seating(kiosk)
        evening = kiosk.table.evening_number
        if self.sessions.link_has_ended(evening) or NewLink() in snapshot.notifications:
            self.sessions.new_link(evening)
            self._pages, self._visitors, self._awaited, self._has_changed = {}, {}, None, True
        if before and before.state.table.revision != kiosk.table.revision:
            self.sessions.note_use()
        if self._awaited:
            self._follow_approval(self._awaited, snapshot)
        if self._has_changed or before is None or kiosk is not before.state:
            self._has_changed = False
            self._send(self._update(kiosk, snapshot.page))
        for reply in self._replies:  # after the update, so that no phone acts on its old view
            self._send(reply)
        self._replies = []

    def send_everything_again(self) -> None:
        """For a new web server."""
        self._has_changed, self._replies = True, []

    def _greet(self, call: m.Call) -> None:
        """A phone from another evening or address stands for its guest again."""
        session, refusal = self.sessions.get(call.phone), ""
        try:
            with languages.speaking(call.language):
                if (session.guest or session.is_host) and not session.tonight:
                    self.sessions.put(call.phone, session)
        except PiTableError as error:
            refusal = str(error)
        self._pages_for(call.phone, call.language).language = call.language
        self._has_changed = True
        self._replies.append(m.Reply(call.id, refusal))

    def _handle(self, call: m.Call, controller: Controller, is_approved: bool = False) -> m.Reply:
        try:
            with languages.speaking(call.language):
                if isinstance(call.request, m.GetOwing):
                    guest = self.sessions.get(call.phone).guest
                    return m.Reply(call.id, owing=tuple(owing(controller.state, guest)))
                if call.secret != self.sessions.secret or isinstance(
                    call.request, m.StreamOpened | m.Ping
                ):
                    raise PiTableError(_("This link has ended. Scan the code again."))
                if isinstance(call.request, m.GetPicture):
                    return m.Reply(call.id, picture=self._picture(call, call.request, controller))
                if isinstance(call.request, m.BackupUploaded):
                    return self._check_upload(call, controller)
                if not is_approved:
                    self._check(call, call.request, controller)
                decision = self._decide(call, call.request, controller, is_approved)
            controller.execute(decision.commands)
        except PiTableError as error:
            return m.Reply(call.id, str(error), isinstance(error, seats.MaybeRegularError))
        if decision.session is not None:
            self.sessions.put(call.phone, decision.session)
        pages, tab = self._pages_for(call.phone, call.language), ""
        if self.sessions.get(call.phone).tonight:
            pages.requests_done += 1
        on_the_kiosk, self._has_changed = decision.on_the_kiosk, True
        if (action := decision.on_the_phone) and isinstance(call.request, m.PressButton):
            if not pages.navigate(call.request.panel, action, controller.state):
                on_the_kiosk = Action(to=action.to, close=ALL)
            has_finished = on_the_kiosk or (action.commands and not pages.is_in_a_submenu)
            tab = "table" if has_finished else ""
        if (leaver := decision.shows_account_of) and money.debts_of(controller.state, leaver):
            account = Action(to=route(money.account, guest=leaver), close=ALL)
            pages.navigate(tab := "menu", account, controller.state)
        if on_the_kiosk:
            controller.act(on_the_kiosk)
        return m.Reply(call.id, tab=tab)

    def _check_upload(self, call: m.Call, controller: Controller) -> m.Reply:
        if not self.sessions.get(call.phone).is_host:
            raise PiTableError(_("Only the host can do that."))
        controller.execute([CheckUploadedBackup()])
        pages = self._pages_for(call.phone, call.language)
        pages.navigate(tab := "menu", Action(to=maintenance.progress, close=ALL), controller.state)
        return m.Reply(call.id, tab=tab)

    def _check(self, call: m.Call, request: m.Request, controller: Controller) -> None:
        session, pages = self.sessions.get(call.phone), self._pages_for(call.phone, call.language)
        if isinstance(request, m.HostRequest) and not session.is_host:
            raise PiTableError(_("Only the host can do that."))
        self._refresh(pages, session, controller.state, controller.page)
        control = (request.panel, request.row) if isinstance(request, m.PressButton) else FORM
        if pages.guard.is_stale(control, request.revision):
            raise PiTableError(_("The table has moved on. Look again."))

    def _decide(
        self, call: m.Call, request: m.Request, controller: Controller, is_approved: bool
    ) -> _Decision:
        kiosk, session = controller.state, self.sessions.get(call.phone)
        match request:
            case m.PressButton():
                return self._press(call, request, controller)
            case m.Join():
                return self._join(call, request, controller, is_approved)
            case m.AskToHost() if is_approved:
                return _Decision(session=structs.replace(session, is_host=True))
            case m.AskToHost():
                self.sessions.check_room_for(call.phone)
                return _Decision((), session, self._ask_approval(call, session.name, controller))
            case m.SignOut():
                self.sessions.check_room_for(call.phone)
                commands = seats.give_up_seat(kiosk, session.guest) if session.added_seat else ()
                return _Decision(commands, Session(is_host=session.is_host))
            case m.SignOutGuest(guest=guest):
                if phone := self.sessions.phone_of(guest):
                    self.sessions.put(phone, Session())
                return _Decision()
            case m.SayAs():
                return _Decision(
                    seats.say_as(kiosk, _subject(kiosk, session, request), request.text)
                )
            case m.RenameGuest():
                return _Decision(
                    seats.rename(kiosk, _subject(kiosk, session, request), request.name)
                )
            case m.RemoveSeat(guest=guest):
                return _Decision(seats.change_seats(kiosk, request), shows_account_of=guest)
            case m.ChangeSetting():
                return _Decision((change_setting(kiosk, request.key, request.text),))
            case m.JoinWifi() if kiosk.wifi.has_adapter:
                return _Decision((wifi.join_command(kiosk, request.name, request.password),))
            case m.SetClock() if not kiosk.clock.is_set:
                return _Decision((SetClock(request.unix, request.zone),))
            case m.JoinWifi() | m.SetClock():
                raise PiTableError(_("That is not yours to do just now."))
            case _:
                return _Decision(seats.change_seats(kiosk, request))

    def _press(self, call: m.Call, request: m.PressButton, controller: Controller) -> _Decision:
        pages, kiosk = self._pages_for(call.phone, call.language), controller.state
        if not (action := pages.action(request.panel, request.row)):
            raise PiTableError(_("That is not yours to do just now."))
        if pages.pages[request.panel] is controller.page:
            return _Decision(on_the_kiosk=action)
        if _rolls_virtual_dice(action, kiosk) and kiosk.reads_dice and kiosk.camera.busy:
            raise PiTableError(_("Something is moving in the tray. Let it land."))
        return _Decision(action.commands, on_the_phone=action)

    def _join(
        self, call: m.Call, request: m.Join, controller: Controller, is_approved: bool
    ) -> _Decision:
        kiosk, session = controller.state, self.sessions.get(call.phone)
        self.sessions.check_room_for(call.phone)
        own = kiosk.table.roster.current_id(session.guest)
        if session.tonight and any(each.guest == own for each in kiosk.seated):
            raise PiTableError(_("You have a seat already."))
        commands, player = seats.join(kiosk, request, own)
        claimed = player.guest, request.guest if request.place == "seat of" else ""
        if not is_approved and set(map(self.sessions.phone_of, claimed)) - {None, call.phone}:
            waiting = session if session.tonight else Session()  # so that it is sent the number
            return _Decision((), waiting, self._ask_approval(call, player.name, controller))
        added = request.place != "seat of"
        joined = structs.replace(session, guest=player.guest, name=player.name, added_seat=added)
        return _Decision(commands, joined)

    def _ask_approval(self, call: m.Call, name: str, controller: Controller) -> Action:
        """One at a time."""
        page = controller.page
        if controller.state.settings.child_lock:
            raise PiTableError(_("The child lock is on. Open it on the kiosk first."))
        is_too_soon = controller.now - self._refused_at < APPROVAL_PAUSE_SECONDS
        if self._awaited or page.takes_text or is_too_soon:
            raise PiTableError(_("The kiosk is busy. Try again in a moment."))
        self._awaited = _AwaitedApproval(call, number := 1000 + secrets.randbelow(9000))
        request = ApprovalRequest(number, name, isinstance(call.request, m.AskToHost))
        return Action(commands=(AskApproval(request),), to=phones.approval)

    def _follow_approval(self, awaited: _AwaitedApproval, snapshot: Snapshot) -> None:
        yes = Approve(awaited.number)
        if any(yes in row.commands for row in snapshot.page.menu):
            return
        self._awaited, self._has_changed = None, True
        if yes in snapshot.notifications:
            self._post(lambda controller: self._handle(awaited.call, controller, is_approved=True))
        else:
            self._refused_at = snapshot.now

    def _picture(
        self, call: m.Call, request: m.GetPicture, controller: Controller
    ) -> bytes | m.RawPicture | None:
        """A guest sees only their own throw, while it is in question."""
        page = self._pages_for(call.phone, call.language).pages.get(request.panel)
        if page and isinstance(scene := page.scene, CameraScene):
            if scene.seen and scene.seen.jpeg:
                return scene.seen.jpeg
            if self.sessions.get(call.phone).is_host:
                if scene.kept is not None:
                    return controller.table.picture(scene.kept)
                live = controller.preview
                return m.RawPicture(live.size, live.pixels) if live else None
        raise PiTableError(_("Only the host can do that."))

    def _pages_for(self, phone: str, language: str) -> PhonePages:
        known, key = (
            (self._pages, phone) if self.sessions.get(phone).tonight else (self._visitors, language)
        )
        return known.get(key) or known.setdefault(key, PhonePages(language))

    def _refresh(self, pages: PhonePages, session: Session, kiosk: KioskState, page: Page) -> None:
        is_roller = session.tonight and _roller(kiosk) == kiosk.table.roster.current_id(
            session.guest
        )
        pages.refresh(kiosk, page, is_roller, session.is_host)

    def _update(self, kiosk: KioskState, page: Page) -> m.StateUpdate:
        tonight, awaited = self.sessions.tonight, self._awaited
        self.guests = frozenset(
            kiosk.table.roster.current_id(e.guest) for e in tonight.values()
        ) - {""}
        builders: dict[str, ViewBuilder] = {}

        def view(session: Session, pages: PhonePages, phone: str = "") -> m.PhoneView:
            with languages.speaking(language := pages.language):
                if language not in builders:
                    builders[language] = ViewBuilder(kiosk, self.guests)
                self._refresh(pages, session, kiosk, page)
                number = awaited.number if awaited and awaited.call.phone == phone else None
                return builders[language].view(session, pages, number)

        usual = kiosk.settings.language
        return m.StateUpdate(
            self.sessions.secret,
            usual,
            {key: view(each, self._pages_for(key, usual), key) for key, each in tonight.items()},
            {language: view(Session(), pages) for language, pages in self._visitors.items()},
        )

    def _restore_earlier_seating(self, kiosk: KioskState) -> None:
        kept, table = self.sessions.take_earlier_seating(), kiosk.table
        is_for_the_next = kept and kept.for_game == (table.match.number if table.match else 0) + 1
        if kept and is_for_the_next and not table.changed_draft:
            plan = PlanNextGame(NextGame(kept.players, kept.game, kept.options))
            self._post(lambda controller: controller.execute([plan]))


def _subject(kiosk: KioskState, session: Session, request: m.SayAs | m.RenameGuest) -> str:
    """The phone's own guest. Only a host may name another."""
    own = kiosk.table.roster.current_id(session.guest)
    if request.guest not in ("", own) and not session.is_host:
        raise PiTableError(_("Only the host can do that."))
    return request.guest or own


def _roller(kiosk: KioskState) -> str | None:
    """The guest whose turn it is, unless the computer rolls for them."""
    if not kiosk.in_play or kiosk.match.is_computer(seat := kiosk.match.state.turn):
        return None
    return kiosk.table.roster.current_id(kiosk.match.setup.players[seat].guest)


def _rolls_virtual_dice(action: Action, kiosk: KioskState) -> bool:
    return not kiosk.pending.faces and any(
        (isinstance(each, ScoreRoll) and each.virtual)
        or (isinstance(each, UpdateTurn) and each.pending.virtual)
        for each in action.commands
    )
