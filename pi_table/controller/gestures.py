"""Turns the buttons' raw edges into taps and holds."""

import math
from collections.abc import Sequence

from pi_table.ui.inputs import QUIET_SECONDS, Hold, Key, KeyEvent, Tap, UndoPress

# A release counts once it has lasted this long. Raising it delays every tap.
SETTLE_SECONDS = 0.025
# Held for this long beyond a hold, the button is stuck or has a glass standing on it.
STUCK_SECONDS = 8.0


class GestureDetector:
    """One press makes one gesture, however it bounces and however long it lasts."""

    def __init__(self, hold_seconds: float) -> None:
        self._hold_seconds = hold_seconds
        self._down_at: float | None = None
        self._up_at: float | None = None  # a release that may yet prove to be a bounce
        self._quiet_since = -math.inf
        self._held = False
        self._revision: int | None = None  # of the screen when the press began

    def edge(self, pressed: bool, at: float, revision: int | None = None) -> list[Tap | Hold]:
        """The gestures that were complete before this edge."""
        complete = self.poll(at)
        if pressed:
            self._up_at = None
            if self._down_at is None:
                self._down_at, self._held, self._revision = at, at == -math.inf, revision
        elif self._down_at is not None and self._up_at is None:
            self._up_at = at
        return complete

    def poll(self, now: float) -> list[Tap | Hold]:
        if (down_at := self._down_at) is None:
            return []
        complete: list[Tap | Hold] = []
        until = now if self._up_at is None else self._up_at
        if not self._held and until - down_at >= self._hold_seconds:
            self._held = True
            complete.append(Hold(down_at, self._revision))
        if self._up_at is not None and now - self._up_at >= SETTLE_SECONDS:
            if not self._held:
                is_mashed = down_at - self._quiet_since < QUIET_SECONDS
                complete.append(Tap(down_at, is_mashed, self._revision))
            self._quiet_since, self._down_at, self._up_at = until, None, None
        return complete

    def progress(self, now: float) -> float | None:
        """How far a press has come towards a hold, from 0 to 1. None when there is none."""
        if self._down_at is None or self._held:
            return None
        return min(1.0, max(0.0, now - self._down_at) / self._hold_seconds)

    def is_stuck(self, now: float) -> bool:
        limit = self._hold_seconds + STUCK_SECONDS
        return self._down_at is not None and self._up_at is None and now - self._down_at > limit


class KeyGestures:
    """Each key has its own gestures, so that a stuck one leaves the others working."""

    def __init__(self, hold_seconds: float) -> None:
        self._keys = {key: GestureDetector(hold_seconds) for key in Key if key is not Key.UNDO}
        self._undo_edge_at = -math.inf

    def edge(self, edge: KeyEvent) -> Sequence[Tap | Hold | UndoPress]:
        if edge.key is not Key.UNDO:
            return self._keys[edge.key].edge(edge.pressed, edge.at, edge.revision)
        quiet, self._undo_edge_at = edge.at - self._undo_edge_at, edge.at
        return [UndoPress(edge.revision)] if edge.pressed and quiet >= QUIET_SECONDS else []

    def poll(self, now: float) -> list[Tap | Hold]:
        return [gesture for key in self._keys.values() for gesture in key.poll(now)]

    def progress(self, now: float) -> float | None:
        shares = (key.progress(now) for key in self._keys.values())
        return max((share for share in shares if share is not None), default=None)

    def is_stuck(self, now: float) -> bool:
        return self._keys[Key.MAIN].is_stuck(now)
