"""Every screen, in made-up languages and in the real ones."""

import gettext
import re

import pygame
import pytest

from pi_table.display import canvas, fonts
from pi_table.i18n import languages
from pi_table.odds.chances import Odds
from tests.drivers.evening import whole
from tests.drivers.evening.translated import Longer, translated
from tools import screenshots

SIZE = (800, 480)
NOT_OURS = (
    *whole.GUESTS,
    *whole.AWKWARD,
    *("Guest", "Lefty", "Righty", "EN", "English", "Deutsch", "Español", "Français"),
    "L and R look too much alike.",  # as the script's camera says
)


class Wide(gettext.NullTranslations):
    """Full-width letters, so that any ordinary one stands out."""

    def gettext(self, sentence):
        return re.sub(r"(\{\w+\})|[A-Za-z]", lambda it: it[1] or chr(ord(it[0]) + 0xFEE0), sentence)

    def ngettext(self, one, several, count):
        return self.gettext(several)


@pytest.fixture(autouse=True)
def quick_odds(monkeypatch):
    def even(self, state):
        return Odds((1 / len(state.chips),) * len(state.chips), 0, exact=False)

    monkeypatch.setattr(whole.OddsAtOnce, "get", even)


def test_no_screen_shows_a_word_that_has_not_been_through_the_catalogue(monkeypatch):
    shown = set()
    monkeypatch.setattr(fonts, "fitted", lambda text, size, _: shown.add(text) or ("x", size))
    monkeypatch.setattr(fonts, "wrap", lambda text, *rest, **more: (text,))
    monkeypatch.setattr(fonts, "measure", lambda text, size: 9)
    monkeypatch.setattr(fonts, "line", fonts.line.__wrapped__)
    with translated("en", Wide()):
        assert len(list(screenshots.every_screen(SIZE))) > 90
    given = "|".join(map(re.escape, sorted(NOT_OURS, key=len, reverse=True)))
    assert len(shown) > 400
    assert {each for each in shown if re.search("[A-Za-z]{2}", re.sub(given, "", each))} == set()


@pytest.mark.parametrize("language", ["longer", *languages.available()[1:]])
def test_no_screen_cuts_its_words_short_or_lets_them_run_off(language, monkeypatch):
    cut_short, fitted, frames, paint = set(), fonts.fitted, [], canvas.Canvas.paint

    def watched(text, size, width):
        if (result := fitted(text, size, width))[0] != text:
            cut_short.add(text)
        return result

    def keep(self, *arguments):
        frames[:] = [self]
        return paint(self, *arguments)

    fonts.line.cache_clear()
    monkeypatch.setattr(fonts, "fitted", watched)
    monkeypatch.setattr(canvas.Canvas, "paint", keep)
    bounds = pygame.Rect((0, 0), SIZE).inflate(24, 24)  # a glow may fade out beyond the edge
    with translated("en", Longer()) if language == "longer" else translated(language):
        for name in screenshots.every_screen(SIZE):
            assert all(bounds.contains(place) for place in frames[0].places), name
    long_name = max(whole.AWKWARD, key=len)
    assert {each for each in cut_short if not set(each.split()) & set(long_name.split())} == set()
