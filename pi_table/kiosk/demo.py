"""The kiosk with a film for its camera. Nothing that happens here is saved."""

import time
from collections.abc import Callable
from dataclasses import replace

from pi_table.camera.messages import Camera, CameraState, CameraStatus
from pi_table.camera.supervisor import SupervisedCamera
from pi_table.flow import commands as c
from pi_table.flow.page import ALL, Action
from pi_table.game import rules
from pi_table.kiosk.camera_link import CameraLink
from pi_table.kiosk.controls import SPACE_BAR
from pi_table.kiosk.kiosk import Kiosk, OddsSource
from pi_table.kiosk.notices import Notices
from pi_table.paths import bundled
from pi_table.settings import Settings
from pi_table.table.table import Table

FILM = bundled("assets", "demo", "game.mp4")
PLAYERS = ("Ann", "Bo", "Cy")
ENCORE_SECONDS = 6.0  # the winner stays up this long after the film has ended


class Demo(Kiosk):
    def __init__(
        self,
        settings: Settings,
        *,
        odds: OddsSource | None = None,
        open_camera: Callable[[Settings], Camera] = SupervisedCamera,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        # The film's dice and tray are not the host's.
        usual = Settings()
        settings = replace(settings, camera=str(FILM), dice=usual.dice, region=usual.region)
        self._open_camera = open_camera
        self._ended_at: float | None = None
        super().__init__(
            Table(), open_camera(settings), settings, skips_set_up=True, odds=odds, clock=clock
        )
        self.notices = Notices(())  # a PC has no GPIO pins, and needs none for this
        self._new_game(demo_film=True)

    @property
    def remark(self) -> str:
        film = "A rendered film stands in for the camera. " if self.state.demo_film else ""
        return film + SPACE_BAR

    def tick(self) -> bool:
        if self.state.demo_film and self.state.camera.state is CameraState.ENDED:
            now = self._clock()
            self._ended_at = now if self._ended_at is None else self._ended_at
            if now - self._ended_at >= ENCORE_SECONDS:
                self._change_camera(self.state.settings, CameraState.STARTING)
                self._new_game(demo_film=True)
        return super().tick()

    def _carry_out(self, command: c.Command, now: float) -> None:
        if isinstance(command, c.StopFilm):
            self._change_camera(replace(self.state.settings, camera="none"), CameraState.OFF)
            self._new_game(demo_film=False)
        else:
            super()._carry_out(command, now)

    def _save(self, command: c.Configure) -> None:
        """The host's settings are left alone."""

    def close(self) -> None:
        super().close()
        self.link.camera.close()
        self.table.close()

    def _change_camera(self, settings: Settings, state: CameraState) -> None:
        self.link.camera.close()
        self.link, self._ended_at = CameraLink(self._open_camera(settings), settings), None
        self._hear(CameraStatus(state), self._clock())

    def _new_game(self, demo_film: bool) -> None:
        self.table.close()
        self.table = Table()
        self.state = replace(self.state, demo_film=demo_film, tray_busy=False)
        self.act(Action(commands=(c.Start(rules.new_setup(PLAYERS)),), close=ALL), self._clock())
