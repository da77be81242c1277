"""Text in the main font. Emoji, and words that it cannot spell, use system fonts."""

import re
import string
import subprocess
import unicodedata
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import font_fredoka_one
import pygame
import pygame.freetype
from pygame import Surface

from pi_table.display.palette import Colour
from pi_table.display.shapes import blank

if TYPE_CHECKING:  # most evenings need no Pillow, so it loads on first use
    from PIL import ImageFont

_HOUSE_FONT: str = font_fredoka_one.FredokaOne
_PYGAME_FONT = str(Path(pygame.__file__).with_name(pygame.font.get_default_font()))
_EMOJI = "emoji"  # stands for a font's file
_RIGHT_TO_LEFT = "[\u0590-\u08ff]"  # such words stay together, so that their order is turned too
_NEEDS_SHAPING = "[\u0590-\u109f]"  # Hebrew, Arabic, and the scripts of India and its neighbours
_BETWEEN_WORDS = re.compile(
    rf"(?!(?<={_RIGHT_TO_LEFT}) {_RIGHT_TO_LEFT})([\s0-9…{re.escape(string.punctuation)}]+)"
)
_MAYBE_UNSEEN = re.compile(r"[^\w -~]")
_SMALLEST_SHARE = 0.62  # of the size asked for; below it, text is cut short instead


