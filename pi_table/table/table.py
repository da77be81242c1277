"""Carries out commands: each event is checked and saved, and only then changes the state."""

import logging
import random
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import Self

from pi_table.clock import Clock, now
from pi_table.errors import PiTableError
from pi_table.events import (
    Abandoned,
    Adjusted,
    EveningEnded,
    Event,
    GuestEvent,
    GuestsImported,
    GuestsSeated,
    NextGamePlanned,
    PassedOver,
    PassReason,
    PlayersRenamed,
    Started,
    TurnInProgress,
)
from pi_table.files import move, numbered
from pi_table.game.state import Setup
from pi_table.game.steps import CameraReading
from pi_table.i18n import translatable
from pi_table.settings import Settings
from pi_table.storage.journal import Journal
from pi_table.storage.pictures import PictureStore, picture_name
from pi_table.table import migration
from pi_table.table.awards import awards_for
from pi_table.table.commands import (
    Edit,
    Listed,
    PassOver,
    ReopenGame,
    ScoreRoll,
    StartGame,
    TableChange,
    TableCommand,
    UpdateTurn,
    why_in_question,
)
from pi_table.table.evening import Evening, evening_of
from pi_table.table.guests import Roster
from pi_table.table.loader import EveningStats, HistoryLoader
from pi_table.table.match import Match, restore
from pi_table.table.state import PendingTurn, TableState
from pi_table.table.throws import ThrowSeen, UnansweredThrow
from vision.results import Region

LONG_BREAK = 8 * 3600  # seconds without play, after which it may be a new evening

_log = logging.getLogger(__name__)


