"""The watcher's picture of the empty tray, which it makes from frames that have dice in them."""

from collections.abc import Iterable

from vision.frames import Image
from vision.reading.background import relight
from vision.reading.geometry import Outline

DIE_RADIUS = 1.25  # face widths that hold a die, its sides and most of its shadow


def without_dice(picture: Image, dice: Iterable[Outline], earlier: Image) -> Image:
    """The picture with each die replaced by what lay there earlier."""
    backdrop, relit = picture.copy(), relight(earlier, picture)
    for die in dice:
        radius = round(DIE_RADIUS * die.size)
        columns, rows = (slice(max(0, round(c) - radius), round(c) + radius) for c in die.centre)
        backdrop[rows, columns] = relit[rows, columns]
    return backdrop
