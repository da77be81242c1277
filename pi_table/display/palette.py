"""The colours. Large areas stay dark and steady, because the screen also lights the dice tray."""

from typing import TypeAlias

Colour: TypeAlias = tuple[int, int, int]

BLACK = (0, 0, 0)
BACKDROP = (15, 19, 28)
PANEL = (27, 33, 46)
PLATE = (36, 44, 62)
RAISED = (43, 52, 70)
INK = (22, 24, 32)
CREAM = (255, 248, 232)
MUTED = (160, 171, 190)
GOLD = (255, 203, 82)
ALERT = (255, 138, 101)
GOOD = (122, 226, 160)

FELT = (24, 122, 88)
FELT_SHADE = (9, 58, 46)
ENDGAME_FELT = (146, 34, 52)
ENDGAME_SHADE = (54, 12, 26)
FELT_TEXT = (190, 232, 210)
WOOD = (112, 68, 40)
CHIP = (222, 58, 64)
DRINK = (244, 172, 48)
BOTTLE = (104, 134, 146)

# All light enough to carry dark lettering, and neighbours differ in hue.
_SEATS = (
    (255, 128, 120),
    (104, 190, 255),
    (255, 216, 102),
    (196, 156, 255),
    (132, 226, 150),
    (255, 158, 210),
    (96, 224, 220),
    (255, 172, 92),
    (160, 174, 255),
    (204, 232, 104),
    (226, 190, 160),
    (214, 222, 232),
)


def seat_colour(seat: int) -> Colour:
    return _SEATS[seat % len(_SEATS)]


def cloth(is_endgame: bool) -> tuple[Colour, Colour]:
    """Where the lamp falls, and in the shade."""
    return (ENDGAME_FELT, ENDGAME_SHADE) if is_endgame else (FELT, FELT_SHADE)


def mix(first: Colour, second: Colour, share: float) -> Colour:
    """The first colour with a share, from 0 to 1, of the second."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue
