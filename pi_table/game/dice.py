"""Faces, and what the faces of ordinary pip dice stand for."""

from pi_table.errors import PiTableError

LEFT, CENTRE, RIGHT, DOT, WILD = "L", "C", "R", "dot", "wild"
SYMBOLS = (LEFT, CENTRE, RIGHT, DOT, WILD)
PIPS = ("1", "2", "3", "4", "5", "6")
USUAL_PIPS = "456"
MOST_DICE = 3  # in one roll

PLAIN_DIE = (LEFT, CENTRE, RIGHT, DOT, DOT, DOT)
WILD_DIE = (LEFT, CENTRE, RIGHT, WILD, DOT, DOT)


def parse_pips(text: str) -> str:
    """The pip faces for L, C and R as three digits, from "456", "4/5/6" or "4, 5, 6"."""
    digits = [each for each in text if each not in "/,;- \t"]
    if len(digits) != 3 or len(set(digits) & set(PIPS)) != 3:
        raise PiTableError(
            f"{text!r} cannot map pip dice. Give three different faces from 1 to 6, "
            "for L, C and R, such as 4/5/6."
        )
    return "".join(digits)


def pip_meanings(die: tuple[str, ...], pips: str) -> dict[str, str]:
    """The symbol for each pip face. The die's last three faces go to the rest, lowest first."""
    rest = [face for face in PIPS if face not in pips]
    return dict(zip([*pips, *rest], die, strict=True))
