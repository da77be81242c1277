"""Every screen, at several sizes and in made-up and real languages. The evening is played once."""

import gettext
import pickle
import re
from dataclasses import replace

import pygame
import pytest

from pi_table.controller.controller import Controller
from pi_table.display import fonts
from pi_table.display.compose import compose
from pi_table.display.display import Display
from pi_table.i18n import languages
from pi_table.odds.chances import Odds
from tests.drivers.evening import whole
from tests.drivers.evening.translated import retranslated, translated
from tools import screenshots

pytestmark = pytest.mark.xdist_group("every screen")

SIZE = (800, 480)
NOT_OURS = (
    *whole.GUESTS,
    *whole.AWKWARD,
    *("Guest", "Lefty", "Righty", "English", "Deutsch", "Español", "Français"),
    "pi-table",
    # Babel names the countries.
    *(name for name in languages.locale_of("en").territories.values() if name.startswith("S")),
    "United Kingdom",
    "L and R look too much alike.",  # as the script's camera says
)


class Wide(gettext.NullTranslations):
    """Full-width letters, so that any ordinary one stands out."""

    def gettext(self, sentence):
        return re.sub(r"(\{\w+\})|[A-Za-z]", lambda it: it[1] or chr(ord(it[0]) + 0xFEE0), sentence)

    def ngettext(self, one, several, count):
        return self.gettext(one if count == 1 else several)


class Longer(Wide):
    """Every word is two fifths longer than the English."""

    def gettext(self, sentence):
        def longer(found):
            word = found[0]
            return word if word[0] == "{" else word + word.lower()[: round(0.4 * len(word) + 0.4)]

        return re.sub(r"\{\w+\}|[^\W\d]+", longer, sentence)


def even_odds(self, state):
    players = len(state.chips)
    return Odds((1 / players,) * players, 0, exact=False)


@pytest.fixture(scope="module")
def evening(tmp_path_factory):
    """Each screen's name, snapshot and open screens, and how to translate their words again."""
    latest, take_snapshot = [], Controller._snapshot

    def note(controller):
        latest[:] = take_snapshot(controller), controller.screens
        return latest[0]

    with pytest.MonkeyPatch.context() as patch, translated("en") as sources:
        patch.setenv("PI_TABLE_HOME", str(tmp_path_factory.mktemp("evening")))
        patch.setattr(whole.OddsAtOnce, "get", even_odds)
        patch.setattr(Controller, "_snapshot", note)
        patch.setattr(Display, "show", lambda display, shown: setattr(display, "snapshot", shown))
        return [(name, *latest) for name in screenshots.every_screen(SIZE)], sources


def frames(evening, size):
    """Laid out afresh, in the present language."""
    screens, sources = evening
    for name, snapshot, stack in screens:
        stack = replace(stack, screens=retranslated(stack.screens, sources))
        warnings, sound = retranslated((snapshot.warnings, snapshot.state.sound), sources)
        state = replace(snapshot.state, warnings=warnings, sound=sound)
        warning, remark = retranslated((snapshot.warning, snapshot.remark), sources)
        snapshot = replace(snapshot, page=stack.page(state), warning=warning, remark=remark)
        yield name, compose(snapshot, size)


def is_within(frame, size):
    bounds = pygame.Rect((0, 0), size).inflate(24, 24)  # a glow may fade out beyond the edge
    return all(bounds.contains(place) for place in frame.places)


def test_every_page_is_plain_data(evening):
    names = [name for name, *_ in evening[0]]
    assert len(set(names)) == len(names) > 90
    for name, snapshot, _ in evening[0]:
        assert pickle.loads(pickle.dumps(snapshot.page)) == snapshot.page, name


@pytest.mark.parametrize("size", [SIZE, (480, 800)])
def test_no_screen_draws_outside_the_window_or_has_an_unlabelled_button(evening, size):
    for name, frame in frames(evening, size):
        assert is_within(frame, size), name
        assert frame.targets, name


def test_no_screen_shows_a_word_that_has_not_been_through_the_catalogue(evening, monkeypatch):
    shown = set()
    monkeypatch.setattr(fonts, "fitted", lambda text, size, _: shown.add(text) or ("x", size))
    monkeypatch.setattr(fonts, "wrap", lambda text, *rest, **more: (text,))
    monkeypatch.setattr(fonts, "measure", lambda text, size: 9)
    monkeypatch.setattr(fonts, "line", fonts.line.__wrapped__)
    monkeypatch.setattr(languages, "catalogue", Wide)
    assert list(frames(evening, SIZE))
    nameless = [each.name for _, shot, _ in evening[0] for each in shot.state.draft.players]
    given = "|".join(map(re.escape, sorted({*NOT_OURS, *nameless}, key=len, reverse=True)))
    given += r"|\w{3} \d+ \w{3}\b"  # Babel words the dates
    assert len(shown) > 400
    assert {each for each in shown if re.search("[A-Za-z]{2}", re.sub(given, "", each))} == set()


@pytest.mark.parametrize("language", ["longer", *languages.available()[1:]])
def test_no_screen_cuts_its_words_short_or_lets_them_run_off(evening, language, monkeypatch):
    cut_short, fitted = set(), fonts.fitted

    def watched(text, size, width):
        if (result := fitted(text, size, width))[0] != text:
            cut_short.add(text)
        return result

    fonts.line.cache_clear()
    monkeypatch.setattr(fonts, "fitted", watched)
    if language == "longer":
        monkeypatch.setattr(languages, "catalogue", Longer)
    else:
        languages.use(language)
    for name, frame in frames(evening, SIZE):
        assert is_within(frame, SIZE), name
    long_name = max(whole.AWKWARD, key=len)
    assert {each for each in cut_short if not set(each.split()) & set(long_name.split())} == set()
