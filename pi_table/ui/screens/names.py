"""Saying who sits in a seat, from a list or on the on-screen keyboard."""

from collections.abc import Sequence
from dataclasses import replace

from pi_table.errors import PiTableError
from pi_table.events import GuestMerged, GuestNamed, GuestPronounced
from pi_table.game.players import LONGEST_NAME, clean_name, name_key
from pi_table.game.state import Player
from pi_table.i18n import _
from pi_table.table.commands import PlanNextGame
from pi_table.table.seating import NextGame
from pi_table.ui.commands import SetTyped
from pi_table.ui.inputs import BACKSPACE
from pi_table.ui.page import LONG_TIMEOUT, Action, Page, Screen, go_back, route
from pi_table.ui.scenes import Headline, KeyboardScene, KeyCap
from pi_table.ui.state import KioskState
from pi_table.ui.table_scene import seating_plan

_SUGGESTIONS = 2


def regulars(kiosk: KioskState, draft: NextGame) -> list[Player]:
    """Those without a seat, the most recent first. The names in the settings come last."""
    resolver, seated = kiosk.table.resolver, set(map(name_key, draft.names))
    listed = {name_key(name): Player(name) for name in kiosk.settings.names}
    everyone = [*resolver.regulars(), *(p for p in listed.values() if not resolver.known(p.name))]
    return [each for each in everyone if name_key(each.name) not in seated]


def who_sits_here(kiosk: KioskState, seat: int) -> Page:
    if kiosk.typed or not (offered := regulars(kiosk, kiosk.draft)):
        return spell(kiosk, seat)
    menu = (
        _keep(kiosk, seat),
        Action(_("Type a name"), to=route(spell, seat=seat), close=1),
        *(_pick(kiosk, seat, each) for each in offered),
    )
    headline = Headline(_("Who sits here?"), _("Choose a name, or type one."))
    scene = seating_plan(kiosk, seat)
    return Page(headline, scene, menu, timeout=LONG_TIMEOUT, stays_open=True, takes_text=True)


def spell(kiosk: KioskState, seat: int) -> Page:
    player, typed = kiosk.draft.players[seat], name_key(kiosk.typed)
    is_nameless = kiosk.table.roster.is_nameless(player)
    offered = regulars(kiosk, kiosk.draft) if typed and is_nameless else []
    like = [each for each in offered if name_key(each.name).startswith(typed)]
    suggestions = [_pick(kiosk, seat, each) for each in like if name_key(each.name) != typed]
    question = _("Who sits here?") if is_nameless else _("Rename {name}", name=player.name)
    keep, use = _keep(kiosk, seat), _use_typed(kiosk, seat)
    others = (*suggestions[:_SUGGESTIONS], keep) if use else ()
    return keyboard(kiosk, question, use or keep, others, route(spell, seat=seat))


def say_it_like(kiosk: KioskState, seat: int) -> Page:
    player, typed = kiosk.draft.players[seat], kiosk.typed.strip()
    change = GuestNamed(player.guest, player.name), GuestPronounced(player.guest, typed)
    done = Action(_("Use {name}", name=typed), change, close=1) if typed else go_back()
    others = () if typed else (Action(_("Say it as it is spelt"), change, close=1),)
    question = _("How is {name} said?", name=player.name)
    return keyboard(kiosk, question, done, others, route(say_it_like, seat=seat))


def _keep(kiosk: KioskState, seat: int) -> Action:
    return Action(_("Keep {name}", name=kiosk.draft.names[seat]), close=1)


def _use_typed(kiosk: KioskState, seat: int) -> Action | None:
    try:
        name = clean_name(kiosk.typed)
    except PiTableError:
        return None
    resolver, players = kiosk.table.resolver, kiosk.draft.players
    if name_key(name) in (name_key(each.name) for each in players if each != players[seat]):
        numbered = resolver.numbered(name, players)
        about = _("Another player is called {name}.", name=name)
        return replace(rename(kiosk, seat, numbered), help=about)
    if (known := resolver.known(name)) and known.guest != players[seat].guest:
        ask = route(_same_guest, seat=seat, known=known)
        return Action(_("Use {name}", name=name), to=ask, close=1)
    return rename(kiosk, seat, name)


def _pick(kiosk: KioskState, seat: int, regular: Player) -> Action:
    if not regular.guest:  # only a name from the settings
        return replace(rename(kiosk, seat, regular.name), label=regular.name)
    if has_played(kiosk, kiosk.draft.players[seat].guest):
        return Action(regular.name, to=route(_same_guest, seat=seat, known=regular), close=1)
    return _takes_seat(kiosk, seat, regular, regular.name)


def _same_guest(kiosk: KioskState, seat: int, known: Player) -> Page:
    draft, roster, name = kiosk.draft, kiosk.table.roster, known.name
    present, regular = draft.players[seat], roster.find(known.guest)
    menu = [replace(go_back(), commands=(SetTyped(name),), to=route(spell, seat=seat))]
    if not has_played(kiosk, present.guest):
        menu.append(_takes_seat(kiosk, seat, known, _("Yes, the same {name}", name=name)))
    else:
        two = {"old": present.name, "name": name}
        # Someone who has had another seat tonight cannot have been in this one all along.
        if regular and roster.is_nameless(present) and not has_played(kiosk, known.guest):
            merge = GuestMerged(present.guest, regular.id), PlanNextGame(draft)
            about = _("The games and money of {old} go to {name}.", **two)
            menu.append(Action(_("Yes, {old} is {name}", **two), merge, close=1, help=about))
        row = _takes_seat(kiosk, seat, known, _("{name} takes the seat", name=name))
        menu.append(replace(row, help=_("{old} leaves, and keeps their games and money.", **two)))
    numbered = kiosk.table.resolver.numbered(name, draft.players)
    menu.append(replace(rename(kiosk, seat, numbered), label=_("No, use {name}", name=numbered)))
    headline = Headline(
        _("Is it the same {name}?", name=name), _("A guest of that name has been here before.")
    )
    return Page(
        headline, seating_plan(kiosk, seat), tuple(menu), timeout=LONG_TIMEOUT, stays_open=True
    )


def _takes_seat(kiosk: KioskState, seat: int, guest: Player, label: str) -> Action:
    draft = kiosk.draft.with_player(seat, replace(guest, colour=kiosk.draft.players[seat].colour))
    return Action(label, (PlanNextGame(draft),), close=1)


def rename(kiosk: KioskState, seat: int, name: str) -> Action:
    """The same person, unless the seat had neither a name nor a game."""
    draft, roster = kiosk.draft, kiosk.table.roster
    player = draft.players[seat]
    if roster.is_nameless(player) and not has_played(kiosk, player.guest):
        draft = kiosk.table.up_to_date(
            draft.with_player(seat, replace(player, name=name, guest=""))
        )
    commands = GuestNamed(draft.players[seat].guest, name), PlanNextGame(draft)
    return Action(_("Use {name}", name=name), commands, close=1)


def has_played(kiosk: KioskState, guest: str) -> bool:
    """Tonight, or at the last table."""
    last = kiosk.table.match.setup.players if kiosk.table.match else ()
    tonight = {each.guest for each in kiosk.table.evening.guests}
    return guest in tonight | {each.guest for each in last}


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
    return Page(headline, scene, menu, timeout=LONG_TIMEOUT, stays_open=True, takes_text=True)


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
