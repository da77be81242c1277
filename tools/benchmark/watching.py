"""Times the scoring of films on one core, and scores them again as a slower machine would.

Beside each FILM.mp4 lies FILM.json, with its `players` and its `dice`. Those are `lcr` if it does
not say, or `pips` if that is in the film's name.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import json
import resource
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import click

from pi_table.controller.scoring import score_frames
from pi_table.settings import Settings
from tools.benchmark.reading import seconds
from vision.capture.film import Film
from vision.capture.source import Backlog
from vision.frames import Frame

SLOWER = 10  # as a Pi 4 is
IDLE_SECONDS, IDLE_RATE = 300, 30


def frames_of(path: Path) -> Iterator[Frame]:
    with Film(path) as film:
        yield from film


def as_if_slower(frames: Iterable[Frame]) -> Iterator[Frame]:
    """The frames that a camera's backlog would hand to a reader that is so much slower."""
    frames, backlog, free_at = iter(frames), Backlog(), 0.0
    yield from islice(frames, 2)  # on which the kiosk starts up, long before a real first throw
    for frame in frames:
        while backlog and free_at < frame.at:
            started, oldest = time.thread_time(), backlog.popleft()
            yield oldest
            free_at = max(free_at, oldest.at) + SLOWER * (time.thread_time() - started)
        backlog.add(frame)
    yield from backlog


def rolls_in(frames: Iterable[Frame], film: Path) -> list[list[str]]:
    about = json.loads(film.with_suffix(".json").read_bytes())
    settings = replace(Settings(), dice=about.get("dice", "pips" if "pips" in film.name else "lcr"))
    match = score_frames(frames, about["players"], settings).match
    return [sorted(each.roll.faces) for each in match.rolls]


def time_film(film: Path) -> None:
    rolls = rolls_in(frames_of(film), film)
    decoding = seconds(lambda: sum(1 for _ in frames_of(film)))
    scoring = seconds(rolls_in, frames_of(film), film)
    slowly = rolls_in(as_if_slower(frames_of(film)), film)
    print(
        f"{film.name}: {len(rolls)} rolls in {scoring:.2f} s, {scoring / decoding:.1f} × decoding;",
        f"{'the same' if slowly == rolls else f'{len(slowly)} DIFFERENT'} {SLOWER} times slower",
    )


def time_idle(film: Path) -> None:
    still = [frame.image for frame in islice(frames_of(film), 6)]
    frames = (Frame(still[n % 6], n / IDLE_RATE) for n in range(IDLE_SECONDS * IDLE_RATE))
    print(f"Idle table: {seconds(rolls_in, frames, film) / IDLE_SECONDS:.2%} of a core")


@click.command(help=__doc__)
@click.argument("films", metavar="FILM...", type=Path, nargs=-1, required=True)
def main(films: tuple[Path, ...]) -> None:
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # FFmpeg would use every core
    for film in films:
        time_film(film)
    time_idle(films[0])
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
