"""Times the camera's pipeline on one core, as the kiosk runs it with a webcam.

The films are simulated play without a pause, from a fixed camera: 720p JPEGs at 30 frames a
second, of which the whole picture counts. Previews and metering are on. Each film is also watched
as a slower machine would.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from unittest.mock import Mock

import click
import cv2

from pi_table.camera.pipeline import CameraPipeline
from pi_table.settings import Settings
from tools.benchmark.reading import seconds
from tools.benchmark.throws import Result, judge
from tools.simulator.films import FilmCamera, random_film, webcam
from tools.simulator.habits.turns import Turn
from vision.capture.exposure import CameraControls
from vision.capture.source import Backlog
from vision.frames import Frame, Image, JpegFrame

SIZE, RATE, TURNS = (1280, 720), 30, 4
SLOWER = 10  # as a Pi 4 is
IDLE_SECONDS = 30


@dataclass(frozen=True)
class Recording:
    jpegs: list[Image]
    turns: list[Turn]
    dice: str

    def frames(self) -> Iterator[Frame]:
        return (JpegFrame(jpeg, SIZE, n / RATE, 10_000) for n, jpeg in enumerate(self.jpegs))

    def idle(self) -> "Recording":
        """Its first frames over and over, each with its own noise."""
        return replace(self, jpegs=self.jpegs[:8] * (IDLE_SECONDS * RATE // 8))

    def watch(self, frames: Iterable[Frame]) -> Counter[str]:
        pipeline = CameraPipeline(Settings(dice=self.dice))
        pipeline.opened("webcam", Mock(CameraControls))
        judge(pipeline, frames, results := [Result(turn) for turn in self.turns], self.dice)
        return Counter(result.outcome for result in results)

    def time(self) -> float:
        """The processor's seconds, without those of starting up."""
        started = []

        def frames() -> Iterator[Frame]:
            yield from islice(each := self.frames(), 1)
            started.append(time.process_time())
            yield from each

        self.watch(frames())
        return time.process_time() - started[0]


def record(seed: int) -> Recording:
    play, turns = random_film(seed, TURNS, webcam)
    sensor = replace(play.table.sensor, rate=RATE, shutter=0.01, dropped=0, shake="none")
    play.table = replace(play.table, sensor=sensor)
    quality = [cv2.IMWRITE_JPEG_QUALITY, sensor.quality]
    jpegs = [cv2.imencode(".jpg", frame.image, quality)[1] for frame in FilmCamera(play).frames()]
    return Recording(jpegs, turns, play.table.make.dice_set)


def as_if_slower(frames: Iterable[Frame]) -> Iterator[Frame]:
    """The frames that a camera's backlog would hand to a pipeline that is so much slower."""
    frames, backlog, free_at = iter(frames), Backlog(), 0.0
    yield from islice(frames, 2)  # on which the kiosk starts up, long before a real first throw
    for frame in frames:
        while backlog and free_at < frame.at:
            started, oldest = time.thread_time(), backlog.popleft()
            yield oldest
            free_at = max(free_at, oldest.at) + SLOWER * (time.thread_time() - started)
        backlog.add(frame)
    yield from backlog


def report(films: Sequence[Recording]) -> None:
    length = sum(len(film.jpegs) for film in films) / RATE
    decoding = seconds(lambda: sum(len(each.image) for film in films for each in film.frames()))
    watching = sum(film.time() for film in films)
    print(f"Watching: {watching / length:.1%} of a core, {watching / decoding:.2f} × decoding")
    print("Idle tables:", *(f"{film.idle().time() / IDLE_SECONDS:.2%}" for film in films))
    for name, pace in ("At full speed", iter), (f"{SLOWER} times slower", as_if_slower):
        outcomes = sum((film.watch(pace(film.frames())) for film in films), Counter[str]())
        print(f"{name}:", ", ".join(f"{count} {each}" for each, count in outcomes.items()))


@click.command(help=__doc__)
@click.option("--seed", default=2_000_000, show_default=True, help="Of the first film.")
@click.option("--films", default=4, show_default=True)
def main(seed: int, films: int) -> None:
    cv2.setNumThreads(1)
    report([record(number) for number in range(seed, seed + films)])


if __name__ == "__main__":
    main()
