"""Every sentence for guests can be translated."""

import ast
import re
import string
import subprocess
import sys
from pathlib import Path

from pi_table.game.catalogue import GAMES, OPTIONS
from pi_table.wording.games import game_words, option_words
from tools import screenshots

ROOT = Path(__file__).parents[2]
FROM_THE_CAMERA = (
    "L and R look too much alike.",
    "No camera was found.",
)
# Draws every screen in a language of full-width letters, and prints the text of each.
MARKED = r"""
import gettext, re, unicodedata
from pi_table import wording

def widened(sentence):
    return re.sub(r"(\{\w+\})|[A-Za-z]", lambda it: it[1] or chr(ord(it[0]) + 0xFEE0), sentence)

class Wide(gettext.NullTranslations):
    def gettext(self, sentence):
        return widened(sentence)

    def ngettext(self, one, several, count):
        return widened(several)

wording.catalogue = Wide()
from pi_table.display import lettering
from tools import rehearsal, screenshots

def light(it, label, light=rehearsal.Rehearsal.light):
    plain = {row.label: unicodedata.normalize("NFKC", row.label) for row in it.page.menu}
    light(it, next(each for each in plain if plain[each].startswith(label)))

shown, line = set(), lettering.line
lettering.line = lambda text, *rest: shown.add(text) or line("x", *rest)
lettering.wrap = lambda text, *rest, **more: (text,)
rehearsal.Rehearsal.light, screenshots.OddsAtOnce.get = light, lambda self, state: None
for _ in screenshots.every_screen((800, 480)):
    pass
print(*shown, sep="\n")
"""


def calls():
    for path in (ROOT / "pi_table").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("say", "say_count"):
                yield node


def test_every_game_and_option_has_its_words():
    assert (set(game_words()), set(option_words())) == ({each.name for each in GAMES}, set(OPTIONS))


def test_every_sentence_is_written_out_and_gets_the_values_that_it_names():
    found = list(calls())
    assert len(found) > 300
    for call in found:
        counted = call.func.id == "say_count"
        given = {each.arg for each in call.keywords} | ({"count"} if counted else set())
        for sentence in call.args[: 1 + counted]:
            assert isinstance(sentence, ast.Constant), ast.unparse(call)
            named = {name for _, name, _, _ in string.Formatter().parse(sentence.value) if name}
            assert None in given or named <= given, sentence.value


def test_no_screen_shows_a_word_that_has_not_been_through_the_catalogue():
    command = [sys.executable, "-c", MARKED]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    given = [*screenshots.GUESTS, *screenshots.AWKWARD, "Guest", *FROM_THE_CAMERA]
    left = re.sub("|".join(map(re.escape, sorted(given, key=len, reverse=True))), "", done.stdout)
    assert len(done.stdout.splitlines()) > 300
    assert set(re.findall(r"[A-Za-z]{2,}.*", left)) == set()
