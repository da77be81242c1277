"""Who is who: the list of guests, and the ids, names and colours that players are given."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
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
    GuestSeparated,
    GuestsSeated,
    Standing,
)
from pi_table.game.players import LONGEST_NAME, name_key
from pi_table.game.state import Player
from pi_table.i18n import _
from pi_table.i18n.amounts import is_solo_player
from pi_table.table.migration import NAMELESS, SHARED_IDS

PALETTE = 12  # colours, after which they begin again


def colour_names() -> tuple[str, ...]:
    """In the order of the display's palette."""
    return (
        *(_("Coral"), _("Sky"), _("Sunny"), _("Violet"), _("Mint"), _("Rose")),
        *(_("Teal"), _("Amber"), _("Indigo"), _("Lime"), _("Sandy"), _("Pearl")),
    )


@dataclass(frozen=True)
class Guest:
    id: str  # never changes
    name: str
    hidden: bool = False
    say_as: str = ""  # a spelling that the caller says properly
    former_name: str = ""  # before the latest rename
    merged_into: str = ""
    is_nameless: bool = False  # a seat that is on record only because it has been merged


@dataclass(frozen=True)
class Roster:
    """Everyone who has given a name."""

    records: tuple[Guest, ...] = ()  # the most recent first

    @cached_property
    def guests(self) -> tuple[Guest, ...]:
        return tuple(each for each in self.records if not (each.merged_into or each.is_nameless))

    def after(self, events: Iterable[Event]) -> "Roster":
        records = {each.id: each for each in reversed(self.records)}
        for event in events:
            match event:
                case GuestNamed(guest, name):
                    old = records.get(guest) or Guest(guest, name)
                    former = old.former_name if old.name == name or old.is_nameless else old.name
                    records[guest] = replace(old, name=name, former_name=former, is_nameless=False)
                case GuestPronounced(guest, say_as) if guest in records:
                    records[guest] = replace(records[guest], say_as=say_as)
                case GuestHidden(guest, hidden) if guest in records:
                    records[guest] = replace(records[guest], hidden=hidden)
                case GuestMerged(guest, into, name) if into in records:
                    if all(each.id != guest for each in _merges_from(into, records)):
                        old = records.get(guest) or Guest(guest, name, is_nameless=True)
                        records[guest] = replace(old, merged_into=into)
                case GuestSeparated(guest) if guest in records:
                    records[guest] = replace(records[guest], merged_into="")
                case GuestsSeated(seated):
                    for guest in filter(records.__contains__, reversed(seated)):
                        records[guest] = records.pop(guest)
        return Roster(tuple(reversed(records.values())))

    def find(self, guest: str) -> Guest | None:
        found = self._by_id.get(guest)
        return None if found and found.is_nameless else found

    def called(self, name: str) -> Guest | None:
        return next((each for each in self.guests if name_key(each.name) == name_key(name)), None)

    def current(self, guest: str, name: str) -> tuple[str, str]:
        """The id and name that a guest of an earlier game has now."""
        found = self._by_id.get(guest)
        return (found.id, found.name or name) if found else (guest, name)

    def current_id(self, guest: str) -> str:
        return self.current(guest, "")[0]

    def merged_into(self, guest: str) -> list[Guest]:
        return [each for each in self.records if each.merged_into == guest]

    def say_as(self, guest: str) -> str:
        return found.say_as if (found := self.find(guest)) else ""

    def hides(self, guest: str) -> bool:
        return bool((found := self.find(guest)) and found.hidden)

    def is_nameless(self, guest: str) -> bool:
        return (guest.startswith(NAMELESS) or guest in SHARED_IDS) and not self.find(guest)

    def events_for_seating(self, players: Iterable[Player]) -> list[GuestEvent]:
        """What it takes to put these players first on the list. Nobody is renamed."""
        named = [each for each in players if not (each.computer or self.is_nameless(each.guest))]
        events: list[GuestEvent] = [
            GuestNamed(each.guest, each.name) for each in named[::-1] if not self.find(each.guest)
        ]
        ids = tuple(self.current_id(each.guest) for each in named)
        if tuple(each.id for each in self.after(events).guests[: len(ids)]) != ids:
            events.append(GuestsSeated(ids))
        return events

    @cached_property
    def _by_id(self) -> dict[str, Guest]:
        records = {each.id: each for each in self.records}
        return {guest: [*_merges_from(guest, records)][-1] for guest in records}


def _merges_from(guest: str, records: Mapping[str, Guest]) -> Iterator[Guest]:
    """This guest, the one whom they were merged into, and so on."""
    yield (record := records[guest])
    while record.merged_into:
        yield (record := records[record.merged_into])


