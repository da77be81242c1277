"""Which languages there are, and which is being spoken. Each but English is one `.po` file."""

import gettext
import io
import logging
import re
import string
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from pi_table.errors import PiTableError
from pi_table.files import decode_text
from pi_table.paths import bundled, data_folder

if TYPE_CHECKING:
    from babel import Locale

ENGLISH = "en"
MOST_BYTES = 2_000_000  # of a catalogue; ours have a twentieth of that
_CODE = re.compile(r"[a-z]{2,3}(_[a-z]{2})?")
_UNTRANSLATED = gettext.NullTranslations()

_usual = ENGLISH  # this process's
_spoken: ContextVar[str] = ContextVar("language")  # for one phone, in its place
_log = logging.getLogger(__name__)


def use(language: str) -> None:
    global _usual
    _usual = language


@contextmanager
def speaking(language: str) -> Iterator[None]:
    token = _spoken.set(language)
    try:
        yield
    finally:
        _spoken.reset(token)


def current() -> str:
    return _spoken.get(_usual)


def catalogue() -> gettext.NullTranslations:
    return catalogue_of(current())


def available() -> list[str]:
    return [ENGLISH, *sorted(_files().keys() - {ENGLISH})]


def best_of(preferred_codes: Iterable[str]) -> str | None:
    """The first that there is, of codes such as "es", "ES" or "es-MX"."""
    codes = [each.strip().lower().replace("-", "_") for each in preferred_codes]
    tried = (each for code in codes for each in (code, code.partition("_")[0]))
    return next((each for each in tried if each in available()), None)


def require(preferred: str) -> str:
    """Raises PiTableError unless there is such a language, and its file can be read."""
    if (language := best_of([preferred])) is None:
        raise PiTableError(
            f"There is no language {preferred!r}. Choose from {', '.join(available())}."
        )
    if language != ENGLISH:
        _read(_files()[language])
    return language


@cache
def catalogue_of(language: str) -> gettext.NullTranslations:
    """English stands in for one that cannot be read."""
    try:
        return _read(_files()[language]) if language in _files() else _UNTRANSLATED
    except PiTableError as error:
        _log.warning("%s", error)
        return _UNTRANSLATED


@cache
def locale_of(language: str) -> "Locale":
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(language)
    except (UnknownLocaleError, ValueError):
        return Locale(ENGLISH)


@cache
def own_name(language: str) -> str:
    """Such as "Español"."""
    from babel import Locale, UnknownLocaleError

    try:
        return (Locale.parse(language).display_name or language).capitalize()
    except (UnknownLocaleError, ValueError):
        return language


def placeholders(sentence: str) -> set[tuple[str, str | None, str | None]]:
    """Raises ValueError for a stray brace."""
    fields = string.Formatter().parse(sentence)
    return {(name, shape, kind) for _, name, shape, kind in fields if name is not None}


@cache
def _files() -> dict[str, Path]:
    """The host's own take the place of ours."""
    folders = bundled("assets", "languages"), data_folder() / "languages"
    files = (file for folder in folders for file in folder.glob("*.[pP][oO]"))
    named = {file.stem.lower().replace("-", "_"): file for file in files}
    return {code: file for code, file in named.items() if _CODE.fullmatch(code)}


@cache
def _read(path: Path) -> gettext.GNUTranslations:
    """A sentence with the wrong placeholders stays in English."""
    from babel.messages import mofile, pofile  # English needs neither, and starts sooner

    try:
        if path.stat().st_size > MOST_BYTES:
            raise ValueError(f"it is larger than {MOST_BYTES // 1_000_000} MB")
        text = io.StringIO(decode_text(path.read_bytes()), newline=None)
        messages = pofile.read_po(text, abort_invalid=True)
        for message in [each for each in messages if each.id]:
            if not _fits(message.id, message.string or ""):
                _log.warning("%s, line %s: the placeholders differ.", path.name, message.lineno)
                messages.delete(message.id, message.context)
        messages.charset, compiled = "utf-8", io.BytesIO()
        mofile.write_mo(compiled, messages)
        return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
    except (OSError, ValueError, LookupError, pofile.PoFileError) as error:
        raise PiTableError(f"The language file {path} cannot be read: {error}") from None


def _fits(original: str | Iterable[str], translation: str | Iterable[str]) -> bool:
    """A form of a counted sentence may spell its number out."""
    is_counted = not isinstance(original, str)
    wanted = placeholders(original if isinstance(original, str) else [*original][-1])
    optional = placeholders("{count}") if is_counted else set()
    forms = [translation] if isinstance(translation, str) else translation
    try:
        return all(placeholders(form) | optional == wanted | optional for form in forms if form)
    except ValueError:
        return False
