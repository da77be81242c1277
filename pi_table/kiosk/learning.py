"""Tells the camera which faces people have confirmed or corrected, so that it learns their dice."""

from collections import deque
from collections.abc import Callable
from uuid import uuid4

from pi_table.camera.messages import Learn
from pi_table.table.match import Played
from vision.results import Die, Doubt

_REMEMBERED_THROWS = 60  # the journal keeps no ink, so an older correction teaches nothing


class Confirmations:
    def __init__(self, send: Callable[[Learn], None]) -> None:
        self._send = send
        self._throws: deque[tuple[str, str, tuple[Die, ...]]] = deque(maxlen=_REMEMBERED_THROWS)

    def scored(self, played: Played, dice: tuple[Die, ...]) -> None:
        if played.picture:
            self._throws.append((played.picture, uuid4().hex, dice))
            if played.worth_reporting:
                self.corrected(played)

    def corrected(self, played: Played) -> None:
        for picture, throw, dice in self._throws:
            if (
                picture == played.picture
                and played.sighting
                and len(dice) == len(played.roll.faces)
            ):
                faces = tuple(
                    (face, die.ink)
                    for face, die in zip(played.roll.faces, dice, strict=True)
                    # A leaning die shows a bad likeness of any face.
                    if die.doubt is not Doubt.COCKED and (die.doubt or face != die.face)
                )
                self._send(Learn(played.sighting.dice_set, throw, faces))
