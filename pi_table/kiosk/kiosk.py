"""One tick of the kiosk: take the inputs, carry out their commands, show the result."""

import logging
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from pi_table import dice_sets
from pi_table.camera import messages as m
from pi_table.display.display import Display
from pi_table.display.view import View
from pi_table.errors import PiTableError
from pi_table.flow import commands as c
from pi_table.flow import inputs
from pi_table.flow.page import Action
from pi_table.flow.scenes import Picture
from pi_table.flow.screens.camera import trial_throw
from pi_table.flow.screens.evening import new_evening
from pi_table.flow.state import KioskState, Pending
from pi_table.flow.update import Flow, update
from pi_table.game.players import LONGEST_NAME
from pi_table.game.state import State
from pi_table.hardware import systemd
from pi_table.hardware.buttons import Key
from pi_table.kiosk.camera_link import CameraLink
from pi_table.kiosk.controls import SPACE_BAR, Controls
from pi_table.kiosk.learning import Confirmations
from pi_table.kiosk.notices import Notices
from pi_table.odds.chances import Odds
from pi_table.settings import Settings, save_settings
from pi_table.storage.entries import Sighting
from pi_table.table.table import Table
from vision.results import Verdict

# The old odds stay up while a roll is played out, so that the new ones give nothing away.
ODDS_DELAY_SECONDS = 1.2

log = logging.getLogger(__name__)


class OddsSource(Protocol):
    def get(self, state: State) -> Odds | None: ...


