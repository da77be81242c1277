"""Finds dice and hands in a small frame, whether they lie still, tumble or are only a blur.

One network compares the frame with the one before it, and with a reference: the frame in which
the tray was last read. It answers with maps, a quarter of the frame's size.
"""

from typing import Any, NamedTuple

import cv2
import numpy as np

from vision.frames import Image
from vision.networks import logarithmic, run, sigmoid

DIE_PIXELS = 12  # the width that the network knows best. It knows dice from 5 to 32 pixels wide.
CELL = 4  # pixels to each point of a map
BLOCK = 16  # pixels; a picture's sides must be multiples of it
MIN_SCORE = 0.28  # lowering it follows more things that are no dice, and raising it loses blurs
MIN_STILL_SCORE = 0.4  # of a die that lies still, and so is no blur
SAME_DIE = 0.7  # die widths between two finds of one die; touching dice are 1 apart
MOST_DICE = 12  # in one frame, which bounds the time that a patterned cloth can take


class Motion(NamedTuple):
    """What a die is doing. Each is a probability, or an array of them for several dice."""

    seen_before: Any  # it was in sight in the frame before
    still: Any  # and it has not moved on the table since
    rolled: Any  # it has turned about a level axis since
    tumbling: Any  # it is tipped, or in the air
    held: Any  # a hand carries or pushes it
    new: Any  # the reference does not show it lying so


class Detections:
    """The dice in one frame, with a row for each."""

    def __init__(self, rows: Image) -> None:
        self.rows = rows
        self.centres = rows[:, 0:2]  # x and y
        self.steps = rows[:, 2:4]  # since the frame before
        self.sizes, self.scores = rows[:, 4], rows[:, 5]  # a score says how surely it is a die
        self.motion = Motion(*rows[:, 6:].T)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: Image | list[int]) -> "Detections":
        return Detections(self.rows[which])

    def __add__(self, others: "Detections") -> "Detections":
        return Detections(np.concatenate([self.rows, others.rows]))

    def __reduce__(self) -> tuple[type, tuple[Image]]:
        return Detections, (self.rows,)

    def scaled(self, origin: Image, scale: Image) -> "Detections":
        centres, sizes = (self.centres + origin + 0.5) * scale - 0.5, self.sizes * scale.mean()
        return Detections(np.column_stack([centres, self.steps * scale, sizes, self.rows[:, 5:]]))

    def unchanged(self) -> "Detections":
        """As a later frame would show them, if nothing had moved."""
        dice = Detections(self.rows.copy())
        dice.motion.seen_before[:] = dice.motion.still[:] = 1
        dice.motion.rolled[:] = dice.steps[:] = 0
        return dice


NO_DICE = Detections(np.zeros((0, 6 + len(Motion._fields))))


def network_input(picture: Image, previous: Image, reference: Image) -> Image:
    """The picture's planes, and how each of the others differs from them."""
    planes = logarithmic(
        np.vstack([*cv2.split(picture), *cv2.split(previous), *cv2.split(reference)])
    )
    planes = planes.reshape(3, 3, *picture.shape[:2])
    planes[1:] -= planes[0]
    planes[1:] *= 2
    return planes.reshape(9, *picture.shape[:2])


def detect(picture: Image, previous: Image, reference: Image) -> tuple[Detections, Image]:
    """The dice, and a map of the probability of a hand, a sleeve or a cup."""
    maps = run("motion_detector", network_input(picture, previous, reference)[None])[0]
    scores, hands = sigmoid(maps[:2])
    y, x = np.nonzero((scores > MIN_SCORE) & (scores == cv2.dilate(scores, np.ones((3, 3)))))
    answers = maps[2:, y, x].T
    centres = CELL * (answers[:, :2] + np.column_stack([x, y]))
    sizes = DIE_PIXELS * np.exp(answers[:, 2:3])
    columns = centres, -sizes * answers[:, 3:5], sizes, scores[y, x], sigmoid(answers[:, 5:])
    found = Detections(np.column_stack(columns))
    is_plain = found.scores > MIN_STILL_SCORE * found.motion.still
    is_apart = distances(centres, centres) > SAME_DIE * sizes
    kept: list[int] = []
    for row in np.argsort(-found.scores)[:MOST_DICE].tolist():
        if is_plain[row] and is_apart[kept, row].all():
            kept.append(row)
    return found[kept], hands


def distances(places: Image, others: Image) -> Image:
    """With a row for each place, and a column for each of the others."""
    between: Image = np.hypot(places[:, :1] - others[:, 0], places[:, 1:] - others[:, 1])
    return between
