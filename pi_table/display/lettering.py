"""Text in the house font. A word that it cannot spell is set in a system font that can."""

import re
import string
import subprocess
from functools import lru_cache
from itertools import groupby
from pathlib import Path

import font_fredoka_one
import pygame
import pygame.freetype
from pygame import Surface

from pi_table.display.palette import Colour
from pi_table.display.right_to_left import as_seen
from pi_table.display.shapes import blank

_HOUSE_FONT: str = font_fredoka_one.FredokaOne
_PYGAME_FONT = str(Path(pygame.__file__).with_name(pygame.font.get_default_font()))
_BETWEEN_WORDS = re.compile(rf"([\s0-9…{re.escape(string.punctuation)}]+)")
_SMALLEST_SHARE = 0.62  # of the size asked for; below it, text is cut short instead


@lru_cache(maxsize=512)
def line(text: str, size: int, colour: Colour, width: int | None = None) -> Surface:
    """One line, shrunk and then cut short until it fits the width."""
    if width is not None and (natural := measure(text, size)) > width:
        size = max(round(size * _SMALLEST_SHARE), size * width // natural - 1, 1)
        kept = text
        while kept and measure(text, size) > width:
            kept = kept[:-1].rstrip()
            text = kept + "…"
    house = _font(_HOUSE_FONT, size)
    surface = blank(measure(text, size), house.get_height())
    left = 0
    for path, run in _runs(text):
        font = _font(path, size)
        if advance := font.size(run)[0]:  # pygame refuses to render text without width
            top = house.get_ascent() - font.get_ascent()
            surface.blit(font.render(run, True, colour), (left, top))
            left += advance
    return surface


@lru_cache(maxsize=512)
def measure(text: str, size: int) -> int:
    return sum(_font(path, size).size(run)[0] for path, run in _runs(text))


@lru_cache(maxsize=128)
def wrap(text: str, size: int, width: int, most: int | None = None) -> tuple[str, ...]:
    """Lines that fit the width, broken at a comma or a full stop where that costs no line.

    The last of `most` takes all that is left.
    """

    def filled(parts: list[str]) -> tuple[str, ...]:
        lines: list[str] = []
        for part in parts:
            if len(lines) == most or (lines and measure(f"{lines[-1]} {part}", size) <= width):
                lines[-1] += f" {part}"
            else:
                lines.append(part)
        return tuple(lines)

    by_words, by_clauses = filled(text.split()), filled(re.split("(?<=[,.]) ", text))
    fits = all(measure(each, size) <= width for each in by_clauses)
    return by_clauses if fits and len(by_clauses) <= len(by_words) else by_words


def _runs(text: str) -> list[tuple[str, str]]:
    # A font for another script may lack even the comma.
    words = filter(None, _BETWEEN_WORDS.split(as_seen(text)))
    return [(path, "".join(run)) for path, run in groupby(words, font_for)]


@lru_cache(maxsize=1024)
def font_for(word: str) -> str:
    """The file of the first font that has every letter, or else of the one that has most."""
    if word.isascii() or not _missing(_HOUSE_FONT, word):
        return _HOUSE_FONT
    if not _missing(_PYGAME_FONT, word):
        return _PYGAME_FONT
    rarest = _missing(_PYGAME_FONT, word)[0]
    candidates = (_PYGAME_FONT, *_system_fonts_with(rarest))
    return min(candidates, key=lambda path: len(_missing(path, word)))


def _missing(path: str, word: str) -> str:
    try:
        metrics = pygame.freetype.Font(path, 12).get_metrics(word)
    except (OSError, pygame.error):
        return word
    return "".join(letter for letter, found in zip(word, metrics, strict=False) if not found)


@lru_cache(maxsize=256)
def _system_fonts_with(letter: str) -> tuple[str, ...]:
    """A few files, bold sans-serif first."""
    pattern = f":charset={ord(letter):x}:outline=true:color=false"
    try:
        found = subprocess.run(
            ["fc-list", "--format=%{file}\n", pattern], capture_output=True, text=True, timeout=2
        ).stdout.splitlines()
    except (OSError, subprocess.TimeoutExpired):  # no fontconfig, as on Windows and macOS
        names = ("arialunicodems", "microsoftyahei", "malgungothic", "nirmalaui", "segoeui")
        found = [path for name in names if (path := pygame.font.match_font(name))]
    found.sort(key=lambda path: ("Sans" not in path, "Bold" not in path, len(path), path))
    return tuple(found[:4])


@lru_cache(maxsize=96)
def _font(path: str, size: int) -> pygame.font.Font:
    font = pygame.font.Font(path, max(size, 4))
    font.set_bold(path != _HOUSE_FONT and "bold" not in path.lower())  # to match its weight
    return font


pygame.font.init()
pygame.freetype.init()