@lru_cache(maxsize=512)
def line(text: str, size: int, colour: Colour, width: int | None = None) -> Surface:
    """One line, shrunk and then cut short until it fits the width."""
    text, size = fitted(text, size, width)
    house = _house_font(size)
    surface = blank(measure(text, size), house.get_height())
    left = 0
    for path, run in _runs(text):
        if path == _EMOJI and (picture := emoji_picture(run, size)):
            surface.blit(picture, picture.get_rect(x=left, centery=house.get_height() // 2))
        elif path != _HOUSE_FONT:
            surface.blit(_shaped(path, run, size, colour), (left, 0))
        elif _advance(path, run, size):  # pygame refuses to render text without width
            surface.blit(house.render(run, True, colour), (left, 0))
        left += _advance(path, run, size)
    return surface


def fitted(text: str, size: int, width: int | None) -> tuple[str, int]:
    if width is None or (natural := measure(text, size)) <= width:
        return text, size
    smallest = max(round(size * _SMALLEST_SHARE), 1)
    size = max(smallest, size * width // natural)
    while size > smallest and measure(text, size) > width:  # widths come in whole pixels
        size -= 1
    kept = text
    while kept and measure(text, size) > width:
        kept = kept[:-1].rstrip()
        text = kept + "…"
    return text, size


def fits(text: str, size: int, width: int) -> bool:
    """Without being shrunk by more than a fifth."""
    return measure(text, size) * 0.8 <= width


@lru_cache(maxsize=512)
def measure(text: str, size: int) -> int:
    return sum(_advance(path, run, size) for path, run in _runs(text))


def _advance(path: str, run: str, size: int) -> int:
    if path == _EMOJI and (picture := emoji_picture(run, size)):
        return picture.get_width()
    if path == _HOUSE_FONT:
        return _house_font(size).size(run)[0]
    return round(_other_font(path, size).getlength(run)) + 2 * _stroke(path, size)


def _shaped(path: str, run: str, size: int, colour: Colour) -> Surface:
    """By Pillow, which joins letters and sets them from the right where a script needs it."""
    from PIL import Image, ImageDraw

    house, stroke = _house_font(size), _stroke(path, size)
    picture = Image.new("RGBA", (_advance(path, run, size) + 1, house.get_height()), (*colour, 0))
    font = _other_font(path, size)
    _, top, _, bottom = font.getbbox(run, anchor="ls", stroke_width=stroke)
    # Marks that hang lower than the house font's tails lift the word, as far as there is room.
    start = stroke, max(-top, min(house.get_ascent(), house.get_height() - bottom))
    ImageDraw.Draw(picture).text(start, run, colour, font, anchor="ls", stroke_width=stroke)
    return pygame.image.frombuffer(picture.tobytes(), picture.size, "RGBA")


def _stroke(path: str, size: int) -> int:
    """Matches the house font's weight."""
    return 0 if "bold" in path.lower() else round(size / 48)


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

    by_words, by_clauses = (
        filled(text.split(" ") if text else []),
        filled(re.split("(?<=[,.]) ", text)),
    )
    fits = all(measure(each, size) <= width for each in by_clauses)
    return by_clauses if fits and len(by_clauses) <= len(by_words) else by_words


def _runs(text: str) -> list[tuple[str, str]]:
    """The text in parts, each with the font for it."""
    runs = []
    for part in EMOJI_RUN.split(unicodedata.normalize("NFC", text)):
        if EMOJI_RUN.fullmatch(part) and emoji_picture(part, 16):
            runs.append((_EMOJI, part))
            continue
        # A font for another script may lack even the comma.
        words = filter(None, _BETWEEN_WORDS.split(_MAYBE_UNSEEN.sub(_if_it_shapes, part)))
        runs += [(path, "".join(run)) for path, run in groupby(words, font_for)]
    return runs


def _if_it_shapes(found: re.Match[str]) -> str:
    """Persian and Hindi need their invisible joiners. Anything else unprintable would be a box."""
    letter, before = found[0], found.string[found.start() - 1 : found.start()]
    shapes = letter in "\u200c\u200d" and "\u0600" <= before <= "\u0dff"
    return letter if shapes or letter.isprintable() else " " * letter.isspace()


@lru_cache(maxsize=1024)
def font_for(word: str) -> str:
    """The file of the first font that has every letter, or else of the one that has most."""
    if word.isascii() or not _missing(_HOUSE_FONT, word):
        return _HOUSE_FONT
    # pygame's own font has some of these letters, and more on Debian, but cannot join them.
    rare = "".join(re.findall(_NEEDS_SHAPING, word)) or _missing(_PYGAME_FONT, word)
    candidates = (*(_system_fonts_with(rare[0]) if rare else ()), _PYGAME_FONT)
    return min(candidates, key=lambda path: len(_missing(path, word)))


def _missing(path: str, word: str) -> str:
    try:
        metrics = pygame.freetype.Font(path, 12).get_metrics(word)
    except (OSError, pygame.error):
        return word
    lacking = (letter for letter, found in zip(word, metrics, strict=False) if not found)
    return "".join(filter(str.isprintable, lacking))


@lru_cache(maxsize=256)
def _system_fonts_with(letter: str) -> tuple[str, ...]:
    """A few files, bold sans-serif first. Noto leads, since some others lack conjuncts."""
    pattern = f":charset={ord(letter):x}:outline=true:color=false"
    try:
        found = subprocess.run(
            ["fc-list", "--format=%{file}\n", pattern], capture_output=True, text=True, timeout=2
        ).stdout.splitlines()
    except (OSError, subprocess.TimeoutExpired):  # no fontconfig, as on Windows and macOS
        names = ("arialunicodems", "microsoftyahei", "malgungothic", "nirmalaui", "segoeui")
        found = [path for name in names if (path := pygame.font.match_font(name))]
    wishes = "NotoSans", "Sans", "Bold"
    found.sort(key=lambda path: ([wish not in path for wish in wishes], len(path), path))
    return tuple(found[:4])


@lru_cache(maxsize=96)
def _house_font(size: int) -> pygame.font.Font:
    return pygame.font.Font(_HOUSE_FONT, max(size, 4))


@lru_cache(maxsize=32)
def _other_font(path: str, size: int) -> "ImageFont.FreeTypeFont":
    from PIL import ImageFont

    return ImageFont.truetype(path, max(size, 4))


pygame.font.init()
pygame.freetype.init()


_PICTOGRAPH = "[\u231a-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]"
_JOINERS = "[\u200d\ufe0f\U000e0020-\U000e007f]"  # they make one picture of several
EMOJI_RUN = re.compile(f"((?:{_PICTOGRAPH}{_JOINERS}*)+)")
_ONLY_SIZE = 109  # of Noto Color Emoji's bitmaps


@lru_cache(maxsize=128)
def emoji_picture(run: str, size: int) -> Surface | None:
    """To stand in a line of type of this size. None if no colour font has it."""
    if (large := _large(run)) is None:
        return None
    scale = 0.95 * size / _ONLY_SIZE
    width, height = (max(1, round(side * scale)) for side in large.get_size())
    return pygame.transform.smoothscale(large, (width, height))


@lru_cache(maxsize=64)
def _large(run: str) -> Surface | None:
    if not (path := _colour_font()):
        return None
    from PIL import Image, ImageDraw, ImageFont

    try:
        font = ImageFont.truetype(path, _ONLY_SIZE)
        canvas = Image.new("RGBA", (round(font.getlength(run)) or 1, sum(font.getmetrics())))
        ImageDraw.Draw(canvas).text((0, 0), run, font=font, embedded_color=True)
    except OSError:  # a colour font of another kind
        return None
    is_drawn = canvas.getbbox() is not None
    return pygame.image.frombuffer(canvas.tobytes(), canvas.size, "RGBA") if is_drawn else None


@cache
def _colour_font() -> str:
    command = ["fc-list", "--format=%{file}\n", ":color=true:charset=1f600"]
    try:
        found = subprocess.run(command, capture_output=True, text=True, timeout=2).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return min(found.splitlines(), key=lambda path: "NotoColor" not in path, default="")
