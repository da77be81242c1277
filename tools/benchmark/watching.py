"""Times the scoring of films on one core, and scores them again as a slower machine would.

Beside each FILM.mp4 lies FILM.json, with its `players` and, unless they are `lcr`, its `dice`.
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

from pi_table.kiosk.scoring import score_frames
from pi_table.settings import Settings
from tools.benchmark.reading import seconds
from vision.frames import Frame
from vision.sources.film import Film

SLOWER = 10  # as a Pi 4 is
IDLE_SECONDS, IDLE_RATE = 300, 30


def frames_of(path: Path) -> Iterator[Frame]:
    with Film(path) as film:
        yield from film


def as_if_slower(frames: Iterable[Frame]) -> Iterator[Frame]:
    """Drops the frames that a camera would have replaced while its reader was still busy."""
    free_at, newest = 0.0, None
    for frame in frames:
        if newest and frame.at > free_at:
            started = time.thread_time()
            yield newest
            free_at = max(free_at, newest.at) + SLOWER * (time.thread_time() - started)
        newest = frame


def rolls_in(frames: Iterable[Frame], film: Path) -> list[list[str]]:
    about = json.loads(film.with_suffix(".json").read_bytes())
    settings = replace(Settings(), dice=about.get("dice", "lcr"))
    match = score_frames(frames, about["players"], settings).match
    return [sorted(each.roll.faces) for each in match.rolls]


def time_film(film: Path) -> None:
    rolls = rolls_in(frames_of(film), film)
    decoding = seconds(lambda: sum(1 for _ in frames_of(film)))
    scoring = seconds(rolls_in, frames_of(film), film)
    same = rolls_in(as_if_slower(frames_of(film)), film) == rolls
    print(
        f"{film.name}: {len(rolls)} rolls in {scoring:.2f} s, {scoring / decoding:.1f} × decoding;",
        f"{'the same' if same else 'DIFFERENT'} {SLOWER} times slower",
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
