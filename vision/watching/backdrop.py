"""The watcher's picture of the empty tray, which it makes from frames that have dice in them."""

from collections.abc import Iterable

import numpy as np

from vision.finding.changes import relight
from vision.frames import Image
from vision.results import Die

DIE_RADIUS = 1.1  # face widths that hold a die and its sides
MAX_DOUBTFUL = 0.3  # share of the view; a wider thing in doubt is part of the table, and is learnt


def without_dice(picture: Image, dice: Iterable[Die], earlier: Image | None) -> Image:
    """The picture with each die replaced by what lay there earlier, or by the colour round it."""
    backdrop = picture.copy()
    relit = None if earlier is None else relight(earlier, picture)
    for die in dice:
        if die.doubt and die.size > MAX_DOUBTFUL * min(picture.shape[:2]):
            continue
        radius = round(DIE_RADIUS * die.size)
        rows, columns = (
            slice(max(0, round(c) - radius), round(c) + radius) for c in (die.y, die.x)
        )
        spot = picture[rows, columns]
        if relit is None:
            backdrop[rows, columns] = np.median(
                np.vstack([spot[0], spot[-1], spot[:, 0], spot[:, -1]]), 0
            )
        else:
            backdrop[rows, columns] = relit[rows, columns]
    return backdrop