@dataclass(frozen=True)
class GuestResolver:
    """Decides who is sitting down: a known guest, or a new one who needs an id and a colour."""

    roster: Roster
    tonight: tuple[Standing, ...]  # everyone who has had a seat this evening
    evening: int

    def known(self, name: str) -> Player | None:
        """Whoever has this name, or had it before a merge. A nameless seat has none."""
        return self._by_name.get(name_key(name))

    def regulars(self) -> list[Player]:
        """The most recent first, and then tonight's nameless guests."""
        guests = (each for each in self.roster.guests if not each.hidden)
        players = [Player(each.name, guest=each.id) for each in guests]
        tonight = (Player(each.name, guest=each.guest) for each in self.tonight if each.games)
        return [*players, *(each for each in tonight if not self.roster.find(each.guest))]

    def nameless(self, seated: Sequence[Player]) -> Player:
        """A new person, who shares no colour or name with anyone tonight."""
        taken = {each.guest for each in self.tonight} | {each.guest for each in seated}
        seats = (
            Player(_("Seat {number}", number=number), guest=f"{self._nameless_prefix}{number}")
            for number in count(1)
        )
        new = next(
            each
            for each in seats
            if not (each.guest in taken or self.roster.find(each.guest))
            and self.is_free(each.name, seated)
        )
        return replace(new, colour=next(iter(self._free_colours(seated))))

    def is_free(self, name: str, seated: Sequence[Player]) -> bool:
        taken = {name_key(each.name) for each in self.tonight} | {name_key(p.name) for p in seated}
        return not self.known(name) and name_key(name) not in taken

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
            guest = player.guest or self._id_for(player, players)
            own = None if player.colour in taken else player.colour
            players[seat] = replace(player, guest=guest, colour=colours.get(guest, own))
        for seat, player in enumerate(players):
            if player.colour is None:
                players[seat] = replace(player, colour=next(iter(self._free_colours(players))))
        return tuple(players)

    def as_now(self, players: Iterable[Player]) -> tuple[Player, ...]:
        """Under the names that they have now. A nameless seat of another evening starts afresh."""
        players, now = list(players), dict[str, Player]()
        for player in players:
            if self._is_from_another_evening(player):
                others = [
                    *now.values(),
                    *(p for p in players if not self._is_from_another_evening(p)),
                ]
                fresh = (
                    Player(player.name) if is_solo_player(player.name) else self.nameless(others)
                )
                player = replace(player, name=fresh.name, guest=fresh.guest)
            guest, name = self.roster.current(player.guest, player.name)
            now.setdefault(name_key(name), replace(player, guest=guest, name=name))
        return self.seat(now.values())

    @property
    def _nameless_prefix(self) -> str:
        return f"{NAMELESS}{self.evening}-"

    def _is_from_another_evening(self, player: Player) -> bool:
        guest = player.guest
        if not self.roster.is_nameless(guest) or guest.startswith(self._nameless_prefix):
            return False
        is_shared_by_design = player.computer and guest in SHARED_IDS
        return not is_shared_by_design and all(each.guest != guest for each in self.tonight)

    @cached_property
    def _by_name(self) -> dict[str, Player]:
        roster = self.roster
        known = [(e.name, e.guest) for e in self.tonight if not roster.is_nameless(e.guest)]
        known += [(e.name, e.id) for e in roster.records if e.merged_into and not e.is_nameless]
        known += [(each.name, each.id) for each in roster.guests]
        current = {name_key(name): roster.current(guest, name) for name, guest in known}
        return {key: Player(name, guest=guest) for key, (guest, name) in current.items()}

    def _id_for(self, player: Player, seated: Sequence[Player]) -> str:
        """An id made from a name is also that of the first release's games under that name."""
        taken, key = {each.guest for each in seated}, name_key(player.name)
        if (known := self.known(player.name)) and known.guest not in taken:
            return known.guest
        if player.computer and key in SHARED_IDS and key not in taken and not self.roster.find(key):
            return key
        if is_solo_player(player.name):
            key = f"{self._nameless_prefix}you"
        else:
            taken |= {each.guest for each in self.tonight} | SHARED_IDS
        ids = chain([key], (f"{key} No. {number}" for number in count(2)))
        return next(each for each in ids if each not in taken and not self.roster.find(each))

    def _free_colours(self, seated: Sequence[Player]) -> Iterable[int]:
        """Once the palette has begun again, those that look like no seat's come first."""
        taken = {each.colour for each in self.tonight} | {each.colour for each in seated}
        in_view = {each.colour % PALETTE for each in seated if each.colour is not None}
        distinct = (each for each in range(8 * PALETTE) if each % PALETTE not in in_view)
        return (each for each in chain(distinct, count()) if each not in taken)
