"""Every way that the classic dice can fall."""

from itertools import product

from pi_table.game.dice import CENTRE, LEFT, MOST_DICE, PLAIN_DIE, RIGHT

WAYS = len(PLAIN_DIE) ** MOST_DICE


def throws(dice: int) -> list[tuple[int, int, int]]:
    """The Ls, Cs and Rs of `WAYS` equally likely throws of this many dice."""
    return [
        (faces[:dice].count(LEFT), faces[:dice].count(CENTRE), faces[:dice].count(RIGHT))
        for faces in product(PLAIN_DIE, repeat=MOST_DICE)
    ]
