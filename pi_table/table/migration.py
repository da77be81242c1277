"""The first release knew people only by name. Its games are given guests as they are read.

Nothing is rewritten, so there is nothing for a power cut to spoil.
"""

from dataclasses import replace
from itertools import count

from msgspec import structs

from pi_table.events import Started
from pi_table.game.players import name_key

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
