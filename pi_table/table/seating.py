"""The next game, while it is being agreed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain, count

from pi_table.game import rules
from pi_table.game.base import Game
from pi_table.game.catalogue import USUAL_GAME, find_game
from pi_table.game.options import Option
from pi_table.game.players import name_key
from pi_table.game.state import Player, Setup
from pi_table.settings import Settings
from pi_table.table.match import Match
from pi_table.wording import say

# A new seat is named after its colour. The display's palette keeps the same order.
COLOUR_NAMES = (
    *(say("Coral"), say("Sky"), say("Sunny"), say("Violet"), say("Mint"), say("Rose")),
    *(say("Teal"), say("Amber"), say("Indigo"), say("Lime"), say("Sandy"), say("Pearl")),
)


@dataclass(frozen=True)
class Draft:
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

    def has(self, name: str) -> bool:
        return name_key(name) in map(name_key, self.names)

    def with_option(self, key: str, value: int) -> "Draft":
        return replace(self, options={**self.options, key: value})

    def with_new_seat(self, seat: int) -> "Draft":
        taken = set(map(name_key, self.names))
        numbered = (say("Player {number}", number=each) for each in count(len(COLOUR_NAMES) + 1))
        name = next(each for each in chain(COLOUR_NAMES, numbered) if name_key(each) not in taken)
        players = (*self.players[:seat], Player(name), *self.players[seat:])
        return replace(self, players=players, adults=False)

    def with_player(self, seat: int, player: Player) -> "Draft":
        players = (*self.players[:seat], player, *self.players[seat + 1 :])
        return replace(self, players=players, adults=False)

    def without(self, name: str) -> "Draft":
        return replace(self, players=tuple(each for each in self.players if each.name != name))

    def unchecked(self, settings: Settings) -> Setup:
        """Good enough to describe the game, even while it is short of players."""
        options = {option.key: self.value(option) for option in self.rules.options}
        return Setup(self.game, self.players, options, "".join(map(str, settings.pips)))

    def setup(self, last: Match | None, settings: Settings) -> Setup:
        """Raises PiTableError if this game cannot be played."""
        starter, unchecked = _next_starter(last) if last else None, self.unchecked(settings)
        return rules.new_setup(
            self.players,
            self.game,
            unchecked.options,
            pips=unchecked.pips,
            adults=self.adults,
            starter=self.names.index(starter) if starter in self.names else 0,
        )


def _next_starter(last: Match) -> str | None:
    """After a finished game the next seat starts, since the first seat is a poor one."""
    names, first = last.setup.names, last.setup.starter + last.state.over
    seats = ((first + step) % len(names) for step in range(len(names)))
    return next((names[seat] for seat in seats if seat not in last.away), None)


def house_draft(settings: Settings, players: tuple[Player, ...] = ()) -> Draft:
    options = {"chips": settings.chips, "stake": settings.stake_cents, "swigs": settings.swigs}
    return Draft(players, options=options)


def same_again(match: Match | None, settings: Settings) -> Draft:
    """The last table, without those who left."""
    house = house_draft(settings)
    if match is None:
        return house
    setup = match.setup
    players = tuple(each for seat, each in enumerate(setup.players) if seat not in match.away)
    adults = setup.adults and not match.ended_evening
    draft = Draft(players, setup.game, {**house.options, **setup.options}, adults)
    # Drinking is never offered by default, so it does not outlast the evening.
    return replace(house, players=players) if draft.needs_adults and not adults else draft


@lru_cache(maxsize=8)
def colours(names: tuple[str, ...]) -> tuple[int, ...]:
    """Each seat's place in the palette. A seat that is named after a colour has that colour."""
    named = {name: index for index, name in enumerate(COLOUR_NAMES) if name in names}
    free = (index for index in count() if index not in named.values())
    return tuple(named[name] if name in named else next(free) for name in names)
