"""Where things go, at any size, upright or sideways."""

from dataclasses import dataclass
from functools import lru_cache

from pygame import Rect

from pi_table.ui.scenes import MOST_SEATS_IN_RING

PLATE = (132, 66)  # a seat's plate at its natural size, in units
CALL_HEIGHT = 36  # units inside a flat table's plates, for the call to roll
LEGIBLE_PIXELS = 48  # of a plate's height; with less, a crowd is shown a part at a time
_PLATE_GAP = 9  # units
_SEATS_BEHIND = 4  # how many earlier seats a crowded ring shows


@dataclass(frozen=True)
class ScreenAreas:
    header: Rect  # whose turn it is, or the title
    stage: Rect  # the table, a picture or a sheet
    side: Rect  # the camera and the rolls, or a menu
    footer: Rect  # what a tap and a hold will do


def unit_of(size: tuple[int, int]) -> float:
    """Pixels to a unit, such that at least 800 by 480 units fit."""
    return min(max(size) / 800, min(size) / 480)


def divide(size: tuple[int, int], wide: bool, side: bool = True) -> ScreenAreas:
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
        panel.height = round((276 if wide else 132) * unit) * side
        panel.bottom = stage.bottom
        stage.height -= panel.height + gap * side
    else:
        panel.width = round((292 if wide else 164) * unit) * side
        panel.right = stage.right
        stage.width -= panel.width + gap * side
    return ScreenAreas(header, stage, panel, footer)


@dataclass(frozen=True)
class CentreLayout:
    """What stands inside the ring of seats, in units from the centre of the table."""

    size: tuple[int, int]
    pot: tuple[int, int]
    dice: tuple[int, int]
    words: int  # downwards


_WIDE_CENTRE = CentreLayout((316, 178), pot=(-102, -30), dice=(58, -26), words=64)
_TALL_CENTRE = CentreLayout((204, 280), pot=(0, -84), dice=(0, 48), words=114)

# Seats along the bottom, on each side, and along the top.
_WIDE_RINGS = {
    **{1: (1, 0, 0), 2: (0, 1, 0), 3: (1, 0, 2), 4: (1, 1, 1), 5: (1, 1, 2), 6: (2, 1, 2)},
    **{7: (2, 1, 3), 8: (3, 1, 3), 9: (2, 2, 3), 10: (3, 2, 3), 11: (3, 2, 4), 12: (4, 2, 4)},
}
_TALL_RINGS = _WIDE_RINGS | {
    **{2: (1, 0, 1), 3: (1, 1, 0), 6: (1, 2, 1), 7: (1, 2, 2), 8: (2, 2, 2)},
    **{9: (1, 3, 2), 10: (2, 3, 2), 11: (2, 3, 3), 12: (3, 3, 3)},
}


@dataclass(frozen=True)
class SeatLayout:
    """Places on a stage whose top left corner is (0, 0)."""

    plates: tuple[Rect, ...]  # clockwise, from the bottom
    scale: float  # the plates' size, against their natural one
    centre: CentreLayout
    zoom: float  # the centre's size, likewise
    room: int  # pixels across, for the words in the centre
    turns: tuple[int, ...]  # each plate's, in degrees anticlockwise, so that it faces its seat


@lru_cache(maxsize=32)
def ring(size: tuple[int, int], seats: int, unit: float, flat: bool = False) -> SeatLayout:
    width, height = size[0] / unit, size[1] / unit
    tall = width < 1.15 * height
    if flat or seats > MOST_SEATS_IN_RING:
        return _along_the_edges(size, seats, unit, flat, tall)
    bottom, side, top = (_TALL_RINGS if tall else _WIDE_RINGS)[seats]
    across, down = (3.7, 7.0) if tall else (4.7 if side else 4.0, 5.2)  # plates that must fit
    scale = min(1.2, width / PLATE[0] / across, height / PLATE[1] / down)
    plate = Rect(0, 0, round(PLATE[0] * scale * unit), round(PLATE[1] * scale * unit))
    reach = ((size[0] - plate.width) / 2 - 5 * unit, (size[1] - plate.height) / 2 - 8 * unit)

    def row(count: int) -> list[float]:
        """Fewer plates stand further apart, but within the table's reach."""
        apart = {2: 1.5 if side else 2.1, 3: 1.5}.get(count, 1.12) * plate.width / reach[0]
        step = min(apart, 1.8 / max(1, count - 1))
        return [(place - (count - 1) / 2) * step for place in range(count)]

    def bent(along: float) -> float:
        """Towards its ends a row curves inwards, with the table."""
        return 1 - 0.16 * along**2 * (side < 2)

    column = [(2 * place + 1 - side) / (side + 1) for place in range(side)]
    spots = [(-x, bent(x)) for x in row(bottom)] + [(-1.0, -y) for y in column]
    spots += [(x, -bent(x)) for x in row(top)] + [(1.0, y) for y in column]
    first = bottom // 2
    plates = tuple(
        plate.move(
            round((size[0] - plate.width) / 2 + x * reach[0]),
            round((size[1] - plate.height) / 2 + y * reach[1]),
        )
        for x, y in spots[first:] + spots[:first]
    )
    centre = _TALL_CENTRE if tall else _WIDE_CENTRE
    padded = [plate.inflate(10 * unit, 14 * unit) for plate in plates]
    return SeatLayout(plates, scale, centre, *_fitted(size, padded, centre, unit), (0,) * seats)


