"""A camera for tests, screenshots and benchmarks."""

from collections.abc import Sequence
from typing import Any

from pi_table.camera import messages as m
from pi_table.settings import Settings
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
        self, faces: Sequence[str], verdict: Verdict = Verdict.SURE, jpeg: bytes = b"", y: int = 200
    ) -> None:
        """With a doubtful verdict, the doubt is about the first die."""
        dice = tuple(
            Die(face, 200 + 90 * place, y, 50, 0, 1, 1, None if place else _DOUBTS.get(verdict))
            for place, face in enumerate(faces)
        )
        revision, dice_set = self.expected.revision, self.expected.dice_set
        throw = Throw(dice, 0.0, verdict)
        self.reports.append(m.ThrowSeen(throw, jpeg, (640, 480), revision, dice_set))
