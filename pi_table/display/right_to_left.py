"""Prepares text for pygame, which sets every letter from left to right and joins none."""

import re
import unicodedata
from functools import cache

_RIGHT_TO_LEFT = "\u0590-\u065f\u066a-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_RUN = re.compile(f"[{_RIGHT_TO_LEFT}]+(?: [{_RIGHT_TO_LEFT}]+)*")
_FORM_NAMES = {
    (False, False): "<isolated>",
    (False, True): "<initial>",
    (True, True): "<medial>",
    (True, False): "<final>",
}


def as_seen(text: str) -> str:
    """The printable letters, in the order and the forms in which they stand on the screen."""
    if not text.isascii():
        text = _RUN.sub(_reversed, unicodedata.normalize("NFC", text))
    return "".join(filter(str.isprintable, text))


def _reversed(run: re.Match[str]) -> str:
    """Hebrew or Arabic, without its vowel marks, which names are read well enough without."""
    letters = [letter for letter in run[0] if not unicodedata.combining(letter)]
    forms = _arabic_forms()
    joins = [
        (first, "<initial>") in forms and (second, "<final>") in forms
        for first, second in zip([" ", *letters], [*letters, " "], strict=True)
    ]
    shaped = [
        forms.get((letter, _FORM_NAMES[joins[place], joins[place + 1]]), letter)
        for place, letter in enumerate(letters)
    ]
    return "".join(reversed(shaped))


@cache
def _arabic_forms() -> dict[tuple[str, str], str]:
    """Unicode has a character for each form of each letter, and says which it is."""
    forms = {}
    for form in map(chr, (*range(0xFB50, 0xFC00), *range(0xFE80, 0xFEF5))):
        if len(parts := unicodedata.decomposition(form).split()) == 2:
            forms[chr(int(parts[1], 16)), parts[0]] = form
    return forms
