"""Tells hands from dice by size alone, since hands, sleeves and cups come in every colour."""

import cv2
import numpy as np

from vision.frames import Image

# Die widths across a changed place. Lowering either takes dice that tumble together for a hand.
REACHING_IN = 2.6  # if it is joined to the edge of the view
ADRIFT = 6.0  # if it is not, as when a sleeve is the colour of the table

_GAP = np.ones((3, 3), np.uint8)


def find_hands(changed: Image, die_width: float) -> Image:
    """A mask of all that the large changes enclose. `die_width` is in the mask's pixels."""
    hands = np.zeros_like(changed)
    height, width = changed.shape
    joined = cv2.dilate(changed, _GAP)
    for contour in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, across, down = cv2.boundingRect(contour)
        at_edge = min(left, top, width - left - across, height - top - down) == 0
        if max(across, down) > (REACHING_IN if at_edge else ADRIFT) * die_width:
            cv2.fillConvexPoly(hands, cv2.convexHull(contour), (255,))
    return hands
