"""One inbox in, snapshots out. Whatever an input changes is saved before it is published."""

import queue
import time
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from pi_table import dice_sets
from pi_table.camera import messages as m
from pi_table.controller import pacing
from pi_table.controller.gestures import KeyGestures
from pi_table.controller.learning import ConfirmedFaces
from pi_table.controller.odds import OddsSource, OddsTracker
from pi_table.controller.remote import Remote
from pi_table.controller.snapshot import Notification, Snapshot, SoundCue, Subscriber
from pi_table.controller.warnings import WarningBanner
from pi_table.errors import PiTableError
from pi_table.events import EveningEnded, PassReason
from pi_table.game.state import Roll, State
from pi_table.i18n import _, languages
from pi_table.settings import Settings, save_settings
from pi_table.table.commands import (
    PassOver,
    PlanNextGame,
    ScoreRoll,
    StartGame,
    TableCommand,
    UpdateTurn,
)
from pi_table.table.state import PendingTurn
from pi_table.table.table import Table
from pi_table.ui import commands as c
from pi_table.ui import inputs
from pi_table.ui.announcements import announce
from pi_table.ui.navigation import ScreenStack, navigate
from pi_table.ui.page import ALL, Action, Page, ThrowHandling
from pi_table.ui.scenes import TUMBLE_SECONDS, CameraScene
from pi_table.ui.screens import throws
from pi_table.ui.screens.camera import trial_throw
from pi_table.ui.screens.evening import new_evening
from pi_table.ui.screens.names import after_typing
from pi_table.ui.screens.throws import offer_cup
from pi_table.ui.state import KioskState
from vision.results import Verdict

TAPS_THAT_SUGGEST_A_CUP = 2
_SHOWN_THROWS = 20  # that a page may look back on; each holds its picture


