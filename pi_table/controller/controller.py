"""One inbox in, snapshots out. Whatever an input changes is saved before it is published."""

import queue
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from pi_table import dice_sets
from pi_table.camera import messages as m
from pi_table.camera.clip_store import ClipStore
from pi_table.controller.clips import ClipChooser
from pi_table.controller.gestures import KeyGestures
from pi_table.controller.learning import ConfirmedFaces
from pi_table.controller.odds import OddsSource, OddsTracker
from pi_table.controller.snapshot import Notification, Snapshot, SoundCue, Subscriber
from pi_table.controller.warnings import WarningBanner
from pi_table.errors import PiTableError
from pi_table.events import EveningEnded, PassReason
from pi_table.game import rules
from pi_table.game.state import Roll, State
from pi_table.i18n import _, languages
from pi_table.settings import Settings
from pi_table.settings.file import save_settings
from pi_table.table.commands import (
    PassOver,
    PlanNextGame,
    ScoreRoll,
    StartGame,
    TableChange,
    UpdateTurn,
)
from pi_table.table.drama import is_deciding
from pi_table.table.state import PendingTurn, TableState
from pi_table.table.table import Table
from pi_table.ui import commands as c
from pi_table.ui import inputs
from pi_table.ui.announcements import announce
from pi_table.ui.navigation import ScreenStack, control_meanings, navigate
from pi_table.ui.page import ALL, Action, Page, Screen, ThrowHandling
from pi_table.ui.scenes import FIRST_DIE_SECONDS, NEXT_DIE_SECONDS, TUMBLE_SECONDS, CameraScene
from pi_table.ui.screens import throws
from pi_table.ui.screens.camera import trial_throw
from pi_table.ui.screens.evening import new_evening
from pi_table.ui.screens.keyboard import after_typing
from pi_table.ui.staleness import StalenessGuard
from pi_table.ui.state import KioskState, LastChange, ShownOdds
from vision.results import Verdict

TAPS_THAT_SUGGEST_A_CUP = 2
_MOST_TEST_THROWS = 20  # each holds its picture
_THROW = "throw"  # the camera's one control


@dataclass(frozen=True)
class PhoneRequest:
    """`handle` runs on the controller's thread, so it builds commands from the latest state."""

    handle: Callable[["Controller"], object]


Message = inputs.Input | m.Report | PhoneRequest


