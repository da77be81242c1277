"""Translation. Every sentence for guests passes through here whole, with named placeholders.

Translate when the words are needed and never at import, since the language can change.
"""

from typing import TypeVar

from pi_table.i18n import languages

Value = TypeVar("Value")


def gettext(message: str, /, **values: object) -> str:
    return languages.catalogue().gettext(message).format(**values) if message else ""


_ = gettext


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    """A sentence whose form depends on a number, which it may show as `{count}`."""
    return languages.catalogue().ngettext(singular, plural, count).format(count=count, **values)


def N_(message: str) -> str:  # noqa: N802 (gettext's usual name)
    """Marks a sentence for translators. `gettext` translates it later."""
    return message


class Translatable(str):
    """A sentence that remembers how it was made, so that a phone can have it in its language."""

    message: str
    values: dict[str, object]

    def __str__(self) -> str:
        return self  # so that it is still one after `str(error)`


def translatable(message: str, /, **values: object) -> str:
    """For a warning, which is worded once and shown for a long time."""
    sentence = Translatable(gettext(message, **values))
    sentence.message = message
    sentence.values = {k: v if isinstance(v, int) else str(v) for k, v in values.items()}
    return sentence


def joined(first: str, second: str | None) -> str:
    template = "{first} {second}"  # not a literal, which translators would be given
    return translatable(template, first=first, second=second) if second else first


def retranslated(text: Value) -> Value | str:
    """In the language that is being spoken now."""
    if not isinstance(text, Translatable):
        return text
    return gettext(text.message, **{key: retranslated(each) for key, each in text.values.items()})