class Kiosk:
    """The caller opens the window, the table and the camera, and closes them again."""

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
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.table = table
        self.link = CameraLink(camera, settings)
        self.display = Display(settings)
        self.controls = Controls(settings, self.display, clock)
        self.notices = Notices((*problems, *self.controls.problems))
        self.state = KioskState(
            table.view,
            settings,
            dice_sets=dice_sets.known_sets(),
            skips_set_up=skips_set_up,
            can_shut_down=shut_down is not None,
        )
        self.flow = Flow(changed_at=clock(), touched_at=clock())
        if table.view.long_break and table.view.evening.standings and not skips_set_up:
            self.flow = self.flow.after(Action(to=new_evening), clock())
        self.page = self.flow.page(self.state)
        self._odds, self._shut_down, self._clock = odds, shut_down, clock
        self._confirmations = Confirmations(camera.send)
        self._notifier = systemd.Notifier()
        self._kept: tuple[str | None, bytes | None] = (None, None)  # a saved picture, by name

    @property
    def running(self) -> bool:
        return not self.controls.wants_to_quit

    @property
    def remark(self) -> str:
        return "" if self.controls.buttons.has(Key.MAIN) else SPACE_BAR

    def tick(self) -> bool:
        """Returns whether anything was painted."""
        now = self._clock()
        self._notifier.alive(now)
        for report in self.link.poll(now):
            self._hear(report, now)
        for event in self.controls.poll(now, lambda: bool(self.state.typed)):
            self._handle(event, now)
        if self.controls.press(now) is None:  # nothing times out under a finger
            self._handle(inputs.Tick(), now)
        self._keep_up(now)
        self.link.direct(self.state, self.page)
        view = self.view(now)
        self.controls.buttons.set_lamp(self.page.wants_press and view.tap_is_ready)
        return self.display.show(view, now)

    def view(self, now: float) -> View:
        page, state = self.page, self.state
        cursor = self.flow.cursor(page)
        return View(
            page,
            cursor,
            tap_is_ready=not (page.tap and page.tap.guard) or self.flow.is_ready(page.tap, now),
            press=self.controls.press(now),
            warning=self.notices.showing(state.warnings, now),
            remark=self.remark,
            camera=state.camera,
            camera_label="Rendered film" if state.demo_film else "Camera",
            preview=self.link.preview,
            kept_picture=self._kept_picture(cursor),
            reduced_motion=state.settings.reduced_motion,
        )

    def close(self) -> None:
        self.controls.buttons.close()
        self.display.speaker.close()

    def act(self, action: Action, now: float) -> None:
        """Does what no gesture has asked for."""
        self.flow = self.flow.after(action, now)
        self._carry_out_all(action.commands, now)

    def _carry_out_all(self, commands: tuple[c.Command, ...], now: float) -> None:
        for command in commands:
            try:
                self._carry_out(command, now)
            except PiTableError as error:
                self.notices.flash(str(error), now)
        lesson = self.state.lesson if len(self.flow.layers) > 1 else None
        self._see(replace(self.state, typed="", lesson=lesson))

    def _carry_out(self, command: c.Command, now: float) -> None:
        """Raises PiTableError if it is refused."""
        if isinstance(command, c.TableCommand):
            self._change_table(command, now)
            return
        match command:
            case c.Remember(pending):
                self._remember(pending, now)
            case c.Redraft(draft):
                self.state = replace(
                    self.state, changed_draft=draft, planning=not self.state.in_play
                )
            case c.Configure(changes):
                self.state = replace(self.state, settings=replace(self.state.settings, **changes))
                self.display.configure(self.state.settings)
                self._save(command)
            case c.SetVirtualOnly(virtual_only):
                self.state = replace(self.state, virtual_only=virtual_only)
            case c.SetLesson(lesson):
                self.state = replace(self.state, lesson=lesson)
            case c.RenameDice() | c.DeleteDice() | m.Forget():
                self._change_dice_sets(command, now)
            case c.SwitchOff() if self._shut_down:
                self._shut_down()
            case c.SwitchOff() | c.StopFilm():
                self.controls.wants_to_quit = True
            case _:
                self.link.camera.send(command)

    def _change_dice_sets(self, command: c.DiceCommand, now: float) -> None:
        match command:
            case m.Forget(name):
                dice_sets.forget_examples(name)
                self.link.camera.send(command)
                successor = None
            case c.RenameDice(name, successor):
                dice_sets.rename_dice_set(name, successor)
            case c.DeleteDice(name):
                dice_sets.delete_dice_set(name)
                successor = Settings.dice
        self.state = replace(self.state, dice_sets=dice_sets.known_sets())
        if successor and name.lower() == self.state.settings.dice.lower():
            self._carry_out(c.Configure({"dice": successor}), now)

    def _save(self, command: c.Configure) -> None:
        save_settings(command.changes)

    def _hear(self, report: m.Report, now: float) -> None:
        match report:
            case m.CameraStatus():
                self._see(replace(self.state, camera=report))
            case m.TrayBusy(busy):
                self._see(replace(self.state, tray_busy=busy))
            case m.ViewAdvice(advice):
                self._see(replace(self.state, advice=advice))
            case m.ThrowSeen() if report.revision != self.state.table.revision:
                log.info("A throw came too late for its turn")
            case m.ThrowSeen():
                self._handle(report, now)
            case m.Taught(name) if self.state.lesson:
                self.state = replace(self.state, dice_sets=dice_sets.known_sets(), lesson=None)
                self.act(Action("", (c.Configure({"dice": name}),), trial_throw, close=1), now)
            case m.Taught() | m.Learnt():
                self._see(replace(self.state, dice_sets=dice_sets.known_sets()))
            case m.Captured() | m.TeachingFailed() if self.state.lesson:
                lesson = self.state.lesson.after(report)
                if self.state.lesson.step <= len(lesson.faces) < lesson.step:
                    self.link.camera.send(m.Teach(lesson.name, lesson.faces))
                self._see(replace(self.state, lesson=lesson))

    def _handle(self, event: inputs.Event, now: float) -> None:
        if isinstance(event, inputs.Typed) and self.page.takes_text:
            text = self.state.typed[:-1] if event.text == "\b" else self.state.typed + event.text
            self.flow = self.flow.after(Action(to=self.flow.layers[-1].screen, close=1), now)
            self._see(replace(self.state, typed=text.lstrip()[:LONGEST_NAME]))
            return
        before, speaker = self.flow.layers, self.display.speaker
        self.flow, commands = update(self.flow, self.page, self.state, event, now)
        layers = self.flow.layers
        if not commands and [each.screen for each in layers] == [each.screen for each in before]:
            if layers != before:
                speaker.play("tick")  # only the lit row has moved
            return
        in_menu = bool(self.page.menu) and not isinstance(event, inputs.Tick | m.ThrowSeen)
        self._carry_out_all(commands, now)
        if in_menu or any(isinstance(command, c.Redraft) for command in commands):
            speaker.play("choose")

    def _see(self, state: KioskState) -> None:
        self.state, self.page = state, self.flow.page(state)

    def _change_table(self, command: c.TableCommand, now: float) -> None:
        state, table = self.state, self.table
        rolled_at, pending = None, Pending()
        match command:
            case c.Start(setup):
                table.start(setup)
                state = replace(state, changed_draft=None, odds=None)
            case c.Score(roll, virtual, seen):
                sighting = _sighting(seen, state.dice_set) if seen else None
                jpeg = seen.jpeg if seen else None
                played = table.roll(roll, virtual=virtual, sighting=sighting, jpeg=jpeg)
                if seen:
                    self._confirmations.scored(played, seen.throw.dice)
                rolled_at = now
                state = replace(state, tumbling=virtual and not state.pending.faces)
            case c.Undo(count):
                table.undo(count)
            case c.Correct(index, roll):
                table.correct(index, roll)
                self._confirmations.corrected(replace(state.match.rolls[index], roll=roll))
            case c.SetAway(seat, away):
                (table.leave if away else table.come_back)(seat)
                pending = state.pending
            case c.Abandon():
                table.abandon()
            case c.EndEvening():
                table.end_evening()
        # A press made while a slow disk held the kiosk up must not count for the next turn.
        self.flow = replace(self.flow, changed_at=self._clock())
        if state.pending.seen and not pending.seen:
            self.link.camera.send(m.Dismiss())
        self.state = replace(
            state, table=table.view, pending=pending, rolled_at=rolled_at, planning=False
        )

    def _remember(self, pending: Pending, now: float) -> None:
        before = self.state.pending
        self.state = replace(self.state, pending=pending)
        if pending.faces != before.faces:
            rolled_at = now if pending.faces else None
            self.state = replace(self.state, rolled_at=rolled_at, tumbling=pending.virtual)
        elif pending.seen and pending.seen is not before.seen:
            self.display.speaker.play("ask")

    def _keep_up(self, now: float) -> None:
        """Takes in what changes by itself: the odds and the warnings."""
        state, odds = self.state, None
        if self._odds and state.settings.show_odds and state.in_play:
            odds = self._odds.get(state.match.state)
            if state.rolled_at is not None and now - state.rolled_at < ODDS_DELAY_SECONDS:
                odds = state.odds
        warnings = self.notices.standing(state, self.controls.is_stuck(now))
        if (odds, warnings) != (state.odds, state.warnings):
            self._see(replace(state, odds=odds, warnings=warnings))

    def _kept_picture(self, cursor: int) -> bytes | None:
        scene = self.page.scene_at(cursor)
        if not isinstance(scene, Picture) or scene.kept is None:
            return None
        played = self.state.match.rolls[scene.kept]
        if self._kept[0] != played.picture:
            self._kept = (played.picture, self.table.picture(played))
        return self._kept[1]


def _sighting(seen: m.ThrowSeen, dice_set: str) -> Sighting:
    faces = tuple(die.face for die in seen.throw.dice)
    return Sighting(faces, seen.throw.verdict is Verdict.SURE, dice_set)
