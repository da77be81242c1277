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

_MAIN_FONT: str = font_fredoka_one.FredokaOne
_PYGAME_FONT = str(Path(pygame.__file__).with_name(pygame.font.get_default_font()))
_EMOJI = "emoji"  # stands for a font's file
_RIGHT_TO_LEFT = "[\u0590-\u08ff]"  # such words stay together, so that their order is turned too
_BETWEEN_WORDS = re.compile(
    rf"(?!(?<={_RIGHT_TO_LEFT}) {_RIGHT_TO_LEFT})([\s0-9…{re.escape(string.punctuation)}]+)"
)
_MAYBE_UNSEEN = re.compile(r"[^\w -~]")
_SMALLEST_SHARE = 0.62  # of the size asked for; below it, text is cut short instead


@lru_cache(maxsize=512)
def line(text: str, size: int, colour: Colour, width: int | None = None) -> Surface:
    """One line, shrunk and then cut short until it fits the width."""
    text, size = fitted(text, size, width)
    main = _main_font(size)
    surface = blank(measure(text, size), main.get_height())
    left = 0
    for path, run in _runs(text):
        if path == _EMOJI and (picture := emoji_picture(run, size)):
            surface.blit(picture, picture.get_rect(x=left, centery=main.get_height() // 2))
        elif path != _MAIN_FONT:
            surface.blit(_shaped(path, run, size, colour), (left, 0))
        elif _advance(path, run, size):  # pygame refuses to render text without width
            surface.blit(main.render(run, True, colour), (left, 0))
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
    if path == _MAIN_FONT:
        return _main_font(size).size(run)[0]
    return round(_other_font(path, size).getlength(run)) + 2 * _stroke(path, size)


def _shaped(path: str, run: str, size: int, colour: Colour) -> Surface:
    """By Pillow, which joins letters and sets them from the right where a script needs it."""
    from PIL import Image, ImageDraw

    main, stroke = _main_font(size), _stroke(path, size)
    picture = Image.new("RGBA", (_advance(path, run, size) + 1, main.get_height()), (*colour, 0))
    font = _other_font(path, size)
    _, top, _, bottom = font.getbbox(run, anchor="ls", stroke_width=stroke)
    # Marks that hang lower than the main font's tails lift the word, as far as there is room.
    start = stroke, max(-top, min(main.get_ascent(), main.get_height() - bottom))
    ImageDraw.Draw(picture).text(start, run, colour, font, anchor="ls", stroke_width=stroke)
    return pygame.image.frombuffer(picture.tobytes(), picture.size, "RGBA")


def _stroke(path: str, size: int) -> int:
    """Matches the main font's weight."""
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
    """The file of the main font if it has every letter, and otherwise of fontconfig's choice."""
    if word.isascii() or all(pygame.freetype.Font(_MAIN_FONT, 12).get_metrics(word)):
        return _MAIN_FONT
    script = unicodedata.name(max(word), "").partition(" ")[0].replace("-", "")
    letters = " ".join(f"{ord(each):x}" for each in word if each.isprintable())
    # Noto is named first, since some other fonts lack the conjuncts of India's scripts.
    pattern = f"Noto Sans {script},Noto Sans,sans:bold:color=false:outline=true:charset={letters}"
    try:
        command = ["fc-match", "--format=%{file}", pattern]
        return subprocess.check_output(command, text=True, timeout=2) or _PYGAME_FONT
    except (OSError, subprocess.SubprocessError):
        return _PYGAME_FONT


@lru_cache(maxsize=96)
def _main_font(size: int) -> pygame.font.Font:
    return pygame.font.Font(_MAIN_FONT, max(size, 4))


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
