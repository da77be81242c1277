"""The real `pi-table` command in a process of its own, with a scripted camera and mock pins.

For the tests, screenshots and benchmark of phones. Each line of its input is an order.
"""

import json
import os
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path
from typing import Any, Self

from pi_table.cli.main import main

_TAP_SECONDS, _HOLD_SECONDS, _PAUSE_SECONDS = 0.06, 1.0, 0.35


class KioskProcess:
    def __init__(self, home: Path, *arguments: str, port: int | None = 0) -> None:
        """With no port, phones are off."""
        self._home, self._arguments = home, arguments
        self._start(port)

    def order(self, *words: str) -> Any:
        """`tap`, `hold`, `throw VERDICT FACE...`, `report`, `spoken`, or `screenshot FILE`.

        `hotspot NETWORK...` puts it on one, with no date. `asked` gives what phones then wanted.
        """
        assert self.process.stdin
        print(json.dumps(words), file=self.process.stdin, flush=True)
        while (line := self._line()).startswith("http"):
            self.link = line.strip()
        return json.loads(line)

    def next_link(self) -> str:
        """Waits for the kiosk to print one."""
        self.link = self._line().strip()
        return self.link

    def say_yes(self) -> None:
        self.order("tap")
        self.order("hold")

    def kill_and_restart(self) -> None:
        self.close()
        self._start(self.port)

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start(self, port: int | None) -> None:
        unseen = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
        unseen |= {"GPIOZERO_PIN_FACTORY": "mock", "PI_TABLE_HOME": str(self._home)}
        phones = [] if port is None else ["--phones", f"127.0.0.1:{port}"]
        self.process = subprocess.Popen(
            [sys.executable, "-m", "tests.drivers.process", *phones, *self._arguments],
            cwd=Path(__file__).parents[2],
            env=os.environ | unseen,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        if phones:
            self.port = int(self.next_link().split("/")[2].split(":")[1])

    def _line(self) -> str:
        assert self.process.stdout
        line: str = self.process.stdout.readline()
        assert line, "The kiosk has stopped."
        return line


def _run() -> None:
    import pygame
    from gpiozero import Device

    from pi_table import app
    from pi_table.audio.player import SoundPlayer
    from pi_table.camera import supervisor
    from pi_table.camera.messages import CameraState
    from pi_table.controller.controller import Controller
    from pi_table.runtime import network
    from pi_table.ui.inputs import ClockStatus, Hotspot, WifiNetwork, WifiStatus
    from pi_table.web import service
    from tests.drivers.camera import ScriptedCamera, preview, seen_throw
    from vision.results import Verdict

    has_camera = "none" not in sys.argv
    camera = ScriptedCamera(CameraState.WATCHING if has_camera else CameraState.OFF)
    camera.reports += [preview()] if has_camera else []
    frames: list[tuple[float, float, int]] = []  # when each began, its length, and the revision
    ticking, real_tick = threading.Lock(), app.App.tick
    asked: list[object] = []
    spoken: list[float] = []
    real_speak = SoundPlayer.speak
    kiosks: list[Controller] = []

    def tick(self: app.App) -> None:
        with ticking:
            began = time.monotonic()
            real_tick(self)
            assert isinstance(self.kiosk, Controller)
            frames.append((began, time.monotonic() - began, self.kiosk.state.table.revision))
            kiosks[:] = [self.kiosk]

    def speak(self: SoundPlayer, wav: bytes, volume: int) -> None:
        real_speak(self, wav, volume)
        spoken.append(time.monotonic())

    def handle(order: str, *details: str) -> object:
        if order in ("tap", "hold"):
            time.sleep(_PAUSE_SECONDS)
            Device.pin_factory.pin(17).drive_low()
            time.sleep(_TAP_SECONDS if order == "tap" else _HOLD_SECONDS)
            Device.pin_factory.pin(17).drive_high()
            time.sleep(_TAP_SECONDS)
        if order == "throw":
            with ticking:
                camera.reports.append(seen_throw(camera.expected, Verdict(details[0]), details[1:]))
            while camera.reports:  # so that the answer comes after the tick that scores it
                time.sleep(0.005)
        with ticking:
            if order == "screenshot":
                pygame.image.save(pygame.display.get_surface(), details[0])
            elif order == "report":
                timed, frames[:] = frames[:], []
                return timed
            elif order == "hotspot":
                found = tuple(WifiNetwork(each, each.encode()) for each in details)
                kiosks[0].post(WifiStatus(True, "GB", hotspot=Hotspot("a", "b"), in_range=found))
                kiosks[0].post(ClockStatus(is_set=False))
                kiosks[0].subscribers.append(lambda shown: asked.extend(shown.notifications))
            elif order == "asked":
                return [list(vars(each).values())[-1] for each in asked]
            elif order == "spoken":
                return spoken
            return kiosks[0].page.headline.title

    def listen() -> None:
        while not kiosks:
            time.sleep(0.01)
        for line in sys.stdin:
            print(json.dumps(handle(*json.loads(line))), flush=True)
        os._exit(0)

    if name := os.environ.get("PI_TABLE_TEST_NETWORK_NAME"):  # as if mDNS were running
        loopback = network.Network("127.0.0.1", name=name)
        service.PhoneService = partial(service.PhoneService, network=lambda: loopback)  # type: ignore[assignment, misc]
    app.App.tick = tick  # type: ignore[method-assign]
    SoundPlayer.speak = speak  # type: ignore[method-assign]
    supervisor.SupervisedCamera = lambda settings: camera  # type: ignore[assignment, misc]
    threading.Thread(target=listen, daemon=True).start()
    main()


if __name__ == "__main__":
    _run()
