"""Plugs the devices into a controller, waits for a screen, and ticks until told to stop."""

import logging
import math
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pygame

from pi_table.audio.caller import Caller
from pi_table.audio.player import SoundPlayer
from pi_table.audio.sound_cards import sound_outputs
from pi_table.audio.voices import Voice, piper_voices, voices_for
from pi_table.controller.controller import Controller
from pi_table.controller.demo import Demo
from pi_table.controller.snapshot import Snapshot
from pi_table.display.controls import Controls
from pi_table.display.display import Display
from pi_table.display.window import NoScreenError, open_window
from pi_table.maintenance.service import MaintenanceService
from pi_table.runtime.buttons import Buttons
from pi_table.runtime.systemd import SystemdNotifier
from pi_table.settings import Settings
from pi_table.ui.inputs import ButtonStatus, Choose, Input, Key, KeyEvent, SoundOutputs, UndoPress
from pi_table.web.service import PhoneService

TICKS_A_SECOND = 60  # at most; a tick on a still screen costs next to nothing
SCREEN_RETRY_SECONDS = 1.0
OUTPUTS_SECONDS = 3.0

log = logging.getLogger(__name__)


class App:
    """Buttons, keys and phones post inputs. Whatever is seen or heard subscribes."""

    def __init__(
        self,
        kiosk: Controller | Demo,
        settings: Settings,
        clock: Callable[[], float] = time.monotonic,
        phones: PhoneService | None = None,
        voices: Callable[[str, str], list[Voice]] = voices_for,
        maintenance: MaintenanceService | None = None,
    ) -> None:
        self.kiosk, self.display, self.speaker = kiosk, Display(), SoundPlayer()
        self._clock, self._controls = clock, Controls(self.display)
        self._logged: set[str] = set()
        self._outputs_due = -math.inf
        self._settings = settings
        self._buttons = Buttons(settings, self._post, clock)
        kiosk.post(ButtonStatus(self._buttons.has(Key.MAIN), tuple(self._buttons.problems)))
        if self._buttons.is_down(Key.MAIN):
            kiosk.post(KeyEvent(Key.MAIN, True, -math.inf))
        self.caller = Caller(self.speaker, voices)
        kiosk.subscribers += [self._light_lamp, self.speaker.follow, self.caller.follow]
        kiosk.subscribers += [self.display.show, self._log]
        self.phones = phones
        if phones:
            phones.connect(kiosk.post)
            kiosk.subscribers.append(phones.follow)
        if maintenance:
            maintenance.connect(kiosk.post)
            kiosk.subscribers.append(maintenance.follow)

    def tick(self) -> None:
        if self._clock() >= self._outputs_due:  # a loudspeaker may be plugged in at any time
            self._outputs_due = self._clock() + OUTPUTS_SECONDS
            self.kiosk.post(SoundOutputs(sound_outputs(), tuple(piper_voices())))
        self.speaker.keep_open(self._clock())
        for event in self._controls.poll(self._clock()):
            self._post(event)
        if self.phones:
            self.phones.poll(self._clock())
        self.kiosk.tick()

    def open_sound(self) -> None:
        self.speaker.open(self._settings.speaker)

    def close(self) -> None:
        self._buttons.close()
        self.caller.close(wait=True)
        self.speaker.close()

    def _post(self, event: Input) -> None:
        """With the revision of what the screen shows. The buttons call this on another thread."""
        if isinstance(event, KeyEvent | Choose | UndoPress) and (shown := self.display.snapshot):
            event = replace(event, revision=shown.revision)
        self.kiosk.post(event)

    def _light_lamp(self, snapshot: Snapshot) -> None:
        self._buttons.set_lamp(snapshot.page.wants_press and snapshot.tap_is_ready)

    def _log(self, snapshot: Snapshot) -> None:
        """Not the refusals, which name guests. The kiosk could not erase those from the log."""
        warnings = set(snapshot.warnings)
        for warning in sorted(warnings - self._logged):
            log.warning("%s", warning)
        self._logged = warnings


class StopCondition:
    """Lasts until a signal comes, or for a number of seconds."""

    def __init__(self, seconds: float | None, clock: Callable[[], float] = time.monotonic) -> None:
        self.clock = clock
        self._end = clock() + (math.inf if seconds is None else seconds)
        self.signalled = False

    @property
    def is_over(self) -> bool:
        return self.signalled or self.clock() >= self._end

    @contextmanager
    def catching_signals(self) -> Iterator[None]:
        """SDL would turn these into events, but only while it has a screen."""

        def stop(*_: object) -> None:
            self.signalled = True

        before = {each: signal.signal(each, stop) for each in (signal.SIGTERM, signal.SIGINT)}
        try:
            yield
        finally:
            for each, handler in before.items():
                signal.signal(each, handler)


def wait_for_screen(
    windowed: bool, lifetime: StopCondition, pause: Callable[[float], None] = time.sleep
) -> bool:
    """False if a signal came first. Raises NoScreenError if the time ran out."""
    notifier, told = SystemdNotifier(), False
    while not lifetime.signalled:
        try:
            open_window(windowed)
        except NoScreenError as error:
            if lifetime.is_over and not lifetime.signalled:
                raise
            if not told:
                told = True
                log.warning("%s Waiting for one to be switched on.", error)
                # Ready all the same, or systemd would give up before the screen comes on.
                notifier.ready()
                notifier.status(str(error))
            notifier.alive(lifetime.clock())
            pause(SCREEN_RETRY_SECONDS)
        else:
            return True
    return False


def run(app: App, lifetime: StopCondition, screenshot: Path | None = None) -> None:
    notifier, pace = SystemdNotifier(), pygame.time.Clock()
    try:
        notifier.alive(lifetime.clock())
        app.tick()
        notifier.ready()
        notifier.status(f"Showing the table through {pygame.display.get_driver()}")
        app.open_sound()  # after the first picture, since audio can be slow to start
        while app.kiosk.running and not lifetime.is_over:
            pace.tick(TICKS_A_SECOND)
            notifier.alive(lifetime.clock())
            app.tick()
        if screenshot:
            app.display.save(screenshot)
    finally:
        notifier.stopping()
        app.close()
        pygame.display.quit()
