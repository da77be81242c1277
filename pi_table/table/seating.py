"""The next game, while it is being agreed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from pi_table.game import rules
from pi_table.game.base import STAKE, Game, Option
from pi_table.game.catalogue import USUAL_GAME, find_game
from pi_table.game.state import TO_THE_LEFT, Player, Setup
from pi_table.i18n.money import smallest_coin
from pi_table.settings import Settings
from pi_table.table.match import Match


@dataclass(frozen=True)
class NextGame:
    players: tuple[Player, ...] = ()
    game: str = USUAL_GAME
    options: Mapping[str, int] = field(default_factory=dict)  # kept when the game is changed
    adults: bool = False  # confirmed for these very players
    direction: int = TO_THE_LEFT
    cash: bool | None = None  # None until the host has confirmed tonight's stake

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

    def with_swap(self, one: str, other: str) -> "NextGame":
        """Unchanged unless both guests have a seat."""
        players, (a, b) = list(self.players), map(self.seat_of, (one, other))
        if a is not None and b is not None:
            players[a], players[b] = players[b], players[a]
        return replace(self, players=tuple(players))

    def without(self, guest: str) -> "NextGame":
        return replace(self, players=tuple(each for each in self.players if each.guest != guest))

    def after_settings(self, before: Settings, after: Settings) -> "NextGame":
        """A setting that has just been changed counts from the next game on."""
        if before.adult_games and not after.adult_games and self.needs_adults:
            return default_draft(after, self.players)
        old, new = default_draft(before).options, default_draft(after).options
        changed = {key: value for key, value in new.items() if value != old[key]}
        cash = self.cash if before.currency == after.currency else None
        return replace(self, options={**self.options, **changed}, cash=cash)

    def unchecked(self, settings: Settings) -> Setup:
        """Good enough to describe the game, even while it is short of players."""
        options = {option.key: self.value(option) for option in self.rules.options}
        if options.get(STAKE.key):  # there is no half yen
            options[STAKE.key] += -options[STAKE.key] % smallest_coin(settings.currency)
        pips = "".join(map(str, settings.pips))
        return Setup(self.game, self.players, options, pips, currency=settings.currency)

    def setup(self, last: Match | None, settings: Settings) -> Setup:
        """Raises PiTableError if this game cannot be played."""
        unchecked = self.unchecked(settings)
        setup = rules.new_setup(
            self.players,
            self.game,
            unchecked.options,
            pips=unchecked.pips,
            adults=self.adults,
            starter=self._starter(last) if last else 0,
            direction=self.direction,
        )
        return replace(setup, currency=settings.currency, cash=self.cash)

    def _starter(self, last: Match) -> int:
        """After a finished game the next seat starts, since the first seat is a poor one."""
        *others, first = last.state.seats_after(
            last.rolls[0].seat if last.rolls else last.setup.starter
        )
        in_turn = (*others, first) if last.state.over else (first, *others)
        seats = (self.seat_of(last.setup.players[each].guest) for each in in_turn)
        return next((seat for seat in seats if seat is not None), 0)


def default_draft(settings: Settings, players: tuple[Player, ...] = ()) -> NextGame:
    options = {"chips": settings.chips, "stake": settings.stake_cents, "swigs": settings.swigs}
    return NextGame(players, options=options)


def same_again(match: Match | None, settings: Settings) -> NextGame:
    """The last table, without those who left."""
    defaults = default_draft(settings)
    if match is None:
        return defaults
    setup, state = match.setup, match.state
    players = tuple(setup.players[s] for s in state.ring if s not in match.away | state.gone)
    adults = setup.adults and not match.ended_evening
    cash = None if match.ended_evening or setup.currency != settings.currency else setup.cash
    options = {**defaults.options, **setup.options}
    draft = NextGame(players, setup.game, options, adults, state.direction, cash)
    # Drinking is never offered by default, so it does not outlast the evening.
    return replace(defaults, players=players) if draft.needs_adults and not adults else draft
