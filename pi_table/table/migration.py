"""Guests, as earlier releases stored them: by name alone, and later in `guests.json`."""

from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import structs

from pi_table.errors import PiTableError
from pi_table.events import (
    GuestEvent,
    GuestHidden,
    GuestMerged,
    GuestNamed,
    GuestPronounced,
    Started,
)
from pi_table.files import decode_text
from pi_table.game.players import SOLO, clean_name, name_key

GUEST_FILE = "guests.json"
NAMELESS = "Seat "  # begins the id of a guest who sat down without a name
# The first release's nameless seats have no ids, and are known by these names alone.
FIRST_RELEASE_SEATS = (
    *("Coral", "Sky", "Sunny", "Violet", "Mint", "Rose"),
    *("Teal", "Amber", "Indigo", "Lime", "Sandy", "Pearl"),
)


def with_guests(started: Started) -> Started:
    """One name is one guest, and the seats keep the colours that they had."""
    setup = started.setup
    if all(player.guest and player.colour is not None for player in setup.players):
        return started
    named = {name: colour for colour, name in enumerate(FIRST_RELEASE_SEATS) if name in setup.names}
    free = (colour for colour in count() if colour not in named.values())
    players = tuple(
        replace(each, guest=name_key(name), colour=named[name] if name in named else next(free))
        for name, each in zip(setup.names, setup.players, strict=True)
    )
    standings = tuple(
        structs.replace(each, guest=name_key(each.name)) for each in started.standings
    )
    return structs.replace(started, setup=replace(setup, players=players), standings=standings)


class _SavedGuest(msgspec.Struct):
    id: str
    name: str
    hidden: bool = False
    other_ids: tuple[str, ...] = ()
    say_as: str = ""

    def __post_init__(self) -> None:
        clean_name(self.name)


class _GuestFile(msgspec.Struct):
    version: Literal[1]
    guests: tuple[_SavedGuest, ...]  # the most recent first


def guests_in_file(path: Path) -> list[GuestEvent]:
    """Raises OSError, or ValueError if the file is damaged."""
    try:
        saved = msgspec.json.decode(decode_text(path.read_bytes()), type=_GuestFile)
    except (msgspec.DecodeError, PiTableError, RecursionError) as error:
        raise ValueError(error) from None
    events: list[GuestEvent] = []
    for guest in reversed(saved.guests):
        events.append(GuestNamed(guest.id, guest.name))
        events += [GuestHidden(guest.id)] * guest.hidden
        events += [GuestPronounced(guest.id, guest.say_as)] * bool(guest.say_as)
        events += [GuestMerged(other, guest.id) for other in guest.other_ids]
    return events


def guests_in_game(started: Started) -> list[GuestEvent]:
    """For a journal with no list of guests beside it: those whom its last game remembers."""
    guests = {each.guest: each.name for each in started.setup.players if not each.computer}
    earlier = [(name_key(name), name) for name in started.earlier_names]
    for guest, name in *earlier, *((each.guest, each.name) for each in started.standings):
        guests.setdefault(guest, name)
    nameless = (*FIRST_RELEASE_SEATS, *(each.name for each in SOLO))
    return [
        GuestNamed(guest, name)
        for guest, name in reversed(guests.items())
        if name not in nameless and not guest.startswith(NAMELESS)
    ]
