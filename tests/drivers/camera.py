"""A camera for tests, screenshots and benchmarks."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import cv2

from pi_table.camera import messages as m
from pi_table.controller.demo import FILM
from pi_table.dice_sets import find_dice_set
from pi_table.settings import Settings
from vision.capture.film import Film
from vision.frames import Image
from vision.reading.dice_set import load_dice_set
from vision.reading.reader import Reader
from vision.results import Die, Doubt, Throw, Verdict

_DOUBTS = {Verdict.COCKED: Doubt.COCKED, Verdict.UNCLEAR: Doubt.UNCLEAR}


class ScriptedCamera:
    """Reports what it is told to, and keeps its orders."""

    def __init__(self, state: m.CameraState = m.CameraState.OFF) -> None:
        self.orders: list[m.Order] = []
        self.expected = m.Watch(0, 0, "lcr", Settings())
        self.reports: list[m.Report] = [m.CameraStatus(state, name="scripted")]

    def send(self, order: m.Order) -> None:
        self.orders = [*self.orders[-99:], order]
        if isinstance(order, m.Watch):
            self.expected = order

    def poll(self, now: float) -> list[m.Report]:
        reports, self.reports = self.reports, []
        return reports

    def close(self) -> None:
        pass

    def report(self, **details: Any) -> None:
        """That it is watching, with these details."""
        self.reports.append(m.CameraStatus(m.CameraState.WATCHING, name="scripted", **details))

    def throw(
        self,
        faces: Sequence[str],
        verdict: Verdict = Verdict.SURE,
        jpeg: bytes = b"",
        y: int = 200,
        direction: float | None = None,
    ) -> None:
        """With a doubtful verdict, the doubt is about the first die."""
        dice = tuple(
            Die(face, 200 + 90 * place, y, 50, 0, 1, 1, None if place else _DOUBTS.get(verdict))
            for place, face in enumerate(faces)
        )
        revision, dice_set = self.expected.revision, self.expected.dice_set
        throw = Throw(dice, 0.0, verdict, direction)
        self.reports.append(m.ThrowSeen(throw, jpeg, (640, 480), revision, dice_set))


_FRAME_WITH_DICE = 5.4  # seconds into the film


def preview() -> m.Preview:
    height, width = _frame().shape[:2]
    size = (320, 320 * height // width)
    small = cv2.resize(_frame(), size, interpolation=cv2.INTER_AREA)
    return m.Preview(cv2.cvtColor(small, cv2.COLOR_BGR2RGB).tobytes(), size, (width, height))


def seen_throw(
    watch: m.Watch, verdict: Verdict, faces: Sequence[str] = (), count: int = 3
) -> m.ThrowSeen:
    """The frame's dice as the reader finds them, or else with these faces."""
    dice = [replace(die, face=face) for die, face in zip(_dice(), faces, strict=False)]
    first, *others = dice or _dice()[:count]
    first = replace(first, doubt=Doubt.COCKED if verdict is Verdict.COCKED else None)
    jpeg, (height, width) = cv2.imencode(".jpg", _frame())[1].tobytes(), _frame().shape[:2]
    return m.ThrowSeen(Throw((first, *others), 0.0, verdict), jpeg, (width, height), watch.revision)


@cache
def _frame() -> Image:
    with Film(FILM) as film:
        return next(frame.image for frame in film if frame.at >= _FRAME_WITH_DICE)


@cache
def _dice() -> Sequence[Die]:
    return Reader(load_dice_set(find_dice_set("lcr"))).read(_frame()).dice