Event = inputs.Input | m.Report | Remote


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
        odds: OddsSource | None = None,
        shut_down: Callable[[], None] | None = None,
        changes_files: bool = True,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        languages.use(settings.language)
        self.table, self.camera = table, camera
        self.subscribers: list[Subscriber] = []
        self.running = True
        self._forecast, self._shut_down, self._clock = OddsTracker(odds), shut_down, clock
        self._changes_files = changes_files  # the host's settings and dice sets
        self._inbox: queue.SimpleQueue[tuple[Event, int | None]] = queue.SimpleQueue()
        self._now = clock()
        self._news: list[Notification] = []
        self._presses = KeyGestures(settings.hold_seconds)
        self._notices = WarningBanner(problems)
        self._confirmations = ConfirmedFaces()
        self._watch: m.Watch | None = None
        self._preview: m.Preview | None = None
        self._kept_picture = lru_cache(maxsize=1)(table.picture)  # asked for on every tick
        self.flow = ScreenStack(changed_at=self._now, touched_at=self._now)
        self.state = KioskState(
            table.view,
            settings,
            dice_sets=dice_sets.known_sets() if changes_files else (),
            skips_set_up=skips_set_up,
            can_shut_down=shut_down is not None,
        )
        self.page: Page = self.flow.page(self.state)
        self._ask_after_a_break()
        self._direct_camera()

    def post(self, event: Event, revision: int | None = None) -> None:
        """For any thread. With the `revision` that the sender saw, a late input is dropped."""
        self._inbox.put((event, revision))

    def tick(self) -> None:
        self._now = now = self._clock()
        self._ask_after_a_break()
        if self.table.refresh():
            self._update(table=self.table.view)
        for report in self.camera.poll(now):
            self.post(report)
        while not self._inbox.empty():
            event, revision = self._inbox.get()
            if revision in (None, self.table.view.revision):
                self._take(event)
        for gesture in self._presses.poll(now):
            self._navigate(gesture)
        timeout, is_pressed = self.page.timeout, self._presses.progress(now) is not None
        if timeout and now - self.flow.touched_at >= timeout.seconds and not is_pressed:
            self.act(timeout.action)
        self._refresh_odds_and_warnings()
        self._direct_camera()
        snapshot, self._news = self._snapshot(), []
        for subscriber in self.subscribers:
            subscriber(snapshot)

    def act(self, action: Action) -> None:
        """Carries out an action, as if someone had chosen it."""
        self.flow = self.flow.after(action, self._now)
        for command in action.commands:
            try:
                self._carry_out(command)
            except PiTableError as error:
                self._notices.flash(str(error), self._now)
            self.state = replace(self.state, table=self.table.view)
        if action.to or action.close:  # what belonged to the page goes with it
            lesson = self.state.lesson if len(self.flow.layers) > 1 else None
            self.state = replace(self.state, shown=(), lesson=lesson)
        self._update()
        if self.state.typed and not self.page.takes_text:
            self._update(typed="")

    def _ask_after_a_break(self) -> None:
        if self.state.settings.child_lock:
            return
        is_over = self.table.breaks.one_has_passed() and not self.state.skips_set_up
        if is_over and self.table.view.evening.standings:
            self.act(Action(to=new_evening, close=ALL))

    def _update(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)
        self.page = self.flow.page(self.state)

    def _take(self, event: Event) -> None:
        match event:
            case inputs.KeyEvent():
                for gesture in self._presses.edge(event):
                    self._navigate(gesture)
            case inputs.Typed(text) if self.page.takes_text:
                self.flow = self.flow.reopened(self._now)
                self._update(typed=after_typing(self.state.typed, text))
            case inputs.ButtonStatus():
                self._notices.wired(event)
            case inputs.SoundOutputs(outputs, voices):
                if (outputs, voices) != (self.state.sound_outputs, self.state.voices):
                    self._update(sound_outputs=outputs, voices=voices)
            case inputs.PhoneStatus():
                self._update(phones=event)
            case Remote():
                self._serve(event)
            case inputs.Quit():
                self.running = False
            case m.Preview():
                self._preview = event
            case m.CameraStatus():
                self._hear_status(event)
            case m.ThrowSeen():
                self._hear_throw(event)
            case m.Taught() | m.Learnt():
                self._update(dice_sets=dice_sets.known_sets())
                if isinstance(event, m.Taught) and self.state.lesson:
                    self.act(
                        Action("", (c.ChangeSettings({"dice": event.name}),), trial_throw, close=1)
                    )
            case m.Captured() | m.TeachingFailed():
                if before := self.state.lesson:
                    self._update(lesson=(lesson := before.after(event)))
                    if before.step <= len(lesson.faces) < lesson.step:
                        self.camera.send(m.Teach(lesson.name, lesson.faces))
            case _:
                self._navigate(event)

    def _serve(self, remote: Remote) -> None:
        """Whoever is using the kiosk's own screen keeps their place, as far as it still exists."""
        before, refusal, open_already = self.table.view, "", len(self.flow.layers)
        try:
            action = remote.decide(self.state, self.page)
            for command in action.commands:
                self._carry_out(command)
                self.state = replace(self.state, table=self.table.view)
        except PiTableError as error:
            action, refusal = Action(), str(error)
        layers = self.flow.layers
        flow = replace(self.flow, layers=layers[:open_already])
        flow = flow.overtaken(self.page, before, self.table.view, self._now)
        self.flow = replace(flow, layers=flow.layers + layers[open_already:])
        self._update(table=self.table.view)
        if action.to or action.close:
            self.act(replace(action, commands=()))
        remote.answer(self.state, refusal)

    def _navigate(self, event: inputs.Input) -> None:
        if pacing.skips_the_suspense(self.state, event, self._now) and len(self.flow.layers) == 1:
            self.flow = replace(self.flow, touched_at=self._now)
            self._update(rolled_at=self._now - TUMBLE_SECONDS, tumble=TUMBLE_SECONDS)
            return
        before = self.flow
        self.flow, action = navigate(before, self.page, self.state, event, self._now)
        if action:
            if self.page.menu or any(isinstance(each, PlanNextGame) for each in action.commands):
                self._news.append(SoundCue.CHOSE)
            self.act(action)
        elif self.flow.layers != before.layers:
            self._news.append(SoundCue.MOVED)

    def _hear_status(self, status: m.CameraStatus) -> None:
        if status.state is m.CameraState.FAILED:
            self._preview = None  # a frozen picture would pass for a working camera
        if blind := throws.on_flaw(self.state, self.page, status):
            self._change_table(blind)
        self._update(camera=status, table=self.table.view)

    def _hear_throw(self, seen: m.ThrowSeen) -> None:
        if self.page.throws is ThrowHandling.SHOWN and seen.throw.dice:
            self.flow = self.flow.reopened(self._now)
            self._update(shown=(*self.state.shown[-_SHOWN_THROWS:], seen))
        elif action := throws.on_throw(self.state, self.page, seen):
            self.act(action)
            if len(self.flow.layers) > 1 and self.state.pending.seen:
                words = _("A throw is waiting for an answer at the table.")
                self._notices.flash(words, self._now)

    def _carry_out(self, command: c.Command) -> None:
        """Raises PiTableError if it is refused."""
        match command:
            case _ if isinstance(command, TableCommand):
                self._change_table(command)
            case c.ChangeSettings(changes):
                self.state = replace(self.state, settings=replace(self.state.settings, **changes))
                languages.use(self.state.settings.language)
                if self._changes_files:
                    save_settings(changes)
            case c.Adjust(changes):
                self.state = replace(self.state, **changes)
            case c.RenameDice() | c.DeleteDice() | m.Forget():
                self._change_dice_sets(command)
            case c.SwitchOff() if self._shut_down:
                self._shut_down()
            case c.Approve() | c.NewLink():
                self._news.append(command)
            case c.SwitchOff() | c.Restart():
                self.running = False
            case _:
                self.camera.send(command)

    def _change_table(self, command: TableCommand) -> None:
        before = self.table.view
        self._news += (listed := self.table.apply(command))
        if match := self.table.view.match:
            for order in self._confirmations.follow(command, listed, match):
                self.camera.send(order)
        if self.table.view.revision != before.revision:
            # A press made while a slow disk held the kiosk up must not count for the next turn.
            self.flow = replace(self.flow, changed_at=self._clock())
            self.state = replace(self.state, **pacing.AT_REST)
            if before.pending.seen and not self.table.view.pending.seen:
                self.camera.send(m.Dismiss())
        self._follow_up(command, before.pending, len(before.moves_so_far))
        words, page = announce(command, before, self.table.view)
        if words:
            self._news.append(SoundCue.ASKED)
            self.state = replace(self.state, announcement=words)
        if page:
            self._news += [SoundCue.CHEERED] * isinstance(command, EveningEnded)
            self.flow = self.flow.after(Action(to=page), self._now)

    def _follow_up(self, command: TableCommand, before: PendingTurn, moves_shown: int) -> None:
        """What a change at the table means for the animation, the sound and the screens."""
        match = self.table.view.match
        match command:
            case StartGame():
                self.state = replace(self.state, odds=None)
            case ScoreRoll(roll, virtual, seen) if match:
                is_unseen = virtual and not before.faces
                self._play_out(match.rolls[-1].before, roll, is_unseen, moves_shown)
                if seen:
                    self._count_unseen(seen, match.in_play)
            case PassOver(PassReason.OUT_OF_TURN):
                self._news.append(SoundCue.ASKED)
                words = _("That throw was out of turn. It is kept in “The rolls so far”.")
                self._notices.flash(words, self._now)
            case UpdateTurn(pending) if pending.faces and match:
                roll, is_unseen = Roll(pending.faces, pending.picks), not before.faces
                self._play_out(match.state, roll, pending.virtual and is_unseen, moves_shown)
            case UpdateTurn() if before.faces:
                self.state = replace(self.state, rolled_at=None)
            case UpdateTurn(PendingTurn(seen=m.ThrowSeen() as seen)) if seen is not before.seen:
                if seen.throw.verdict is not Verdict.UNSEEN:  # dice are passed on all evening
                    self._news.append(SoundCue.ASKED)

    def _play_out(self, before: State, roll: Roll, tumbles: bool, moves_shown: int) -> None:
        is_animated = tumbles and not self.state.settings.reduced_motion
        self.state = replace(
            self.state,
            rolled_at=self._now,
            tumble=pacing.tumble_seconds(before, roll) if is_animated else 0.0,
            moves_shown=moves_shown,
            announcement="",
        )

    def _count_unseen(self, seen: m.ThrowSeen, in_play: bool) -> None:
        taps = self.state.unseen_taps + 1 if seen.throw.verdict is Verdict.UNSEEN else 0
        settings = self.state.settings
        is_settled = settings.cup or settings.child_lock or self.state.cup_declined
        if taps >= TAPS_THAT_SUGGEST_A_CUP and in_play and not is_settled:
            self.flow, taps = self.flow.after(Action(to=offer_cup), self._now), 0
        self.state = replace(self.state, unseen_taps=taps)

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
            self._carry_out(c.ChangeSettings({"dice": successor}))

    def _refresh_odds_and_warnings(self) -> None:
        figures = self._forecast.news(self.state, self._now)
        warnings = self._notices.standing(self.state, self._presses.is_stuck(self._now))
        if figures or warnings != self.state.warnings:
            self._update(warnings=warnings, **figures)

    def _direct_camera(self) -> None:
        if (watch := throws.what_to_watch(self.state, self.page)) != self._watch:
            self._watch = watch
            self.camera.send(watch)

    def _snapshot(self) -> Snapshot:
        page, state, now = self.page, self.state, self._now
        scene = page.scene_at(cursor := self.flow.cursor(page))
        kept = scene.kept if isinstance(scene, CameraScene) else None
        return Snapshot(
            page,
            cursor,
            tap_is_ready=not page.tap
            or self.flow.is_ready(page.tap, max(now, self.flow.changed_at)),
            press=self._presses.progress(now),
            is_at_home=len(self.flow.layers) == 1,
            is_typing=bool(state.typed),
            warning=self._notices.showing(state.warnings, now),
            warnings=state.warnings,
            remark=self._notices.remark,
            settings=state.settings,
            camera=state.camera,
            preview=self._preview,
            kept_picture=self._kept_picture(kept) if kept else None,
            revision=state.table.revision,
            now=now,
            opened_at=self.flow.changed_at,
            news=tuple(self._news),
            state=state,
        )
