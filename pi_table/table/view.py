"""A frozen picture of the table, for screens to read."""

from dataclasses import dataclass

from pi_table.camera.messages import ThrowSeen
from pi_table.game import rules
from pi_table.game.players import MOST_PLAYERS, name_key
from pi_table.game.state import Pick, Setup
from pi_table.table.evening import Evening
from pi_table.table.match import Match
from pi_table.table.seating import Draft


@dataclass(frozen=True)
class Pending:
    """The turn so far. It is not saved, and any roll or undo clears it."""

    picks: tuple[Pick, ...] = ()
    seen: ThrowSeen | None = None  # without `faces`, a throw that is in doubt
    faces: tuple[str, ...] = ()  # accepted, and waiting for the roller's choice
    virtual: bool = False


@dataclass(frozen=True)
class TableView:
    revision: int = 0  # rises when the ledger changes, so that a late input can be told apart
    match: Match | None = None  # the latest game, in play or not
    warning: str | None = None  # trouble with storage, to keep on the screen
    pending: Pending = Pending()
    changed_draft: Draft | None = None  # the next game, if it is not just the same again
    planning: bool = False  # the draft has been changed since the last game ended

    @property
    def earlier_names(self) -> tuple[str, ...]:
        """Of people who have played here, the most recent first."""
        if self.match is None:
            return ()
        seated = [player.name for player in self.match.setup.players if not player.computer]
        names: dict[str, str] = {}
        for name in *seated, *self.match.started.earlier_names:
            names.setdefault(name_key(name), name)
        return tuple(names.values())[:MOST_PLAYERS]

    @property
    def evening(self) -> Evening:
        if self.match is None or self.match.ended_evening:
            return Evening()
        return Evening(self.match.started.standings).after(self.match.state)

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
        same_players = set(map(name_key, last.names)) == set(map(name_key, setup.names))
        if not (same_players and last.stake == setup.stake):
            return 0
        if not rules.game_of(setup).takes_carried_pot or state.winner is not None:
            return 0
        return state.pot if state.over else last.carried
