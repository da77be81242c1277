"""The real kiosk on mock pins and a made-up clock, for tests, screenshots and benchmarks."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

import pygame
from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from pi_table.camera import messages as m
from pi_table.display.window import open_window
from pi_table.flow.commands import Command
from pi_table.flow.gestures import QUIET_SECONDS, SETTLE_SECONDS
from pi_table.flow.page import ALL, Action, Page
from pi_table.kiosk.kiosk import Kiosk
from pi_table.settings import Settings
from pi_table.table.match import Match
from pi_table.table.table import Table
from vision.results import Die, Doubt, Throw, Verdict

_DOUBTS = {Verdict.COCKED: Doubt.COCKED, Verdict.UNCLEAR: Doubt.UNCLEAR}


class ScriptedCamera:
    """Reports what it is told to, and keeps its orders."""

    def __init__(self, state: m.CameraState = m.CameraState.OFF) -> None:
        self.orders: list[m.Order] = []
        self.expected = m.Expect(0)
        self.reports: list[m.Report] = [m.CameraStatus(state, name="scripted")]

    def send(self, order: m.Order) -> None:
        self.orders = [*self.orders[-99:], order]
        if isinstance(order, m.Expect):
            self.expected = order

    def poll(self, now: float) -> list[m.Report]:
        reports, self.reports = self.reports, []
        return reports

    def close(self) -> None:
        pass

    def throw(
        self, faces: Sequence[str], verdict: Verdict = Verdict.SURE, jpeg: bytes = b""
    ) -> None:
        """With a doubtful verdict, the doubt is about the first die."""
        dice = tuple(
            Die(face, 200 + 90 * place, 200, 50, 0, 1, 1, None if place else _DOUBTS.get(verdict))
            for place, face in enumerate(faces)
        )
        seen = m.ThrowSeen(Throw(dice, 0.0, verdict), jpeg, (640, 480), self.expected.revision)
        self.reports.append(seen)


class Rehearsal:
    """Needs SDL_VIDEODRIVER=dummy and GPIOZERO_PIN_FACTORY=mock. Other keywords go to `Kiosk`."""

    def __init__(
        self,
        camera: m.Camera | None = None,
        settings: Settings | None = None,
        *,
        folder: Path | None = None,
        size: tuple[int, int] = (800, 480),
        seed: int = 0,
        build: Callable[[Callable[[], float]], Kiosk] | None = None,
        **options: Any,
    ) -> None:
        self.now = 1000.0
        self.pins = Device.pin_factory = MockFactory()
        self.pins.reset()
        open_window(windowed=True, size=size)
        pygame.event.clear()
        if build:
            self.kiosk = build(lambda: self.now)
        else:
            table = Table(folder, random.Random(seed))
            camera, settings = camera or ScriptedCamera(), settings or Settings()
            self.kiosk = Kiosk(table, camera, settings, clock=lambda: self.now, **options)
        self.kiosk.tick()

    @property
    def page(self) -> Page:
        return self.kiosk.page

    @property
    def title(self) -> str:
        return self.page.headline.title

    @property
    def match(self) -> Match:
        return self.kiosk.state.match

    def wait(self, seconds: float = 0.0, step: float | None = None) -> None:
        """One tick after that long, or one at every step."""
        ticks = max(1, round(seconds / step)) if step else 1
        for _ in range(ticks):
            self.now += seconds / ticks
            self.kiosk.tick()

    def set_button(self, down: bool, pin: int | None = None) -> None:
        mock = self.pins.pin(pin or self.kiosk.state.settings.button_pin)
        (mock.drive_low if down else mock.drive_high)()

    def press(
        self, seconds: float, pause: float = QUIET_SECONDS + 0.01, pin: int | None = None
    ) -> None:
        self.now += pause
        self.set_button(True, pin)
        self.now += seconds
        self.set_button(False, pin)
        self.wait(SETTLE_SECONDS + 0.001)

    def tap(self, times: int = 1) -> None:
        for _ in range(times):
            self.press(0.08)

    def hold(self) -> None:
        self.press(self.kiosk.state.settings.hold_seconds + 0.05)

    def light(self, label: str) -> None:
        """Taps along the menu to the first row whose label begins like this."""
        labels = [row.label for row in self.page.menu]
        rows = [row for row, each in enumerate(labels) if each.startswith(label)]
        if not rows:
            raise LookupError(f"{self.title!r} has no {label!r} among {labels}")
        self.tap((rows[0] - self.kiosk.flow.cursor(self.page)) % len(labels))

    def choose(self, *labels: str) -> None:
        for label in labels:
            self.light(label)
            self.hold()

    def menu(self, *labels: str) -> None:
        """Opens the menu, and chooses each of these in turn."""
        self.hold()
        self.choose(*labels)

    def do(self, *commands: Command) -> None:
        """A short cut past the menus."""
        self.kiosk.act(Action(commands=commands, close=ALL), self.now)
        self.wait()

    def close(self) -> None:
        self.kiosk.close()
        self.kiosk.table.close()
        self.pins.reset()
        Device.pin_factory = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
