"""Who is who: the list of guests, and the ids, names and colours that players are given."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count

from pi_table.events import (
    Event,
    GuestEvent,
    GuestHidden,
    GuestMerged,
    GuestNamed,
    GuestPronounced,
    GuestsSeated,
    Standing,
)
from pi_table.game.players import LONGEST_NAME, SOLO, name_key
from pi_table.game.state import Player
from pi_table.i18n import _
from pi_table.i18n.amounts import solo
from pi_table.table.migration import NAMELESS

PALETTE = 12  # colours, after which they begin again


def colour_names() -> tuple[str, ...]:
    """In the order of the display's palette."""
    return (
        *(_("Coral"), _("Sky"), _("Sunny"), _("Violet"), _("Mint"), _("Rose")),
        *(_("Teal"), _("Amber"), _("Indigo"), _("Lime"), _("Sandy"), _("Pearl")),
    )


def default_name(colour: int) -> str:
    if colour in range(PALETTE):
        return colour_names()[colour]
    return _("Player {number}", number=colour + 1)


@dataclass(frozen=True)
class Guest:
    id: str  # never changes
    name: str
    hidden: bool = False
    say_as: str = ""  # a spelling that the caller says properly
    other_ids: tuple[str, ...] = ()  # that were merged into this guest


@dataclass(frozen=True)
class Roster:
    """Everyone who has given a name."""

    guests: tuple[Guest, ...] = ()  # the most recent first

    def after(self, events: Iterable[Event]) -> "Roster":
        guests = {each.id: each for each in reversed(self.guests)}
        for event in events:
            match event:
                case GuestNamed(guest, name):
                    guests[guest] = replace(guests.get(guest) or Guest(guest, name), name=name)
                case GuestPronounced(guest, say_as) if guest in guests:
                    guests[guest] = replace(guests[guest], say_as=say_as)
                case GuestHidden(guest, hidden) if guest in guests:
                    guests[guest] = replace(guests[guest], hidden=hidden)
                case GuestMerged(guest, into) if into in guests:
                    guests[into] = replace(guests[into], other_ids=(*guests[into].other_ids, guest))
                case GuestsSeated(seated):
                    for guest in filter(guests.__contains__, reversed(seated)):
                        guests[guest] = guests.pop(guest)
        return Roster(tuple(reversed(guests.values())))

    def find(self, guest: str) -> Guest | None:
        return self._by_id.get(guest)

    def called(self, name: str) -> Guest | None:
        return next((each for each in self.guests if name_key(each.name) == name_key(name)), None)

    def current(self, guest: str, name: str) -> tuple[str, str]:
        """The id and name that a guest of an earlier game has now."""
        found = self.find(guest)
        return (found.id, found.name) if found else (guest, name)

    def say_as(self, guest: str) -> str:
        return found.say_as if (found := self.find(guest)) else ""

    def hides(self, guest: str) -> bool:
        return bool((found := self.find(guest)) and found.hidden)

    def is_nameless(self, player: Player) -> bool:
        stand_ins = (default_name(player.colour or 0), *(each.name for each in (*SOLO, *solo())))
        began_so = player.guest.startswith(NAMELESS) or player.name in stand_ins
        return began_so and not self.find(player.guest)

    def events_for_seating(self, players: Iterable[Player]) -> list[GuestEvent]:
        """What it takes to put these players first on the list, under these names."""
        named = (each for each in players if not (each.computer or self.is_nameless(each)))
        names = {self.current(each.guest, "")[0]: each.name for each in named}
        events: list[GuestEvent] = [
            GuestNamed(guest, name)
            for guest, name in reversed(names.items())
            if self.current(guest, "")[1] != name
        ]
        if [each.id for each in self.after(events).guests[: len(names)]] != [*names]:
            events.append(GuestsSeated(tuple(names)))
        return events

    @cached_property
    def _by_id(self) -> dict[str, Guest]:
        return {known: each for each in self.guests for known in (each.id, *each.other_ids)}


@dataclass(frozen=True)
class GuestResolver:
    """Decides who is sitting down: a known guest, or a new one who needs an id and a colour."""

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
