"""Translation. Every sentence for guests passes through here whole, with named placeholders.

Translate when the words are needed and never at import, since the language can change.
"""

from pi_table.i18n import languages


def gettext(message: str, /, **values: object) -> str:
    return languages.catalogue().gettext(message).format(**values) if message else ""


_ = gettext


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    """A sentence whose form depends on a number, which it may show as `{count}`."""
    return languages.catalogue().ngettext(singular, plural, count).format(count=count, **values)


def N_(message: str) -> str:  # noqa: N802 (gettext's usual name)
    """Marks a sentence for translators. `gettext` translates it later."""
    return message
