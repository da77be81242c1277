"""The on-screen keyboard, for touch or for the button alone."""

from collections.abc import Sequence
from dataclasses import replace

from pi_table.game.players import LONGEST_NAME
from pi_table.i18n import _
from pi_table.ui.commands import SetTyped
from pi_table.ui.inputs import BACKSPACE
from pi_table.ui.page import LONG_TIMEOUT, Action, Page, Screen, go_back, route
from pi_table.ui.scenes import Headline, KeyboardScene, KeyCap
from pi_table.ui.state import KioskState

_LETTERS = ("abcdefg", "hijklmn", "opqrstu", "vwxyz-'")
_ACCENTED = (
    "aáàâäãåæą",
    "cçćč",
    "eéèêëę",
    "iíìîï",
    "lł",
    "nñń",
    "oóòôöõø",
    "sßśš",
    "uúùûü",
    "zźżž",
)


def keyboard(
    kiosk: KioskState, question: str, done: Action, others: Sequence[Action], again: Screen
) -> Page:
    """`again` is the screen that has called this, which each key leads back to."""
    scene = KeyboardScene(kiosk.typed, _keys(kiosk.typed))
    rows = (
        Action(
            " ".join(key.label for key in keys) if row < len(_LETTERS) else _("Space, delete…"),
            to=route(_one_row, question=question, row=row, again=again),
            close=1,
            scene=replace(scene, row=row),
        )
        for row, keys in enumerate(scene.keys)
    )
    headline = Headline(question, _("Touch the letters, or choose a row and then a letter."))
    return _keyboard_page(headline, scene, (done, *rows, *others))


def after_typing(typed: str, text: str) -> str:
    for letter in text:
        typed = typed[:-1] if letter == BACKSPACE else typed + letter
    return typed.lstrip()[:LONGEST_NAME]


def _one_row(kiosk: KioskState, question: str, row: int, again: Screen) -> Page:
    scene = KeyboardScene(kiosk.typed, _keys(kiosk.typed), row)
    keys = (
        Action(
            key.label,
            (SetTyped(after_typing(kiosk.typed, key.text)),),
            again,
            close=1,
            scene=replace(scene, column=column),
        )
        for column, key in enumerate(scene.keys[row])
    )
    return _keyboard_page(
        Headline(question, _("Choose a key.")), scene, (*keys, replace(go_back(), to=again))
    )


def _keyboard_page(headline: Headline, scene: KeyboardScene, menu: tuple[Action, ...]) -> Page:
    return Page(headline, scene, menu, timeout=LONG_TIMEOUT, takes_text=True)


def _keys(typed: str) -> tuple[tuple[KeyCap, ...], ...]:
    """A word begins with a capital by itself. Two of the keys change the last letter."""
    last = typed[-1:]
    rows = [row.upper() if last in " -" else row for row in _LETTERS]
    tools = (
        KeyCap(_("Delete"), BACKSPACE),
        KeyCap(_("Space"), " "),
        KeyCap(_("Accent"), BACKSPACE + _next_accent(last)),
        KeyCap(_("Capital"), BACKSPACE + last.swapcase()),
    )
    return (*(tuple(KeyCap(letter, letter) for letter in row) for row in rows), tools)


def _next_accent(letter: str) -> str:
    for family in _ACCENTED:
        forms = [each.upper() for each in family if each != "ß"] if letter.isupper() else [*family]
        if letter in forms:
            return forms[(forms.index(letter) + 1) % len(forms)]
    return letter
