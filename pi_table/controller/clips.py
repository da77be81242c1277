"""Tells the camera which throws to keep a clip of, and what their right answers are."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from uuid import uuid4

from pi_table.camera.labels import Label, Outcome
from pi_table.camera.messages import CameraStatus, KeepClip, ThrowSeen
from pi_table.events import PassedOver, PassReason, ThrowsReplaced
from pi_table.game import rules
from pi_table.game.steps import AppliedAdjustment, ScoredRoll
from pi_table.table.commands import Listed, ScoreRoll, TableChange
from pi_table.table.corrections import Throw
from pi_table.table.match import Match
from pi_table.table.state import TableState
from pi_table.ui.state import KioskState
from vision.results import Verdict

_REMEMBERED = 60  # throws, which is far more than the camera holds frames of
_AFTER_READING = 0.3  # seconds that a clip goes on for
# Dice are passed on and played with all evening. Such a throw is kept only once it is counted.
_HARMLESS = PassReason.UNSEEN, PassReason.OUT_OF_TURN, PassReason.NO_LONGER_FITS


def _new_file() -> str:
    return f"{uuid4().hex[:12]}.mp4"


@dataclass
class _KnownThrow:
    seen: ThrowSeen
    unanswered: Label
    picture: str | None = None  # by which the game lists it
    kept: Label | None = None
    file: str = field(default_factory=_new_file)


class ClipChooser:
    """Times are on the frames' clock. A clip begins where the throw before it ended."""

    def __init__(self) -> None:
        self._throws: deque[_KnownThrow] = deque(maxlen=_REMEMBERED)
        self._throw_ends: deque[float] = deque(maxlen=_REMEMBERED)
        self._movement_starts: deque[float] = deque(maxlen=_REMEMBERED)
        self._status_at = -math.inf

    def see(self, report: CameraStatus | ThrowSeen, kiosk: KioskState) -> None:
        if isinstance(report, CameraStatus):
            self._status_at = report.at
            if report.busy and not kiosk.camera.busy:
                self._movement_starts.append(report.at)
        elif report.throw.verdict is Verdict.SURE:
            self._throw_ends.append(report.throw.at)

    def checked(self, label: Label, seen: ThrowSeen | None) -> Iterator[KeepClip]:
        """For a throw of the camera check."""
        if label.outcome is not Outcome.RIGHT:
            yield self._order(_new_file(), label, seen.throw.at if seen else math.inf)
        self._throw_ends.append(seen.throw.at if seen else self._status_at)

    def follow(
        self, command: TableChange, listed: Sequence[Listed], before: TableState, kiosk: KioskState
    ) -> Iterator[KeepClip]:
        """`listed` is what the command has just added to the end of the match's throws."""
        match = kiosk.table.match
        if not (match and before.match and match.number == before.match.number):
            self._throws.clear()
            return
        wanted = rules.dice_wanted(before.match.state)
        if (asked := kiosk.table.throw_in_question) and self._is_new_doubt(asked):
            self._known(asked, kiosk.label(asked, None, wanted))
        for added, throw in zip(reversed(listed), reversed(match.throws), strict=False):
            if (seen := added.seen) and not isinstance(throw, AppliedAdjustment):
                self._known(seen, kiosk.label(seen, None, wanted)).picture = throw.picture
                if isinstance(added, ScoreRoll) or added.reason != PassReason.UNSEEN:
                    self._throw_ends.append(seen.throw.at)
        pictured = {each.picture: each for each in _real_throws(match.throws) if each.picture}
        for known in self._throws:
            if (label := _label(known, pictured.get(known.picture or ""))) != known.kept:
                known.kept = label
                yield self._order(known.file, label, known.seen.throw.at)
        if kiosk.reads_dice and len(_missed(match.throws)) > len(_missed(before.match.throws)):
            yield from self._entered_by_hand(command, match, kiosk)

    def _is_new_doubt(self, seen: ThrowSeen) -> bool:
        """One clip will do, however often the question changes. Dice may yet follow too few."""
        since = self._start_of(seen.throw.at)
        is_first = all(each.seen.throw.at <= since or not each.kept for each in self._throws)
        return is_first and seen.throw.verdict in (Verdict.COCKED, Verdict.UNCLEAR)

    def _known(self, seen: ThrowSeen, unanswered: Label) -> _KnownThrow:
        if not (known := next((each for each in self._throws if each.seen is seen), None)):
            self._throws.append(known := _KnownThrow(seen, unanswered))
        return known

    def _entered_by_hand(
        self, command: TableChange, match: Match, kiosk: KioskState
    ) -> Iterator[KeepClip]:
        if not isinstance(command, ScoreRoll | ThrowsReplaced):
            return
        later = match.throws[command.place if isinstance(command, ThrowsReplaced) else -1 :]
        for roll in _missed(later)[:1]:
            label, following = kiosk.label(None, roll.faces, len(roll.faces)), _real_throws(later)
            pictures = {each.picture for each in following} - {None}
            times = [each.seen.throw.at for each in self._throws if each.picture in pictures]
            if not pictures:
                yield self._order(_new_file(), label, math.inf)
                self._throw_ends.append(self._status_at)
            elif len(times) >= len(pictures):  # it ends before the next throw begins
                until = _latest_before(min(times), self._movement_starts) - _AFTER_READING
                yield KeepClip(_new_file(), label, self._start_of(until), until)

    def _order(self, file: str, label: Label | None, at: float) -> KeepClip:
        return KeepClip(file, label, self._start_of(at), at + _AFTER_READING)

    def _start_of(self, at: float) -> float:
        return _latest_before(at, self._throw_ends)


def _label(known: _KnownThrow, throw: Throw | None) -> Label | None:
    """None if the camera did well. Without `throw`, it is in question or was undone."""
    if isinstance(throw, ScoredRoll):
        label = replace(known.unanswered, wanted=len(throw.faces), thrown=throw.faces)
        return None if label.outcome is Outcome.RIGHT else label
    if throw and throw.reason == PassReason.STRUCK_OUT:
        return replace(known.unanswered, thrown=())
    if throw and throw.reason in _HARMLESS:
        return known.kept
    return known.unanswered if throw or known.seen.throw.verdict is not Verdict.UNSEEN else None


def _real_throws(entries: Sequence[Throw | AppliedAdjustment]) -> list[Throw]:
    return [
        each
        for each in entries
        if isinstance(each, PassedOver) or (isinstance(each, ScoredRoll) and not each.virtual)
    ]


def _missed(entries: Sequence[Throw | AppliedAdjustment]) -> list[ScoredRoll]:
    return [e for e in _real_throws(entries) if isinstance(e, ScoredRoll) and not e.sighting]


def _latest_before(at: float, times: Sequence[float]) -> float:
    return max((each for each in times if each < at), default=-math.inf)
