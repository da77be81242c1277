"""Turns names into text that a speech engine reads as a name, and not letter by letter."""

import unicodedata
from collections.abc import Sequence

from anyascii import anyascii

from pi_table.game.state import Player
from pi_table.i18n import _
from pi_table.table.guests import Roster

_LAST_KNOWN_LATIN = "\u017f"  # engines read later Latin letters, such as ễ, by their code
# The letters of these give a word's sound. Chinese characters do not, and Arabic, Hebrew and the
# scripts of India and Thailand leave vowels unwritten.
_PHONETIC_SCRIPTS = {"LATIN", "CYRILLIC", "GREEK", "ARMENIAN", "GEORGIAN"}
_PHONETIC_SCRIPTS |= {"HANGUL", "HIRAGANA", "KATAKANA", "MODIFIER"}


def spoken_names(players: Sequence[Player], roster: Roster) -> tuple[str, ...]:
    """For each seat: the guest's own spelling, or else the name, or else the seat's number."""

    def spoken(seat: int, player: Player) -> str:
        guest = roster.find(player.guest) if player.guest else roster.called(player.name)
        words = pronounceable(guest.say_as if guest else "") or pronounceable(player.name)
        return words or _("Seat {number}", number=seat + 1)

    return tuple(spoken(seat, player) for seat, player in enumerate(players))


def pronounceable(name: str) -> str:
    """Empty if a voice of the present language could not say it."""
    words = plain_words(unicodedata.normalize("NFKC", name))
    if not any(each.isalnum() for each in words):
        return ""
    scripts = _scripts_of(words)
    if scripts <= _scripts_of(_("Seat {number}", number=1)) - {"LATIN"}:
        return words if scripts else anyascii(words)
    if not scripts <= _PHONETIC_SCRIPTS:
        return ""
    latin = "".join(each if each <= _LAST_KNOWN_LATIN else anyascii(each) for each in words)
    return plain_words(latin if scripts == {"LATIN"} else latin.title())


def plain_words(text: str) -> str:
    """Engines take brackets, tags and control characters for orders, so none gets through."""
    kept = (
        each if unicodedata.category(each)[0] in "LMN" or each in "'’-" else " " for each in text
    )
    return " ".join("".join(kept).replace("\ufe0f", "").split())


def _scripts_of(text: str) -> set[str]:
    """A letter's Unicode name begins with its script."""
    names = (unicodedata.name(each, "UNKNOWN") for each in text if each.isalpha())
    return {name.replace("-", " ").split()[0] for name in names}