class Controller:
    """The caller opens the table and the camera, and closes them again."""

    def __init__(
        self,
        table: Table,
        camera: m.Camera,
        settings: Settings,
        *,
        problems: tuple[str, ...] = (),
        skips_set_up: bool = False,
        plays_one_game: bool = False,
        odds: OddsSource | None = None,
        shut_down: Callable[[], None] | None = None,
        changes_files: bool = True,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        languages.use(settings.language)
        self.table, self.camera = table, camera
        self.subscribers: list[Subscriber] = []
        self.running = True
        self.now = clock()
        self._odds, self._shut_down, self._clock = OddsTracker(odds), shut_down, clock
        self._changes_files = changes_files  # the host's settings and dice sets
        self._inbox: queue.SimpleQueue[Message] = queue.SimpleQueue()
        self._notifications: list[Notification] = []
        self._gestures = KeyGestures(settings.hold_seconds)
        self._warnings = WarningBanner(problems)
        self._confirmed_faces = ConfirmedFaces()
        self._clips = ClipChooser()
        self._screen_guard, self._camera_guard = StalenessGuard(), StalenessGuard()
        self._watch: m.Watch | None = None
        self.preview: m.Preview | None = None
        self._stored_picture = lru_cache(maxsize=1)(table.picture)  # asked for on every tick
        self.screens = ScreenStack(changed_at=self.now, touched_at=self.now)
        self._set_state(
            KioskState(
                table.state,
                settings,
                dice_sets=dice_sets.known_sets() if changes_files else (),
                skips_set_up=skips_set_up,
                plays_one_game=plays_one_game,
                can_shut_down=shut_down is not None,
            )
        )
        self._ask_after_a_break()
        self._direct_camera()

    def post(self, message: Message) -> None:
        """For any thread."""
        self._inbox.put(message)

    def tick(self) -> None:
        self.now = now = self._clock()
        self._ask_after_a_break()
        if self.state.settings.phones or not self.state.in_play:  # both show what is still owed
            self.table.load_history()
        self.table.refresh()
        if self.table.state is not self.state.table:
            self._set_state(replace(self.state, table=self.table.state))
        for report in self.camera.poll(now):
            self.post(report)
        while not self._inbox.empty():
            self._handle(self._inbox.get())
        for gesture in self._gestures.poll(now):
            self._navigate(gesture)
        timeout, is_pressed = self.page.timeout, self._gestures.progress(now) is not None
        if timeout and now - self.screens.touched_at >= timeout.seconds and not is_pressed:
            self.act(timeout.action)
        odds = self._odds.to_show(self.state, now)
        warnings = self._warnings.standing(self.state, self._gestures.is_stuck(now))
        if (odds, warnings) != (self.state.odds, self.state.warnings):
            self._set_state(replace(self.state, odds=odds, warnings=warnings))
        self._direct_camera()
        snapshot, self._notifications = self._snapshot(), []
        for subscriber in self.subscribers:
            subscriber(snapshot)

    def act(self, action: Action) -> None:
        """Carries out an action, as if it had been chosen on the kiosk's own screen."""
        self.screens = self.screens.after(action, self.now)
        try:
            for command in action.commands:
                self._open(self._execute(command))
        except PiTableError as error:
            self._warnings.flash(str(error), self.now)
        state = self.state
        if action.to or action.close:  # what belonged to the page goes with it
            teaching = None if self.screens.is_at_root else state.teaching
            state = replace(state, test_throws=(), teaching=teaching)
        self._set_state(state)
        if state.typed and not self.page.takes_text:
            self._set_state(replace(state, typed=""))

    def execute(self, commands: Iterable[c.Command]) -> None:
        """For a phone. Whoever is using the kiosk keeps their place, as far as it still exists.

        Raises PiTableError if a command is refused.
        """
        before, opened = self.state.table, None
        try:
            for command in commands:
                opened = self._execute(command) or opened
        finally:
            self.screens = self.screens.without_outdated(
                self.page, before, self.state.table, self.now
            )
            self._open(opened)
            self._set_state(self.state)

    def _set_state(self, state: KioskState) -> None:
        self.state = state
        self.page: Page = self.screens.page(state)
        self._screen_guard.update(control_meanings(self.page, state.table))
        self._camera_guard.update({_THROW: state.table.revision})

    def _open(self, screen: Screen | None) -> None:
        if screen:
            self.screens = self.screens.after(Action(to=screen), self.now)

    def _ask_after_a_break(self) -> None:
        if self.state.settings.child_lock:
            return
        is_over = self.table.break_has_passed() and not self.state.skips_set_up
        if is_over and self.state.table.evening.standings:
            self.act(Action(to=new_evening, close=ALL))

    # Inputs, which become actions.

    def _handle(self, message: Message) -> None:
        state = self.state
        match message:
            case inputs.KeyEvent():
                for gesture in self._gestures.edge(message):
                    self._navigate(gesture)
            case inputs.Typed(text) if self.page.takes_text:
                self.screens = self.screens.reopened(self.now)
                self._set_state(replace(state, typed=after_typing(state.typed, text)))
            case inputs.ButtonStatus():
                self._warnings.wired(message)
            case inputs.SoundOutputs():
                if message != state.sound:
                    self._set_state(replace(state, sound=message))
            case inputs.PhoneStatus():
                self._set_state(replace(state, phones=message))
            case inputs.WifiStatus():
                self._set_state(replace(state, wifi=message))
            case inputs.ClockStatus():
                self._set_state(replace(state, clock=message))
            case inputs.MaintenanceStatus():
                self._set_state(replace(state, maintenance=message))
            case inputs.Quit():
                self.running = False
            case PhoneRequest(handle):
                handle(self)
            case _ if isinstance(message, m.Report):
                self._handle_report(message)
            case _:
                self._navigate(message)

    def _navigate(self, event: inputs.Input) -> None:
        last = self.state.last_change
        is_tumbling_slowly = last.tumble > TUMBLE_SECONDS and self.now < (last.landed_at or 0)
        is_enter = isinstance(event, inputs.Choose) and event.index is None
        is_tap = is_enter or (isinstance(event, inputs.Tap) and not event.is_mashed)
        if is_tumbling_slowly and is_tap and self.screens.is_at_root:  # it only lands the dice
            landed = replace(last, rolled_at=self.now - TUMBLE_SECONDS, tumble=TUMBLE_SECONDS)
            self.screens = replace(self.screens, touched_at=self.now)
            self._set_state(replace(self.state, last_change=landed))
            return
        before = self.screens
        self.screens, action = navigate(
            before, self.page, self.state, event, self._screen_guard, self.now
        )
        if action:
            if self.page.menu or any(isinstance(each, PlanNextGame) for each in action.commands):
                self._notifications.append(SoundCue.CHOSE)
            self.act(action)
        elif self.screens.screens != before.screens:
            self._notifications.append(SoundCue.MOVED)

    def _handle_report(self, report: m.Report) -> None:
        teaching = self.state.teaching
        if isinstance(report, m.CameraStatus | m.ThrowSeen):
            self._clips.see(report, self.state)
        match report:
            case m.Preview():
                self.preview = report
            case m.CameraStatus():
                if report.state is m.CameraState.FAILED:
                    self.preview = None  # a frozen picture would pass for a working camera
                if blind := throws.on_flaw(self.state, self.page, report):
                    self._execute(blind)
                self._set_state(replace(self.state, camera=report))
            case m.ThrowSeen():
                self._handle_throw(report)
            case m.Taught() | m.Learnt():
                self._set_state(replace(self.state, dice_sets=dice_sets.known_sets()))
                if isinstance(report, m.Taught) and teaching:
                    use_them = c.ChangeSettings(replace(self.state.settings, dice=report.name))
                    self.act(Action("", (use_them,), trial_throw, close=1))
            case m.Captured() | m.TeachingFailed() if teaching:
                self._set_state(replace(self.state, teaching=(after := teaching.after(report))))
                if teaching.step <= len(after.faces) < after.step:
                    self.camera.send(m.Teach(after.name, after.faces))

    def _handle_throw(self, seen: m.ThrowSeen) -> None:
        is_stale = self._camera_guard.is_stale(_THROW, seen.revision)
        if self.page.throws is ThrowHandling.SHOWN and seen.throw.dice:
            self.screens = self.screens.reopened(self.now)
            latest = (*self.state.test_throws[-_MOST_TEST_THROWS:], seen)
            self._set_state(replace(self.state, test_throws=latest))
            return
        if not is_stale and (start := throws.starts_game(self.state, self.page, seen)):
            self.act(start)
        if action := throws.on_throw(self.state, self.page, seen, is_stale):
            self._act_on_throw(action)
        elif why := throws.why_ignored(self.state, self.page, seen):
            self._warnings.flash(why, self.now)

    def _act_on_throw(self, action: Action) -> None:
        """A menu that stays open keeps its cursor and its timeout, but never hides a win."""
        screens = self.screens
        self.act(action)
        if action.close or screens.is_at_root:
            return
        if not self.state.in_play:
            self.act(Action(close=ALL))
        elif self.screens.screens == screens.screens:
            self.screens = screens
        if self.state.pending.seen:
            self._warnings.flash(_("A throw is waiting for an answer at the table."), self.now)

    # Commands.

    def _execute(self, command: c.Command) -> Screen | None:
        """Gives a screen to open, if the result needs one. Raises PiTableError to refuse."""
        match command:
            case _ if isinstance(command, TableChange):
                return self._change_table(command)
            case c.ScreenCommand():
                self.state = command.apply(self.state)
            case c.ChangeSettings(settings):
                self._change_settings(settings)
            case c.RenameDice() | c.DeleteDice() | m.Forget():
                self._change_dice_sets(command)
            case c.CountCheckedThrow():
                self._count_checked_throw(command)
            case _ if isinstance(command, c.PhoneCommand):
                self._notifications.append(command)
            case _ if isinstance(command, c.MaintenanceCommand):
                self._start_maintenance(command)
            case c.SwitchOff() if self._shut_down:
                self._shut_down()
            case c.SwitchOff() | c.Restart():
                self.running = False
            case _:
                self.camera.send(command)
        return None

    def _start_maintenance(self, command: c.MaintenanceCommand) -> None:
        if not (status := self.state.maintenance) or status.is_busy:
            raise PiTableError(_("The kiosk is busy. Try again in a moment."))
        self.state = replace(self.state, maintenance=replace(status, is_busy=True))
        self._notifications.append(command)

    def _count_checked_throw(self, command: c.CountCheckedThrow) -> None:
        throws = (*self.state.camera_check, command.label)
        self.state = replace(self.state, camera_check=throws, test_throws=())
        if self.state.maintenance and self.table.folder:
            ClipStore(self.table.folder).save_check(throws)
        self._keep_clips(self._clips.checked(command.label, command.seen))

    def _keep_clips(self, orders: Iterable[m.KeepClip]) -> None:
        for order in orders if self.state.maintenance else ():
            self.camera.send(order)

    def _change_settings(self, settings: Settings) -> None:
        before, draft = self.state.settings, self.state.draft
        self.state = replace(self.state, settings=settings)
        languages.use(settings.language)
        if (changed := draft.after_settings(before, settings)) != draft:
            self._change_table(PlanNextGame(changed))
        if self._changes_files:
            save_settings(before, settings)

    def _change_dice_sets(self, command: c.DiceCommand) -> None:
        match command:
            case m.Forget(name):
                dice_sets.forget_examples(name)
                self.camera.send(command)
                successor = None
            case c.RenameDice(name, successor):
                dice_sets.rename_dice_set(name, successor)
            case c.DeleteDice(name):
                dice_sets.delete_dice_set(name)
                successor = Settings.dice
        self.state = replace(self.state, dice_sets=dice_sets.known_sets())
        if successor and name.lower() == self.state.settings.dice.lower():
            self._change_settings(replace(self.state.settings, dice=successor))

    def _change_table(self, command: TableChange) -> Screen | None:
        before = self.table.state
        try:
            self._notifications += (listed := self.table.execute(command))
        finally:
            self.state = replace(self.state, table=(after := self.table.state))
        if after.match:
            for order in self._confirmed_faces.follow(command, listed, after.match):
                self.camera.send(order)
        self._keep_clips(self._clips.follow(command, listed, before, self.state))
        if after.revision != before.revision:
            odds = ShownOdds(None if isinstance(command, StartGame) else self.state.odds.now)
            self.screens = replace(self.screens, changed_at=self._clock())
            self.state = replace(self.state, last_change=LastChange(), odds=odds)
            if before.pending.seen and not after.pending.seen:
                self.camera.send(m.Dismiss())
        screen = self._show_change(command, before)
        announcement, page = announce(command, before, after)
        if announcement:
            self._notifications.append(SoundCue.ASKED)
            last_change = replace(self.state.last_change, announcement=announcement)
            self.state = replace(self.state, last_change=last_change)
        if page and isinstance(command, EveningEnded):
            self._notifications.append(SoundCue.CHEERED)
        return page or screen

    def _show_change(self, command: TableChange, before: TableState) -> Screen | None:
        """What a change at the table means for the animation, the sound and the screens."""
        match, waiting = self.table.state.match, before.pending
        match command:
            case ScoreRoll(roll, virtual, seen) if match:
                self._animate(match.rolls[-1].before, roll, virtual, before)
                return self._suggest_a_cup(seen) if seen else None
            case PassOver(PassReason.OUT_OF_TURN):
                self._notifications.append(SoundCue.ASKED)
                words = _("That throw was out of turn. It is kept in “The rolls so far”.")
                self._warnings.flash(words, self.now)
            case UpdateTurn(turn) if turn.faces and match:
                self._animate(match.state, Roll(turn.faces, turn.picks), turn.virtual, before)
            case UpdateTurn() if waiting.faces:
                self.state = replace(self.state, last_change=LastChange())
            case UpdateTurn(PendingTurn(seen=m.ThrowSeen() as seen)) if seen is not waiting.seen:
                if seen.throw.verdict is not Verdict.UNSEEN:  # dice are passed on all evening
                    self._notifications.append(SoundCue.ASKED)
        return None

    def _animate(self, state: State, roll: Roll, is_virtual: bool, before: TableState) -> None:
        if not is_virtual or before.pending.faces or self.state.settings.reduced_motion:
            tumble = 0.0
        elif is_deciding(state, rules.before_the_throw(state, roll.picks)):
            tumble = FIRST_DIE_SECONDS + NEXT_DIE_SECONDS * (len(roll.faces) - 1)
        else:
            tumble = TUMBLE_SECONDS
        last_change = LastChange(self.now, tumble, len(before.moves_so_far))
        self.state = replace(self.state, last_change=last_change)

    def _suggest_a_cup(self, seen: m.ThrowSeen) -> Screen | None:
        kiosk = self.state
        taps = kiosk.unseen_taps + 1 if seen.throw.verdict is Verdict.UNSEEN else 0
        is_settled = kiosk.settings.cup or kiosk.settings.child_lock or kiosk.cup_declined
        suggests = taps >= TAPS_THAT_SUGGEST_A_CUP and kiosk.in_play and not is_settled
        self.state = replace(kiosk, unseen_taps=0 if suggests else taps)
        return throws.offer_cup if suggests else None

    # Outputs.

    def _direct_camera(self) -> None:
        watch = throws.what_to_watch(self.state, self.page, self._camera_guard.revision)
        if watch != self._watch:
            self._watch = watch
            self.camera.send(watch)

    def _snapshot(self) -> Snapshot:
        page, state, now = self.page, self.state, self.now
        scene = page.scene_at(cursor := self.screens.cursor(page))
        kept = scene.kept if isinstance(scene, CameraScene) else None
        return Snapshot(
            page,
            cursor,
            tap_is_ready=not page.tap or self.screens.is_ready(page.tap, now),
            press=self._gestures.progress(now),
            is_at_home=self.screens.is_at_root,
            is_typing=bool(state.typed),
            warning=self._warnings.showing(state.warnings, now),
            warnings=state.warnings,
            remark=self._warnings.remark,
            settings=state.settings,
            camera=state.camera,
            preview=self.preview,
            kept_picture=self._stored_picture(kept) if kept else None,
            revision=self._screen_guard.revision,
            now=now,
            opened_at=self.screens.changed_at,
            notifications=tuple(self._notifications),
            state=state,
        )
