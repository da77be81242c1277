"""One frame of the demo's film, for a scripted camera to show."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import cv2

from pi_table.camera import messages as m
from pi_table.dice_sets import find_dice_set
from pi_table.kiosk.demo import FILM
from vision.capture.film import Film
from vision.frames import Image
from vision.reading.dice_set import load_dice_set
from vision.reading.reader import Reader
from vision.results import Die, Doubt, Throw, Verdict

_FRAME_WITH_DICE = 5.4  # seconds into the film


def preview() -> m.Preview:
    height, width = _frame().shape[:2]
    size = (320, 320 * height // width)
    small = cv2.resize(_frame(), size, interpolation=cv2.INTER_AREA)
    return m.Preview(cv2.cvtColor(small, cv2.COLOR_BGR2RGB).tobytes(), size, (width, height))


def seen_throw(
    watch: m.Watch, verdict: Verdict, faces: Sequence[str] = (), count: int = 3
) -> m.ThrowSeen:
    """The frame's dice as the reader finds them, or else with these faces."""
    dice = [replace(die, face=face) for die, face in zip(_dice(), faces, strict=False)]
    first, *others = dice or _dice()[:count]
    first = replace(first, doubt=Doubt.COCKED if verdict is Verdict.COCKED else None)
    jpeg, (height, width) = cv2.imencode(".jpg", _frame())[1].tobytes(), _frame().shape[:2]
    return m.ThrowSeen(Throw((first, *others), 0.0, verdict), jpeg, (width, height), watch.revision)


@cache
def _frame() -> Image:
    with Film(FILM) as film:
        return next(frame.image for frame in film if frame.at >= _FRAME_WITH_DICE)


@cache
def _dice() -> Sequence[Die]:
    return Reader(load_dice_set(find_dice_set("lcr"))).read(_frame()).dice
