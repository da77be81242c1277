"""Plays many eight-player games through the real kiosk, to see whether it slows down or leaks.

Every other game is rolled by button, and the rest by a scripted camera whose pictures are saved.
Frame times are CPU times. Memory is read from /proc, so this needs Linux.
"""

import os
import random
import resource
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
import cv2

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", GPIOZERO_PIN_FACTORY="mock")

from pi_table.camera import messages as m
from pi_table.game import rules
from pi_table.paths import bundled
from pi_table.settings import Settings
from pi_table.storage.saved_games import saved_games
from pi_table.table.commands import StartGame
from tests.drivers.camera import ScriptedCamera
from tests.drivers.kiosk import KioskDriver
from vision.capture.film import Film

PLAYERS = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]
DIE = ["L", "C", "R", "dot", "dot", "dot"]
ROWS = 10
PAUSE_SECONDS = 4.0  # between rolls: longer than any animation, or guard against stray taps
# What counts as flat.
MOST_GROWTH_MB = 10
MOST_SLOWDOWN = 1.5


@click.command(help=__doc__)
@click.option("--games", type=click.IntRange(min=100), default=1000, show_default=True)
def main(games: int) -> None:
    with tempfile.TemporaryDirectory() as home:
        folder = Path(home)
        rows = _soak(folder, games // ROWS)
        # In turns, so that both meet the same load.
        starts = [(_start_up_seconds(folder / "new"), _start_up_seconds(folder)) for _ in range(7)]
        first_start, last_start = map(min, zip(*starts, strict=True))
        saved = sum(1 for _ in saved_games(folder, print))
        disk = sum(path.stat().st_size for path in folder.rglob("*")) / 2**20
    print(f"Saved: {saved} games, {disk:.0f} MB with their pictures.")
    print(f"Start-up: {first_start:.2f} s with no history, {last_start:.2f} s with all of it.")
    memory, frame_ms = zip(*rows[1:], strict=True)  # the first row fills the caches
    if memory[-1] - min(memory) > MOST_GROWTH_MB:
        raise click.ClickException("Memory grew.")
    if max(frame_ms[-1] / frame_ms[0], last_start / first_start) > MOST_SLOWDOWN:
        raise click.ClickException("The kiosk slowed down.")


def _soak(folder: Path, games_a_row: int) -> list[tuple[float, float]]:
    """Each row's memory in MB and median frame in ms."""
    camera, dice, jpeg = ScriptedCamera(), random.Random(1), _picture()
    rows = []
    print("games   rolls   memory MB   frame ms: median   99%")
    with KioskDriver(camera, folder=folder, size=(1280, 720), skips_set_up=True) as it:
        it.do(StartGame(rules.new_setup(PLAYERS)))
        games = rolls = 0
        for _ in range(ROWS):
            frames: list[float] = []
            for _ in range(games_a_row):
                games += 1
                state = m.CameraState.OFF if games % 2 else m.CameraState.WATCHING
                camera.reports.append(m.CameraStatus(state, name="scripted"))
                it.wait()
                while it.match.in_play:
                    rolls += 1
                    before = len(it.match.rolls)
                    if games % 2:
                        it.tap()
                    else:
                        camera.throw(dice.choices(DIE, k=camera.expected.count or 0), jpeg=jpeg)
                        it.wait()
                    if len(it.match.rolls) != before + 1:
                        raise click.ClickException(f"Game {games} is stuck at {it.title!r}.")
                    it.wait(0.3)
                    frames.append(_frame_ms(it))
                    it.wait(PAUSE_SECONDS)
                it.tap()  # the rematch
                it.pins.pin(Settings.button_pin).clear_states()  # a mock pin keeps every edge
                it.wait(PAUSE_SECONDS)
            median, worst = statistics.median(frames), statistics.quantiles(frames, n=100)[-1]
            rows.append((_resident_mb(), median))
            print(
                f"{games:5} {rolls:7} {rows[-1][0]:11.1f} {median:18.2f} {worst:5.2f}", flush=True
            )
    return rows


def _frame_ms(it: KioskDriver) -> float:
    started = time.process_time()
    it.wait(1 / 30)
    return 1000 * (time.process_time() - started)


def _picture() -> bytes:
    with Film(bundled("assets", "demo", "game.mp4")) as film:
        return cv2.imencode(".jpg", next(iter(film)).image)[1].tobytes()


def _resident_mb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 2**20


def _start_up_seconds(folder: Path) -> float:
    """Wall time until the kiosk says, as it would to systemd, that its first screen is up."""
    program = Path(sys.executable).with_name("pi-table")
    command = [str(program), "--players", ",".join(PLAYERS), "--camera", "none", "--seconds", "0"]
    with (
        tempfile.TemporaryDirectory() as run,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager,
    ):
        manager.bind(f"{run}/notify")
        manager.settimeout(60)
        environment = os.environ | {"PI_TABLE_HOME": str(folder), "NOTIFY_SOCKET": f"{run}/notify"}
        started = time.perf_counter()
        with subprocess.Popen(command, env=environment):
            while manager.recv(999) != b"READY=1":
                pass
            return time.perf_counter() - started


if __name__ == "__main__":
    main()
