"""Learns how squarely this camera sees dice, so that it can tell a slighter lean than the reader.

In one picture, a die that leans by 30° looks like a flat one under a tilted camera.
"""

from collections.abc import Iterable
from dataclasses import replace

from vision.results import Die, Doubt

ENOUGH = 8  # flat dice, none of them with a legible side, that show the camera to be overhead
LEANING_SIDE = 0.55  # of a side, beside the top: about 29°


class Leaning:
    def __init__(self) -> None:
        self._flat = 0
        self._tilted = False

    def accept(self, dice: Iterable[Die]) -> None:
        for die in dice:
            self._flat += 1
            self._tilted |= die.side > 0

    def judged(self, die: Die) -> Die:
        overhead = self._flat >= ENOUGH and not self._tilted
        return replace(die, doubt=Doubt.COCKED) if overhead and die.side > LEANING_SIDE else die
