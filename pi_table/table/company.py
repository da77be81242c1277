"""Tells who is who as they sit down: a guest whom we know, or a new one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count

from pi_table.game.players import LONGEST_NAME, name_key
from pi_table.game.state import Player
from pi_table.storage.entries import Standing
from pi_table.table.colours import NAMELESS, PALETTE, default_name
from pi_table.table.roster import Roster


@dataclass(frozen=True)
class Company:
    roster: Roster
    tonight: tuple[Standing, ...]  # everyone who has had a seat this evening
    next_game: int

    def known(self, name: str) -> Player | None:
        """Whoever has this name, tonight or on the roster."""
        return self._by_name.get(name_key(name))

    def regulars(self) -> list[Player]:
        """The most recent first, and then tonight's nameless guests."""
        guests = (each for each in self.roster.guests if not each.hidden)
        players = [Player(each.name, guest=each.id) for each in guests]
        tonight = (Player(each.name, guest=each.guest) for each in self.tonight if each.games)
        return [*players, *(each for each in tonight if not self.roster.find(each.guest))]

    def nameless(self, seated: Sequence[Player]) -> Player:
        """A new person, who shares no colour or name with anyone tonight."""
        colours = (
            colour
            for colour in self._free_colours(seated)
            if self.is_free(default_name(colour), seated)
        )
        colour = next(colours)
        guest = self._new_id(f"{NAMELESS}{self.next_game}.{colour}", seated)
        return Player(default_name(colour), guest=guest, colour=colour)

    def is_free(self, name: str, seated: Sequence[Player]) -> bool:
        return not self.known(name) and all(name_key(name) != name_key(p.name) for p in seated)

    def numbered(self, name: str, seated: Sequence[Player]) -> str:
        """Such as "Sam 2", for a second Sam."""
        names = (f"{name[: LONGEST_NAME - 4].strip()} {number}" for number in count(2))
        return next(each for each in names if self.is_free(each, seated))

    def seat(self, players: Iterable[Player]) -> tuple[Player, ...]:
        """Gives each an id, by name if they have none, and the colour that they have tonight."""
        players = list(players)
        colours = {each.guest: each.colour for each in self.tonight if each.colour is not None}
        taken = set(colours.values())
        for seat, player in enumerate(players):
            known = player if player.guest else self.known(player.name)
            guest = known.guest if known else self._new_id(name_key(player.name), players)
            own = None if player.colour in taken else player.colour
            players[seat] = replace(player, guest=guest, colour=colours.get(guest, own))
        for seat, player in enumerate(players):
            if player.colour is None:
                players[seat] = replace(player, colour=next(iter(self._free_colours(players))))
        return tuple(players)

    def as_now(self, players: Iterable[Player]) -> tuple[Player, ...]:
        """Under the names that they have now."""
        now: dict[str, Player] = {}
        for player in players:
            guest, name = self.roster.current(player.guest, player.name)
            now.setdefault(name_key(name), replace(player, guest=guest, name=name))
        return self.seat(now.values())

    @cached_property
    def _by_name(self) -> dict[str, Player]:
        known = [(each.name, each.id) for each in self.roster.guests]
        known += [(each.name, each.guest) for each in self.tonight]
        return {name_key(name): Player(name, guest=guest) for name, guest in known}

    def _new_id(self, wanted: str, seated: Sequence[Player]) -> str:
        """An id made from a name is also that of the first release's games under that name."""
        taken = {each.guest for each in self.tonight} | {each.guest for each in seated}
        ids = chain([wanted], (f"{wanted} No. {number}" for number in count(2)))
        return next(each for each in ids if each not in taken and not self.roster.find(each))

    def _free_colours(self, seated: Sequence[Player]) -> Iterable[int]:
        """Once the palette has begun again, those that look like no seat's come first."""
        taken = {each.colour for each in self.tonight} | {each.colour for each in seated}
        in_view = {each.colour % PALETTE for each in seated if each.colour is not None}
        distinct = (each for each in range(8 * PALETTE) if each % PALETTE not in in_view)
        return (each for each in chain(distinct, count()) if each not in taken)