class Table:
    """With no folder, nothing touches the disk. `currency` is for an earlier release's games."""

    def __init__(
        self,
        folder: Path | None = None,
        rng: random.Random | None = None,
        clock: Clock = now,
        tray: Region = Settings.region,
        currency: str = Settings.currency,
    ) -> None:
        self.folder, self._rng, self._clock = folder, rng or random.SystemRandom(), clock
        self._journal = Journal(folder)
        general = (record.entry for record in self._journal.general)
        imported = migration.imported_currency(general)
        self._old_currency = currency if imported is None else imported
        self._pictures = PictureStore(folder if self._journal.owns_folder else None, tray)
        self._history = HistoryLoader(folder, self._old_currency)
        self._evening_stats = EveningStats(self._journal)
        self._unanswered = UnansweredThrow()
        self._pictured: deque[tuple[ThrowSeen, str]] = deque(maxlen=16)  # already saved
        self._guests_are_imported = False
        self._guest_records = 0  # that the roster was made from
        self._warning: str | None = None
        self.game_before: list[Event] = []
        self.state = TableState()
        self._resume()
        self._played_at = self.state.match.started.timestamp if self.state.match else clock()
        self._pass_over_the_open_question()

    def execute(self, command: TableChange) -> list[Listed]:
        """Gives what was added to the list of throws, which may be a question left unanswered.

        Raises PiTableError for a command that is not legal now.
        """
        listed: list[Listed] = [command] if isinstance(command, Listed) else []
        if isinstance(command, ScoreRoll | StartGame | ReopenGame | Abandoned | EveningEnded):
            # First, so that the list keeps the order of events.
            seen = command.seen if isinstance(command, ScoreRoll) else None
            listed = self._leave_behind(seen, is_question=False) + listed
        waiting, question = self.state.saved_turn, self.state.throw_in_question
        if isinstance(command, TableCommand):
            command.run(self)
        else:
            self.record(command)
        if question and _may_explain_a_throw(command) and self._awaits_a_person():
            UpdateTurn(PendingTurn(seen=question)).run(self)
        if isinstance(command, Edit) and waiting.faces and not waiting.virtual:
            reason = PassReason.NO_LONGER_FITS.value
            self.record(PassedOver(reason, waiting.faces, waiting.sighting, waiting.picture))
        pending = self.state.pending
        return listed or self._leave_behind(pending.seen, is_question=not pending.faces)

    def start(self, setup: Setup) -> None:
        self.execute(StartGame(setup))

    def refresh(self) -> None:
        """Takes up the earlier games, once they have been loaded."""
        if (history := self._history.history) is not self.state.earlier_games:
            self.state = replace(self.state, earlier_games=history)

    def break_has_passed(self) -> bool:
        """True once for each break. A boot is one, since a Pi cannot tell how long it was off."""
        now, then = self._clock(), self._played_at
        if now.boot == then.boot and now.seconds_since(then) <= LONG_BREAK:
            return False
        self._played_at = now
        return True

    def picture(self, name: str) -> bytes | None:
        return self._pictures.load(name)

    def close(self) -> None:
        self._history.close()
        self._pictures.close()
        self._journal.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    # What commands are made of.

    def record(self, event: Event, seen: ThrowSeen | None = None) -> None:
        """`seen` is the throw whose picture the event names."""
        state, match = self.state, self.state.match
        if isinstance(event, GuestEvent):
            if state.roster.after([event]) != state.roster:
                self._commit(state, event)
            return
        if isinstance(event, EveningEnded) and (not match or match.ended_evening):
            return
        state, picture = state.after(event), self.evidence(seen)[1]
        if isinstance(event, TurnInProgress):
            state = replace(state, pending=replace(state.pending, seen=seen))
        self._commit(state, event)
        if seen and picture and all(name != picture for __, name in self._pictured):
            self._pictures.save(picture, seen.jpeg)
            self._pictured.append((seen, picture))

    def evidence(self, seen: ThrowSeen | None) -> tuple[CameraReading | None, str | None]:
        """What the camera read, and the name that its picture has or will have."""
        if seen is None:  # after a restart, only the journal knows about a roll that is waiting
            turn = self.state.saved_turn
            return (turn.sighting, turn.picture) if turn.faces else (None, None)
        new_name = picture_name(self._journal.game, len(self._journal.latest))
        name = next((name for saved, name in self._pictured if saved is seen), new_name)
        direction = None if seen.throw.direction is None else round(seen.throw.direction)
        reading = CameraReading(seen.faces, seen.throw.sure, seen.dice_set, direction)
        return reading, name if seen.jpeg else None

    def begin_game(self, setup: Setup, seed: str | None, events: Sequence[Event]) -> None:
        """Records the start and the `events` after it, all or none. With no seed, draws one."""
        last, timestamp = self.state.match, self._clock()
        evening = evening_of(last) if last and not last.ended_evening else Evening()
        started = Started(
            setup,
            seed or f"{self._rng.getrandbits(128):032x}",
            clock=timestamp.unix,
            standings=evening.guests,
            evening=self.state.evening_number,
            boot=timestamp.boot,
            paid=evening.paid,
            uptime=timestamp.uptime,
            debts=evening.debts,
        )
        state = TableState(
            self.state.revision + 1,
            Match(self._journal.game + 1, started),
            roster=self.state.roster,
            match_before=last,
            earlier_games=self.state.earlier_games,
        )
        in_game = (each for each in events if not isinstance(each, GuestEvent))
        self.game_before = self._events
        self._commit(reduce(TableState.after, in_game, state), started, *events)
        self._pictured.clear()
        if last:
            self._evening_stats.add(last)
            self._history.add(last)
            self.refresh()
            keep = {played.picture for played in last.rolls if played.worth_reporting}
            self._pictures.thin_out(last.number, keep)

    def load_history(self) -> None:
        self._history.begin(self._journal.game)
        self.refresh()

    def count_awards(self) -> None:
        stats = self._evening_stats.up_to(self.state.match) if self.state.match else ()
        self.state = replace(self.state, awards=awards_for(stats, self.state.roster))

    @property
    def _events(self) -> list[Event]:
        events = [record.entry for record in self._journal.latest]
        return events and migration.upgraded(events, self._old_currency)

    def _awaits_a_person(self) -> bool:
        match = self.state.match
        return bool(match and match.in_play and not match.is_computer(match.state.turn))

    def _commit(self, state: TableState, *events: Event) -> None:
        self._journal.append(*events)
        if state.revision != self.state.revision:
            self._played_at = self._clock()
        if state.match and state.match.number != self._journal.game:  # the disk was read only now
            state = replace(state, match=replace(state.match, number=self._journal.game))
        self.state = state
        self._update_guests()
        self._follow_renames()

    def _follow_renames(self) -> None:
        """A game in play calls its players by the names that they have now."""
        match, roster = self.state.match, self.state.roster
        if match and match.in_play:
            names = tuple(roster.current(each.guest, each.name)[1] for each in match.setup.players)
            with suppress(PiTableError):  # two of them would share a name
                if names != match.setup.names:
                    self.record(PlayersRenamed(names))

    def _resume(self) -> None:
        number, events, state = self._journal.game, self._events, self.state
        try:
            if events:
                state = replace(state, match=restore(number, events[:1]))
                state = reduce(TableState.after, events[1:], state)
            else:
                general = (record.entry for record in self._journal.general)
                plans = (each for each in general if isinstance(each, NextGamePlanned))
                state = reduce(TableState.after, plans, state)
        except PiTableError as error:
            state = self.state
            self._warning = translatable("The last game cannot be resumed. {why}", why=error)
        if state.match and not state.match.state.over:
            before = dict(self._journal.games_before(1)).get(number - 1, [])
            self.game_before = before and migration.upgraded(before, self._old_currency)
        with suppress(PiTableError):
            if self.game_before:
                state = replace(state, match_before=restore(number - 1, self.game_before))
        self.state = replace(state, revision=0)
        self._update_guests()
        self._warning = None

    def _pass_over_the_open_question(self) -> None:
        """The camera has forgotten those dice, so the throw goes into the list instead."""
        turn = self.state.saved_turn
        if turn.reason and turn.sighting:
            self.record(TurnInProgress(turn.picks))
            self.record(PassedOver(turn.reason, turn.sighting.faces, turn.sighting, turn.picture))

    def _update_guests(self) -> None:
        """The roster is made again whenever the journal has more to say about guests."""
        if self._journal.owns_folder and not self._guests_are_imported:
            self._import_guests()
        roster, records = self.state.roster, self._journal.general
        if self._guest_records != len(records):
            self._guest_records, roster = len(records), Roster().after(r.entry for r in records)
        self.state = replace(
            self.state, roster=roster, warning=self._journal.warning or self._warning
        )

    def _import_guests(self) -> None:
        assert self.folder
        path, match = self.folder / migration.GUEST_FILE, self.state.match
        events = [record.entry for record in self._journal.general]
        imported: list[GuestEvent] = []
        if migration.imported_currency(events) is not None:
            self._guests_are_imported = True
            return
        has_old_games = match is not None and match.started.is_from_earlier_release
        try:
            imported = migration.guests_in_file(path)
        except (FileNotFoundError, ValueError) as error:
            if has_old_games:
                imported = migration.guests_in_games(self._journal.starts())
            if isinstance(error, ValueError):
                self._warning = translatable("The list of guests is damaged. Check the names.")
                with suppress(OSError):
                    move(path, numbered(self.folder, "guests-damaged-{}.json"))
        except OSError as error:
            _log.warning("%s cannot be read: %s", path, error)
            return
        self._guests_are_imported = True
        if imported or has_old_games:
            # If the file could not be read at first, what has happened since then still counts.
            since = [each for each in events if isinstance(each, GuestEvent)]
            since += [GuestsSeated(tuple(e.id for e in Roster().after(since).guests))] * bool(since)
            self._journal.append(*imported, *since, GuestsImported(self._old_currency))

    def _leave_behind(self, successor: ThrowSeen | None, is_question: bool) -> list[Listed]:
        if (seen := self._unanswered.replace(successor, is_question)) is None:
            return []
        return self.execute(PassOver(why_in_question(seen), seen.throw.at, seen))


def _may_explain_a_throw(command: TableChange) -> bool:
    """New chip counts may include that throw already, so its question does not outlast them."""
    if isinstance(command, Adjusted):
        return command.change.chips is None and command.change.pot is None
    return isinstance(command, Edit)
