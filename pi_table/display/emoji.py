"""Emoji, in colour where the system has a font for them."""

import re
import subprocess
from functools import cache, lru_cache

import pygame
from pygame import Surface

_PICTOGRAPH = "[\u231a-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]"
_JOINERS = "[\u200d\ufe0f\U000e0020-\U000e007f]"  # they make one picture of several
RUN = re.compile(f"((?:{_PICTOGRAPH}{_JOINERS}*)+)")
_ONLY_SIZE = 109  # of Noto Color Emoji's bitmaps


@lru_cache(maxsize=128)
def picture(run: str, size: int) -> Surface | None:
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
