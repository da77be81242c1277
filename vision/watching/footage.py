"""The last second or so in which anything moved, kept so that a die can be followed backwards."""

from collections import deque
from functools import cached_property

import cv2
import numpy as np

from vision.frames import Image
from vision.reading.background import Reference
from vision.reading.geometry import Outline, Pyramid

THUMBNAIL_SIDE = 120  # pixels on the shorter side; raising it costs time on every frame
KEPT_SHOTS = 24  # lowering it loses the tumble of a die that stopped long before the others
KEPT_PIXELS = 1_000_000  # of each of them; raising it costs memory


class Shot:
    """The watched part of one frame."""

    def __init__(self, picture: Image, at: float) -> None:
        self.at = at
        self.pyramid = Pyramid(picture)
        height, width = picture.shape[:2]
        self.shrink = max(1.0, min(height, width) / THUMBNAIL_SIDE)
        size = round(width / self.shrink), round(height / self.shrink)
        # Sampling at twice the size and halving costs a fraction of averaging every pixel.
        double = cv2.resize(picture, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_LINEAR)
        self.thumbnail: Image = cv2.resize(double, size, interpolation=cv2.INTER_AREA)
        self.moving = self.hands = np.zeros(size[::-1], np.uint8)  # masks, which `Motion` replaces

    @cached_property
    def _reference(self) -> Reference:
        return Reference(self.thumbnail)

    def changed_since(self, other: "Shot") -> Image:
        """A mask, at the thumbnail's size."""
        return other._reference.changed(self.thumbnail)

    def round_die(self, mask: Image, outline: Outline, widths: float) -> Image:
        """The part of such a mask within so many widths of a die's middle."""
        reach = max(1.0, widths * outline.size / self.shrink)
        columns, rows = (
            slice(max(0, round(middle - reach)), max(1, round(middle + reach)))
            for middle in outline.centre / self.shrink
        )
        return mask[rows, columns]


class Footage:
    def __init__(self, first: Shot) -> None:
        self.shots = deque([first], maxlen=KEPT_SHOTS)  # the last is the present

    @property
    def now(self) -> Shot:
        return self.shots[-1]

    def add(self, shot: Shot, keep_last: bool) -> None:
        if keep_last:
            self.now.pyramid.shrink_to(KEPT_PIXELS)
        else:
            self.shots.pop()
        self.shots.append(shot)
