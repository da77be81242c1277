"""What a fixed camera knows: the view without dice. Only what differs from it can be a die."""

import math

import cv2
import numpy as np

from vision.finding.changes import Reference
from vision.finding.outline import Outline
from vision.finding.pyramid import Pyramid
from vision.frames import Image

COMPARED_SIDE = 100  # pixels, at least; fewer would lose the dot of a white die on a white table
MIN_CHANGE = 3  # of those pixels; raising it loses that die too, and lowering it costs time
PATCH, PLAY = 20, 3  # pixels across what is compared, and by which the camera may have shifted


class EmptyView:
    def __init__(self, picture: Image) -> None:
        self.pyramid = Pyramid(picture)
        self._level = max(0, int(math.log2(min(picture.shape[:2]) / COMPARED_SIDE)))
        self._reference = Reference(self.pyramid[self._level])

    def changes(self, pyramid: Pyramid) -> Image:
        """The left, top, right and bottom of each place that has changed."""
        mask = self._reference.changed(pyramid[self._level])
        boxes = [
            cv2.boundingRect(contour)
            for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        ]
        places = [(x, y, x + w, y + h) for x, y, w, h in boxes if w * h >= MIN_CHANGE]
        return np.reshape(np.array(places, float) * 2**self._level, (-1, 4))

    def resemblance(self, outline: Outline, pyramid: Pyramid, widths: float) -> float:
        """The correlation of so much of a face with what lay there, in whatever light."""
        face = pyramid.grey(outline, widths, PATCH)
        return self.pyramid.search(face, outline, widths, PLAY)[0]
