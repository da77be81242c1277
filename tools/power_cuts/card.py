"""An SD card: what was synced is safe, and a power cut may do anything to the rest."""

import random
import shutil
from pathlib import Path

from pi_table.storage.database import FILE_NAME

SECTOR = 512
FILES = FILE_NAME, f"{FILE_NAME}-wal"


class Card:
    def __init__(self, folder: Path) -> None:
        self.home, self._synced = folder / "home", folder / "synced"
        self._synced.mkdir(parents=True)

    def note_sync(self, path: Path) -> None:
        draft = shutil.copyfile(path, self._synced / "draft")
        draft.replace(self._synced / path.name.removesuffix(".new"))

    def cut_power(self, rng: random.Random) -> str:
        """Says what became of the writes since the last sync."""
        fate = "none unsynced"
        (self.home / f"{FILE_NAME}-shm").unlink(missing_ok=True)
        for path in filter(Path.exists, (self.home / name for name in FILES)):
            copy = self._synced / path.name
            safe, written = copy.read_bytes() if copy.exists() else b"", path.read_bytes()
            if written != safe:
                fate, spoil = rng.choice([("cut", _cut), ("torn", _torn)])
                fate = f"unsynced writes {fate}"
                path.write_bytes(spoil(safe, written, rng))
                self.note_sync(path)
        return fate


def _cut(safe: bytes, written: bytes, rng: random.Random) -> bytes:
    """The writes reached the card up to some byte."""
    changed = [at for at in _sectors(written) if _sector(written, at) != _sector(safe, at)]
    end = rng.choice(changed or [0]) + rng.randrange(SECTOR)
    return written[:end] + safe[end:]


def _torn(safe: bytes, written: bytes, rng: random.Random) -> bytes:
    """Each sector reached the card, or did not."""
    versions = safe.ljust(len(written), b"\0"), written
    return b"".join(_sector(rng.choice(versions), at) for at in _sectors(written))


def _sectors(content: bytes) -> range:
    return range(0, len(content), SECTOR)


def _sector(content: bytes, start: int) -> bytes:
    return content[start : start + SECTOR]
