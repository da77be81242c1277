"""Tells when SQLite syncs a file, by standing between it and its own file layer.

Python's `sqlite3` has no hook for that. The layouts are sqlite3_vfs and sqlite3_io_methods.
"""

import _sqlite3
import ctypes
from collections.abc import Callable
from ctypes import CFUNCTYPE, c_char_p, c_int, c_void_p
from pathlib import Path
from typing import Any

_Open = CFUNCTYPE(c_int, c_void_p, c_void_p, c_void_p, c_int, c_void_p)
_Sync = CFUNCTYPE(c_int, c_void_p, c_int)
_Methods = c_void_p * 19
_SYNC_SLOT = 5
_kept: list[object] = []  # C holds pointers to these


class _FileLayer(ctypes.Structure):
    _fields_ = (
        ("sizes", c_int * 3),
        ("next", c_void_p),
        ("name", c_char_p),
        ("data", c_void_p),
        ("open", c_void_p),
    )


def watch_syncs(before: Callable[[], None], after: Callable[[Path], None]) -> None:
    """For the rest of this process's life."""
    find = ctypes.CDLL(getattr(_sqlite3, "__file__", None)).sqlite3_vfs_find
    find.restype = ctypes.POINTER(_FileLayer)
    layer = find(None).contents
    real_open = _Open(layer.open)

    def open_file(vfs: int, name: int | None, file: int, flags: int, out: int) -> int:
        result: int = real_open(vfs, name, file, flags, out)
        pointer = c_void_p.from_address(file)
        if name and pointer.value:
            path = Path(ctypes.string_at(name).decode())
            methods = _Methods.from_buffer_copy(_Methods.from_address(pointer.value))
            real_sync = _Sync(methods[_SYNC_SLOT] or 0)

            def sync(file: int, flags: int) -> int:
                before()
                result: int = real_sync(file, flags)
                after(path)
                return result

            methods[_SYNC_SLOT], pointer.value = _address(_Sync(sync)), ctypes.addressof(methods)
            _kept.append(methods)
        return result

    layer.open = _address(_Open(open_file))


def _address(callback: Any) -> int | None:
    _kept.append(callback)
    return ctypes.cast(callback, c_void_p).value
