"""Every sentence for guests passes through here, whole, so that it can be translated."""

import gettext

from pi_table.paths import bundled

catalogue = gettext.translation("pi-table", bundled("assets", "locale"), fallback=True)


def say(sentence: str, /, **values: object) -> str:
    return catalogue.gettext(sentence).format(**values)


def say_count(one: str, several: str, count: int, /, **values: object) -> str:
    """A sentence whose form depends on a number, which it may show as `{count}`."""
    return catalogue.ngettext(one, several, count).format(count=count, **values)
