"""The game in play, and everything that can be done to it."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import Self

from pi_table.camera.messages import ThrowSeen
from pi_table.clock import Clock, now
from pi_table.errors import PiTableError
from pi_table.events import (
    Abandoned,
    CameraReading,
    Corrected,
    EveningEnded,
    Event,
    Left,
    Paid,
    PassedOver,
    PassReason,
    Returned,
    Rolled,
    Started,
    ThrowsReplaced,
    Undone,
    Voided,
)
from pi_table.game.state import Setup
from pi_table.i18n import _
from pi_table.settings import Settings
from pi_table.storage.guest_file import GuestFile
from pi_table.storage.journal import Journal
from pi_table.storage.pictures import PictureStore, picture_name
from pi_table.table.awards import PlayerStats, awards_for, stats_of
from pi_table.table.breaks import BreakDetector
from pi_table.table.commands import (
    ChangeRoster,
    CountAwards,
    Listed,
    LoadHistory,
    PassOver,
    PlanNextGame,
    ReopenGame,
    ScoreRoll,
    StartGame,
    TableCommand,
    UpdateTurn,
    VoidGame,
)
from pi_table.table.evening import Evening, evening_of, outcome_of
from pi_table.table.guests import Roster, first_roster
from pi_table.table.loader import HistoryLoader, latest_voids
from pi_table.table.match import Match, restore
from pi_table.table.seating import same_again
from pi_table.table.state import PendingTurn, TableState
from pi_table.table.unanswered import UnansweredThrow
from vision.results import Region, Verdict


class Table:
    """With no folder, nothing touches the disk. An illegal action raises and changes nothing."""

    def __init__(
        self,
        folder: Path | None = None,
        rng: random.Random | None = None,
        clock: Clock = now,
        tray: Region = Settings.region,
    ) -> None:
        self._rng = rng or random.SystemRandom()
        self._clock = clock
        self._journal = Journal(folder)
        self._pictures = PictureStore(folder if self._journal.owns_folder else None, tray)
        self._guest_file = GuestFile(folder)
        self._archivist = HistoryLoader(folder)
        self._unanswered = UnansweredThrow()
        self._game_before: list[Event] = []
        self._tallies: dict[int, tuple[PlayerStats, ...]] = {}  # tonight's, by game
        self.view = self._resume()
        self.breaks = BreakDetector(clock, self.view.match.started if self.view.match else None)

    def apply(self, command: TableCommand) -> list[Listed]:
        """Gives what was added to the list of throws, which may be a question left unanswered."""
        listed: list[Listed] = [command] if isinstance(command, Listed) else []
        if isinstance(command, ScoreRoll | StartGame | ReopenGame | Abandoned | EveningEnded):
            # First, so that the list keeps the order of events.
            seen = command.seen if isinstance(command, ScoreRoll) else None
            listed = self._leave_behind(seen, is_question=False) + listed
        seen, faces = self.view.pending.seen, self.view.pending.faces
        self._carry_out(command)
        if (
            isinstance(command, Corrected | ThrowsReplaced) and seen and faces
        ):  # it awaited a choice
            return self.apply(PassOver(PassReason.NO_LONGER_FITS.value, seen.throw.at, seen))
        return listed or self._leave_behind(self.view.pending.seen, not self.view.pending.faces)

    def start(self, setup: Setup) -> None:
        """Begins a game. One that is still in play is abandoned."""
        setup = replace(setup, players=self.view.company.seat(setup.players))
        self._change_roster(self.view.roster.after_game(setup.players))
        setup = replace(setup, carried=self.view.carried_into(setup))
        self._begin(setup, f"{self._rng.getrandbits(128):032x}")

    def refresh(self) -> bool:
        """Takes up the earlier games, once they have been counted. True if that is news."""
        if is_news := (archive := self._archivist.archive) is not self.view.earlier_games:
            self.view = replace(self.view, earlier_games=archive)
        return is_news

    def picture(self, name: str) -> bytes | None:
        return self._pictures.load(name)

    def close(self) -> None:
        self._archivist.close()
        self._pictures.close()
        self._change_roster(self.view.roster)
        self._journal.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *__: object) -> None:
        self.close()

    def _resume(self) -> TableState:
        match, before, warning = None, None, self._warning
        try:
            match = restore(self._journal.game, self._entries) if self._entries else None
        except PiTableError as error:
            warning = _("The last game cannot be resumed. {why}", why=error)
        if match and not match.state.over:
            self._game_before = dict(self._journal.games_before(1)).get(match.number - 1, [])
        with suppress(PiTableError):
            before = (
                restore(self._journal.game - 1, self._game_before) if self._game_before else None
            )
        saved = self._guest_file.guests
        roster = first_roster(match) if saved is None else Roster(saved)
        return TableState(0, match, warning, roster=roster, match_before=before)

    @property
    def _entries(self) -> list[Event]:
        return [record.entry for record in self._journal.latest]

    @property
    def _warning(self) -> str | None:
        return self._journal.warning or self._guest_file.warning

    def _begin(self, setup: Setup, seed: str, entries: Sequence[Event] = ()) -> None:
        last = self.view.match
        evening = evening_of(last) if last and not last.ended_evening else Evening()
        timestamp = self._clock()
        started = Started(
            setup,
            seed,
            clock=timestamp.unix,
            standings=evening.guests,
            evening=last.started.evening + last.ended_evening if last else 1,
            boot=timestamp.boot,
            uptime=timestamp.uptime,
            paid=evening.paid,
        )
        self._game_before = self._entries
        self._journal.append(started, *entries)
        self._publish(
            reduce(Match.after, entries, Match(self._journal.game, started)), PendingTurn()
        )
        self.view = replace(self.view, changed_draft=None, match_before=last)
        if last:
            self._tallies = (
                {} if last.ended_evening else self._tallies | {last.number: stats_of(last)}
            )
            self._archivist.add(last)
            self.refresh()
            keep = {played.picture for played in last.rolls if played.worth_reporting}
            self._pictures.thin_out(last.number, keep)

    def _reopen(self, undone: int) -> None:
        """The journal is only added to, so the game goes on as a copy that replaces it."""
        given_up, earlier = self.view.match, self.view.reopenable
        if not (given_up and earlier and undone in range(1, len(earlier.rolls) + 1)):
            raise PiTableError("The last game can no longer be reopened.")
        next_game = self.view.changed_draft or same_again(given_up, Settings())
        play = [each for each in self._game_before if not isinstance(each, Started | Paid | Voided)]
        ending = Voided(outcome_of(earlier), reopened=True), Undone(undone)
        self._begin(earlier.setup, earlier.started.seed, [*play, *ending])
        if next_game != same_again(earlier, Settings()):  # so that newcomers wait again
            self.view = replace(self.view, changed_draft=next_game)

    def _strike_out(self, number: int, void: bool) -> None:
        game = self.view.archive.game(number) if self.view.archive else None
        if game is None:
            raise PiTableError(f"There is no finished game {number}.")
        if game.struck != void:
            self._record(Voided(game.outcome, void))

    def _tallies_tonight(self) -> Iterator[PlayerStats]:
        """Only games from before the last start of the kiosk have to be played through again."""
        if not (match := self.view.match):
            return
        games, count = [(match.number, self._entries)], 1
        while count < match.number and _evening_of(games[0][1]) == match.started.evening:
            count *= 4
            games = [*self._journal.games_before(count), games[-1]]
        void = latest_voids(entries for __, entries in games)
        self._tallies[match.number] = stats_of(match)
        for number, entries in games:
            is_void = number in void and void[number].void
            if _evening_of(entries) == match.started.evening and not is_void:
                with suppress(PiTableError):
                    if number not in self._tallies:
                        self._tallies[number] = stats_of(restore(number, entries))
                    yield from self._tallies[number]

    def _change_roster(self, roster: Roster) -> None:
        if self._journal.owns_folder:
            saved = self._guest_file.save(roster.guests)
            roster = roster if saved == roster.guests else Roster(saved)
        self.view = replace(self.view, roster=roster, warning=self._warning)

    def _leave_behind(self, successor: ThrowSeen | None, is_question: bool) -> list[Listed]:
        if (seen := self._unanswered.replace(successor, is_question)) is None:
            return []
        reason = PassReason.WRONG_DICE if seen.throw.verdict is Verdict.SURE else seen.throw.verdict
        return self.apply(PassOver(reason.value, seen.throw.at, seen))

    def _carry_out(self, command: TableCommand) -> None:
        match = self.view.match
        match command:
            case StartGame(setup):
                self.start(setup)
            case UpdateTurn(pending):
                self.view = replace(self.view, pending=pending)
            case PlanNextGame(draft):
                planning = not (match and match.in_play)
                self.view = replace(self.view, changed_draft=draft, planning=planning)
            case ScoreRoll(roll, virtual, seen):
                self._record(Rolled(roll, virtual, *self._evidence(seen)), seen)
            case PassOver(reason, _, seen):
                sighting, picture = self._evidence(seen)
                entry = PassedOver(reason, sighting.faces if sighting else (), sighting, picture)
                # A blind stretch is listed once, however often the light comes and goes.
                if seen or not match or match.throws[-1:] != (entry,):
                    self._record(entry, seen)
            case ReopenGame(undone):
                self._reopen(undone)
            case VoidGame(number, void):
                self._strike_out(number, void)
            case LoadHistory():
                self._archivist.begin(self._journal.game)
                self.refresh()
            case CountAwards():
                self.view = replace(
                    self.view, awards=awards_for(self._tallies_tonight(), self.view.roster)
                )
            case ChangeRoster(roster):
                self._change_roster(roster)
            case EveningEnded() if not match or match.ended_evening:
                pass
            case _:
                self._record(command)

    def _evidence(self, seen: ThrowSeen | None) -> tuple[CameraReading | None, str | None]:
        """What the camera read, and the name that the next entry's picture will have."""
        if seen is None:
            return None, None
        picture = picture_name(self._journal.game, len(self._journal.latest)) if seen.jpeg else None
        return CameraReading(seen.faces, seen.throw.sure, seen.dice_set), picture

    def _record(self, entry: Event, seen: ThrowSeen | None = None) -> None:
        if self.view.match is None:
            raise PiTableError("No game has been started.")
        match, (__, picture) = self.view.match.after(entry), self._evidence(seen)
        self._journal.append(entry)
        if seen and picture:
            self._pictures.save(picture, seen.jpeg)
        if isinstance(entry, PassedOver | Paid | Voided):  # the same turn, and the same revision
            self.view = replace(self.view, match=match, warning=self._warning)
        else:  # a guest who comes or goes does not interrupt the turn
            pending = self.view.pending if isinstance(entry, Left | Returned) else PendingTurn()
            self._publish(match, pending)

    def _publish(self, match: Match, pending: PendingTurn) -> None:
        self._change_roster(self.view.roster)  # saves it, if that has failed before
        self.view = replace(
            self.view,
            revision=self.view.revision + 1,
            match=match,
            warning=self._warning,
            pending=pending,
            planning=False,
            awards=self.view.awards if match.ended_evening else None,
        )
        self.breaks.note_play()


def _evening_of(entries: list[Event]) -> int | None:
    return entries[0].evening if isinstance(entries[0], Started) else None
