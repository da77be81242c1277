"""What earlier releases stored: guests by name or in `guests.json`, and money with no currency."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import structs

from pi_table.errors import PiTableError
from pi_table.events import (
    Event,
    GuestEvent,
    GuestHidden,
    GuestMerged,
    GuestNamed,
    GuestPronounced,
    GuestsImported,
    Paid,
    Payment,
    Standing,
    Started,
    Voided,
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

# Those releases gave these ids to whoever sat in a nameless seat, so no new guest gets one.
SHARED_IDS = frozenset(map(name_key, (*FIRST_RELEASE_SEATS, *(each.name for each in SOLO))))


def upgraded(events: Sequence[Event], currency: str) -> list[Event]:
    """A game's events as this release would have written them."""
    started, *later = events
    if not (isinstance(started, Started) and started.is_from_earlier_release):
        return list(events)

    def standings(old: Iterable[Standing]) -> tuple[Standing, ...]:
        return tuple(
            structs.replace(each, balances={currency: each.cents}, cents=0) if each.cents else each
            for each in old
        )

    def payments(old: Iterable[Payment]) -> tuple[Payment, ...]:
        return tuple(structs.replace(each, currency=currency) for each in old)

    def with_currency(event: Event) -> Event:
        if isinstance(event, Voided):
            outcome = structs.replace(event.outcome, standings=standings(event.outcome.standings))
            return structs.replace(event, outcome=outcome)
        return (
            Paid(payments(event.payments))
            if isinstance(event, Paid) and not event.evening
            else event
        )

    started = _with_guests(started)
    started = structs.replace(
        started,
        setup=replace(started.setup, currency=currency),
        standings=standings(started.standings),
        paid=payments(started.paid),
    )
    return [started, *map(with_currency, later)]


def imported_currency(general: Iterable[Event]) -> str | None:
    """None until an earlier release's data has been taken over."""
    return next((each.currency for each in general if isinstance(each, GuestsImported)), None)


def _with_guests(started: Started) -> Started:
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


def guests_in_games(starts: Iterable[Started]) -> list[GuestEvent]:
    """For a journal with no list of guests beside it: all who played, by their latest names."""
    guests: dict[str, str] = {}  # the most recent last
    for started in map(_with_guests, starts):
        for name in reversed(started.earlier_names):
            guests.setdefault(name_key(name), name)
        for player in reversed(started.setup.players):
            guests.pop(player.guest, None)
            guests |= {} if player.computer else {player.guest: player.name}
    return [
        GuestNamed(guest, name)
        for guest, name in guests.items()
        if guest not in SHARED_IDS and not guest.startswith(NAMELESS)
    ]
