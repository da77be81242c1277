"""The game in play, and everything that can be done to it."""

import random
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Self

from pi_table.errors import PiTableError
from pi_table.game import rules
from pi_table.game.state import Pick, Roll, Setup
from pi_table.storage.entries import (
    Abandoned,
    Corrected,
    Entry,
    EveningEnded,
    Left,
    Returned,
    Rolled,
    Sighting,
    Started,
    Undone,
)
from pi_table.storage.journal import Journal
from pi_table.storage.pictures import Pictures, picture_name
from pi_table.table.match import Match, Played, restore
from pi_table.table.view import TableView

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
        self.view = self._resume()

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
        self._publish(Match(self._journal.game, started))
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
        name = picture_name(self._journal.game, len(self._journal.latest))
        match = self._apply(Rolled(roll, virtual, sighting, name if jpeg else None))
        if jpeg:
            self._pictures.save(name, jpeg)
        return match.rolls[-1]

    def roll_virtual(self, picks: tuple[Pick, ...] = ()) -> Played:
        """Rolls the virtual dice, and answers any choice that is left open with its default."""
        match = self._match()
        roll = rules.with_defaults(match.state, Roll(match.virtual_faces(), picks))
        return self.roll(roll, virtual=True)

    def undo(self, count: int = 1) -> None:
        self._apply(Undone(count))

    def correct(self, index: int, roll: Roll) -> None:
        self._apply(Corrected(index, roll))

    def leave(self, seat: int) -> None:
        self._apply(Left(seat))

    def come_back(self, seat: int) -> None:
        self._apply(Returned(seat))

    def abandon(self) -> None:
        self._apply(Abandoned())

    def rematch(self) -> None:
        if (setup := self.view.same_again) is None:
            raise PiTableError("There are too few players left for a rematch.")
        self.start(setup)

    def end_evening(self) -> None:
        """Clears the standings. A game in play is void, and a carried pot goes back."""
        if self.view.match and not self.view.match.ended_evening:
            self._apply(EveningEnded())

    def picture(self, played: Played) -> bytes | None:
        return self._pictures.load(played.picture) if played.picture else None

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
            return TableView(warning=f"The last game cannot be resumed. {error}")
        idle = self._wall_clock() - match.started.clock
        long_break = idle > _LONG_BREAK and not match.ended_evening
        return TableView(0, match, self._journal.warning, long_break)

    def _match(self) -> Match:
        if self.view.match is None:
            raise PiTableError("No game has been started.")
        return self.view.match

    def _apply(self, entry: Entry) -> Match:
        match = self._match().after(entry)
        self._journal.append(entry)
        self._publish(match)
        return match

    def _publish(self, match: Match) -> None:
        self.view = TableView(self.view.revision + 1, match, self._journal.warning)
