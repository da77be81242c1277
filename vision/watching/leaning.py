"""Learns which way is up for this camera, so that it can tell a cocked die from a flat one.

In one picture, a die that leans towards the camera looks flatter than the dice that lie flat.
"""

from collections import deque

import numpy as np

from vision.frames import Image
from vision.reading.geometry import Outline

FOCAL_LENGTH = 0.95  # of the picture's longer side, as webcams have it; other lenses add error
REMEMBERED = 15  # dice; raising it takes longer to notice that the camera was moved
ENOUGH = 3  # dice, so that a cocked one is outvoted


class Leaning:
    def __init__(self, longer_side: int) -> None:
        self._focal_length = FOCAL_LENGTH * longer_side
        self._upright: deque[Image] = deque(maxlen=REMEMBERED)

    def note(self, outline: Outline) -> None:
        self._upright.append(self._from_one_place(outline))

    def lean(self, outline: Outline) -> float:
        """About the sine of its angle to the table, or 0 while that is not known."""
        if len(self._upright) < ENOUGH:
            return 0.0
        usual = np.median(self._upright, axis=0)
        return float(np.linalg.norm(self._from_one_place(outline) - usual))

    def _from_one_place(self, outline: Outline) -> Image:
        """Takes out perspective, by which dice seem to lean away from the middle of the view."""
        lean: Image = outline.lean - outline.centre / self._focal_length
        return lean
