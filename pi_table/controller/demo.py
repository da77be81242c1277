"""The demo: a film's game on a loop, until someone takes over. Nothing is saved."""

import time
from collections.abc import Callable
from dataclasses import replace

from pi_table.camera.messages import Camera, CameraState
from pi_table.camera.supervisor import SupervisedCamera
from pi_table.controller.controller import Controller, PhoneRequest
from pi_table.controller.odds import OddsSource
from pi_table.controller.snapshot import Snapshot, Subscriber
from pi_table.game import rules
from pi_table.i18n import _
from pi_table.paths import bundled
from pi_table.settings import Settings
from pi_table.table.table import Table
from pi_table.ui import inputs
from pi_table.ui.page import Action

FILM = bundled("assets", "demo", "game.mp4")
PLAYERS = ("Ann", "Bo", "Cy")
REPLAY_DELAY_SECONDS = 16.0  # the win and its story stay up this long after the film has ended


class Demo:
    """Stands between the devices and a controller, which it replaces for each game."""

    def __init__(
        self,
        settings: Settings,
        *,
        odds: OddsSource | None = None,
        open_camera: Callable[[Settings], Camera] = SupervisedCamera,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.subscribers: list[Subscriber] = []
        # The film's dice and tray are not the host's.
        self._settings = replace(settings, dice=Settings.dice, cup=False, region=Settings.region)
        self._odds, self._open_camera, self._clock = odds, open_camera, clock
        self._wants_film = True
        self._new_game()

    @property
    def running(self) -> bool:
        return self.controller.running

    def post(self, event: inputs.Input | PhoneRequest) -> None:
        if isinstance(event, inputs.ButtonStatus):
            return  # a PC has no GPIO pins, and needs none for this
        if (
            isinstance(event, PhoneRequest) and self._shows_film
        ):  # a phone takes over, as Space does
            self._wants_film = False
            self.close()
            self._new_game()
        is_status = isinstance(event, inputs.Quit | inputs.SoundOutputs | inputs.PhoneStatus)
        if is_status or not self._shows_film:
            self.controller.post(event)
        elif not isinstance(event, inputs.Typed | inputs.MoveCursor):
            self._wants_film = False

    def tick(self) -> None:
        now = self._clock()
        if self.controller.state.camera.state is not CameraState.ENDED:
            self._replay_at = now + REPLAY_DELAY_SECONDS
        if self._wants_film != self._shows_film or now >= self._replay_at:
            self.close()
            self._new_game()
        self.controller.tick()

    def close(self) -> None:
        self.controller.camera.close()

    def _new_game(self) -> None:
        self._shows_film = self._wants_film
        settings = replace(self._settings, camera=str(FILM) if self._shows_film else "none")
        table = Table()
        table.start(rules.new_setup(PLAYERS))
        self.controller = Controller(
            table,
            self._open_camera(settings),
            settings,
            skips_set_up=True,
            plays_one_game=self._shows_film,
            odds=self._odds,
            changes_files=False,
            clock=self._clock,
        )
        self.controller.subscribers.append(self._pass_on)

    def _pass_on(self, snapshot: Snapshot) -> None:
        if self._shows_film:
            take_over = Action(_("Stop the film and play"))
            snapshot = replace(
                snapshot,
                page=replace(snapshot.page, tap=take_over, hold=take_over),
                tap_is_ready=True,
                remark=_("A rendered film stands in for the camera. The space bar is the button."),
                camera_label=_("Rendered film"),
            )
        for subscriber in self.subscribers:
            subscriber(snapshot)
