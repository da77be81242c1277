"""Readers of the built-in sets, made once."""

from functools import cache
from pathlib import Path

from pi_table.dice_sets import find_dice_set
from vision.dice_set import load_dice_set
from vision.reader import Reader

SAMPLES = Path(__file__).with_name("samples")


@cache
def reader(name="lcr"):
    return Reader(load_dice_set(find_dice_set(name)))


def said(reading):
    """The faces of a sure reading, or None."""
    return " ".join(reading.faces) if reading.sure else None
