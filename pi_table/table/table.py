"""The game in play, and everything that can be done to it."""

import random
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Self

from pi_table.camera.messages import ThrowSeen
from pi_table.errors import PiTableError
from pi_table.game.state import Roll, Setup
from pi_table.storage.entries import (
    Abandoned,
    Entry,
    EveningEnded,
    Left,
    PassedOver,
    Reason,
    Returned,
    Rolled,
    Sighting,
    Started,
)
from pi_table.storage.journal import Journal
from pi_table.storage.pictures import Pictures, picture_name
from pi_table.table.commands import (
    PassOver,
    Recorded,
    Redraft,
    Remember,
    Score,
    Start,
    TableCommand,
)
from pi_table.table.match import Match, Played, restore
from pi_table.table.unanswered import Unanswered
from pi_table.table.view import Pending, TableView
from pi_table.wording import say
from vision.results import Verdict

_LONG_BREAK = 8 * 3600  # seconds since the last game began


class Table:
    """With no folder, nothing touches the disk. An illegal action raises and changes nothing."""

    def __init__(
        self,
        folder: Path | None = None,
        rng: random.Random | None = None,
        wall_clock: Callable[[], float] = time.time,
    ) -> None:
        self._rng = rng or random.SystemRandom()
        self._wall_clock = wall_clock
        self._journal = Journal(folder)
        self._pictures = Pictures(folder if self._journal.owns_folder else None)
        self._unanswered = Unanswered()
        self.view = self._resume()

    def apply(self, command: TableCommand) -> list[PassOver]:
        """Gives the throws that were passed over, since a question may now go unanswered."""
        if isinstance(command, PassOver):
            self._pass_over(command)
            return [command]
        if isinstance(command, Score | Start | Abandoned | EveningEnded):
            # First, so that the list keeps the order of events.
            seen = command.seen if isinstance(command, Score) else None
            lost = self._leave_behind(seen, is_question=False)
            self._carry_out(command)
            return lost
        self._carry_out(command)
        return self._leave_behind(self.view.pending.seen, not self.view.pending.faces)

    def start(self, setup: Setup) -> None:
        """Begins a game. One that is still in play is abandoned."""
        last = self.view.match
        started = Started(
            replace(setup, carried=self.view.carried_into(setup)),
            seed=f"{self._rng.getrandbits(128):032x}",
            clock=int(self._wall_clock()),
            standings=self.view.evening.standings,
            evening=last.started.evening + last.ended_evening if last else 1,
            earlier_names=self.view.earlier_names,
        )
        self._journal.append(started)
        self._publish(Match(self._journal.game, started), Pending())
        self.view = replace(self.view, changed_draft=None)
        if last:
            keep = {played.picture for played in last.rolls if played.worth_reporting}
            self._pictures.thin_out(last.number, keep)

    def roll(
        self,
        roll: Roll,
        *,
        virtual: bool = False,
        sighting: Sighting | None = None,
        jpeg: bytes | None = None,
    ) -> Played:
        picture = self._picture_name() if jpeg else None
        return self._record(Rolled(roll, virtual, sighting, picture), jpeg).rolls[-1]

    def picture(self, name: str) -> bytes | None:
        return self._pictures.load(name)

    def close(self) -> None:
        self._journal.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _resume(self) -> TableView:
        entries = [record.entry for record in self._journal.latest]
        if not entries:
            return TableView(warning=self._journal.warning)
        try:
            match = restore(self._journal.game, entries)
        except PiTableError as error:
            return TableView(warning=say("The last game cannot be resumed. {why}", why=error))
        idle = self._wall_clock() - match.started.clock
        long_break = idle > _LONG_BREAK and not match.ended_evening
        return TableView(0, match, self._journal.warning, long_break)

    def _leave_behind(self, successor: ThrowSeen | None, is_question: bool) -> list[PassOver]:
        if (seen := self._unanswered.replace(successor, is_question)) is None:
            return []
        is_sure = seen.throw.verdict is Verdict.SURE
        return self.apply(PassOver(str(Reason.WRONG_DICE if is_sure else seen.throw.verdict), seen))

    def _carry_out(self, command: TableCommand) -> None:
        match command:
            case Start(setup):
                self.start(setup)
            case Score(roll, virtual, None):
                self.roll(roll, virtual=virtual)
            case Score(roll, virtual, ThrowSeen() as seen):
                self.roll(roll, virtual=virtual, sighting=_sighting(seen), jpeg=seen.jpeg)
            case Remember(pending):
                self.view = replace(self.view, pending=pending)
            case Redraft(draft):
                in_play = self.view.match and self.view.match.in_play
                self.view = replace(self.view, changed_draft=draft, planning=not in_play)
            case EveningEnded() if not self.view.match or self.view.match.ended_evening:
                pass
            case _ if isinstance(command, Recorded):
                self._record(command)

    def _pass_over(self, command: PassOver) -> None:
        reason, seen = command.reason, command.seen
        if seen:
            sighting, picture = _sighting(seen), self._picture_name() if seen.jpeg else None
            self._record(PassedOver(reason, sighting.faces, sighting, picture), seen.jpeg)
        elif not self.view.match or self.view.match.throws[-1:] != (PassedOver(reason),):
            self._record(PassedOver(reason))  # once, however often the light comes and goes

    def _picture_name(self) -> str:
        return picture_name(self._journal.game, len(self._journal.latest))

    def _record(self, entry: Entry, jpeg: bytes | None = None) -> Match:
        if self.view.match is None:
            raise PiTableError("No game has been started.")
        match, picture = self.view.match.after(entry), self._picture_name()
        self._journal.append(entry)
        if jpeg:
            self._pictures.save(picture, jpeg)
        if isinstance(entry, PassedOver):  # it is still the same turn, and the same revision
            self.view = replace(self.view, match=match, warning=self._journal.warning)
        else:  # a guest who comes or goes does not interrupt the turn
            pending = self.view.pending if isinstance(entry, Left | Returned) else Pending()
            self._publish(match, pending)
        return match

    def _publish(self, match: Match, pending: Pending) -> None:
        revision, draft = self.view.revision + 1, self.view.changed_draft
        self.view = TableView(revision, match, self._journal.warning, False, pending, draft)


def _sighting(seen: ThrowSeen) -> Sighting:
    faces = tuple(die.face for die in seen.throw.dice)
    return Sighting(faces, seen.throw.sure, seen.dice_set)
