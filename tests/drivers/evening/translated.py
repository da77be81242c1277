"""Lets the scripts, which choose rows by their English labels, run in any language."""

import gettext
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from unittest.mock import patch

from pi_table.i18n import languages
from pi_table.ui.inputs import SoundOutput, SoundOutputs
from pi_table.ui.navigation import OpenScreen
from pi_table.ui.page import Action, Route
from pi_table.ui.scenes import Column, Headline, JoinScene, ListScene, Row, TableScene
from tests.drivers.kiosk import KioskDriver


@contextmanager
def translated(language: str) -> Iterator[dict[str, Callable[[], str]]]:
    """Gives, for each sentence that has been put into words, a function that does so again."""
    catalogue = languages.catalogue_of(language)
    sources: dict[str, Callable[[], str]] = {}
    in_english: dict[str, str] = {}

    class Sentence(str):
        english: str
        source: Callable[..., str]

        def format(self, *arguments: Any, **values: Any) -> str:
            said = str.format("".join(self), **values)
            plain = {name: in_english.get(str(each), each) for name, each in values.items()}
            in_english[said] = self.english.format(**plain)
            again = {name: partial(retranslated, each, sources) for name, each in values.items()}
            sources[said] = lambda: self.source().format(**{k: v() for k, v in again.items()})
            return said

    def noted(text: str, english: str, source: Callable[[], str]) -> Sentence:
        sentence = Sentence(text)
        sentence.english, sentence.source = english, source
        return sentence

    class Noting(gettext.NullTranslations):
        def gettext(self, message: str) -> str:
            return noted(
                catalogue.gettext(message), message, lambda: languages.catalogue().gettext(message)
            )

        def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
            return noted(
                catalogue.ngettext(msgid1, msgid2, n),
                msgid1 if n == 1 else msgid2,
                lambda: languages.catalogue().ngettext(msgid1, msgid2, n),
            )

    def labels(it: KioskDriver) -> list[str]:
        menu = it.kiosk.screens.page(it.kiosk.state).menu  # afresh, as two sentences may read alike
        return [in_english.get(row.label, row.label) for row in menu]

    with (
        languages.speaking(language),
        patch.object(languages, "catalogue", Noting),
        patch.object(KioskDriver, "labels", labels),
    ):
        yield sources


def retranslated(value: Any, sources: dict[str, Callable[[], str]]) -> Any:
    """A screen's arguments, with their sentences in the present language."""
    match value:
        case str() if value in sources:
            return sources[value]()
        case tuple() | list():
            return type(value)(retranslated(each, sources) for each in value)
        case dict():
            return {key: retranslated(each, sources) for key, each in value.items()}
        case (
            Route()
            | Action()
            | Headline()
            | Row()
            | Column()
            | ListScene()
            | JoinScene()
            | TableScene()
            | OpenScreen()
            | SoundOutputs()
            | SoundOutput()
        ):
            return type(value)(**retranslated(vars(value), sources))
    return value
