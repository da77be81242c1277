"""Finds hands and arms: large things that reach in from the edge of the view."""

import cv2
import numpy as np

from vision.finding.changes import changed, relight
from vision.frames import Image

MIN_AREA = 0.015  # share of the view
MIN_TINT = 0.05  # change in a channel's share of a pixel; a shadow changes it less


def touches_edge(box: Image, mask: Image) -> bool:
    left, top, width, height = box[:4]
    return bool(min(left, top, mask.shape[1] - left - width, mask.shape[0] - top - height) == 0)


def find_hands(small: Image, empty: Image) -> Image:
    """A mask of ones. A shadow is no hand: dice lie in it as well as anywhere."""
    now, before = small + np.float32(8), relight(empty, small) + np.float32(8)
    light_now, light_before = (cv2.transform(each, np.ones((3, 3))) for each in (now, before))
    tint = cv2.transform(abs(now / light_now - before / light_before), np.full((1, 3), 0.5))
    solid = (tint > MIN_TINT) | (light_now > light_before)[..., 0]
    return reaching_in(changed(small, empty) * solid)


def reaching_in(change: Image) -> Image:
    """A mask of ones on the large changes that are joined to the edge of the view."""
    # Opening drops the thin lines that a knocked camera leaves along every edge.
    mask = cv2.morphologyEx(change, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(mask)
    wanted = np.array(
        [box[cv2.CC_STAT_AREA] > MIN_AREA * mask.size and touches_edge(box, mask) for box in boxes]
    )
    wanted[0] = False
    found: Image = wanted[labels.astype(np.intp)].view(np.uint8)
    return found
