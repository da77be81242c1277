"""The log of entries."""

from pathlib import Path

from pi_table.storage.entries import Entry, Started


class Journal:
    def __init__(self, folder: Path | None) -> None:
        self.warning: str | None = None
        self._entries: list[tuple[int, Entry]] = []

    def append(self, game: int, entry: Entry) -> None:
        self._entries.append((game, entry))

    def recent_starts(self, count: int) -> list[tuple[int, Started]]:
        return [(g, e) for g, e in reversed(self._entries) if isinstance(e, Started)][:count]

    def close(self) -> None:
        self._entries.clear()
