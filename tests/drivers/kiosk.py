"""The real kiosk on mock pins and a fake clock, for tests, screenshots and benchmarks."""

import random
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import pygame
from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from pi_table.app import App
from pi_table.audio.voices import Voice
from pi_table.camera import messages as m
from pi_table.controller.controller import Controller
from pi_table.controller.demo import Demo
from pi_table.controller.gestures import SETTLE_SECONDS
from pi_table.controller.snapshot import Snapshot
from pi_table.display.window import open_window
from pi_table.maintenance.service import MaintenanceService
from pi_table.settings import Settings
from pi_table.table.match import Match
from pi_table.table.table import Table
from pi_table.ui.commands import ChangeSettings, Command
from pi_table.ui.inputs import QUIET_SECONDS
from pi_table.ui.page import ALL, Action, Page
from pi_table.web.service import PhoneService
from tests.drivers.camera import ScriptedCamera


class KioskDriver:
    """Needs SDL_VIDEODRIVER=dummy and GPIOZERO_PIN_FACTORY=mock. Keywords go to `Controller`.

    Without a `size` nothing is drawn, which is several times quicker.
    """

    def __init__(
        self,
        camera: m.Camera | None = None,
        settings: Settings | None = None,
        *,
        folder: Path | None = None,
        size: tuple[int, int] | None = None,
        seed: int = 0,
        build: Callable[[Callable[[], float]], Demo] | None = None,
        phones: PhoneService | None = None,
        voices: Callable[[str, str], list[Voice]] = lambda preferred, language: [],
        maintenance: MaintenanceService | None = None,
        **options: Any,
    ) -> None:
        self.now = 1000.0
        self.pins = Device.pin_factory = MockFactory()
        self.pins.reset()
        open_window(windowed=True, size=size or (320, 240))
        pygame.event.clear()
        settings = settings or Settings()
        if build:
            kiosk: Controller | Demo = build(lambda: self.now)
        else:
            table, camera = Table(folder, random.Random(seed)), camera or ScriptedCamera()
            kiosk = Controller(table, camera, settings, clock=lambda: self.now, **options)
        self.app = App(kiosk, settings, lambda: self.now, phones, voices, maintenance)
        if size is None:
            kiosk.subscribers[kiosk.subscribers.index(self.app.display.show)] = self._keep_unseen
        self.app.tick()

    def _keep_unseen(self, snapshot: Snapshot) -> None:
        self.app.display.snapshot = snapshot

    @property
    def kiosk(self) -> Controller:
        return self.app.kiosk.controller if isinstance(self.app.kiosk, Demo) else self.app.kiosk

    @property
    def shown(self) -> Snapshot:
        assert self.app.display.snapshot
        return self.app.display.snapshot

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
            self.app.tick()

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
        """As a guest who lets each roll be seen before making the next."""
        for _ in range(times):
            self.now = max(self.now, self.page.tap.not_before if self.page.tap else 0)
            self.press(0.08)

    def hold(self) -> None:
        self.press(self.kiosk.state.settings.hold_seconds + 0.05)

    def labels(self) -> list[str]:
        return [row.label for row in self.page.menu]

    def light(self, label: str) -> None:
        """Taps along the menu to the first row whose label begins like this."""
        labels = self.labels()
        rows = [row for row, each in enumerate(labels) if each.startswith(label)]
        if not rows:
            raise LookupError(f"{self.title!r} has no {label!r} among {labels}")
        self.tap((rows[0] - self.kiosk.screens.cursor(self.page)) % len(labels))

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
        self.kiosk.act(Action(commands=commands, close=ALL))
        self.wait()

    def configure(self, **changes: Any) -> None:
        self.do(ChangeSettings(replace(self.kiosk.state.settings, **changes)))

    def close(self) -> None:
        self.app.close()
        if self.app.phones:
            self.app.phones.close()
        self.kiosk.table.close()
        self.pins.reset()
        Device.pin_factory = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
