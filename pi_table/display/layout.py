"""Where things go, at any size, upright or sideways."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, combinations, pairwise

from pygame import Rect

from pi_table.flow.scenes import MOST_SEATS_IN_RING

PLATE = (132, 66)  # a seat's plate at its natural size, in units
MIDDLE = (304, 170)  # likewise the pot, the dice and their words
_SEATS_BEHIND = 4  # how many earlier seats a crowded ring shows


@dataclass(frozen=True)
class Areas:
    header: Rect  # whose turn it is, or the title
    stage: Rect  # the table, a picture or a sheet
    side: Rect  # the camera and the rolls, or a menu
    footer: Rect  # what a tap and a hold will do


def unit_of(size: tuple[int, int]) -> float:
    """Pixels to a unit, such that at least 800 by 480 units fit."""
    return min(max(size) / 800, min(size) / 480)


def divide(size: tuple[int, int], menu: bool, side: bool = True) -> Areas:
    unit = unit_of(size)
    gap = round(8 * unit)
    page = Rect((0, 0), size).inflate(-2 * gap, 0)
    upright = size[1] > size[0]
    header = Rect(page.x, 0, page.width, round((106 if upright else 78) * unit))
    footer = Rect(page.x, 0, page.width, round((72 if upright else 44) * unit))
    footer.bottom = page.bottom
    stage = Rect(page.x, header.bottom, page.width, footer.top - header.bottom)
    panel = stage.copy()
    if upright:
        panel.height = round((276 if menu else 132) * unit) * side
        panel.bottom = stage.bottom
        stage.height -= panel.height + gap * side
    else:
        panel.width = round((292 if menu else 164) * unit) * side
        panel.right = stage.right
        stage.width -= panel.width + gap * side
    return Areas(header, stage, panel, footer)


@dataclass(frozen=True)
class Ring:
    """Places on a stage whose top left corner is (0, 0)."""

    plates: tuple[Rect, ...]  # clockwise, from the bottom
    scale: float  # the plates' size, against their natural one
    zoom: float  # likewise for the middle
    room: int  # pixels across, for the words in the middle


@lru_cache(maxsize=32)
def ring(size: tuple[int, int], seats: int, unit: float) -> Ring:
    """The largest plates that stand round the stage without touching, and leave a middle."""
    width, height = size
    scale = min(
        1.2, width / unit / PLATE[0] / (4.2 if seats < 7 else 4.6), height / unit / PLATE[1] / 5.1
    )
    if height > width:
        scale = min(1.1, width / unit / PLATE[0] / 3.4, height / unit / PLATE[1] / 6.6)
    while True:
        plate = Rect(0, 0, round(PLATE[0] * scale * unit), round(PLATE[1] * scale * unit))
        margin = round(11 * scale * unit)
        plates = _spread(Rect((0, 0), size).inflate(-margin, -2 * margin), plate, seats)
        padded = [each.inflate(margin, 1.3 * margin) for each in plates]
        if not any(a.colliderect(b) for a, b in combinations(padded, 2)) or scale < 0.3:
            break
        scale *= 0.97
    return Ring(plates, scale, *_middle(size, padded, unit))


def _middle(size: tuple[int, int], plates: list[Rect], unit: float) -> tuple[float, int]:
    """The zoom at which the middle clears every plate, and the width that is free for its words."""

    def clear(width: float, height: float, below: float = 0) -> bool:
        area = Rect(0, 0, round(width), round(height))
        area.center = (size[0] // 2, size[1] // 2 + round(below))
        return area.collidelist(plates) < 0 and width < size[0] * 0.86

    zooms = (step / 20 for step in range(28, 6, -1))
    zoom = next((z for z in zooms if clear(MIDDLE[0] * z * unit, MIDDLE[1] * z * unit)), 0.3)
    widths = range(round(1.5 * MIDDLE[0] * zoom * unit), 0, -4)
    return zoom, next((w for w in widths if clear(w, 50 * zoom * unit, 60 * zoom * unit)), 1)


def _spread(area: Rect, plate: Rect, count: int) -> tuple[Rect, ...]:
    """Plates at even steps round a squarish oval, with steps measured in plates, not pixels."""
    reach = ((area.width - plate.width) / 2, (area.height - plate.height) / 2)
    squareness = 0.6 if count <= 5 else 0.4 if count <= 8 else 0.3

    def at(turns: float) -> tuple[float, float]:
        x, y = -math.sin(turns * math.tau), math.cos(turns * math.tau)
        return (
            area.centerx + reach[0] * math.copysign(abs(x) ** squareness, x),
            area.centery + reach[1] * math.copysign(abs(y) ** squareness, y),
        )

    path = [at(step / 120) for step in range(121)]
    steps = (
        max(abs(b[0] - a[0]) / plate.width, abs(b[1] - a[1]) / plate.height / 1.15)
        for a, b in pairwise(path)
    )
    walked = [0.0, *accumulate(steps)]
    plates = []
    for seat in range(count):
        goal = walked[-1] * seat / count
        end = max(1, bisect_left(walked, goal))
        share = (goal - walked[end - 1]) / (walked[end] - walked[end - 1])
        x, y = (a + (b - a) * share for a, b in zip(path[end - 1], path[end], strict=True))
        plates.append(plate.move(round(x - plate.width / 2), round(y - plate.height / 2)))
    return tuple(plates)


def seats_in_view(count: int, focus: int) -> list[int | None]:
    """The seat at each place of the ring. `None` stands for all who do not fit.

    In a crowd the gap travels round with the turn, so the seats in view keep their places.
    """
    if count <= MOST_SEATS_IN_RING:
        return list(range(count))
    places: list[int | None] = [None] * MOST_SEATS_IN_RING
    for seat in range(focus - _SEATS_BEHIND, focus - _SEATS_BEHIND + MOST_SEATS_IN_RING - 1):
        places[seat % MOST_SEATS_IN_RING] = seat % count
    return places
