"""Readers of the built-in sets, made once, and things to give them."""

import struct
import zlib
from functools import cache
from pathlib import Path

from pi_table.dice_sets import find_dice_set
from vision.reading.dice_set import load_dice_set
from vision.reading.reader import Reader

SAMPLES = Path(__file__).with_name("samples")


@cache
def reader(name="lcr"):
    return Reader(load_dice_set(find_dice_set(name)))


def said(reading):
    """The faces of a sure reading, or None."""
    return " ".join(reading.faces) if reading.sure else None


def png_header(width, height):
    chunk = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n\0\0\0\r"
        + chunk
        + struct.pack(">I", zlib.crc32(chunk))
        + b"\0\0\0\0IDAT"
    )
