"""The table, as the events so far have left it."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from pi_table.errors import PiTableError
from pi_table.events import (
    Event,
    Left,
    NextGamePlanned,
    Paid,
    PassedOver,
    Returned,
    TurnInProgress,
    Voided,
)
from pi_table.game import rules
from pi_table.game.catalogue import find_game
from pi_table.game.players import name_key
from pi_table.game.state import Effect, Pick, Roll, Setup, State
from pi_table.table.awards import Award
from pi_table.table.evening import Evening, evening_of
from pi_table.table.guests import GuestResolver, Roster
from pi_table.table.history import History
from pi_table.table.match import Match
from pi_table.table.seating import NextGame
from pi_table.table.throws import ThrowSeen


@dataclass(frozen=True)
class PendingTurn:
    """The turn so far. Any roll, undo or correction clears it."""

    picks: tuple[Pick, ...] = ()
    seen: ThrowSeen | None = None  # without `faces`, a throw that is in doubt
    faces: tuple[str, ...] = ()  # accepted, and waiting for the roller's choice
    virtual: bool = False


@dataclass(frozen=True)
class TableState:
    revision: int = 0  # rises when the ledger changes
    match: Match | None = None  # the latest game, in play or not
    warning: str | None = None  # trouble with storage, to keep on the screen
    pending: PendingTurn = PendingTurn()
    saved_turn: TurnInProgress = field(default_factory=TurnInProgress)  # `pending`, as recorded
    changed_draft: NextGame | None = None  # the next game, if it is not just the same again
    planning: bool = False  # the draft has been changed since the last game ended
    roster: Roster = field(default_factory=Roster)
    match_before: Match | None = None
    earlier_games: History | None = None
    awards: tuple[Award, ...] | None = None  # None unless they were counted since the last roll

    def after(self, event: Event) -> "TableState":
        """For an event within the latest game. Raises PiTableError if it is not legal now."""
        if isinstance(event, NextGamePlanned):
            find_game(event.game)
            planned = NextGame(event.players, event.game, event.options, event.adults)
            in_play = self.match is not None and self.match.in_play
            return replace(self, changed_draft=planned, planning=not in_play)
        if isinstance(event, TurnInProgress):
            pending = PendingTurn(event.picks, None, event.faces, event.virtual)
            return replace(self, pending=pending, saved_turn=event)
        if self.match is None:
            raise PiTableError("No game has been started.")
        match = self.match.after(event)
        if isinstance(event, PassedOver | Paid | Voided):
            return replace(self, match=match)
        turn = self if isinstance(event, Left | Returned) else TableState()
        return replace(
            self,
            revision=self.revision + 1,
            match=match,
            pending=turn.pending,
            saved_turn=turn.saved_turn,
            planning=False,
            awards=self.awards if match.ended_evening else None,
        )

    @cached_property
    def evening(self) -> Evening:
        if self.match is None or self.match.ended_evening:
            return Evening()
        return evening_of(self.match).under(self.roster)

    @property
    def evening_number(self) -> int:
        """That of the next game."""
        return self.match.started.evening + self.match.ended_evening if self.match else 1

    @cached_property
    def resolver(self) -> GuestResolver:
        return GuestResolver(
            self.roster, self.evening.guests, self.match.number + 1 if self.match else 1
        )

    @cached_property
    def history(self) -> History | None:
        """None until the earlier games have been counted."""
        earlier = self.earlier_games
        return earlier.after(self.match) if earlier and self.match else earlier

    @property
    def reopenable(self) -> Match | None:
        """The game before this one, if its end can still be undone."""
        match, before = self.match, self.match_before
        if not (match and before and before.state.over) or match.state.over or match.ended_evening:
            return None
        void = before.struck
        for entry in match.bookkeeping:
            if isinstance(entry, Voided) and entry.outcome.game == before.number:
                void = entry.void
        return None if void or before.ended_evening else before

    @property
    def moves_so_far(self) -> tuple[Effect, ...]:
        """Those of a roll that is waiting for the roller's choice."""
        if not (self.match and self.pending.faces):
            return ()
        asked = rules.choice(self.match.state, Roll(self.pending.faces, self.pending.picks))
        return asked.so_far if asked else ()

    @property
    def state_so_far(self) -> State:
        assert self.match
        return rules.part_way(self.match.state, self.moves_so_far)

    @property
    def turn(self) -> object:
        """Differs between two views if a roll or a choice lies between them."""
        return self.revision, self.pending.picks, self.pending.faces

    @property
    def arrangements(self) -> object:
        """Likewise for a change of seats, names, options or payments."""
        return self.changed_draft, self.roster, self.match and self.match.bookkeeping

    def follows_on(self, earlier: "TableState") -> bool:
        """It is the same game, and no throw has been taken back or changed."""
        old, new = earlier.match, self.match
        if not (old and new):
            return old is new
        is_same_game = (old.number, old.closed) == (new.number, new.closed)
        return is_same_game and new.throws[: len(old.throws)] == old.throws

    def up_to_date(self, draft: NextGame) -> NextGame:
        return replace(draft, players=self.resolver.as_now(draft.players))

    def can_resume(self, names: tuple[str, ...]) -> bool:
        """Whether a game is in play between these players, in this order."""
        if self.match is None or not self.match.in_play:
            return False
        return list(map(name_key, names)) == list(map(name_key, self.match.setup.names))

    def carried_into(self, setup: Setup) -> int:
        """The chips that a game with this setup would find in the pot."""
        if self.match is None or self.match.ended_evening:
            return 0
        last, state = self.match.setup, self.match.state
        then, now = (self.resolver.as_now(each.players) for each in (last, setup))
        same_players = {each.guest for each in then} == {each.guest for each in now}
        if not (same_players and last.stake == setup.stake):
            return 0
        if not rules.game_of(setup).takes_carried_pot or state.winner is not None:
            return 0
        if self.match.struck:
            return 0
        return state.pot if state.over else last.carried
