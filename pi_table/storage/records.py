"""An event as a line of text that carries its own place and checksum.

Because each line stands alone, it can be picked out of a file that SQLite can no longer open.
"""

import zlib
from collections.abc import Iterable

import msgspec

from pi_table.events import Event, PassedOver, Rolled, TurnInProgress

STEPS_A_GAME = 1_000_000
NO_GAME = 0  # the number under which guests are kept, and the seating before the first game


class Record(msgspec.Struct, frozen=True):
    game: int  # from 1, or NO_GAME
    step: int  # from 0, which is the game's Started entry
    entry: Event

    @property
    def row_id(self) -> int:
        return self.game * STEPS_A_GAME + self.step

    def moved_on(self, games: int) -> "Record":
        """For a later game, whose pictures go by other names."""
        entry = self.entry
        if isinstance(entry, Rolled | PassedOver | TurnInProgress):
            entry = msgspec.structs.replace(entry, picture=None)
        return Record(self.game + games, self.step, entry)


_DECODER = msgspec.json.Decoder(Record)


def encode(record: Record) -> str:
    body = msgspec.json.encode(record)
    return f"{zlib.crc32(body):08x} {body.decode()}\n"


def is_sound(line: bytes) -> bool:
    return line[:8] == b"%08x" % zlib.crc32(line[9:-1])


def decode(line: bytes) -> Record | None:
    """None for a line that is damaged."""
    try:
        return _DECODER.decode(line[9:-1]) if is_sound(line) else None
    except (ValueError, RecursionError, msgspec.DecodeError):
        return None


def renumbered(records: Iterable[Record]) -> list[Record]:
    """Those of no game, as consecutive steps. Unlike rolls, each stands without those before it."""
    return [Record(NO_GAME, step, record.entry) for step, record in enumerate(records)]
