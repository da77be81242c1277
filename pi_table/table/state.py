"""The table, as the events so far have left it."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from msgspec import structs

from pi_table.errors import PiTableError
from pi_table.events import (
    EveningEnded,
    Event,
    Left,
    NextGamePlanned,
    Paid,
    PassedOver,
    PlayersRenamed,
    Returned,
    TurnInProgress,
    Voided,
)
from pi_table.game import rules
from pi_table.game.adjustments import total
from pi_table.game.catalogue import find_game
from pi_table.game.players import name_key
from pi_table.game.state import Effect, Pick, Player, Roll, Setup, State
from pi_table.table.awards import Award
from pi_table.table.corrections import may_yet_fit
from pi_table.table.evening import Evening, MoneyTransfer, evening_of
from pi_table.table.guests import GuestResolver, Roster
from pi_table.table.history import History
from pi_table.table.match import Match
from pi_table.table.seating import NextGame
from pi_table.table.throws import ThrowSeen
from pi_table.table.turn_order import MissedTurn, missed_turn
from vision.results import Verdict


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
            planned = NextGame(*structs.astuple(event))
            in_play = self.match is not None and self.match.in_play
            return replace(self, changed_draft=planned, planning=not in_play)
        if isinstance(event, TurnInProgress):
            pending = PendingTurn(event.picks, None, event.faces, event.virtual)
            return replace(self, pending=pending, saved_turn=event)
        if self.match is None:
            raise PiTableError("No game has been started.")
        match = self.match.after(event)
        if isinstance(event, PassedOver | Paid | Voided | PlayersRenamed):
            return replace(self, match=match)
        draft = self.changed_draft
        if draft and isinstance(event, EveningEnded):  # these are confirmed anew each evening
            draft = replace(draft, adults=False, cash=None)
        turn = self if isinstance(event, Left | Returned) else TableState()
        return replace(
            self,
            revision=self.revision + 1,
            match=match,
            pending=turn.pending,
            saved_turn=turn.saved_turn,
            changed_draft=draft,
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
        return GuestResolver(self.roster, self.evening.guests, self.evening_number)

    @cached_property
    def history(self) -> History | None:
        """None until the earlier games have been counted."""
        earlier = self.earlier_games
        return earlier.after(self.match) if earlier and self.match else earlier

    @cached_property
    def evenings(self) -> list[Evening]:
        """Oldest first. Until the earlier games have been counted, only the latest."""
        if self.history:
            return self.history.under(self.roster)
        return [evening_of(self.match).under(self.roster)] if self.match else []

    @cached_property
    def unpaid(self) -> tuple[MoneyTransfer, ...]:
        """The latest evening's first."""
        return tuple(debt for each in reversed(self.evenings) for debt in each.unpaid)

    @property
    def throw_in_question(self) -> ThrowSeen | None:
        return None if self.pending.faces else self.pending.seen

    @cached_property
    def missed_turn(self) -> MissedTurn | None:
        """What the sides of the latest throws suggest."""
        match, saved, seen = self.match, self.saved_turn, self.throw_in_question
        if match is None or match.closed or self.pending.faces:
            return None
        if seen is None or seen.throw.verdict is Verdict.UNSEEN:
            return missed_turn(match, self.match_before, None)
        waiting = PassedOver(saved.reason, seen.faces, saved.sighting)
        does_not_fit = len(seen.faces) != rules.dice_wanted(match.state) and may_yet_fit(waiting)
        return missed_turn(match, self.match_before, waiting) if does_not_fit else None

    @property
    def reopenable(self) -> Match | None:
        """The game before this one, if its end can still be undone."""
        match, before = self.match, self.match_before
        if not (match and before and before.state.over) or match.state.over or match.ended_evening:
            return None
        void = before.struck
        for entry, __ in match.bookkeeping:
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
        is_same_game = (old.number, old.closed, old.in_play) == (
            new.number,
            new.closed,
            new.in_play,
        )
        return is_same_game and new.throws[: len(old.throws)] == old.throws

    def up_to_date(self, draft: NextGame) -> NextGame:
        return replace(draft, players=self.resolver.as_now(draft.players))

    def can_resume(self, names: tuple[str, ...]) -> bool:
        """Whether a game is in play between these players, in this order."""
        if self.match is None or not self.match.in_play:
            return False
        names = tuple((self.resolver.known(name) or Player(name)).name for name in names)
        setup, ring = self.match.setup, self.match.state.ring
        orders = setup.names, tuple(setup.names[seat] for seat in ring)
        return any(list(map(name_key, names)) == list(map(name_key, each)) for each in orders)

    def carried_into(self, setup: Setup) -> int:
        """The chips that a game with this setup would find in the pot."""
        if self.match is None or self.match.ended_evening:
            return 0
        last, state = self.match.setup, self.match.state
        then, now = (self.resolver.as_now(each.players) for each in (last, setup))
        same_players = {each.guest for each in then} == {each.guest for each in now}
        same_money = (last.currency, bool(last.cash)) == (setup.currency, bool(setup.cash))
        if not (same_players and last.stake == setup.stake and (same_money or not last.stake)):
            return 0
        if not rules.game_of(setup).takes_carried_pot or state.winner is not None:
            return 0
        if self.match.struck:
            return 0
        # Not the pot itself, since the host may have changed the total of chips.
        return total(rules.start(last)) if state.over else last.carried
