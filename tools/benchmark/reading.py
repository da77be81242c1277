"""Times the reader on one core, beside OpenCV's blob detector.

Each PATTERN, such as 'tables/*', names folders whose times are added up. A folder is laid out as
for `tools.benchmark.accuracy`, and has an empty view.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import glob
import resource
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

import click
import cv2

from tools.benchmark.accuracy import labels_of, reader_for
from vision.capture.pictures import load_picture

REPEATS = 3


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def time_folders(folders: Iterable[Path]) -> None:
    detector = cv2.SimpleBlobDetector.create()
    ours, theirs = [], []
    stages: dict[str, float] = defaultdict(float)
    for folder in folders:
        empty = load_picture(folder / "empty.jpg")
        reader = reader_for(folder, empty)
        for name in labels_of(folder):
            picture = load_picture(folder / name)
            for stage, taken in reader.inspect(picture, empty).seconds.items():
                stages[stage] += taken
            pairs = [
                (seconds(reader.read, picture, empty), seconds(detector.detect, picture))
                for _ in range(REPEATS)
            ]
            ours.append(1000 * statistics.median(pair[0] for pair in pairs))
            theirs.append(1000 * statistics.median(pair[1] for pair in pairs))
    median, share = statistics.median(ours), sum(ours) / sum(theirs)
    print(f"  {len(ours)} pictures: {sum(ours):.0f} ms, {share:.2f} of its {sum(theirs):.0f} ms")
    print(f"  Median {median:.1f} ms, and the slowest {max(ours) / median:.1f} times that")
    print("  " + ", ".join(f"{s} {t / sum(stages.values()):.0%}" for s, t in stages.items()))


@click.command(help=__doc__)
@click.argument("patterns", metavar="PATTERN...", nargs=-1, required=True)
def main(patterns: tuple[str, ...]) -> None:
    cv2.setNumThreads(1)
    for pattern in patterns:
        print(pattern)
        if not (folders := sorted(glob.glob(pattern))):  # noqa: PTH207 (it may be absolute)
            raise click.BadParameter(f"no folder matches {pattern}")
        time_folders(map(Path, folders))
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
