"""Every sentence for guests passes through here, whole, so that it can be translated.

Call these when the words are needed and never at import, since the language can change.
"""

from pi_table.i18n import languages


def _(sentence: str, /, **values: object) -> str:
    return languages.catalogue().gettext(sentence).format(**values)


def ngettext(one: str, several: str, count: int, /, **values: object) -> str:
    """A sentence whose form depends on a number, which it may show as `{count}`."""
    return languages.catalogue().ngettext(one, several, count).format(count=count, **values)
