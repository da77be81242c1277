"""The next game, while it is being agreed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from pi_table.game import rules
from pi_table.game.base import Game, Option
from pi_table.game.catalogue import USUAL_GAME, find_game
from pi_table.game.state import Player, Setup
from pi_table.settings import Settings
from pi_table.table.match import Match


@dataclass(frozen=True)
class NextGame:
    players: tuple[Player, ...] = ()
    game: str = USUAL_GAME
    options: Mapping[str, int] = field(default_factory=dict)  # kept when the game is changed
    adults: bool = False  # confirmed for these very players

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(player.name for player in self.players)

    @property
    def rules(self) -> Game:
        return find_game(self.game)

    @property
    def needs_adults(self) -> bool:
        return rules.needs_adults(self.game, self.options)

    def value(self, option: Option) -> int:
        value = self.options.get(option.key, option.default)
        return value if value in option.allowed else option.default

    def seat_of(self, guest: str) -> int | None:
        return next((seat for seat, each in enumerate(self.players) if each.guest == guest), None)

    def with_option(self, key: str, value: int) -> "NextGame":
        return replace(self, options={**self.options, key: value})

    def with_new_seat(self, seat: int, player: Player) -> "NextGame":
        players = (*self.players[:seat], player, *self.players[seat:])
        return replace(self, players=players, adults=False)

    def with_player(self, seat: int, player: Player) -> "NextGame":
        players = (*self.players[:seat], player, *self.players[seat + 1 :])
        return replace(self, players=players, adults=False)

    def without(self, guest: str) -> "NextGame":
        return replace(self, players=tuple(each for each in self.players if each.guest != guest))

    def unchecked(self, settings: Settings) -> Setup:
        """Good enough to describe the game, even while it is short of players."""
        options = {option.key: self.value(option) for option in self.rules.options}
        return Setup(self.game, self.players, options, "".join(map(str, settings.pips)))

    def setup(self, last: Match | None, settings: Settings) -> Setup:
        """Raises PiTableError if this game cannot be played."""
        unchecked = self.unchecked(settings)
        return rules.new_setup(
            self.players,
            self.game,
            unchecked.options,
            pips=unchecked.pips,
            adults=self.adults,
            starter=self._starter(last) if last else 0,
        )

    def _starter(self, last: Match) -> int:
        """After a finished game the next seat starts, since the first seat is a poor one."""
        players, first = last.setup.players, last.setup.starter + last.state.over
        in_turn = (players[(first + step) % len(players)] for step in range(len(players)))
        seats = (self.seat_of(each.guest) for each in in_turn)
        return next((seat for seat in seats if seat is not None), 0)


def default_draft(settings: Settings, players: tuple[Player, ...] = ()) -> NextGame:
    options = {"chips": settings.chips, "stake": settings.stake_cents, "swigs": settings.swigs}
    return NextGame(players, options=options)


def same_again(match: Match | None, settings: Settings) -> NextGame:
    """The last table, without those who left."""
    defaults = default_draft(settings)
    if match is None:
        return defaults
    setup = match.setup
    players = tuple(each for seat, each in enumerate(setup.players) if seat not in match.away)
    adults = setup.adults and not match.ended_evening
    draft = NextGame(players, setup.game, {**defaults.options, **setup.options}, adults)
    # Drinking is never offered by default, so it does not outlast the evening.
    return replace(defaults, players=players) if draft.needs_adults and not adults else draft
