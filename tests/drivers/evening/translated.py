"""Lets the scripts, which choose rows by their English labels, run in any language."""

import gettext
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

from pi_table.i18n import languages
from tests.drivers.kiosk import KioskDriver


class Longer(gettext.NullTranslations):
    """A made-up language, whose every word is two fifths longer than the English."""

    def gettext(self, message: str) -> str:
        def longer(found: re.Match[str]) -> str:
            word = found[0]
            return word if word[0] == "{" else word + word.lower()[: round(0.4 * len(word) + 0.4)]

        return re.sub(r"\{\w+\}|[^\W\d]+", longer, message)

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        return self.gettext(msgid1 if n == 1 else msgid2)


@contextmanager
def translated(language: str, made_up: gettext.NullTranslations | None = None) -> Iterator[None]:
    catalogue = made_up or languages.catalogue_of(language)
    in_english: dict[str, str] = {}

    class Sentence(str):
        english: str

        def format(self, *arguments: Any, **values: Any) -> str:
            said = str.format(self, **values)
            plain = {name: in_english.get(str(each), each) for name, each in values.items()}
            in_english[said] = self.english.format(**plain)
            return said

    def noted(text: str, english: str) -> Sentence:
        sentence = Sentence(text)
        sentence.english = english
        return sentence

    class Noting(gettext.NullTranslations):
        def gettext(self, message: str) -> str:
            return noted(catalogue.gettext(message), message)

        def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
            return noted(catalogue.ngettext(msgid1, msgid2, n), msgid1 if n == 1 else msgid2)

    def labels(it: KioskDriver) -> list[str]:
        menu = it.kiosk.flow.page(it.kiosk.state).menu  # afresh, as two sentences may read alike
        return [in_english.get(row.label, row.label) for row in menu]

    with (
        languages.speaking(language),
        patch.object(languages, "catalogue", Noting),
        patch.object(KioskDriver, "labels", labels),
    ):
        yield
