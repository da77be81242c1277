"""A frozen picture of the table, for screens to read."""

from dataclasses import dataclass, replace

from pi_table.game import rules
from pi_table.game.players import FEWEST_PLAYERS, MOST_PLAYERS, name_key
from pi_table.game.state import Setup
from pi_table.table.evening import Evening
from pi_table.table.match import Match


@dataclass(frozen=True)
class TableView:
    revision: int = 0  # rises with every change, so that a late input can be told apart
    match: Match | None = None  # the latest game, in play or not
    warning: str | None = None  # trouble with storage, to keep on the screen
    long_break: bool = False  # the clock suggests a new evening; it may be wrong, so ask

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

    @property
    def same_again(self) -> Setup | None:
        """The last table without those who left, and with the next seat to start."""
        if self.match is None:
            return None
        setup, seats = self.match.setup, range(len(self.match.setup.players))
        staying = [seat for seat in seats if seat not in self.match.away]
        if len(staying) < FEWEST_PLAYERS:
            return None
        first = setup.starter + self.match.state.over
        starter = min(staying, key=lambda seat: (seat - first) % len(seats))
        players = tuple(setup.players[seat] for seat in staying)
        return replace(setup, players=players, starter=staying.index(starter), carried=0)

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
