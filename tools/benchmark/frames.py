"""What the screen costs. Run: python -m tools.benchmark.frames

A frame is one whole tick of the kiosk: inputs, screens, layout, painting and the copy to the
window. The window is SDL's dummy one, so the video driver's own work is not in the figures.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

from pi_table.camera.messages import CameraState, Preview
from pi_table.display.animation import FLIGHT_SECONDS
from pi_table.game import rules
from pi_table.game.state import State
from pi_table.odds.chances import Odds
from pi_table.settings import Settings
from pi_table.table.commands import ScoreRoll, StartGame
from pi_table.ui.scenes import TUMBLE_SECONDS
from pi_table.ui.screens.turn import roll_virtually
from tests.drivers.camera import ScriptedCamera, preview
from tests.drivers.evening.show import up_to_the_last_roll
from tests.drivers.evening.whole import GUESTS, WITH_ODDS, Evening
from tests.drivers.kiosk import KioskDriver

FRAME_SECONDS = 1 / 30
ROLLS = 150
STARTS = 7


class ShiftingOdds:
    """Every seat's figure changes with the chips. The real ones are another process's work."""

    def get(self, state: State) -> Odds:
        weights = [held + 1 for held in state.chips]
        return Odds(tuple(weight / sum(weights) for weight in weights), 0, exact=False)


def timed(work: Callable[[], object]) -> float:
    """Milliseconds of this thread's CPU time."""
    began = time.thread_time()
    work()
    return (time.thread_time() - began) * 1000


def report(label: str, times: list[float]) -> None:
    median = statistics.median(times)
    high = statistics.quantiles(times, n=100, method="inclusive")[-1]
    print(f"{label:<48}{median:>8.2f}{high:>8.2f}{max(times):>8.2f}{len(times):>8}")


def frames(size: tuple[int, int], rotation: int = 0) -> None:
    """Eight players with virtual dice, live odds, and a new camera view on every other frame."""
    camera, picture = ScriptedCamera(CameraState.WATCHING), preview()
    times: dict[str, list[float]] = {"roll": [], "in flight": []}
    settings, odds = Settings(rotation=rotation, show_odds=True), ShiftingOdds()
    with KioskDriver(camera, settings, size=size, skips_set_up=True, odds=odds) as it:

        def play(kind: str, seconds: float) -> None:
            for frame in range(round(seconds / FRAME_SECONDS)):
                if frame % 2:
                    fresh = picture.pixels[3 * frame :] + picture.pixels[: 3 * frame]
                    camera.reports.append(Preview(fresh, picture.size, picture.frame_size))
                times[kind].append(timed(lambda: it.wait(FRAME_SECONDS)))

        def roll() -> None:
            it.kiosk.act(roll_virtually(it.kiosk.state))
            it.wait()

        for _ in range(ROLLS):
            if not it.kiosk.state.in_play:
                it.do(StartGame(rules.new_setup(GUESTS)))
            times["roll"].append(timed(roll))
            moves = sum(effect.count > 0 for effect in it.match.rolls[-1].effects[:3])
            play("in flight", TUMBLE_SECONDS + FLIGHT_SECONDS * moves)
        it.wait(10)
        painted = []
        for _ in range(100):
            it.wait()
            painted.append(it.app.display.painted)
        times["still"] = [timed(it.app.tick) for _ in range(1000)]
        times["menu opens or closes"] = [timed(it.hold) for _ in range(20)]

    turned = f", turned {rotation}°" if rotation else ""
    for kind, each in times.items():
        report(f"{size[0]}×{size[1]}{turned}: {kind}", each)
    print(f"    still frames painted: {sum(painted)} of {len(painted)}")


def celebrations(size: tuple[int, int]) -> None:
    """Each at its busiest, after a game of 24 for money."""
    times: dict[str, list[float]] = {"the win": [], "the story": [], "the podium": []}
    guests = [f"Guest {number}" for number in range(24)]
    with Evening(size, WITH_ODDS, odds=ShiftingOdds()) as it:

        def play(kind: str, seconds: float) -> None:
            for _ in range(round(seconds / FRAME_SECONDS)):
                times[kind].append(timed(lambda: it.wait(FRAME_SECONDS)))

        for _ in range(5):
            it.start(guests, stake=100)
            it.do(ScoreRoll(up_to_the_last_roll(it)))
            it.wait(2, step=0.005)  # the story's odds are filled in, one at a tick
            play("the win", 2)
            it.wait(5)
            play("the story", 3)
            it.menu("Tonight", "The podium")
            it.wait(2.5)
            play("the podium", 2)
    for kind, each in times.items():
        report(f"{size[0]}×{size[1]}: {kind}", each)


def first_screen() -> float:
    """Wall seconds for the real command to draw its first screen, save it and quit."""
    command = "from pi_table.cli.main import main; main()"
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        subprocess.run(
            [sys.executable, "-c", command, "--seconds", "0", "--screenshot", f"{folder}/s.bmp"],
            check=True,
            capture_output=True,
        )
        return time.perf_counter() - began


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(PI_TABLE_HOME=home, SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
        os.environ["GPIOZERO_PIN_FACTORY"] = "mock"
        print(f"{'Milliseconds of CPU for a frame':<48}  median     99%   worst   count")
        frames((1280, 720))
        frames((800, 480))
        frames((1920, 1080))
        frames((1280, 720), rotation=90)
        for size in (800, 480), (1280, 720), (1920, 1080):
            celebrations(size)
        seconds = statistics.median(first_screen() for _ in range(STARTS))
        print(f"From the command to the first screen and out again: {seconds:.2f} s")


if __name__ == "__main__":
    main()
