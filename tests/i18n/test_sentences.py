"""Every sentence for guests can be translated."""

import ast
import re
import string
from pathlib import Path

from pi_table.game.catalogue import GAMES, OPTIONS
from pi_table.i18n.games import game_words, option_words

ROOT = Path(__file__).parents[2]


def calls():
    for path in (ROOT / "pi_table").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("_", "ngettext"):
                yield node


def test_every_game_and_option_has_its_words():
    assert (set(game_words()), set(option_words())) == ({each.name for each in GAMES}, set(OPTIONS))


def test_every_sentence_is_written_out_and_gets_the_values_that_it_names():
    found = list(calls())
    assert len(found) > 300
    for call in found:
        counted = call.func.id == "ngettext"
        given = {each.arg for each in call.keywords} | ({"count"} if counted else set())
        for sentence in call.args[: 1 + counted]:
            assert isinstance(sentence, ast.Constant), ast.unparse(call)
            named = {name for _, name, _, _ in string.Formatter().parse(sentence.value) if name}
            assert None in given or named <= given, sentence.value


def test_no_sentence_is_put_into_words_at_import():
    for path in (ROOT / "pi_table").rglob("*.py"):
        for statement in ast.parse(path.read_text()).body:
            parts = statement.body if isinstance(statement, ast.ClassDef) else [statement]
            at_import = [each for each in parts if "FunctionDef" not in type(each).__name__]
            assert not re.search(r"\b(_|ngettext)\(", " ".join(map(ast.unparse, at_import))), path
