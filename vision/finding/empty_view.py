"""What a fixed camera knows: the view without dice. Only what differs from it can be a die."""

import math

import cv2
import numpy as np

from vision.finding.changes import Reference
from vision.finding.networks import logarithmic
from vision.finding.outline import Outline
from vision.finding.pyramid import Pyramid
from vision.frames import Image

COMPARED_SIDE = 100  # pixels, at least; fewer would lose the dot of a white die on a white table
MIN_CHANGE = 3  # of those pixels; raising it loses that die too, and lowering it costs time
UNLIKE = 0.7  # correlation below which no closer comparison is made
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
        """How alike so much of a face is to what lay there, from -1 to 1, in whatever light.

        The contrast must agree too, or a dark die's dot would pass for the cloth's dot beneath it.
        """
        now = pyramid.cut(outline, widths, PATCH)
        grey = cv2.cvtColor(now, cv2.COLOR_BGR2GRAY)
        correlation, centre = self.pyramid.search(grey, outline, widths, PLAY)
        if correlation < UNLIKE:
            return correlation
        before = self.pyramid.cut(Outline(centre, outline.axes), widths, PATCH)
        one, other = (each - each.mean((0, 1)) for each in map(logarithmic, (now, before)))
        agreement = 2 * np.vdot(one, other) / (np.vdot(one, one) + np.vdot(other, other) + 1e-6)
        return min(correlation, float(agreement))
