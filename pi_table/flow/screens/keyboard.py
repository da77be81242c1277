"""An on-screen keyboard. A finger touches a key; the button picks a row, and then a key in it."""

from collections.abc import Sequence
from dataclasses import replace

from pi_table.flow.commands import Adjust
from pi_table.flow.inputs import RUB_OUT
from pi_table.flow.page import PATIENT, Action, Page, Screen, go_back, route
from pi_table.flow.scenes import Headline, Keyboard, KeyCap
from pi_table.flow.state import KioskState
from pi_table.game.players import LONGEST_NAME
from pi_table.wording import say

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
    scene = Keyboard(kiosk.typed, _keys(kiosk.typed))
    rows = (
        Action(
            " ".join(key.label for key in keys) if row < len(_LETTERS) else say("Space, delete…"),
            to=route(_one_row, question=question, row=row, again=again),
            close=1,
            scene=replace(scene, row=row),
        )
        for row, keys in enumerate(scene.keys)
    )
    headline = Headline(question, say("Touch the letters, or choose a row and then a letter."))
    return _page(headline, scene, (done, *rows, *others))


def after_typing(typed: str, text: str) -> str:
    for letter in text:
        typed = typed[:-1] if letter == RUB_OUT else typed + letter
    return typed.lstrip()[:LONGEST_NAME]


def _one_row(kiosk: KioskState, question: str, row: int, again: Screen) -> Page:
    scene = Keyboard(kiosk.typed, _keys(kiosk.typed), row)
    keys = (
        Action(
            key.label,
            (Adjust({"typed": after_typing(kiosk.typed, key.text)}),),
            again,
            close=1,
            scene=replace(scene, column=column),
        )
        for column, key in enumerate(scene.keys[row])
    )
    return _page(
        Headline(question, say("Choose a key.")), scene, (*keys, replace(go_back(), to=again))
    )


def _page(headline: Headline, scene: Keyboard, menu: tuple[Action, ...]) -> Page:
    return Page(headline, scene, menu, timeout=PATIENT, stays_open=True, takes_text=True)


def _keys(typed: str) -> tuple[tuple[KeyCap, ...], ...]:
    """A word begins with a capital by itself. Two of the keys change the last letter."""
    last = typed[-1:]
    rows = [row.upper() if last in " -" else row for row in _LETTERS]
    tools = (
        KeyCap(say("Delete"), RUB_OUT),
        KeyCap(say("Space"), " "),
        KeyCap(say("Accent"), RUB_OUT + _next_accent(last)),
        KeyCap(say("Capital"), RUB_OUT + last.swapcase()),
    )
    return (*(tuple(KeyCap(letter, letter) for letter in row) for row in rows), tools)


def _next_accent(letter: str) -> str:
    for family in _ACCENTED:
        forms = [each.upper() for each in family if each != "ß"] if letter.isupper() else [*family]
        if letter in forms:
            return forms[(forms.index(letter) + 1) % len(forms)]
    return letter
