"""Reads labelled pictures as they are, and turned, rescaled, darkened and blurred.

python -m tools.benchmark.accuracy FOLDER...

A folder holds pictures and `labels.csv`, with the columns `file` and `faces`. It may hold
`empty.jpg`, and either `dice.txt`, which names a dice set, or a `teach` folder to learn one from.
"""

import csv
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import click
import cv2
import numpy as np

from pi_table.dice_sets import find_dice_set, learn_dice_set
from vision.capture.pictures import load_picture
from vision.frames import Image
from vision.reading.dice_set import load_dice_set
from vision.reading.reader import Reader
from vision.results import Reading

OUTCOMES = "right", "unsure", "miscounted", "misread"


def turned(picture: Image) -> Image:
    height, width = picture.shape[:2]
    side = round(np.hypot(width, height))
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), 33, 1)
    turn[:, 2] += (side - width) / 2, (side - height) / 2
    return cv2.warpAffine(picture, turn, (side, side), borderValue=cv2.mean(picture))


SPOILERS: dict[str, Callable[[Image], Image]] = {
    "as taken": lambda picture: picture,
    "turned 33°": turned,
    "shrunk to 60%": lambda picture: cv2.resize(picture, None, None, 0.6, 0.6, cv2.INTER_AREA),
    "enlarged to 170%": lambda picture: cv2.resize(picture, None, None, 1.7, 1.7),
    "darkened to 30%": lambda picture: cv2.convertScaleAbs(picture, alpha=0.3),
    "blurred, σ 1.5": lambda picture: cv2.GaussianBlur(picture, (0, 0), 1.5),
    "blurred, σ 3": lambda picture: cv2.GaussianBlur(picture, (0, 0), 3),
}


def outcome(reading: Reading, faces: list[str]) -> str:
    if not reading.sure:
        return "unsure"
    if list(reading.faces) == sorted(faces):
        return "right"
    return "misread" if len(reading.faces) == len(faces) or not faces else "miscounted"


def labels_of(folder: Path) -> dict[str, list[str]]:
    """The faces in each picture."""
    rows = csv.DictReader((folder / "labels.csv").read_text("utf-8-sig").splitlines())
    return {row["file"]: row["faces"].split() for row in rows}


def reader_for(folder: Path, empty: Image | None) -> Reader:
    if not (folder / "teach").exists() or (folder / "dice.txt").exists():
        name = (folder / "dice.txt").read_text() if (folder / "dice.txt").exists() else "lcr"
        return Reader(load_dice_set(find_dice_set(name)))
    with tempfile.TemporaryDirectory() as scratch:
        lessons = {path.stem: load_picture(path) for path in (folder / "teach").iterdir()}
        learn_dice_set(path := Path(scratch, "set.json"), lessons, empty)
        return Reader(load_dice_set(path))


@click.command(help=__doc__)
@click.argument("folders", type=Path, nargs=-1, required=True)
def main(folders: tuple[Path, ...]) -> None:
    tallies: dict[str, Counter[str]] = {name: Counter() for name in SPOILERS}
    for folder in folders:
        empty = load_picture(folder / "empty.jpg") if (folder / "empty.jpg").exists() else None
        reader = reader_for(folder, empty)
        for name, spoil in SPOILERS.items():
            spoilt_empty = None if empty is None else spoil(empty)
            for file, faces in labels_of(folder).items():
                reading = reader.read(spoil(load_picture(folder / file)), spoilt_empty)
                tallies[name][outcome(reading, faces)] += 1
    for name, tally in tallies.items():
        print(f"{name:18}", *(f"{tally[each]:4} {each}" for each in OUTCOMES))


if __name__ == "__main__":
    main()