def _along_the_edges(
    size: tuple[int, int], seats: int, unit: float, flat: bool, tall: bool
) -> SeatLayout:
    """In straight rows, which hold the most plates and let each be turned to its seat."""
    wide, high = ((length + _PLATE_GAP) * unit for length in PLATE)

    def scale_of(rows: tuple[int, int, int]) -> float:
        bottom, side, top = rows
        down = 2 * high + side * (wide if flat else high)
        return min(1.0, size[0] / (max(bottom, top, 4) * wide), size[1] / down)

    splits = [((seats + 1) // 2 - side, side, seats // 2 - side) for side in range(1, seats // 2)]
    rows = (_TALL_RINGS if tall else _WIDE_RINGS).get(seats) or max(splits, key=scale_of)
    (bottom, side, top), scale = rows, scale_of(rows)
    plate = (round(PLATE[0] * scale * unit), round(PLATE[1] * scale * unit))
    edge = high * scale / 2
    rim = (wide * scale / 2) if not flat else edge

    def spread(count: int, start: float, end: float) -> list[float]:
        return [start + (end - start) * (place + 0.5) / count for place in range(count)]

    spots = [(x, size[1] - edge, 0) for x in spread(bottom, size[0], 0)]
    spots += [(rim, y, -90) for y in spread(side, size[1] - 2 * edge, 2 * edge)]
    spots += [(x, edge, 180) for x in spread(top, 0, size[0])]
    spots += [(size[0] - rim, y, 90) for y in spread(side, 2 * edge, size[1] - 2 * edge)]
    spots = spots[bottom // 2 :] + spots[: bottom // 2]
    turns = tuple(turn * flat for _, _, turn in spots)
    plates = tuple(Rect((0, 0), plate[:: -1 if turn % 180 else 1]) for turn in turns)
    for each, (x, y, _) in zip(plates, spots, strict=True):
        each.center = (round(x), round(y))
    centre, margin = _TALL_CENTRE if tall else _WIDE_CENTRE, 14 + 2 * CALL_HEIGHT * flat
    padded = [each.inflate(margin * unit, margin * unit) for each in plates]
    return SeatLayout(plates, scale, centre, *_fitted(size, padded, centre, unit), turns)


def _fitted(
    size: tuple[int, int], padded: list[Rect], centre: CentreLayout, unit: float
) -> tuple[float, int]:
    """The zoom of the largest centre that clears every plate, and the room for its words."""

    def is_clear(width: float, height: float, below: float = 0) -> bool:
        area = Rect(0, 0, round(width), round(height))
        area.center = (size[0] // 2, size[1] // 2 + round(below))
        return area.collidelist(padded) < 0 and width < size[0] * 0.8 and height < size[1] * 0.8

    width, height = (length * unit for length in centre.size)
    zooms = (step / 50 for step in range(65, 15, -1))
    zoom = next((each for each in zooms if is_clear(width * each, height * each)), 0.3)
    line, below = 46 * zoom * unit, centre.words * zoom * unit
    rooms = range(round(1.5 * width * zoom), 0, -4)
    room = next((each for each in rooms if is_clear(each, line, below)), 1)
    return zoom, room


def has_room_for(size: tuple[int, int], seats: int, unit: float, flat: bool) -> bool:
    if seats <= MOST_SEATS_IN_RING:
        return True
    return ring(size, seats, unit, flat).scale * PLATE[1] * unit >= LEGIBLE_PIXELS


def seats_in_view(count: int, focus: int) -> list[int | None]:
    """The seat at each place of a ring that has no room for all. `None` stands for the rest.

    The gap travels round with the turn, so the seats in view keep their places.
    """
    places: list[int | None] = [None] * MOST_SEATS_IN_RING
    for seat in range(focus - _SEATS_BEHIND, focus - _SEATS_BEHIND + MOST_SEATS_IN_RING - 1):
        places[seat % MOST_SEATS_IN_RING] = seat % count
    return places
