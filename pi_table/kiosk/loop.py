"""The kiosk's life as a process: wait for a screen, tick until told to stop, and leave cleanly."""

import logging
import math
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pygame

from pi_table.display.window import NoScreenError, open_window
from pi_table.hardware.systemd import Notifier
from pi_table.kiosk.kiosk import Kiosk

TICKS_A_SECOND = 60  # at most; a tick on a still screen costs next to nothing
SCREEN_RETRY_SECONDS = 1.0

log = logging.getLogger(__name__)


class Lifetime:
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
    windowed: bool, lifetime: Lifetime, pause: Callable[[float], None] = time.sleep
) -> bool:
    """False if a signal came first. Raises NoScreenError if the time ran out."""
    notifier, told = Notifier(), False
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


def run(kiosk: Kiosk, lifetime: Lifetime, screenshot: Path | None = None) -> None:
    notifier, pace = Notifier(), pygame.time.Clock()
    try:
        kiosk.tick()
        notifier.ready()
        notifier.status(f"Showing the table through {pygame.display.get_driver()}")
        kiosk.display.speaker.open()  # after the first picture, since audio can be slow to start
        while kiosk.running and not lifetime.is_over:
            pace.tick(TICKS_A_SECOND)
            kiosk.tick()
        if screenshot:
            kiosk.display.save(screenshot)
    finally:
        notifier.stopping()
        kiosk.close()
        pygame.display.quit()
