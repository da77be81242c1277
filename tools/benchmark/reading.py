"""Times the reader and the watcher on one core, each beside its yardstick.

python -m tools.benchmark.reading [--pictures FOLDER] [--film FILE]... [--dice NAME]
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import resource
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import count, islice
from pathlib import Path

import click
import cv2

from pi_table.dice_sets import find_dice_set
from pi_table.paths import bundled
from vision.dice_set import load_dice_set
from vision.frames import Frame, Image
from vision.pictures import load_picture
from vision.reader import Reader
from vision.sources.film import Film
from vision.watcher import Watcher

SAMPLES = Path(__file__).parents[2] / "tests" / "vision" / "samples"
REPEATS = 5


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def time_pictures(reader: Reader, pictures: list[Image], empty: Image) -> None:
    detector = cv2.SimpleBlobDetector.create()
    ours, theirs = [], []
    for picture in pictures:
        pairs = [
            (seconds(reader.read, picture, empty), seconds(detector.detect, picture))
            for _ in range(REPEATS)
        ]
        ours.append(1000 * statistics.median(pair[0] for pair in pairs))
        theirs.append(1000 * statistics.median(pair[1] for pair in pairs))
    for name, average in (("median", statistics.median), ("mean", statistics.fmean)):
        print(
            f"Picture, {name}: {average(ours):.1f} ms; SimpleBlobDetector {average(theirs):.1f} ms"
        )


def watch(reader: Reader, frames: Iterable[Frame]) -> None:
    watcher = Watcher(reader)
    watcher.expect(3)
    for frame in frames:
        watcher.see(frame)


def frames_of(path: Path, start: float = 0) -> Iterator[Frame]:
    with Film(path) as film:
        yield from (Frame(frame.image, start + frame.at) for frame in film)


def time_film(reader: Reader, path: Path) -> None:
    decoding = seconds(lambda: sum(1 for _ in frames_of(path)))
    scoring = seconds(watch, reader, frames_of(path))
    print(
        f"{path.name}: {scoring:.2f} s, {scoring / decoding:.1f} × decoding it ({decoding:.2f} s)"
    )


def time_idle(reader: Reader, path: Path) -> None:
    still = [frame.image for frame in islice(frames_of(path), 6)]
    minutes, rate = 5, 30
    frames = (Frame(still[n % len(still)], n / rate) for n in range(minutes * 60 * rate))
    print(f"Idle table: {seconds(watch, reader, frames) / (minutes * 60):.2%} of a core")


def measure_memory(reader: Reader, path: Path) -> None:
    peaks: list[float] = []

    def ten_times() -> Iterator[Frame]:
        for start in islice(count(0, 1000), 10):
            yield from frames_of(path, start)
            peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)

    watch(reader, ten_times())
    print(f"Peak memory: {peaks[0]:.0f} MB after one showing, {peaks[-1]:.0f} MB after ten")


def time_photograph(reader: Reader, picture: Image) -> None:
    with tempfile.TemporaryDirectory() as folder:
        cv2.imwrite(str(path := Path(folder, "large.jpg")), cv2.resize(picture, (4000, 3000)))
        taken = seconds(lambda: reader.read(load_picture(path)))
    print(f"12 megapixels, loaded and read with no empty view: {taken:.2f} s")


@click.command(help=__doc__)
@click.option("--pictures", "folder", type=Path, help="JPEGs of one view, with its empty.jpg.")
@click.option("--film", "films", type=Path, multiple=True)
@click.option("--dice", default="lcr")
def main(folder: Path | None, films: tuple[Path, ...], dice: str) -> None:
    cv2.setNumThreads(1)
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # FFmpeg would use every core
    reader = Reader(load_dice_set(find_dice_set(dice)))
    films = films or (bundled("assets", "demo", "game.mp4"),)
    empty = folder / "empty.jpg" if folder else SAMPLES / "shop-dice-empty.jpg"
    paths = sorted({*folder.glob("*.jpg")} - {empty}) if folder else [SAMPLES / "shop-dice.jpg"]
    measure_memory(reader, films[0])
    for film in films:
        time_film(reader, film)
    time_idle(reader, films[0])
    time_pictures(reader, [*map(load_picture, paths)], load_picture(empty))
    time_photograph(reader, load_picture(paths[0]))


if __name__ == "__main__":
    main()
