"""SQLite's write-ahead log, seen from outside: SQLite passes over damage to it without a word."""

import struct
from pathlib import Path

# From SQLite's file format. A frame is a header and a page.
_HEADER_BYTES, _FRAME_HEADER_BYTES = 32, 24


def path_of(journal: Path) -> Path:
    return Path(f"{journal}-wal")


def contents(journal: Path) -> bytes:
    try:
        return path_of(journal).read_bytes()
    except FileNotFoundError:
        return b""


def is_cut(journal: Path) -> bool:
    """Whether it ends inside a page. A killed process may end it after a frame's header."""
    if len(log := contents(journal)) < _HEADER_BYTES:
        return bool(log)
    return (len(log) - _HEADER_BYTES) % _frame_bytes(log) not in (0, _FRAME_HEADER_BYTES)


def has_a_commit(journal: Path) -> bool:
    """Whether SQLite would find anything sound in it."""
    log = contents(journal)
    pairs = struct.Struct(">II" if log[3:4] == b"\x83" else "<II")
    one = two = 0

    def adds_up(data: bytes, stated: bytes) -> bool:
        nonlocal one, two
        for first, second in pairs.iter_unpack(data[: len(data) // 8 * 8]):
            one = (one + first + two) & 0xFFFFFFFF
            two = (two + second + one) & 0xFFFFFFFF
        return struct.pack(">II", one, two) == stated

    if not adds_up(log[:24], log[24:32]):
        return False
    for start in range(_HEADER_BYTES, len(log), size := _frame_bytes(log)):
        frame = log[start : start + size]
        if frame[8:16] != log[16:24] or not adds_up(frame[:8] + frame[24:], frame[16:24]):
            return False
        if any(frame[4:8]):  # the database's size, which only a commit's last frame states
            return True
    return False


def _frame_bytes(log: bytes) -> int:
    return _FRAME_HEADER_BYTES + int.from_bytes(log[8:12])
