"""The game in play, and everything that can be done to it."""

import random
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Self

from pi_table.camera.messages import ThrowSeen
from pi_table.errors import PiTableError
from pi_table.game.state import Setup
from pi_table.storage.entries import (
    Abandoned,
    Corrected,
    Entry,
    EveningEnded,
    Left,
    PassedOver,
    Reason,
    Redealt,
    Returned,
    Rolled,
    Sighting,
    Started,
)
from pi_table.storage.journal import Journal
from pi_table.storage.pictures import Pictures, picture_name
from pi_table.table.breaks import Breaks
from pi_table.table.commands import Listed, PassOver, Redraft, Remember, Score, Start, TableCommand
from pi_table.table.match import Match, restore
from pi_table.table.unanswered import Unanswered
from pi_table.table.view import Pending, TableView
from pi_table.wording import say
from vision.results import Verdict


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
        self.breaks = Breaks(wall_clock, self.view.match.started if self.view.match else None)

    def apply(self, command: TableCommand) -> list[Listed]:
        """Gives what was added to the list of throws, which may be a question left unanswered."""
        listed: list[Listed] = [command] if isinstance(command, Listed) else []
        if isinstance(command, Score | Start | Abandoned | EveningEnded):
            # First, so that the list keeps the order of events.
            seen = command.seen if isinstance(command, Score) else None
            listed = self._leave_behind(seen, is_question=False) + listed
        seen, faces = self.view.pending.seen, self.view.pending.faces
        self._carry_out(command)
        if isinstance(command, Corrected | Redealt) and seen and faces:  # it awaited a choice
            return self.apply(PassOver(Reason.NO_LONGER_FITS.value, seen.throw.at, seen))
        return listed or self._leave_behind(self.view.pending.seen, not self.view.pending.faces)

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
            boot=self.breaks.boot,
        )
        self._journal.append(started)
        self._publish(Match(self._journal.game, started), Pending())
        self.view = replace(self.view, changed_draft=None)
        if last:
            keep = {played.picture for played in last.rolls if played.worth_reporting}
            self._pictures.thin_out(last.number, keep)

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
        return TableView(0, match, self._journal.warning)

    def _leave_behind(self, successor: ThrowSeen | None, is_question: bool) -> list[Listed]:
        if (seen := self._unanswered.replace(successor, is_question)) is None:
            return []
        reason = Reason.WRONG_DICE if seen.throw.verdict is Verdict.SURE else seen.throw.verdict
        return self.apply(PassOver(reason.value, seen.throw.at, seen))

    def _carry_out(self, command: TableCommand) -> None:
        match = self.view.match
        match command:
            case Start(setup):
                self.start(setup)
            case Remember(pending):
                self.view = replace(self.view, pending=pending)
            case Redraft(draft):
                planning = not (match and match.in_play)
                self.view = replace(self.view, changed_draft=draft, planning=planning)
            case Score(roll, virtual, seen):
                self._record(Rolled(roll, virtual, *self._evidence(seen)), seen)
            case PassOver(reason, _, seen):
                sighting, picture = self._evidence(seen)
                entry = PassedOver(reason, sighting.faces if sighting else (), sighting, picture)
                # A blind stretch is listed once, however often the light comes and goes.
                if seen or not match or match.throws[-1:] != (entry,):
                    self._record(entry, seen)
            case EveningEnded() if not match or match.ended_evening:
                pass
            case _:
                self._record(command)

    def _evidence(self, seen: ThrowSeen | None) -> tuple[Sighting | None, str | None]:
        """What the camera read, and the name that the next entry's picture will have."""
        if seen is None:
            return None, None
        picture = picture_name(self._journal.game, len(self._journal.latest)) if seen.jpeg else None
        return Sighting(seen.faces, seen.throw.sure, seen.dice_set), picture

    def _record(self, entry: Entry, seen: ThrowSeen | None = None) -> None:
        if self.view.match is None:
            raise PiTableError("No game has been started.")
        match, (_, picture) = self.view.match.after(entry), self._evidence(seen)
        self._journal.append(entry)
        if seen and picture:
            self._pictures.save(picture, seen.jpeg)
        if isinstance(entry, PassedOver):  # it is still the same turn, and the same revision
            self.view = replace(self.view, match=match, warning=self._journal.warning)
        else:  # a guest who comes or goes does not interrupt the turn
            pending = self.view.pending if isinstance(entry, Left | Returned) else Pending()
            self._publish(match, pending)

    def _publish(self, match: Match, pending: Pending) -> None:
        revision, draft = self.view.revision + 1, self.view.changed_draft
        self.view = TableView(revision, match, self._journal.warning, pending, draft)
        self.breaks.note_play()
