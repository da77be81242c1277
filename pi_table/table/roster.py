"""Everyone who has given a name here."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from msgspec import structs

from pi_table.game.players import SOLO, name_key
from pi_table.game.state import Player
from pi_table.storage.guest_file import Guest
from pi_table.table.colours import NAMELESS, default_name, first_release_names
from pi_table.table.match import Match
from pi_table.wording.amounts import solo


@dataclass(frozen=True)
class Roster:
    guests: tuple[Guest, ...] = ()  # the most recent first

    def find(self, guest: str) -> Guest | None:
        return self._by_id.get(guest)

    def called(self, name: str) -> Guest | None:
        return next((each for each in self.guests if name_key(each.name) == name_key(name)), None)

    def current(self, guest: str, name: str) -> tuple[str, str]:
        """The id and name that a guest of an earlier game has now."""
        found = self.find(guest)
        return (found.id, found.name) if found else (guest, name)

    def hides(self, guest: str) -> bool:
        return bool((found := self.find(guest)) and found.hidden)

    def is_nameless(self, player: Player) -> bool:
        stand_ins = (default_name(player.colour or 0), *(each.name for each in (*SOLO, *solo())))
        began_so = player.guest.startswith(NAMELESS) or player.name in stand_ins
        return began_so and not self.find(player.guest)

    def after_game(self, players: Iterable[Player]) -> "Roster":
        """Those who have sat down come first, in playing order."""
        named = (each for each in players if not (each.computer or self.is_nameless(each)))
        seated = [self._called(each.guest, each.name) for each in named]
        return Roster(tuple({each.id: each for each in (*seated, *self._without(seated))}.values()))

    def renamed(self, guest: str, name: str) -> "Roster":
        return self._with(self._called(guest, name))

    def saying(self, player: Player, say_as: str) -> "Roster":
        guest = self._called(player.guest, player.name)
        return self._with(structs.replace(guest, say_as=say_as.strip()))

    def hiding(self, guest: Guest, hidden: bool) -> "Roster":
        return self._with(structs.replace(guest, hidden=hidden))

    def merged(self, nameless: str, into: Guest) -> "Roster":
        return self._with(structs.replace(into, other_ids=(*into.other_ids, nameless)))

    @cached_property
    def _by_id(self) -> dict[str, Guest]:
        return {known: each for each in self.guests for known in (each.id, *each.other_ids)}

    def _called(self, guest: str, name: str) -> Guest:
        return structs.replace(self.find(guest) or Guest(guest, name), name=name)

    def _with(self, guest: Guest) -> "Roster":
        if not self.find(guest.id):
            return Roster((guest, *self.guests))
        return Roster(tuple(guest if each.id == guest.id else each for each in self.guests))

    def _without(self, guests: list[Guest]) -> list[Guest]:
        ids = {each.id for each in guests}
        return [each for each in self.guests if each.id not in ids]


def first_roster(last: Match | None) -> Roster:
    """For a journal that has no list of guests beside it: those whom its last game remembers."""
    if last is None:
        return Roster()
    guests = {name_key(name): name for name in last.started.earlier_names}
    guests |= {each.guest: each.name for each in last.started.standings}
    stand_ins = (*first_release_names(), *(each.name for each in SOLO))
    earlier = (Guest(guest, name) for guest, name in guests.items() if name not in stand_ins)
    return Roster(tuple(earlier)).after_game(last.setup.players)
